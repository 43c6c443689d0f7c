"""Names for the commoner usages of the USB-IF's HID Usage Tables."""

import string

DESKTOP, KEYBOARD, LEDS, BUTTONS, CONSUMER, DIGITIZER, FIDO, VENDOR = 1, 7, 8, 9, 0xC, 0xD, 0xF1D0, 0xFF00

_KEYS = [*string.ascii_lowercase, *"1234567890", "enter", "escape", "backspace", "tab", "space"]
_MODIFIERS = [f"{side}_{key}" for side in ("left", "right") for key in ("control", "shift", "alt", "meta")]
# Each run of names begins at its usage.
_RUNS = {
    (DESKTOP, 0x30): "x y z rx ry rz slider dial wheel hat_switch",
    (DESKTOP, 0x48): "resolution_multiplier",
    (DESKTOP, 0x81): "power_down sleep wake_up",
    (DESKTOP, 0x90): "dpad_up dpad_down dpad_right dpad_left",
    (2, 0xBA): "rudder throttle",
    (2, 0xC4): "accelerator brake clutch shifter steering",
    (6, 0x20): "battery_strength",
    (KEYBOARD, 4): " ".join(f"key_{name}" for name in _KEYS),
    (KEYBOARD, 0x39): "key_caps_lock " + " ".join(f"key_f{number}" for number in range(1, 13)),
    (KEYBOARD, 0x49): "key_insert key_home key_page_up key_delete key_end key_page_down",
    (KEYBOARD, 0x4F): "key_right key_left key_down key_up",
    (KEYBOARD, 0xE0): " ".join(_MODIFIERS),
    (LEDS, 1): "num_lock caps_lock scroll_lock compose kana power shift do_not_disturb mute",
    (0xB, 0x20): "hook_switch flash",
    (0xB, 0x2F): "phone_mute",
    (CONSUMER, 0x6F): "brightness_up brightness_down",
    (CONSUMER, 0xB0): "play pause record fast_forward rewind next_track previous_track stop eject",
    (CONSUMER, 0xCD): "play_pause",
    (CONSUMER, 0xE0): "volume balance mute bass treble",
    (CONSUMER, 0xE9): "volume_up volume_down",
    (CONSUMER, 0x238): "pan",
    (DIGITIZER, 0x30): "tip_pressure barrel_pressure in_range touch",
    (DIGITIZER, 0x3B): "battery_strength invert x_tilt y_tilt azimuth altitude twist tip_switch",
    (DIGITIZER, 0x44): "barrel_switch eraser tablet_pick confidence width height",
    (DIGITIZER, 0x51): "contact_id device_mode device_id contact_count contact_count_maximum scan_time",
}
_NAMES = {
    page << 16 | usage: name for (page, first), run in _RUNS.items() for usage, name in enumerate(run.split(), first)
}
_PAGES = {DESKTOP: "controls", KEYBOARD: "keys", LEDS: "leds", BUTTONS: "buttons", CONSUMER: "consumer"}


def usage_name(usage: int) -> str:
    page, number = usage >> 16, usage & 0xFFFF
    return _NAMES.get(usage) or (f"button_{number}" if page == BUTTONS else f"usage_{page:04x}_{number:04x}")


def page_name(page: int) -> str:
    return _PAGES.get(page, f"page_{page:04x}")
