import asyncio
import json
import threading
import time

import pytest

import browserlab as bl
from browserlab import demo
from tests.devices.samples import NUMBERED, echoing
from tests.frames import rows


def test_it_answers_requests_keeps_features_and_streams_input():
    with echoing() as pad:
        assert (pad.request(2, b"abc").data, pad.get_feature(3)) == (b"abc", bytes([9, 8, 7, 6]))
        pad.set_feature(3, "01 02")
        assert pad.get_feature(3) == bytes([1, 2, 0, 0])
        pad.on_set_feature(lambda _, data: pad.state.update(mode=data[0]))
        pad.on_get_feature(lambda _: {"usage_ff00_0004": [pad.state["mode"] + 1]})
        pad.set_feature(3, [5])
        assert pad.get_feature(3)[0] == 6
        for number in range(100):
            pad.send_input(1, [number])
        assert [each.data[0] for each in pad.reports(timeout=0.3)] == list(range(100))


def test_a_late_reply_is_kept_and_is_not_taken_for_the_next():
    pad, go = echoing(), threading.Event()
    pad.on_output(lambda _, data: go.wait() and pad.send_input(1, data))
    with pytest.raises(bl.DeadlineError, match=r"did not reply within 0\.3 s"):
        pad.request(2, b"late", timeout=0.3)
    go.set()
    assert pad.request(2, b"next", match=lambda reply: reply.data == b"next").data == b"next"
    assert pad.read().data == b"late"


def test_a_pending_read_does_not_hold_up_a_write():
    pad = echoing()

    async def both():
        return await asyncio.gather(pad.aio.read(), pad.aio.write(2, b"x"))

    assert bl.loop.run(both())[0].data == b"x"


def test_unplugging_ends_what_waits_and_plugging_in_mends_it():
    pad = echoing()
    pad.on_output(lambda *_: pad.unplug())
    with pytest.raises(bl.DeviceError, match="is unplugged") as raised:
        pad.request(2, b"")
    assert (raised.value.reason, pad.connected) == ("unplugged", False)
    pad.plug()
    assert pad.get_feature(3)[0] == 9


def test_an_exception_in_a_handler_is_shown_once_and_the_device_goes_on():
    pad = echoing()
    pad.on_output(lambda _, data: pad.send_input(1, [10 // data[0]]))
    with pytest.warns(bl.BrowserlabWarning, match="output handler of Pad .* ZeroDivisionError") as shown:
        for _ in range(2):
            with pytest.raises(bl.DeviceError, match="ZeroDivisionError"):
                pad.request(2, [0])
        assert pad.request(2, [5]).data == b"\2"
    assert (len(shown), len(pad.errors), shown[0].filename) == (1, 2, __file__)


def test_delay_loss_and_corruption_are_seeded_and_keep_the_order():
    def received(**faults):
        with echoing() as pad:
            pad.impair(**faults)
            for number in range(200):
                pad.send_input(1, [number])
            pad.impair()
            pad.send_input(1, b"end")
            return [each[0] for each in iter(lambda: pad.read().data, b"end")]

    lossy = received(loss=0.5)
    assert 60 < len(lossy) < 140
    assert lossy == sorted(lossy) == received(loss=0.5) != received(loss=0.5, seed=1)
    assert {(at ^ each).bit_count() for at, each in enumerate(received(corruption=0.5))} == {0, 1}
    began = time.monotonic()
    assert received(delay=0.2) == list(range(200))
    assert time.monotonic() - began >= 0.2


@pytest.mark.parametrize(
    ("use", "words"),
    [
        (lambda pad: pad.write(0, b""), "output ids are 2"),
        (lambda pad: pad.write(2, bytes(9)), "hold 8"),
        (lambda pad: pad.write(b"\2abc", b""), "not a report id"),
        (lambda pad: pad.send_input(0, b""), "input ids are 1"),
        (lambda pad: pad.impair(loss=10), "shares of 0 to 1"),
        (lambda pad: bl.VirtualDevice(NUMBERED, vendor_id="1209"), "numbers"),
    ],
)
def test_bad_arguments_say_what_is_right(use, words):
    with pytest.raises(bl.InvalidArgumentError, match=words):
        use(echoing())


def recorded(*commands):
    pad = demo.pad()
    pad.on_get_feature(lambda _: [2 * pad.features[3][0]])
    with pad.record() as recording:
        for each in commands:
            pad.request(2, each)
        for value in (1, 2):
            pad.set_feature(3, [value])
            pad.get_feature(3)
    return recording


def test_a_saved_recording_replays_and_reports_what_it_does_not_hold(tmp_path):
    replay = bl.DeviceRecording.load(recorded([1], [2, 70], [1]).save(tmp_path / "pad.json")).replay()
    assert [replay.request(2, each).data[1] for each in ([1], [2, 70], [1], [1])] == [40, 70, 70, 70]
    replay.set_feature(3, [2])
    assert replay.get_feature(3)[0] == 4
    with pytest.warns(bl.BrowserlabWarning, match="holds no") as shown:
        for miss in (
            lambda: replay.request(2, [2, 71]),
            lambda: replay.set_feature(3, [3]),
            lambda: replay.get_feature(3),
        ):
            with pytest.raises(bl.DeviceError, match="recording holds no"):
                miss()
    assert [each.data for each in replay.misses] == [b"\2G", b"\3", b""]
    words = "The recording holds no output 2: 02 47, so Steep Pad does not answer. Record again, with this request."
    assert words in [str(each.message) for each in shown]


def test_two_recordings_differ_by_what_was_added_removed_and_changed():
    first, second = recorded([2, 70]), recorded([2, 80], [1])
    assert first.diff(recorded([2, 70])).empty
    assert rows(first.diff(second)[["change", "seq", "other_seq", "kind", "offsets"]])[1:] == [
        ["changed", 1, 1, "output", [1]],
        ["changed", 2, 2, "input", [1]],
        ["added", None, 3, "output", []],
        ["added", None, 4, "input", []],
    ]
    assert second.diff(first)["change"].tolist()[2:] == ["removed"] * 2


@pytest.mark.parametrize(("change", "words"), [({"format": 2}, "newer"), ({"reports": [{}]}, "no device recording")])
def test_a_newer_or_damaged_recording_is_refused(tmp_path, change, words):
    path = recorded().save(tmp_path / "pad.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(bl.StorageError, match=words):
        bl.DeviceRecording.load(path)
