"""An element as users see it, and as the core holds it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from browserlab import display
from browserlab.guard.secret_names import looks_secret
from browserlab.guard.secret_text import redact_url
from browserlab.known_secrets import scrub
from browserlab.page.frames import Frame

if TYPE_CHECKING:
    import pandas as pd

_CONTROL_ROLES = frozenset(
    {"button", "link", "checkbox", "radio", "switch", "textbox", "searchbox", "combobox", "listbox", "slider"}
    | {"spinbutton", "option", "tab", "menuitem", "menuitemcheckbox", "menuitemradio", "treeitem", "clickable"}
)
_SHOWN_OPTIONS = 25
_SHOWN_WORDS = 200


class Box(NamedTuple):
    """A rectangle in the CSS pixels of the tab's viewport.

    >>> box = tab.inspect("#map").box
    >>> tab.click((box.x + 10, box.y + 10))
    """

    x: float
    y: float
    width: float
    height: float


class Placement(NamedTuple):
    """The matrix that takes a frame's coordinates to the tab's."""

    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    e: float = 0
    f: float = 0

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.a * x + self.c * y + self.e, self.b * x + self.d * y + self.f

    def point_inside(self, x: float, y: float) -> tuple[float, float]:
        """The reverse of `point`."""
        x, y, scale = x - self.e, y - self.f, self.a * self.d - self.b * self.c or 1
        return (self.d * x - self.c * y) / scale, (self.a * y - self.b * x) / scale

    def around(self, inner: "Placement") -> "Placement":
        rotate = self._replace(e=0, f=0).point
        return Placement(*rotate(inner.a, inner.b), *rotate(inner.c, inner.d), *self.point(inner.e, inner.f))

    def box(self, x: float, y: float, width: float, height: float) -> Box:
        xs, ys = zip(*(self.point(x + dx, y + dy) for dx in (0, width) for dy in (0, height)), strict=True)
        return Box(*(round(each, 1) for each in (min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))))


@dataclass(frozen=True, repr=False)
class Element:
    """An element as it was when it was seen. It can be the target of any action.

    >>> tab.inspect("#total").name
    """

    ref: str
    role: str
    name: str
    value: str | None
    """What a control holds. None for a secret field."""
    states: tuple[str, ...]
    """Such as "checked", "disabled", "focused", "covered", "hidden" and "secret"."""
    box: Box | None
    tag: str
    url: str | None = None
    """Where a link leads, or what a frame shows."""
    text: str | None = None
    """What an element without a name says."""
    context: str | None = None
    """Nearby words that tell it from others of its name."""
    options: tuple[str, ...] = ()
    """The labels of a <select>."""
    attributes: dict[str, str] | None = field(default=None, compare=False)
    """Only from `tab.inspect(target, details=True)`, as are `html` and `styles`."""
    html: str | None = field(default=None, compare=False)
    styles: "pd.DataFrame | None" = field(default=None, compare=False)
    """The styles that decide its layout and that of its parent and containing block, with the rule that set each."""

    @property
    def description(self) -> str:
        """As errors name it: button "Pay" (e14).

        >>> tab.inspect("#pay").description
        """
        words = scrub(self.name or self.text or "")
        kind = self.tag if self.role in ("generic", "none") else self.role
        return f"{kind} {quoted(words, 80)} ({self.ref})" if words else f"{kind} ({self.ref})"

    @property
    def is_control(self) -> bool:
        """Whether it can be used, as a heading or a landmark cannot.

        >>> [element for element in tab.snapshot().elements if element.is_control]
        """
        return self.role in _CONTROL_ROLES

    def _facts(self) -> dict[str, Any]:
        return vars(self) | {"states": " ".join(self.states), "url": self.url and redact_url(self.url)}

    def __repr__(self) -> str:
        value = f"value={quoted(scrub(self.value))}" if self.value else ""
        return f"<{' '.join(filter(None, (self.description, value, *self.states)))}>"

    def _repr_html_(self) -> str:
        facts = self._facts()
        shown = display.fact_table(self.description, {key: facts[key] for key in ("value", "states", "tag", "options")})
        if self.styles is None:
            return shown
        rows = self.styles.astype(object).fillna("").itertuples(index=False)
        return shown + display.text_block(self.html or "", wrap=True) + display.table(list(self.styles.columns), rows)

    def to_frame(self) -> "pd.DataFrame":
        """One row, with the columns of a snapshot's frame.

        >>> tab.inspect("#pay").to_frame()
        """
        return Elements([self]).to_frame()


class Elements(list[Element]):
    """A list of elements that shows as an outline, and converts to a DataFrame.

    >>> tab.find("checkout").to_frame()
    """

    def to_frame(self) -> "pd.DataFrame":
        """A row for each, with its box.

        >>> tab.snapshot().elements.to_frame()
        """
        import pandas as pd

        columns = ["ref", "role", "name", "value", "states", "context", "text", "url", "tag", *Box._fields]
        rows = [each._facts() | (each.box._asdict() if each.box else {}) for each in self]
        return pd.DataFrame(rows, columns=columns)

    def __repr__(self) -> str:
        lines = [repr(each) for each in self[:50]]
        if len(self) > 50:
            lines.append(f"… and {len(self) - 50} more")
        return "[" + ",\n ".join(lines) + "]"

    def _repr_html_(self) -> str:
        return display.text_block(repr(self))


class Record(NamedTuple):
    """An element as `recordOf` in see/records.js describes it."""

    id: int
    role: str
    name: str
    value: str | None
    states: str
    """Separated by spaces."""
    box: Sequence[float] | None
    """In its frame's coordinates."""
    tag: str
    details: dict[str, Any] | None

    def without_secret(self) -> "Record":
        """Drop the value of a field that is not masked, but whose label or name says that it is secret."""
        key = self.details.get("key") if self.details else None
        is_field = key is not None or self.role == "textbox"
        if not (self.value and is_field and any(map(looks_secret, (self.name, *(key or "").split())))):
            return self
        details = self.details and self.details | {"problem": None}  # The page's complaint may quote the value.
        return self._replace(value=None, states=f"{self.states} secret filled".strip(), details=details)

    def to_element(self, ref: str, placement: Placement | None) -> Element:
        details, box = self.details or {}, None
        if self.box:
            box = placement.box(*self.box) if placement else Box(*self.box)
        return Element(
            ref,
            self.role,
            self.name,
            self.value,
            tuple(self.states.split()),
            box,
            self.tag,
            details.get("url"),
            details.get("text") or None,
            details.get("context") or None,
            tuple(details.get("options", ())),
        )


@dataclass(frozen=True)
class Node:
    """An element that was found: `id` names it to the page scripts of `frame`."""

    frame: Frame
    id: int
    element: Element
    point: tuple[float, float] | None = None
    """Where it was pointed at, if the target was a point."""


def quoted(words: str, limit: int = _SHOWN_WORDS) -> str:
    """In double quotes and on one line, so that a page's words cannot pass for part of an outline."""
    words = words if len(words) <= limit else f"{words[:limit]}…"
    words = words if words.isascii() else words.encode(errors="replace").decode()
    plain = words.isprintable() and '"' not in words and "\\" not in words
    return (
        f'"{words}"' if plain else json.dumps(words, ensure_ascii=False).replace("\u2028", " ").replace("\u2029", " ")
    )


def line_of(role: str, name: str, ref: str, ending: str) -> str:
    """An element's line in a snapshot."""
    return f"{role} {quoted(name)} [{ref}]{ending}" if name else f"{role} [{ref}]{ending}"


def ending_of(role: str, value: str | None, states: str, details: dict[str, Any] | None) -> str:
    """The part of an element's line that follows its ref."""
    line = f" value={quoted(value)}" if value else ""
    if states:
        line += f" {states}"
    if not details or (role == "link" and len(details) == 1):
        return line
    if role == "heading":
        return f"{line} level={details['level']}"
    if "type" in details:
        line += f" type={details['type']}"
    for key in ("problem", "placeholder", "hint", "context"):
        if details.get(key):
            line += f" {key}={quoted(details[key])}"
    return line + _options(details["options"]) if "options" in details else line


def _options(labels: Sequence[str]) -> str:
    more = f", … {len(labels) - _SHOWN_OPTIONS} more" if len(labels) > _SHOWN_OPTIONS else ""
    return f" options=[{', '.join(quoted(label, 60) for label in labels[:_SHOWN_OPTIONS])}{more}]"
