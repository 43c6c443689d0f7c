"""What people pass by mistake, or from a DataFrame."""

import json
import sys

import pytest

import browserlab as bl
from tests.devices.samples import NUMBERED, echoing
from tests.everyday import until


async def awaited(*_):
    pass


def test_ids_from_a_data_frame_are_taken(lab, tab, pad):
    tab.eval("await d.sendReport(2, U(7)); await next(d, 'inputreport')")
    out, back = tab.hid.traffic()["report_id"].to_numpy("int64")
    vendor_id = lab.devices.list()["vendor_id"].iloc[0]
    assert lab.devices.open(vendor_id=vendor_id, name="Pad").request(out, b"a").data == b"a"
    lab.devices.send(pad, out, b"b")
    assert pad.read().data == b"b"
    pad.send_input(back, b"c")
    assert type(pad.read().report_id) is type(bl.VirtualDevice(NUMBERED, vendor_id=vendor_id).vendor_id) is int
    assert len(tab.hid.recording(pad)) == 5


@pytest.mark.parametrize(("given", "words"), [(awaited, "Leave out async"), (b"a", "not a function")])
def test_what_cannot_be_called_is_refused_at_once(lab, tab, given, words):
    pad = echoing()
    takers = lab.devices.on_change, lab.devices.decoder, tab.hid.on_chooser, pad.on_open
    for take in (*takers, lambda match: pad.request(2, b"a", match=match)):
        with pytest.raises(bl.InvalidArgumentError, match=words):
            take(given)


def test_a_wildcard_origin_and_an_unnamed_vendor_id_are_explained(lab, tab):
    with pytest.raises(bl.InvalidArgumentError, match="no wildcard"):
        tab.hid.attach(echoing(), origin="*.example.test")
    with pytest.raises(bl.InvalidArgumentError, match="vendor_id="):
        lab.devices.open(0x1209)


def test_a_fault_in_on_change_is_a_warning(lab, tab):
    stop = lab.devices.on_change(lambda _: 1 / 0)
    with pytest.warns(bl.BrowserlabWarning, match="on_change failed: ZeroDivisionError") as shown:
        lab.devices.add(echoing())
        until(lambda: len(shown))
    stop()


def test_a_device_outlives_a_handler_that_exits():
    with echoing() as pad, pytest.warns(bl.BrowserlabWarning, match="SystemExit"):
        pad.on_output(lambda *_: sys.exit())
        pad.write(2, b"a")
        assert pad.get_feature(3) == bytes([9, 8, 7, 6])


def test_an_edited_recording_is_read_or_its_fault_is_named(tmp_path):
    with echoing() as pad, pad.record() as recording:
        pad.request(2, b"a")
    content = json.loads((path := recording.save(tmp_path / "pad.json")).read_text())
    request, reply = content["reports"]

    def edited(**change):
        path.write_text(json.dumps(content | {"reports": [request, reply | change]}))
        return bl.DeviceRecording.load(path)

    assert edited(data="0x01, 0x02").reports[1].data == edited(data=[1, 2]).reports[1].data == b"\1\2"
    for change in ({"report_id": 999}, {"report_id": 1.5}, {"time": 1e300}, {"data": "zz"}, {"kind": "output"}):
        with pytest.raises(bl.StorageError, match="in report 2"):
            edited(**change)
    path.write_text(json.dumps(content | {"reports": {}}))
    with pytest.raises(bl.StorageError, match="not a list"):
        bl.DeviceRecording.load(path)
