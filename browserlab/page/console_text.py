"""The values that a page logs, as text.

The debugger reads their properties, so no proxy trap runs, and no getter but those of an error's name and message.
"""

import collections
import contextlib
import json
import re
from dataclasses import dataclass, field

from browserlab.cdp.session import Json, Session
from browserlab.errors import BrowserlabError

LONGEST = 10_000

_MAX_DEPTH = 8
_MAX_ITEMS = 100
_MAX_READS = 50
_MAX_VALUES = 1000
# The browser can only send all of an object's properties, so a longer collection is left to its preview.
_LONGEST_READ = 2000
_PLACEHOLDER = re.compile(r"%[sdifoOc%]")
_LENGTH = re.compile(r"\((\d+)\)$")
_LISTS = ("array", "typedarray")
_COLLECTIONS = ("map", "set")
_GETTER = {"type": "accessor", "description": "(getter)"}


@dataclass
class Value:
    """A protocol `RemoteObject`, with as many of its members as are known."""

    remote: Json
    members: dict[str, "Value"] = field(default_factory=dict)
    has_more: bool = False

    @property
    def kind(self) -> str:
        return str(self.remote.get("subtype", self.remote["type"]))

    @property
    def description(self) -> str:
        if "description" in self.remote:
            return str(self.remote["description"])
        plain = self.remote.get("value")
        if self.kind == "string":
            return str(plain)
        return "undefined" if self.kind == "undefined" else json.dumps(plain)

    @property
    def has_members(self) -> bool:
        return self.kind in ("object", "error", *_LISTS, *_COLLECTIONS) and self.description != "Window"

    @property
    def is_whole(self) -> bool:
        if self.remote.get("isCut"):
            return False
        return not self.has_more and all(each.is_whole for each in self.members.values())

    @property
    def is_worth_reading(self) -> bool:
        length = _LENGTH.search(self.description)
        is_too_long = length is not None and int(length[1]) > _LONGEST_READ
        return self.has_members and "objectId" in self.remote and not self.is_whole and not is_too_long


def previewed(remote: Json) -> Value:
    """A value with the members of its preview, which the browser took at the moment of logging."""
    value, preview = Value(remote), remote.get("preview")
    if not value.has_members:
        return value
    if not preview:
        value.has_more = True
        return value
    value.has_more = preview["overflow"]
    if value.kind in _COLLECTIONS:
        for position, entry in enumerate(preview.get("entries", [])):
            name = _nested_text(_of_entry(entry["key"])) if "key" in entry else str(position)
            value.members[_unused(name, value.members)] = _of_entry(entry["value"])
    else:
        shown = [each for each in preview["properties"] if _is_shown(value, each["name"])]
        value.members = {each["name"]: _of_property(each) for each in shown}
    return value


async def read_members(session: Session, values: list[Value]) -> None:
    """Fill in what previews leave out, the outer levels first. What has gone with its page keeps its preview."""
    waiting = collections.deque((each, 1) for each in values if each.is_worth_reading)
    reads = count = 0
    with contextlib.suppress(BrowserlabError):
        while waiting and reads < _MAX_READS and count < _MAX_VALUES:
            value, depth = waiting.popleft()
            read = _entries_of if value.kind in _COLLECTIONS else _properties_of
            _merge(value, await read(session, value))
            reads, count = reads + 1, count + len(value.members)
            if depth < _MAX_DEPTH:
                waiting.extend((each, depth + 1) for each in value.members.values() if each.is_worth_reading)


def message_text(values: list[Value]) -> str:
    """The arguments of `console.log`, with the placeholders of the first filled in."""
    first, *rest = [_argument_text(each) for each in values] or [""]

    def fill(placeholder: re.Match[str]) -> str:
        if placeholder[0] == "%%":
            return "%"
        value = rest.pop(0) if rest else placeholder[0]
        return "" if placeholder[0] == "%c" else value

    has_placeholders = bool(rest) and values[0].kind == "string"
    return " ".join([_PLACEHOLDER.sub(fill, first) if has_placeholders else first, *rest])[:LONGEST]


def _of_property(preview: Json) -> Value:
    if preview["type"] == "accessor":
        return Value(_GETTER)
    return previewed(_as_remote(preview, preview.get("value", "")))


def _of_entry(preview: Json) -> Value:
    return previewed(_as_remote(preview, preview.get("description", "")) | {"preview": preview})


def _as_remote(preview: Json, description: str) -> Json:
    # A preview shortens a text to 100 characters.
    is_cut = preview["type"] == "string" and len(description) >= 50 and "…" in description
    kinds = {name: preview[name] for name in ("type", "subtype") if name in preview}
    return kinds | {"description": description, "isCut": is_cut}


def _is_shown(owner: Value, name: str) -> bool:
    if owner.kind == "error":
        return name not in ("stack", "message")
    return owner.kind not in _LISTS or name.isdigit()


def _unused(name: str, members: dict[str, Value]) -> str:
    """Two keys of a Map may read alike."""
    return f"{name} #{len(members) + 1}" if name in members else name


async def _own(session: Session, remote: Json) -> Json:
    wanted = {"objectId": remote["objectId"], "ownProperties": True, "generatePreview": True}
    return await session.send("Runtime.getProperties", wanted)


async def _properties_of(session: Session, value: Value) -> dict[str, Value]:
    every = (await _own(session, value.remote))["result"]
    shown = [each for each in every if _is_shown(value, each["name"])]
    return {each["name"]: previewed(each.get("value", _GETTER)) for each in shown[: _MAX_ITEMS + 1]}


async def _entries_of(session: Session, value: Value) -> dict[str, Value]:
    internal = (await _own(session, value.remote)).get("internalProperties", [])
    members: dict[str, Value] = {}
    for entries in (each["value"] for each in internal if each["name"] == "[[Entries]]"):
        listed = [each for each in (await _own(session, entries))["result"] if each["name"].isdigit()]
        for entry in listed[: _MAX_ITEMS + 1]:
            parts = {each["name"]: each["value"] for each in (await _own(session, entry["value"]))["result"]}
            name = _nested_text(previewed(parts["key"])) if "key" in parts else entry["name"]
            members[_unused(name, members)] = previewed(parts["value"])
    return members


def _merge(value: Value, read: dict[str, Value]) -> None:
    """The page may have changed the object since it logged it, so what the preview has whole stands."""
    if value.kind in _COLLECTIONS and (value.has_more or value.members.keys() != read.keys()):
        # Entries have no names to match them by: a key may be an object that the preview has shortened.
        value.members, value.has_more = {}, True
    for name, known in value.members.items():
        if not known.is_whole and name in read and read[name].kind == known.kind:
            value.members[name] = read[name]
    if value.has_more:
        every = list((read | value.members).items())
        # A built-in object such as a Response has its fields on its prototype, and only its preview shows some.
        is_built_in = value.kind == "object" and any(name not in read for name in value.members)
        value.members, value.has_more = dict(every[:_MAX_ITEMS]), is_built_in or len(every) > _MAX_ITEMS


def _argument_text(value: Value) -> str:
    if value.kind == "error" and value.members:
        return f"{value.description[:LONGEST]}\n{{{_members_text(value)}}}"
    return _nested_text(value) if value.has_members and value.kind != "error" else value.description[:LONGEST]


def _nested_text(value: Value) -> str:
    description = value.description[:LONGEST]
    if value.kind == "string":
        return json.dumps(description, ensure_ascii=False)
    if value.kind == "function":
        return "(function)"
    if not value.has_members:
        return description
    if value.kind == "error":
        headline = description.partition("\n    at ")[0]
        return f"{headline} {{{_members_text(value)}}}" if value.members else headline
    if value.kind in _LISTS:
        return f"[{_members_text(value)}]"
    return f"{{{_members_text(value)}}}" if description == "Object" else f"{description} {{{_members_text(value)}}}"


def _members_text(value: Value) -> str:
    """A Map's entries are written as an object's, so that a value under a secret's name is masked in both."""
    has_names = value.kind not in (*_LISTS, "set")
    parts = [
        f"{name}: {_nested_text(each)}" if has_names else _nested_text(each) for name, each in value.members.items()
    ]
    if value.has_more:
        parts.append("…")
    return ", ".join(parts)[:LONGEST]
