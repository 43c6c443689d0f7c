import json
from pathlib import Path

import browserlab as bl

NATIVE = {
    each["name"]: each for each in json.loads(Path(__file__).with_name("native-webhid.json").read_text())["devices"]
}
NUMBERED, UNNUMBERED, KEYBOARD, FIDO, GAMEPAD, TABLET = (
    bytes.fromhex(NATIVE[name]["descriptor"])
    for name in ("vendor_numbered", "vendor_unnumbered", "boot_kbd", "fido", "pad_push", "QEMU USB Tablet")
)
PAGE = """<button onclick="window.asked = navigator.hid.requestDevice(window.options ?? {filters: []})">Ask</button>
<script>
const U = (...bytes) => new Uint8Array(bytes), bytesOf = view => [...new Uint8Array(view.buffer, view.byteOffset, view.byteLength)];
const verdict = promise => promise.then(() => 'ok', error => `${error.name}: ${error.message}`);
const next = (target, type) => new Promise(resolve => target.addEventListener(type, resolve, {once: true}));
const names = async () => (await navigator.hid.getDevices()).map(each => each.productName);
const opened = async () => { [window.d] = await navigator.hid.getDevices(); await d.open() };
const events = [];
for (const type of ['connect', 'disconnect']) navigator.hid?.addEventListener(type, event => events.push(`${type} ${event.device.productName}`));
</script>"""


def echoing(descriptor=NUMBERED, name="Pad", **identity):
    """As the mocked device of native.py."""
    pad = bl.VirtualDevice(descriptor=descriptor, name=name, **identity)
    pad.on_output(lambda report_id, data: pad.send_input(min(report_id, 1), data))
    pad.features[3 * pad.descriptor.is_numbered] = bytes([9, 8, 7, 6])
    return pad
