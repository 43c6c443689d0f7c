"""The real `hid` and libhidapi, on devices that umockdev mocks. Each runs in a process that has its library loaded."""

import contextlib
import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import browserlab as bl
from tests.devices.native import mocked_hid
from tests.devices.samples import NUMBERED, PAGE, UNNUMBERED
from tests.site import LOOPBACK_ONLY

RECORDED = Path(__file__).with_name("umockdev")
OPENING = f"""import json, os, sys, browserlab as bl
del os.environ['LD_PRELOAD']  # The browser is to see no device.
lab = bl.Lab(args=[{LOOPBACK_ONLY!r}], timeout=30)
def tell(*values): print(json.dumps(values, default=bytes.hex), flush=True); sys.stdin.readline()
def failure(call):
    try: call()
    except bl.BrowserlabError as error: return getattr(error, 'reason', type(error).__name__), str(error)
"""


@contextlib.contextmanager
def program(launcher, source, **variables):
    """Gives a function that lets it go on, and returns what it tells next."""
    command = [*launcher, sys.executable, "-c", OPENING + textwrap.dedent(source)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | variables
    ) as process:
        started = []

        def told():
            if started:
                process.stdin.write(b"\n")
                process.stdin.flush()
            started.append(True)
            return json.loads(process.stdout.readline())

        yield told
    assert process.returncode == 0


@pytest.mark.slow
def test_a_recorded_device_is_listed_and_answers():
    files = ["-d", RECORDED / "device.umockdev", "-s", f"/dev/hidraw0={RECORDED}/device.script"]
    launcher = ["umockdev-run", *files, "-i", f"/dev/hidraw0={RECORDED}/device.ioctl", "--"]
    source = """
        device = lab.devices.open(vendor_id=0x1209)
        reply = device.request(2, b'abc', timeout=30)
        tell(lab.devices.list()[['id', 'name', 'serial', 'usage_page']].values.tolist(), device.descriptor.data, reply.report_id,
             reply.data, device.get_feature(3, timeout=30), device.set_feature(3, [1, 2, 3, 4], timeout=30))"""
    with program(launcher, source) as told:
        assert told() == [[["/dev/hidraw0", "mock", "SN1", 0xFF00]], NUMBERED.hex(), 1, b"xyz".hex(), "09080706", None]


@pytest.mark.slow
def test_code_and_a_page_share_a_device_through_refusal_unplugging_and_return(site):
    source = f"""
        import asyncio, queue
        tell(len(lab.devices.list()), failure(lambda: lab.devices.open(vendor_id=0x1209)), failure(lambda: lab.devices.open(name='mock1')))
        plain, device, changes = lab.devices.open(name='mock1'), lab.devices.open('/dev/hidraw0'), queue.Queue()
        async def both(): return await asyncio.gather(device.aio.read(timeout=30), device.aio.write(2, b'a', timeout=30))
        tell(failure(lambda: device.read(timeout=0.1))[0], asyncio.run(both())[0].data, plain.request(0, b'b', timeout=30).data, plain.get_feature(0, timeout=30))
        lab.devices.on_change(lambda each: changes.put((each.name, each.connected)))
        tab = lab.open({site.page(PAGE)!r})
        tab.hid.attach(device)
        tell(tab.eval("await opened(); d.sendReport(2, U(5)); return bytesOf((await next(d, 'inputreport')).data)"), device.read().data)
        tell(changes.get(timeout=30), failure(lambda: device.write(2, b'')))
        tell(changes.get(timeout=30), device.request(2, b'c', timeout=30).data, tab.eval('events'))"""
    with mocked_hid([NUMBERED, UNNUMBERED]) as (root, devices):
        devices[1].forbid(True)
        with program(["umockdev-wrapper"], source, UMOCKDEV_DIR=str(root)) as told:
            count, several, refused = told()
            assert (count, several[0], refused[0]) == (2, "AmbiguousTargetError", "permission")
            assert refused[1].endswith('KERNEL=="hidraw*", KERNELS=="*:1209:0001.*", TAG+="uaccess"')
            devices[1].forbid(False)
            assert told() == ["DeadlineError", "61", "62", "09080706"]
            assert told() == [[5], "05"]
            devices[0].plug(False)
            change, failure = told()
            assert (change, failure[0]) == (["mock0", False], "unplugged")
            devices[0].plug(True)
            assert told() == [["mock0", True], "63", ["connect mock0", "disconnect mock0", "connect mock0"]]


def test_without_libhidapi_virtual_devices_work_and_real_ones_say_what_to_install(new_lab, monkeypatch):
    monkeypatch.setitem(sys.modules, "hid", None)
    lab = new_lab()
    lab.devices.add(bl.VirtualDevice(NUMBERED, name="Pad"))
    with pytest.warns(bl.BrowserlabWarning, match="libhidapi is not installed"):
        assert lab.devices.list()["name"].tolist() == ["Pad"]
    assert lab.devices.open(name="Pad").get_feature(3) == bytes(4)
    with pytest.raises(bl.DeviceError, match="install"):
        lab.devices.open(vendor_id=0x046D)
