"""The WebHID bridge."""

import time
from unittest import mock

import browserlab as bl
from browserlab import loop
from browserlab.webhid.bridge import Bridge
from tests.benchmarks.timing import Row, race
from tests.devices.samples import PAGE, UNNUMBERED, echoing

TRIPS, RATE, SECONDS = 200, 8000, 5


def bench_device_trip(load):
    """Against a binding whose calls the core's loop answers with one command and nothing else."""
    tab, _ = load(PAGE, alone=True)
    tab.hid.attach(pad := echoing(UNNUMBERED))
    session = tab._state.page.session

    def answer(event):
        if event["name"] == "bare":
            call = {"functionDeclaration": "answer", "executionContextId": event["executionContextId"]}
            session.send("Runtime.callFunctionOn", call | {"arguments": [{"value": event["payload"]}]})

    loop.call(lambda: session.on("Runtime.bindingCalled", answer))
    tab.cdp("Runtime.addBinding", name="bare")
    tab.eval(
        "await opened(); let heard; window.answer = text => heard(text); window.echo = text => new Promise(resolve => { heard = resolve; bare(text) }); 0"
    )
    each = "async count => { const data = new Uint8Array(32).fill(7); let good = 0; for (let at = 0; at < count; at++) { %s } return good }"

    def trips(step):
        assert tab.eval(each % step, TRIPS) == TRIPS

    ours, bare = race(
        lambda: trips("await d.sendReport(0, data); good += (await next(d, 'inputreport')).data.getUint8(31) == 7"),
        lambda: trips("good += (await echo(data.join(''))).length == 32"),
        rounds=15,
    )
    tab.hid.detach(pad)
    tab.close()
    yield Row("Page to device and back, against a bare binding echo", ours / TRIPS, bare / TRIPS, goal=2)


def bench_device_stream(load):
    tab, _ = load(PAGE, alone=True)
    tab.hid.attach(pad := bl.VirtualDevice(UNNUMBERED))
    tab.eval("await opened(); window.got = []; d.oninputreport = event => got.push(event.data.getUint32(0)); 0")
    began, total = time.perf_counter(), RATE * SECONDS
    for number in range(total):
        if number % 8 == 0:
            time.sleep(max(0, began + number / RATE - time.perf_counter()))
        pad.send_input(0, number.to_bytes(4) + bytes(28))
    tab.wait(js=f"got.length >= {total}")
    took = time.perf_counter() - began
    assert tab.eval("got") == list(range(total))
    tab.hid.detach(pad)
    tab.close()
    yield Row(
        f"{total:,} input reports at {RATE:,} a second, whole and in order, against their schedule",
        took,
        SECONDS,
        goal=1.05,
        unit="s",
    )


def bench_device_hooks(load):
    """What a page that uses no device pays for the hooks, which are in each of its documents."""
    hooked, _ = load("<p>Plain", alone=True)
    with mock.patch.object(Bridge, "install"):
        bare, _ = load("<p>Plain", alone=True)
    ours, theirs = race(lambda: hooked.goto(hooked.url), lambda: bare.goto(bare.url), rounds=100)
    assert [each.eval("typeof browserlabDevices") for each in (hooked, bare)] == ["function", "undefined"]
    hooked.close()
    bare.close()
    yield Row("Load a one-line page, against a tab without the device hooks", ours, theirs)
