"""What a page may be told about its screen and its user, and presets for well-known devices."""

import dataclasses
import difflib
import numbers
import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from browserlab import display
from browserlab.errors import InvalidArgumentError
from browserlab.page import conditions
from browserlab.settings import values

MAX_SIDE = 10_000
NO_DEVICE = "none"

_SAFARI = "AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1"
_IPHONE = f"Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) {_SAFARI}"
_IPAD = f"Mozilla/5.0 (iPad; CPU OS 18_0 like Mac OS X) {_SAFARI}"
_ANDROID = (
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{version} Mobile Safari/537.36"
)

PRESETS: dict[str, tuple[int, int, float, str | None]] = {
    "720p": (1280, 720, 1, None),
    "1080p": (1920, 1080, 1, None),
    "2K": (2560, 1440, 1, None),
    "4K": (3840, 2160, 1, None),
    "Laptop": (1366, 768, 1, None),
    "Laptop HiDPI": (1440, 900, 2, None),
    "MacBook Air": (1470, 956, 2, None),
    "MacBook Pro 14": (1512, 982, 2, None),
    "MacBook Pro 16": (1728, 1117, 2, None),
    "iPad": (820, 1180, 2, _IPAD),
    "iPad Mini": (744, 1133, 2, _IPAD),
    "iPad Air": (820, 1180, 2, _IPAD),
    "iPad Pro 11": (834, 1194, 2, _IPAD),
    "iPad Pro": (1024, 1366, 2, _IPAD),
    "iPhone SE": (375, 667, 2, _IPHONE),
    "iPhone 13": (390, 844, 3, _IPHONE),
    "iPhone 14": (390, 844, 3, _IPHONE),
    "iPhone 15": (393, 852, 3, _IPHONE),
    "iPhone 15 Pro": (393, 852, 3, _IPHONE),
    "iPhone 15 Pro Max": (430, 932, 3, _IPHONE),
    "iPhone 16": (393, 852, 3, _IPHONE),
    "iPhone 16 Pro": (402, 874, 3, _IPHONE),
    "Pixel 7": (412, 915, 2.625, _ANDROID),
    "Pixel 8": (412, 915, 2.625, _ANDROID),
    "Pixel 8 Pro": (448, 998, 3, _ANDROID),
    "Galaxy S23": (360, 780, 3, _ANDROID),
    "Galaxy S24": (360, 780, 3, _ANDROID),
    "Galaxy Tab S9": (800, 1280, 2, _ANDROID.replace(" Mobile", "")),
}
"""Width and height in CSS pixels, pixel ratio, and the user agent of a touch device."""


@dataclass(frozen=True, repr=False)
class Screen:
    """What a tab emulates. None is the Lab's or the browser's own.

    >>> tab.emulate("iPhone 15 Pro").size
    """

    device: str | None = None
    size: tuple[int, int] | None = None
    pixel_ratio: float | None = None
    touch: bool = False
    mobile: bool = False
    user_agent: str | None = None
    zoom: float = 100
    """In percent."""
    color_scheme: str | None = None
    locale: str | None = None
    timezone: str | None = None
    time: datetime | None = None
    """What the clock was set to. It has run on since."""
    offline: bool = False
    network: str | dict[str, float] | None = None
    cpu: float = 1
    geolocation: dict[str, float] | None = None
    permissions: dict[str, str] | None = None

    def changed(
        self, device: str | None, landscape: bool | None, *, time: Any = None, permissions: Any = None, **given: Any
    ) -> "Screen":
        """With a preset's values, and then those that are not None."""
        checked = {name: _CHECKS[name](value) for name, value in given.items() if value is not None}
        if time is not None:
            checked["time"] = conditions.moment(time, checked.get("timezone", self.timezone))
        if permissions is not None:
            checked["permissions"] = conditions.permissions(permissions, self.permissions)
        screen = dataclasses.replace(self, **(_preset(device) if device is not None else {}) | checked)
        if screen.size and landscape is not None:
            short, long = sorted(screen.size)
            return dataclasses.replace(screen, size=(long, short) if landscape else (short, long))
        return screen

    def _facts(self) -> dict[str, Any]:
        plain = vars(Screen())
        facts = {name: value for name, value in vars(self).items() if value != plain[name] and name != "user_agent"}
        return facts | {"time": self.time.isoformat()} if self.time else facts

    def _permission_states(self) -> dict[str, str]:
        """A place comes with the permission to ask for it, unless that has been set."""
        implied = {"geolocation": "granted"} if self.geolocation else {}
        return implied | (self.permissions or {})

    def __repr__(self) -> str:
        return f"Screen({', '.join(f'{name}={value!r}' for name, value in self._facts().items())})"

    def _repr_html_(self) -> str:
        return display.fact_line("Emulating" if self._facts() else "Emulating nothing", self._facts())


def _preset(device: str) -> dict[str, Any]:
    if device == NO_DEVICE:
        return {"device": None, "size": None, "pixel_ratio": None, "touch": False, "mobile": False, "user_agent": None}
    names = {conditions.preset_key(name): name for name in PRESETS}
    key = conditions.preset_key(device)
    if key not in names:
        near = [names[each] for each in difflib.get_close_matches(key, names, n=4)] or PRESETS
        raise InvalidArgumentError(f"there is no preset {device!r}. Try {', '.join(near)}; or pass size=(w, h).")
    width, height, ratio, agent = PRESETS[names[key]]
    handheld = {"touch": bool(agent), "mobile": bool(agent), "user_agent": agent}
    return {"device": names[key], "size": (width, height), "pixel_ratio": ratio} | handheld


def _size(value: object) -> tuple[int, int]:
    try:
        if (size := values.size(value)) and max(size) <= MAX_SIDE:
            return size
    except ValueError:
        pass
    raise InvalidArgumentError(f"size={value!r} is not a size. Pass (width, height), each from 1 to {MAX_SIDE:,}.")


def _ratio(value: object) -> float:
    if not isinstance(value, numbers.Real) or not 0.25 <= float(value) <= 5:
        raise InvalidArgumentError(f"pixel_ratio={value!r} is out of range. Pass a number from 0.25 to 5.")
    return float(value)


def _zoom(value: object) -> float:
    written = re.fullmatch(r"(\d+(?:\.\d+)?) ?(%?)", str(value))
    number = float(written[1]) if written else 0.0
    percent = number * 100 if number <= 5 and not (written and written[2]) else number
    if not 25 <= percent <= 500:
        raise InvalidArgumentError(f"zoom={value!r} is out of range. Pass a percentage from 25 to 500.")
    return round(percent) if percent.is_integer() else percent


def _scheme(value: object) -> str:
    if value not in ("light", "dark"):
        raise InvalidArgumentError(f'color_scheme={value!r} is unknown. Use "light" or "dark".')
    return str(value)


def _locale(value: object) -> str:
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,3}", str(value)):
        raise InvalidArgumentError(f'locale={value!r} is not a language tag. Pass one such as "de-DE".')
    return str(value).replace("_", "-")


def _agent(value: object) -> str:
    if not (isinstance(value, str) and value.isprintable()):
        raise InvalidArgumentError("user_agent= must be one line of text.")
    return value


_CHECKS: dict[str, Any] = {"size": _size, "pixel_ratio": _ratio, "zoom": _zoom, "color_scheme": _scheme}
_CHECKS |= {"locale": _locale, "user_agent": _agent, "touch": bool, "mobile": bool, "timezone": str}
_CHECKS |= {"offline": conditions.is_offline, "network": conditions.network, "cpu": conditions.slowdown}
_CHECKS |= {"geolocation": conditions.place}
