import json

import pytest

from tests.public import pin

RELEASED = ["target", "text=''", "*", "clear=True"]


def test_nothing_that_was_released_is_removed_or_changed():
    pinned = json.loads(pin.PINNED.read_text())
    assert {"bl.Tab.click()", "bl.Lab()", "$ browserlab audit verify", "tool browser_click"} <= pinned.keys()
    assert pin.breaks(pinned, pin.current()) == []


@pytest.mark.parametrize(
    ("now", "words"),
    [
        ({}, "type is gone"),
        ({"type": ["target", "text=''"]}, "clear is gone"),
        ({"type": ["element", "text=''", "*", "clear=True"]}, "target is gone"),
        ({"type": ["target", "delay=0", "text=''", "*", "clear=True"]}, "positional arguments"),
        ({"type": ["target", "*", "text=''", "clear=True"]}, "positional arguments"),
        ({"type": ["target", "/", "text=''", "*", "clear=True"]}, "no longer be named"),
        ({"type": ["target", "text=''", "*", "clear=False"]}, "default of clear was True, and is False"),
        ({"type": ["target", "text", "*", "clear=True"]}, "default of text was '', and is gone"),
        ({"type": [*RELEASED, "delay"]}, "delay is new and required"),
    ],
)
def test_an_incompatible_change_is_named(now, words):
    assert words in "\n".join(pin.breaks({"type": RELEASED}, now))


@pytest.mark.parametrize(
    "now",
    [
        [*RELEASED, "delay=0"],
        [*RELEASED, "**more"],
        ["target", "text=''", "delay=0", "*", "clear=True"],
        ["target", "text=''", "clear=True"],
        ["target=None", "text=''", "*", "clear=True"],
    ],
)
def test_an_addition_is_allowed(now):
    assert pin.breaks({"type": RELEASED}, {"type": now, "paste": ["text"]}) == []
