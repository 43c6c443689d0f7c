"""Snapshots of pages with stylesheets."""

from tests.benchmarks.timing import Row, race


def controls_page(count):
    section = (
        "<section><h2>Item {0}</h2><p>About item {0}.</p><a href=/item/{0}>Open {0}</a> <button>Buy {0}</button> "
        "<label>Note {0} <input></label> <label><input type=checkbox> Gift {0}</label></section>"
    )
    return "<main>" + "".join(section.format(n) for n in range(count // 4))


def bench_snapshot(load):
    tab, page = load(controls_page(2000))
    ours, theirs = (lambda: tab.snapshot().text), (lambda: page.aria_snapshot(mode="ai"))
    times = race(ours, theirs, rounds=31, rest=0.2)
    for text in (ours(), theirs()):
        assert all(f'"{word} {n}"' in text for word in ("Open", "Buy", "Note", "Gift") for n in range(500))
    yield Row("Snapshot of 2,000 controls, against AI mode", *times, goal=0.2)
    yield Row("The same snapshot's size", len(ours()), len(theirs()), goal=0.45, unit="characters")
