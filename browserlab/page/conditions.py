"""Reads what `emulate` is told of the time, the network, the processor, the place and permissions."""

import math
import numbers
import re
import zoneinfo
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from browserlab.errors import InvalidArgumentError

_SLOW_3G = {"latency": 2000.0, "download": 400.0, "upload": 400.0}
_SLOW_4G = {"latency": 562.5, "download": 1440.0, "upload": 675.0}
_FAST_4G = {"latency": 165.0, "download": 8100.0, "upload": 1350.0}
NETWORKS = {
    "3G": _SLOW_3G,
    "Slow 3G": _SLOW_3G,
    "Fast 3G": _SLOW_4G,
    "Slow 4G": _SLOW_4G,
    "4G": _FAST_4G,
    "Fast 4G": _FAST_4G,
}
"""Latency in milliseconds, and speeds in kilobits a second."""

_PLACE_ALIASES = {"lat": "latitude", "lon": "longitude", "lng": "longitude"}
_PLACE_RANGES = {"latitude": (-90, 90), "longitude": (-180, 180), "accuracy": (0, math.inf)}
_PERMISSION_STATES = ("granted", "denied", "prompt")


def preset_key(name: object) -> str:
    """A preset's name without regard to case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", str(name)).lower()


def moment(value: object, timezone: str | None) -> datetime | None:
    """A time without an offset is one in the emulated time zone, or else in this computer's."""
    if value is False:
        return None
    try:
        read = datetime.fromisoformat(str(value).strip())
        if read.tzinfo:
            return read
        return read.replace(tzinfo=zoneinfo.ZoneInfo(timezone)) if timezone else read.astimezone()
    except (ValueError, OverflowError, OSError):
        raise InvalidArgumentError(
            f'time={value!r} is not a time. Pass a datetime, or ISO text such as "2031-04-09T12:00:00Z".'
        ) from None
    except zoneinfo.ZoneInfoNotFoundError:
        raise InvalidArgumentError(f'timezone={timezone!r} is unknown. Pass one such as "Europe/Berlin".') from None


def is_offline(value: object) -> bool:
    if value not in (True, False):
        raise InvalidArgumentError(f"offline={value!r} is unknown. Pass True or False.")
    return bool(value)


def network(value: object) -> str | dict[str, float] | None:
    if value is False:
        return None
    if isinstance(value, str):
        for name in NETWORKS:
            if preset_key(name) == preset_key(value):
                return name
    if isinstance(value, Mapping) and all(name in _FAST_4G and _is_between(value[name], 0, math.inf) for name in value):
        if 0 in (value.get("download"), value.get("upload")):
            raise InvalidArgumentError("network= has a speed of 0. Leave it out, or pass offline=True.")
        return {name: float(each) for name, each in value.items()} or None
    raise InvalidArgumentError(
        f"network={value!r} is unknown. Use {', '.join(NETWORKS)} or False; offline=True; or milliseconds and "
        'kilobits a second, such as {"latency": 300, "download": 1000, "upload": 500}.'
    )


def slowdown(value: Any) -> float:
    if value is False:
        return 1
    if not _is_between(value, 1, 100):
        raise InvalidArgumentError(f"cpu={value!r} is out of range. Pass how many times slower, from 1 to 100.")
    return float(value)


def place(value: object) -> dict[str, float] | None:
    if value is False:
        return None
    given: dict[str, Any] = {}
    if isinstance(value, Mapping):
        given = {str(_PLACE_ALIASES.get(name, name)): each for name, each in value.items()}
    elif isinstance(value, tuple | list) and len(value) <= len(_PLACE_RANGES):
        given = dict(zip(_PLACE_RANGES, value, strict=False))
    is_whole = {"latitude", "longitude"} <= given.keys() <= _PLACE_RANGES.keys()
    if not (is_whole and all(_is_between(each, *_PLACE_RANGES[name]) for name, each in given.items())):
        raise InvalidArgumentError(
            f"geolocation={value!r} is not a place. Pass (latitude, longitude) in degrees, such as (52.52, 13.4), "
            'or a dict of "latitude", "longitude" and, if you like, "accuracy" in metres.'
        )
    return {name: float(each) for name, each in given.items()}


def permissions(value: object, before: Mapping[str, str] | None) -> dict[str, str] | None:
    """The earlier permissions with these added. An empty list, or False, takes all back."""
    if value is False:
        return None
    if isinstance(value, str):
        value = [value]
    if isinstance(value, list | tuple | set | frozenset) and all(isinstance(name, str) for name in value):
        value = dict.fromkeys(value, True)
    if isinstance(value, Mapping):
        states = {str(name): _permission_state(name, state) for name, state in value.items()}
        return {**(before or {}), **states} if states else None
    raise InvalidArgumentError(
        f'permissions={value!r} is unknown. Pass names such as ["notifications"], or {{"camera": "denied"}}.'
    )


def _permission_state(name: str, state: object) -> str:
    if isinstance(state, bool):
        return "granted" if state else "denied"
    if state not in _PERMISSION_STATES:
        raise InvalidArgumentError(f'the permission {name!r} cannot be {state!r}. Use "granted", "denied" or "prompt".')
    return str(state)


def _is_between(value: object, low: float, high: float) -> bool:
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    return is_number and math.isfinite(number := float(value)) and low <= number <= high  # type: ignore[arg-type]
