"""What a trace adds to a run."""

from tests.benchmarks.timing import Row, race

FORM = """<h1>Order</h1><label>Name <input id=buyer></label><label><input id=gift type=checkbox> Gift</label>
<button onclick="orders.append(Object.assign(document.createElement('li'), {textContent: buyer.value}));
  console.log('added')">Add</button><ul id=orders></ul>"""


def bench_trace(load):
    """The steps follow each other at once on a local page, which leaves a trace the least time."""
    tab, _ = load(FORM, alone=True)
    traces = []

    def run():
        for number in range(10):
            tab.reload()
            tab.type("#buyer", f"Customer {number}")
            tab.check("#gift")
            tab.click("button")
            tab.expect("li", text=f"Customer {number}")

    def traced():
        with load.lab.trace() as trace:
            run()
        traces.append(trace)

    times = race(traced, run, rounds=9)
    assert len(traces[-1].to_frame()) == 50
    tab.close()
    yield Row("50 steps in a trace, against the same without", *times, goal=1.2)
