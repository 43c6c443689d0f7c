"""Key names, as a US keyboard reports them."""

import difflib
import re
import string
import sys
from dataclasses import dataclass

from browserlab.errors import InvalidArgumentError

MODIFIER_BITS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}


@dataclass(frozen=True)
class Key:
    key: str
    code: str = ""
    number: int = 0
    """The legacy keyCode."""
    text: str = ""
    shifted: bool = False
    """Whether a person holds Shift to make it."""


_NUMBERS = {
    "Backspace": 8, "Tab": 9, "Pause": 19, "CapsLock": 20, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35,
    "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "PrintScreen": 44, "Insert": 45,
    "Delete": 46, "ContextMenu": 93, "NumLock": 144, "ScrollLock": 145, **{f"F{n}": 111 + n for n in range(1, 25)},
}  # fmt: skip
# Each physical key: its code, its keyCode, and its character without and with Shift.
_PRINTING = [
    *((f"Key{letter}", ord(letter), letter.lower() + letter) for letter in string.ascii_uppercase),
    *((f"Digit{digit}", 48 + digit, f"{digit}{sign}") for digit, sign in enumerate(")!@#$%^&*(")),
    ("Semicolon", 186, ";:"), ("Equal", 187, "=+"), ("Comma", 188, ",<"), ("Minus", 189, "-_"), ("Period", 190, ".>"),
    ("Slash", 191, "/?"), ("Backquote", 192, "`~"), ("BracketLeft", 219, "[{"), ("Backslash", 220, "\\|"),
    ("BracketRight", 221, "]}"), ("Quote", 222, "'\""), ("Space", 32, " "),
]  # fmt: skip
_CHARACTERS = {
    character: Key(character, code, number, character, shifted=bool(index))
    for code, number, characters in _PRINTING
    for index, character in enumerate(characters)
}
_WITH_SHIFT = {characters[0]: characters[-1] for _, _, characters in _PRINTING}
_NAMED = {
    **{name: Key(name, name, number) for name, number in _NUMBERS.items()},
    **{name: Key(name, f"{name}Left", number) for name, number in {"Shift": 16, "Control": 17, "Alt": 18}.items()},
    **{code: _CHARACTERS[characters[0]] for code, _, characters in _PRINTING},
    **{f"Numpad{digit}": Key(str(digit), f"Numpad{digit}", 96 + digit, str(digit)) for digit in range(10)},
    "Meta": Key("Meta", "MetaLeft", 91),
    "Enter": Key("Enter", "Enter", 13, "\r"),
    "Plus": _CHARACTERS["+"],
}
_ALIASES = {
    "ctrl": "Control", "cmd": "Meta", "command": "Meta", "win": "Meta", "option": "Alt", "esc": "Escape",
    "return": "Enter", "del": "Delete", "up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft",
    "right": "ArrowRight", "controlormeta": "Meta" if sys.platform == "darwin" else "Control",
}  # fmt: skip
_BY_FOLDED_NAME = {name.lower(): key for name, key in _NAMED.items()} | {
    alias: _NAMED[name] for alias, name in _ALIASES.items()
}


def character_key(character: str) -> Key:
    return _CHARACTERS.get(character) or Key(character, text=character)


def named_key(name: str) -> Key:
    if len(name) == 1:
        return {"\n": _NAMED["Enter"], "\t": _NAMED["Tab"]}.get(name) or character_key(name)
    if key := _BY_FOLDED_NAME.get(name.strip().lower().replace(" ", "")):
        return key
    if len(name.strip()) == 1:
        return character_key(name.strip())
    # The name is not repeated: text given to press by mistake may be a password.
    near = difflib.get_close_matches(name.title(), _NAMED, 1, 0.7)
    hint = f'Did you mean "{near[0]}"?' if near else 'Use names such as "Enter" or "Control+A"; tab.type enters text.'
    raise InvalidArgumentError(f"that is not a key. {hint}")


def combination(keys: str) -> list[Key]:
    """The keys of "Control+Shift+K", in the order that they go down."""
    if not isinstance(keys, str):
        raise InvalidArgumentError('keys are named in a string, such as "Enter" or "Control+A".')
    *held, last = (named_key(name) for name in re.split(r"(?<=[^+])\+(?=.)", keys))
    names = {key.key for key in held}
    if "Shift" in names and last.key in _WITH_SHIFT:
        last = _CHARACTERS[_WITH_SHIFT[last.key]]
    elif names and "Shift" not in names and last.code.startswith("Key"):
        last = _CHARACTERS[last.key.lower()]  # Control+A is written with a capital, but pressed without Shift.
    return [*held, last]


def modifier_keys(names: str | list[str] | tuple[str, ...]) -> list[Key]:
    keys = combination(names) if isinstance(names, str) else [named_key(name) for name in names]
    if any(key.key not in MODIFIER_BITS for key in keys):
        raise InvalidArgumentError(f"modifiers= takes only {', '.join(MODIFIER_BITS)} and ControlOrMeta.")
    return keys
