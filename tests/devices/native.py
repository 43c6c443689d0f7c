"""A browser whose own WebHID, Web Serial and WebUSB see mocked devices, through Debian's umockdev.

All three are 1209:0001 and echo. They are answered from this process, since umockdev's recordings fix the order of
calls and play only once.
"""

import collections
import contextlib
import ctypes
import errno
import functools
import json
import os
import shlex
import struct
import termios
import threading
import tty
from ctypes import c_char_p, c_int, c_long, c_size_t, c_ulong, c_void_p
from pathlib import Path

import browserlab as bl
from browserlab.browsers.discovery import discover
from browserlab.browsers.profiles import profile_folder
from tests.site import LOOPBACK_ONLY

# Input report 1 and output report 2 of 8 bytes, feature report 3 of 4.
HID_DESCRIPTOR = bytes.fromhex("0600ff0901a101150026ff00750885019508090281028502950809039102850395040904b102c0")
# Configuration 1, with the vendor-specific interface 0 and its bulk endpoints 1 in and 1 out.
USB_DESCRIPTORS = bytes.fromhex(
    "120100020000004009120100000101020301 090220000101008032 0904000002ff000000 07058102400000 07050102400000"
)
_SIGNAL = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p, c_void_p)
_URB = struct.Struct("BBiIPiiiiiIP")
_SETUP = 8
_UNHANDLED = -100


@contextlib.contextmanager
def native_lab(folder, origin, descriptors=(HID_DESCRIPTOR,), args=()):
    """A Lab whose pages at `origin` are granted a serial port, a USB device and a HID device per descriptor."""
    with contextlib.ExitStack() as stack:
        bed = _Testbed(stack)
        for number, descriptor in enumerate(descriptors):
            _Hid(bed, number, descriptor)
        _add_serial(bed)
        _Usb(bed)

        folder.mkdir(parents=True, exist_ok=True)
        wrapper = folder / "chromium"
        command = shlex.join(["env", f"UMOCKDEV_DIR={bed.root}", "umockdev-wrapper", str(discover()[0].path)])
        wrapper.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        wrapper.chmod(0o755)
        preferences = profile_folder(folder / "home", "chromium", "native") / "data/Default/Preferences"
        preferences.parent.mkdir(parents=True, exist_ok=True)
        preferences.write_text(json.dumps(_grants(origin, len(descriptors))))
        # Under umockdev, the fork that would become the network's process sometimes deadlocks, and no page loads.
        args = [LOOPBACK_ONLY, "--enable-features=NetworkServiceInProcess2", *args]
        yield stack.enter_context(bl.Lab(folder / "home", executable=wrapper, profile="native", args=args, timeout=20))


@contextlib.contextmanager
def mocked_hid(descriptors):
    """HID devices for a program under umockdev-wrapper. Gives its UMOCKDEV_DIR, and the devices."""
    with contextlib.ExitStack() as stack:
        bed = _Testbed(stack)
        yield bed.root, [_Hid(bed, number, descriptor) for number, descriptor in enumerate(descriptors)]


def _grants(origin, hid_count):
    def device(name):
        return {"name": name, "vendor-id": 0x1209, "product-id": 1, "serial-number": name}

    chosen = {
        "hid_chooser_data": [device(f"mock{number}") for number in range(hid_count)],
        "serial_chooser_data": [{"name": "mock", "vendor_id": 0x1209, "product_id": 1, "serial_number": "mock"}],
        "usb_chooser_data": [device("mock")],
    }
    exceptions = {kind: {f"{origin},*": {"setting": {"chosen-objects": each}}} for kind, each in chosen.items()}
    return {"profile": {"content_settings": {"exceptions": exceptions}}}


@functools.cache
def _function(name, result, *arguments):
    return ctypes.CFUNCTYPE(result, *arguments)((name, ctypes.CDLL("libumockdev.so.0")))


class _Memory:
    """A copy of some of the browser's memory. Changes go back when the call completes."""

    def __init__(self, pointer):
        self.pointer = pointer

    def follow(self, size, offset=0):
        resolve = _function("umockdev_ioctl_data_resolve", c_void_p, c_void_p, c_size_t, c_size_t, c_void_p)
        return _Memory(resolve(self.pointer, offset, size, None))

    def read(self):
        data, size = c_void_p(), c_int()
        retrieve = _function("umockdev_ioctl_data_retrieve", None, c_void_p, c_void_p, c_void_p)
        retrieve(self.pointer, ctypes.byref(data), ctypes.byref(size))
        return ctypes.string_at(data, size.value)

    def write(self, data, offset=0):
        update = _function("umockdev_ioctl_data_update", None, c_void_p, c_size_t, c_char_p, c_int)
        update(self.pointer, offset, data, len(data))

    def point_at(self, other):
        _function("umockdev_ioctl_data_set_ptr", c_int, c_void_p, c_size_t, c_void_p)(self.pointer, 0, other.pointer)


class _Testbed:
    """A mocked /sys and /dev, which last as long as `stack`."""

    def __init__(self, stack):
        self.stack = stack
        self._callbacks = []
        self._pointer = _function("umockdev_testbed_new", c_void_p)()
        stack.callback(_function("g_object_unref", None, c_void_p), self._pointer)
        self.root = Path(os.fsdecode(_function("umockdev_testbed_get_root_dir", c_char_p, c_void_p)(self._pointer)))

    def add(self, path, subsystem, properties, attributes):
        folder = self.root / "sys/devices" / path
        folder.mkdir(parents=True)
        listing = self.root / "sys/class" / subsystem
        listing.mkdir(parents=True, exist_ok=True)
        (listing / folder.name).symlink_to(os.path.relpath(folder, listing))
        (folder / "subsystem").symlink_to(os.path.relpath(listing, folder))
        (folder / "uevent").write_text("".join(f"{name}={value}\n" for name, value in properties.items()))
        for name, value in attributes.items():
            (folder / name).write_bytes(value)

    def node(self, path):
        """Make a device node of a pseudo-terminal. Returns the device's end and the browser's."""
        ends = os.openpty()
        for end in ends:
            self.stack.callback(os.close, end)
        tty.setraw(ends[1])
        link = self.root / path.lstrip("/")
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(os.ttyname(ends[1]))
        return ends

    def handle(self, path, **handlers):
        """Answer a node's calls with `handler(request, memory)`, which returns a count or a negative errno.

        None leaves the call to the kernel.
        """

        def answer(handler, _base, client, _data):
            request = _function("umockdev_ioctl_client_get_request", c_ulong, c_void_p)(client)
            result = handler(request, _Memory(_function("umockdev_ioctl_client_get_arg", c_void_p, c_void_p)(client)))
            complete = _function("umockdev_ioctl_client_complete", None, c_void_p, c_long, c_int)
            complete(client, *((_UNHANDLED, 0) if result is None else (max(result, -1), max(-result, 0))))
            return True

        base = _function("umockdev_ioctl_base_new", c_void_p)()
        connect = _function("g_signal_connect_data", c_ulong, c_void_p, c_char_p, _SIGNAL, c_void_p, c_void_p, c_int)
        for call, handler in handlers.items():
            self._callbacks.append(_SIGNAL(functools.partial(answer, handler)))
            connect(base, f"handle-{call}".encode(), self._callbacks[-1], None, None, 0)
        attach = _function("umockdev_testbed_attach_ioctl", c_int, c_void_p, c_char_p, c_void_p, c_void_p)
        attach(self._pointer, path.encode(), base, None)
        detach = _function("umockdev_testbed_detach_ioctl", c_int, c_void_p, c_char_p, c_void_p)
        self.stack.callback(detach, self._pointer, path.encode(), None)


class _Hid:
    """An output report comes back as input report 1, or unnumbered if it was. A feature report keeps what was sent."""

    def __init__(self, bed, number, descriptor):
        self._reports = collections.deque()
        self._feature = bytes([9, 8, 7, 6])
        name, node = f"mock{number}", f"/dev/hidraw{number}"
        parent = f"0003:1209:0001.{number + 1:04X}"
        properties = {"HID_ID": "0003:00001209:00000001", "HID_NAME": name, "HID_UNIQ": name}
        bed.add(parent, "hid", properties, {"report_descriptor": descriptor})
        bed.add(f"{parent}/hidraw/hidraw{number}", "hidraw", {"DEVNAME": node}, {})
        (bed.root / f"sys/devices/{parent}/hidraw/hidraw{number}/device").symlink_to("../..")
        # A terminal would run reports together, so it only carries a byte for each, to wake the reader.
        self._device_end, self._browser_end = bed.node(node)
        bed.handle(node, read=self._read, write=self._write, ioctl=self._ioctl)
        self._descriptor, self._listing = descriptor, bed.root / f"sys/class/hidraw/hidraw{number}"
        self._link, self._node = self._listing.readlink(), bed.root / node.lstrip("/")
        self._terminal = self._node.readlink()

    def plug(self, is_in):
        self._listing.symlink_to(self._link) if is_in else self._listing.unlink()

    def forbid(self, is_forbidden):
        """Not even root may write to this file."""
        self._node.unlink()
        self._node.symlink_to("/proc/sys/kernel/ostype" if is_forbidden else self._terminal)

    def _write(self, _request, memory):
        report = memory.read()
        self._reports.append(b"\x01" + report[1:] if report[0] else report[1:])
        os.write(self._device_end, b".")
        return len(report)

    def _read(self, _request, memory):
        if not self._reports:
            return -errno.EAGAIN
        os.read(self._browser_end, 1)
        report = self._reports.popleft()[: len(memory.read())]
        memory.write(report)
        return len(report)

    def _ioctl(self, request, memory):
        size = request >> 16 & 0x3FFF
        match request & 0xFFFF:
            case 0x4801:  # HIDIOCGRDESCSIZE
                memory.follow(size).write(struct.pack("i", len(self._descriptor)))
                return 0
            case 0x4806:  # HIDIOCSFEATURE
                self._feature = memory.follow(size).read()[1:]
                return size
            case 0x4807:  # HIDIOCGFEATURE
                data = self._feature[: size - 1]
                memory.follow(size).write(data, 1)
                return 1 + len(data)
        return -errno.ENOTTY


def _add_serial(bed):
    """A port that echoes."""
    properties = {"DEVNAME": "/dev/ttyUSB0", "MAJOR": 188, "MINOR": 0, "ID_VENDOR_ID": "1209", "ID_MODEL_ID": "0001"}
    bed.add("ttyUSB0", "tty", properties | {"ID_MODEL_ENC": "mock", "ID_SERIAL_SHORT": "mock"}, {})
    # Chromium lists only the ports of drivers that this file calls serial.
    drivers = bed.root / "proc/tty/drivers"
    drivers.parent.mkdir(parents=True)
    drivers.write_text("usbserial /dev/ttyUSB 188 0-511 serial\n")
    # The mocked folder now stands in for /proc itself, where every renderer looks for "self" or crashes.
    (bed.root / "proc/self").symlink_to("/proc/self")
    end = os.dup(bed.node("/dev/ttyUSB0")[0])
    # Left alone, umockdev refuses TIOCEXCL and the port does not open.
    bed.handle("/dev/ttyUSB0", ioctl=lambda *_: None)

    def echo():
        # Reading fails once the other end is closed everywhere.
        with contextlib.suppress(OSError):
            while data := os.read(end, 4096):
                os.write(end, data)
        os.close(end)

    threading.Thread(target=echo, daemon=True).start()


class _Usb:
    """Each bulk transfer out is answered by one in. A control transfer in reads what the last one out wrote."""

    def __init__(self, bed):
        self._control = bytes([9, 8, 7, 6])
        self._packets = collections.deque()
        self._waiting = collections.deque()
        self._finished = collections.deque()
        node = "/dev/bus/usb/001/002"
        attributes = dict.fromkeys(("manufacturer", "product", "serial"), b"mock")
        attributes |= {"descriptors": USB_DESCRIPTORS, "bConfigurationValue": b"1"}
        bed.add("1-1", "usb", {"DEVNAME": node, "DEVTYPE": "usb_device"}, attributes | {"busnum": b"1", "devnum": b"2"})
        self._browser_end = bed.node(node)[1]
        termios.tcflow(self._browser_end, termios.TCOOFF)
        bed.handle(node, ioctl=self._ioctl)

    def _ioctl(self, request, memory):
        match request & 0xFFFF:
            case 0x550A:  # USBDEVFS_SUBMITURB
                self._submit(memory)
            case 0x550B:  # USBDEVFS_DISCARDURB
                # It is never handed back: Chromium has rejected the transfer already, and hangs if it is closing.
                self._waiting = collections.deque(each for each in self._waiting if each[0] != memory.read())
            case 0x550D:  # USBDEVFS_REAPURBNDELAY
                if not self._finished:
                    return -errno.EAGAIN
                memory.follow(struct.calcsize("P")).point_at(self._finished.popleft())
        # Chromium collects transfers whenever the node is writable, and would spin if it always were.
        termios.tcflow(self._browser_end, termios.TCOON if self._finished else termios.TCOOFF)
        return 0

    def _submit(self, memory):
        address = memory.read()
        urb = memory.follow(_URB.size)
        _, endpoint, _, _, _, size, *_ = _URB.unpack(urb.read())
        buffer = urb.follow(size, struct.calcsize("BBiI0P")) if size else None
        data = buffer.read() if size else b""
        if endpoint == 0x81:
            self._waiting.append((address, urb, buffer, size))
        elif endpoint == 0x01:
            self._packets.append(data)
            self._finish(urb, size)
        elif data[0] & 0x80:
            answer = self._control[: size - _SETUP]
            buffer.write(answer, _SETUP)
            self._finish(urb, len(answer))
        else:
            self._control = data[_SETUP:]
            self._finish(urb, size - _SETUP)
        while self._waiting and self._packets:
            _, urb, buffer, size = self._waiting.popleft()
            if packet := self._packets.popleft()[:size]:
                buffer.write(packet)
            self._finish(urb, len(packet))

    def _finish(self, urb, length):
        urb.write(struct.pack("i", length), struct.calcsize("BBiIPi"))
        self._finished.append(urb)
