"""Beside Chromium's own WebHID, Web Serial and WebUSB, on mocked devices."""

import pytest

from tests.devices.native import native_lab
from tests.devices.samples import PAGE, echoing
from tests.frames import rows

PROBE = """async name => {
  const d = (await navigator.hid.getDevices()).find(each => each.productName == name), full = new Uint8Array(8);
  const both = (...calls) => Promise.all(calls.map(verdict));
  return [
    await both(d.sendReport(2, full), d.receiveFeatureReport(3), d.sendReport(256, full), d.close()),
    await both(d.open(), d.open(), d.close(), d.forget(), d.sendReport(2, full)),
    await both(d.open(), d.sendReport(), d.sendReport(2), d.sendReport(-1, full), d.sendReport('x', full), d.sendReport(2, [1])),
    await both(d.sendReport(0, full), d.sendReport(2, new Uint8Array(9)), d.sendReport(Infinity, full), d.receiveFeatureReport()),
    await both(d.sendFeatureReport(0, U(1)), d.sendFeatureReport(3, full), d.receiveFeatureReport(0), d.sendFeatureReport('3', U(1, 2, 3, 4).buffer)),
    bytesOf(await d.receiveFeatureReport(3)),
    await new Promise(resolve => {
      d.oninputreport = function (event) {
        const {type, bubbles, cancelable, reportId, data} = event;
        resolve([type, bubbles, cancelable, reportId, bytesOf(data), String(event), event instanceof HIDInputReportEvent, event.device === d, this === d, data === event.data]);
      };
      d.sendReport(2, new DataView(U(0, 1, 2, 3, 4, 5, 6, 7, 8, 9).buffer, 1, 8));
    }),
    [String(d), d instanceof HIDDevice, Reflect.ownKeys(d), d.vendorId, d.productId, d.opened, d.collections],
    [Object.isFrozen(d.collections), d.collections === d.collections, d.sendReport.name, d.sendReport.length, /native code/.test(d.open)],
    await both(d.close(), d.close()),
    await both(d.forget(), d.forget()),
    await both(d.open(), d.close(), d.sendReport(2, full), d.forget()),
  ];
}"""


@pytest.fixture(scope="module")
def native(tmp_path_factory, site):
    with native_lab(tmp_path_factory.mktemp("native"), site.url) as lab:
        yield lab


@pytest.fixture
def tab(native, site):
    tab = native.open(site.page(PAGE), name="native")
    tab.hid.traffic(clear=True)
    return tab


def passed(tab):
    return rows(tab.hid.traffic()[["direction", "api", "kind", "report_id", "data"]])[1:]


def test_native_hid_is_observed_decoded_and_can_be_replayed(tab):
    got = tab.eval("""await opened();
      d.addEventListener('inputreport', event => event.stopImmediatePropagation() || (window.got = bytesOf(event.data)), true);
      await d.sendReport(2, U(1, 2)); while (!window.got) await new Promise(setTimeout);
      await d.sendFeatureReport(3, U(1, 2, 3, 4));
      return [got, bytesOf(await d.receiveFeatureReport(3)), await verdict(d.sendReport(0, U(5)))]""")
    assert got == [[1, 2], [3, 1, 2, 3, 4], "NotAllowedError: Failed to write the report."]
    assert passed(tab)[:4] == [
        ["out", "hid", "output", 2, b"\1\2"],
        ["in", "hid", "input", 1, b"\1\2"],
        ["out", "hid", "feature", 3, b"\1\2\3\4"],
        ["in", "hid", "feature", 3, b"\1\2\3\4"],
    ]
    assert (tab.hid.traffic()["fields"][3], tab.hid.traffic()["error"][4]) == ({"usage_ff00_0004": b"\1\2\3\4"}, got[2])
    assert tab.hid.recording().replay().request(2, [1, 2]).data == b"\1\2"


def test_serial_streams_are_observed_however_they_are_used(tab):
    got = tab.eval("""const [port] = await navigator.serial.getPorts(), seen = [];
      await port.open({baudRate: 9600});
      const writer = port.writable.getWriter(), reader = port.readable.getReader({mode: 'byob'});
      await writer.write(U(0));
      seen.push([...(await reader.read(new Uint8Array(9))).value], port.readable === port.readable, (await verdict(port.close())).slice(0, 9));
      const pending = verdict(reader.read(new Uint8Array(9)));
      reader.releaseLock(); writer.releaseLock(); await pending;
      seen.push(await verdict(port.close()), port.readable);
      await port.open({baudRate: 9600});
      const encoder = new TextEncoderStream(), decoder = new TextDecoderStream();
      const pipes = [encoder.readable.pipeTo(port.writable), port.readable.pipeTo(decoder.writable).catch(() => {})];
      const text = encoder.writable.getWriter(), lines = decoder.readable.getReader();
      await text.write('x');
      seen.push((await lines.read()).value);
      await lines.cancel(); await text.close(); await Promise.all(pipes);
      return [...seen, await verdict(port.close())]""")
    assert got == [[0], True, "TypeError", "ok", None, "x", "ok"]
    assert passed(tab) == [[way, "serial", "stream", None, data] for data in (b"\0", b"x") for way in ("out", "in")]


def test_usb_transfers_are_observed(tab):
    got = tab.eval("""const [usb] = await navigator.usb.getDevices();
      const setup = {requestType: 'vendor', recipient: 'device', request: 1, value: 2, index: 0};
      await usb.open(); await usb.selectConfiguration(1); await usb.claimInterface(0);
      return [(await usb.transferOut(1, U(1, 2))).bytesWritten, bytesOf((await usb.transferIn(1, 64)).data),
        (await usb.controlTransferOut(setup, U(5))).status, bytesOf((await usb.controlTransferIn(setup, 8)).data)]""")
    assert got == [2, [1, 2], "ok", [5]]
    assert passed(tab) == [
        [way, "usb", *what] for what in (["transfer", 1, b"\1\2"], ["control", 0, b"\5"]) for way in ("out", "in")
    ]
    assert tab.hid.traffic()["fields"][2] == {
        "requestType": "vendor",
        "recipient": "device",
        "request": 1,
        "value": 2,
        "index": 0,
    }


def test_bad_requests_get_the_browsers_own_errors(tab):
    assert "SecurityError" in tab.eval("verdict(navigator.hid.requestDevice({filters: []}))")
    tab.eval("window.options = {}")
    tab.click("button")
    bad = [{}, {"filters": 1}, {"filters": [{}]}, {"filters": [{"usage": 1}]}, {"filters": [], "exclusionFilters": []}]
    verdicts = tab.eval("all => Promise.all(all.map(each => verdict(navigator.hid.requestDevice(each))))", bad)
    assert [each[:9] for each in verdicts] == ["TypeError"] * 5


def test_a_page_cannot_tell_a_bridged_device_from_a_native_one(tmp_path, site):
    with native_lab(tmp_path, site.url) as lab:
        tab = lab.open(site.page(PAGE))
        tab.hid.attach(echoing())
        assert tab.eval(PROBE, "Pad") == tab.eval(PROBE, "mock0")
        assert tab.eval("Object.keys(window).filter(name => /browserlab/i.test(name))") == []
