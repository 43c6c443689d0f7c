"""What `tab.expect` compares."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote

from browserlab import urls
from browserlab.deadline import NotYet
from browserlab.errors import ExpectationError, InvalidArgumentError, NotFoundError, StaleRefError
from browserlab.guard.policy import policy_applies
from browserlab.guard.secret_text import redact_url
from browserlab.interact.details import attributes_of
from browserlab.interact.elements import Node
from browserlab.interact.forms import editors
from browserlab.interact.input import Input
from browserlab.interact.lists.selection import shown_choices
from browserlab.interact.lists.shown_choices import ShownChoices
from browserlab.interact.locate import locate, locate_all
from browserlab.interact.refs import Refs
from browserlab.interact.targets import Target, Words, folded
from browserlab.interact.typed_secrets import is_confidential
from browserlab.interact.waits import has_loaded, is_visible
from browserlab.known_secrets import REDACTED
from browserlab.page.clipboard import read_clipboard
from browserlab.page.page import Page

_PRESENT = ("disabled", "checked", "focused", "selected", "expanded", "pressed", "readonly", "required", "invalid")
_ABSENT = {
    "enabled": {"disabled"},
    "unchecked": {"checked", "mixed"},
    "collapsed": {"expanded"},
    "editable": {"disabled", "readonly"},
}
STATES = ("visible", "hidden", *_PRESENT, *_ABSENT)

Attribute = str | tuple[str, Words | bool | None] | Mapping[str, Words | bool | None]
"""A name, a name and its value, or several. True stands for any value, and False or None for a missing attribute."""


@dataclass(frozen=True)
class PageExpectation:
    url: Words | None
    title: Words | None
    clipboard: Words | None
    exact_case: bool

    async def check(self, page: Page) -> None:
        """Return if it holds now. Otherwise NotYet, with what was found."""
        if self.url is not None:
            if not _is_at(self.url, page.url):
                raise _unmet(f"expected the address {self.url!r}, found {redact_url(page.url)[:300]!r}")
            await has_loaded(page, "domcontentloaded")
        if self.title is not None:
            title = await page.frames.main.run("pageTitle")
            if not _shows(self.title, title, self.exact_case):
                raise _unmet(f"expected the title {self.title!r}, found {title[:300]!r}")
        if self.clipboard is not None:
            copied = await read_clipboard(page)
            if not _matches(self.clipboard, copied):
                # The audit log keeps errors, and the clipboard may hold anything.
                raise _unmet(f"it holds other text, of {len(copied)} characters. See tab.clipboard.read()")


@dataclass(frozen=True)
class Expectation:
    text: Words | None
    value: Words | list[str] | None
    count: int | None
    state: str | None
    attribute: Attribute | None
    exact_case: bool

    def __post_init__(self) -> None:
        if self.state not in (None, *STATES):
            raise InvalidArgumentError(f"state={self.state!r} is unknown. Use one of {', '.join(STATES)}.")
        if self.attribute is not None:
            _by_name(self.attribute)

    async def check(self, inputs: Input, target: Target) -> None:
        """Return if it holds now. Otherwise NotYet, with what was found."""
        try:
            nodes = await self._nodes(inputs.page, inputs.refs, target)
        except StaleRefError as stale:
            if self.state == "hidden" or self.count == 0:
                return
            raise ExpectationError(stale.args[0]) from None
        if self.count is not None and len(nodes) != self.count:
            raise _unmet(f"expected {self.count} matches, found {len(nodes)}")
        for node in nodes:
            self._check_state(node)
            if self.text is not None:
                text = await editors.whole_text(inputs, node)
                if text is None:
                    text = await node.frame.run("visibleText", node.id) or ""
                if not _shows(self.text, text, self.exact_case):
                    raise _unmet(f"expected the text {self.text!r}, found {text[:300]!r}")
            if self.value is not None:
                await self._check_value(inputs, node, self.value)
            if self.attribute is not None:
                await _check_attributes(node, _by_name(self.attribute))

    async def _nodes(self, page: Page, refs: Refs, target: Target) -> list[Node]:
        if self.count is not None or self.state == "hidden":
            return await locate_all(page, refs, target)
        try:
            return [await locate(page, refs, target)]
        except NotYet as not_yet:
            if isinstance(not_yet.error, NotFoundError):
                raise NotYet(ExpectationError(not_yet.error.args[0])) from None
            raise

    def _check_state(self, node: Node) -> None:
        states = set(node.element.states)
        if self.state is None and (self.text, self.value, self.count, self.attribute) != (None, None, None, None):
            return
        wanted = self.state or "visible"
        if wanted in ("visible", "hidden"):
            holds = is_visible(node) == (wanted == "visible")
        elif wanted in _ABSENT:
            holds = not states & _ABSENT[wanted]
        else:
            holds = wanted in states
        if not holds:
            found = ", ".join(sorted(states | {"visible" if is_visible(node) else "hidden"}))
            raise _unmet(f"expected {node.element.description} to be {wanted}, found it {found}")

    async def _check_value(self, inputs: Input, node: Node, wanted: Words | list[str]) -> None:
        shown = await shown_choices(node)
        if shown and not shown.is_typed and not shown.takes_free_text:
            if not _are_chosen(wanted, shown):
                raise _unmet(f"expected the value {wanted!r}, found {shown.description}")
            return
        if isinstance(wanted, list | tuple | set):
            if shown is None:
                raise InvalidArgumentError("only a list has several values. Pass value= as text.")
            wanted = ", ".join(wanted)
        field = await node.frame.run("examineField", node.id)
        if field.get("secret"):
            raise InvalidArgumentError("a secret field's value is never read. Expect what the page does with it.")
        if field.get("type") in editors.EDITOR_TYPES:
            value = await editors.text_of(inputs, node.frame, field)
        else:
            value = field.get("value", node.element.value) or ""
        if not _matches(wanted, value):
            if "id" in field and is_confidential(field):
                raise _unmet("expected another value")
            raise _unmet(f"expected the value {wanted!r}, found {value[:300]!r}")


def _are_chosen(wanted: Words | list[str], shown: ShownChoices) -> bool:
    if isinstance(wanted, list | tuple | set):
        return shown.are([str(each) for each in wanted])
    return any(_matches(wanted, each) for each in (", ".join(shown.labels), *shown.values))


def _by_name(attribute: Attribute) -> Mapping[str, Words | bool | None]:
    if isinstance(attribute, str):
        return {attribute: True}
    if isinstance(attribute, tuple | list) and len(attribute) == 2:
        return {str(attribute[0]): attribute[1]}
    if isinstance(attribute, Mapping) and attribute and all(isinstance(name, str) for name in attribute):
        return attribute
    raise InvalidArgumentError(
        f'attribute={attribute!r} is unknown. Pass a name, or a dict such as {{"href": "/cart"}}.'
    )


async def _check_attributes(node: Node, wanted: Mapping[str, Words | bool | None]) -> None:
    exact, masked = await attributes_of(node)
    for given, value in wanted.items():
        name = given if given in exact else given.lower()  # SVG's names have capitals, and HTML's have no case.
        if value is None or value is False:
            if name in exact:
                raise _unmet(f"expected no attribute {name}, found it to be {masked[name]!r}")
        elif name not in exact:
            raise _unmet(f"expected the attribute {name}, found only these: {', '.join(exact) or 'none'}")
        elif value is not True:
            is_secret = REDACTED in masked[name]
            if exact[name] == REDACTED or (is_secret and policy_applies()):
                raise InvalidArgumentError(f"{name} holds a secret, which is not read. Pass True for any value.")
            if not _matches(value, exact[name]):
                expected = "another value" if is_secret else repr(value)
                raise _unmet(f"expected the attribute {name} to be {expected}, found {masked[name]!r}")


def _is_at(wanted: Words, url: str) -> bool:
    """A whole address must be the same, so that /cart does not pass for /cart/empty."""
    if isinstance(wanted, str) and re.fullmatch(r"[a-z]+://[^*]*", wanted):
        return unquote(url) in (unquote(wanted), f"{unquote(wanted)}/")
    if isinstance(wanted, str) and re.fullmatch(r"\*?/[^?=&]*", wanted):
        # A path must be in the path, so that /cart does not pass for /login?next=/cart.
        return _has_part(wanted, url) and _has_part(wanted, re.sub(r"\?[^#]*", "", url))
    return _has_part(wanted, url)


def _has_part(wanted: Words, url: str) -> bool:
    return any(urls.matcher(wanted).search(each) for each in (url, unquote(url)))


def _matches(wanted: Words, found: str) -> bool:
    return bool(wanted.search(found)) if isinstance(wanted, re.Pattern) else str(wanted) == found


def _shows(wanted: Words, found: str, exact_case: bool) -> bool:
    """Spacing is ignored."""
    if isinstance(wanted, re.Pattern):
        return _matches(wanted, found)
    return str(wanted).split() == found.split() if exact_case else folded(str(wanted)) == folded(found)


def _unmet(words: str) -> NotYet:
    return NotYet(ExpectationError(f"{words}."))
