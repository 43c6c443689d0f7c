"""What `tab.expect` compares."""

import re
from dataclasses import dataclass

from browserlab.deadline import NotYet
from browserlab.errors import ExpectationError, InvalidArgumentError, NotFoundError, StaleRefError
from browserlab.interact.elements import Node
from browserlab.interact.forms import editors
from browserlab.interact.input import Input
from browserlab.interact.lists.selection import shown_choices
from browserlab.interact.lists.shown_choices import ShownChoices
from browserlab.interact.locate import locate, locate_all
from browserlab.interact.refs import Refs
from browserlab.interact.targets import Target, Words, folded
from browserlab.interact.typed_secrets import is_confidential
from browserlab.interact.waits import is_visible
from browserlab.page.page import Page

_PRESENT = ("disabled", "checked", "focused", "selected", "expanded", "pressed", "readonly", "required", "invalid")
_ABSENT = {
    "enabled": {"disabled"},
    "unchecked": {"checked", "mixed"},
    "collapsed": {"expanded"},
    "editable": {"disabled", "readonly"},
}
STATES = ("visible", "hidden", *_PRESENT, *_ABSENT)


@dataclass(frozen=True)
class Expectation:
    text: Words | None
    value: Words | list[str] | None
    count: int | None
    state: str | None

    def __post_init__(self) -> None:
        if self.state not in (None, *STATES):
            raise InvalidArgumentError(f"state={self.state!r} is unknown. Use one of {', '.join(STATES)}.")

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
                if not _matches(self.text, text, loosely=True):
                    raise _unmet(f"expected the text {self.text!r}, found {text[:300]!r}")
            if self.value is not None:
                await self._check_value(inputs, node, self.value)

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
        if self.state is None and (self.text, self.value, self.count) != (None, None, None):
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
        if not _matches(wanted, value, loosely=False):
            if "id" in field and is_confidential(field):
                raise _unmet("expected another value")
            raise _unmet(f"expected the value {wanted!r}, found {value[:300]!r}")


def _are_chosen(wanted: Words | list[str], shown: ShownChoices) -> bool:
    if isinstance(wanted, list | tuple | set):
        return shown.are([str(each) for each in wanted])
    return any(_matches(wanted, each, loosely=False) for each in (", ".join(shown.labels), *shown.values))


def _matches(wanted: Words, found: str, *, loosely: bool) -> bool:
    if isinstance(wanted, re.Pattern):
        return bool(wanted.search(found))
    return folded(str(wanted)) == folded(found) if loosely else str(wanted) == found


def _unmet(words: str) -> NotYet:
    return NotYet(ExpectationError(f"{words}."))
