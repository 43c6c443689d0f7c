"""What agents may do with devices, and what the logs keep."""

import pytest

import browserlab as bl
from browserlab import known_secrets
from browserlab.devices import traffic
from tests.devices.samples import KEYBOARD, NUMBERED, echoing


def test_an_agent_cannot_grant_or_reach_a_device_by_itself(lab, tab):
    pad = lab.devices.add(echoing())
    lab.configure(approve=lambda _: True)
    with bl.acting_as("agent"):
        for use in (tab.hid.attach, tab.hid.choose, lab.devices.open, lambda each: each.write(2, b"")):
            with pytest.raises(bl.DeniedError):
                use(pad)
    assert lab.devices.grants().empty


def test_tools_list_and_read_freely_and_send_or_mock_only_with_approval(lab, tab, pad):
    tools, asked, answers = lab.tools("devices"), [], [False, True, True, True]
    lab.configure(approve=lambda request: asked.append((request.target, request.text)) or answers.pop(0))
    assert f"{pad.id},Pad,0x1209,0x0001" in tools.call("browser_devices")["text"]
    send = {"device": pad.id, "report_id": 2, "data": "0a0b"}
    assert tools.call("browser_device_send", send)["error"] == "denied"
    assert tab.hid.traffic().empty
    lab.configure()
    tab.eval("void (window.echo = next(d, 'inputreport'))")
    assert tools.call("browser_device_send", send)["ok"]
    assert tab.eval("bytesOf((await echo).data)") == [10, 11]
    assert asked == [("Pad (1209:0001)", "output 2: 0a 0b")] * 2
    assert "in,hid,Pad,input,1,0a0b" in tools.call("browser_device_traffic")["text"]

    tab.hid.detach()
    mock = tools.call("browser_device_mock", {"descriptor": NUMBERED.hex(), "vendor_id": 1, "product_id": 2})["device"]
    tab.eval("await opened(); void (window.input = next(d, 'inputreport'))")
    assert tools.call("browser_device_send", {"device": mock, "report_id": 1, "data": "07", "kind": "input"})["ok"]
    assert (tab.eval("bytesOf((await input).data)"), answers) == ([7], [])

    keyboard = lab.devices.add(bl.VirtualDevice(KEYBOARD))
    assert "blocklist" in tools.call("browser_device_send", {"device": keyboard.id, "data": "01"})["message"]
    lab.configure(policy=bl.Policy(read_only=True))
    assert "read-only" in tools.call("browser_device_send", send)["message"]


def test_traffic_is_bounded_counts_drops_and_masks_stored_passwords(lab, tab, pad, monkeypatch):
    monkeypatch.setattr(traffic, "MAX_REPORTS", 4)
    known_secrets.remember("tea-75x")
    lab.devices.decoder(lambda report: {"first": 1 // report.data[0]})
    tab.eval(
        "for (const text of ['a', 'b', '\\0', 'tea-75x']) { d.sendReport(2, new TextEncoder().encode(text)); await next(d, 'inputreport') }"
    )
    frame = tab.hid.traffic()
    assert (frame["data"].tolist(), frame.attrs["dropped"]) == ([b"\0"] * 2 + [b"[redacted]"] * 2, 4)
    assert "ZeroDivisionError" in frame["fields"][0]["decoder_error"]


def test_a_page_that_cannot_have_a_device_says_why(tab):
    tab.goto("about:blank")
    with pytest.raises(bl.InvalidArgumentError, match="Go to the page first"):
        tab.hid.attach(echoing())
    with pytest.raises(bl.NotFoundError, match="no device has the id"):
        tab.hid.attach("virtual:0")
