"""Finds a step's element by the locators of its target (name, label, test id, text, anchor, CSS). It never guesses."""

import dataclasses
import re
import time
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from browserlab import deadline
from browserlab.cdp.scripts import DocumentGone
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.errors import AmbiguousTargetError, InvalidArgumentError, NotFoundError
from browserlab.interact.elements import Element, Node
from browserlab.interact.locate import explain_miss, locate_all
from browserlab.interact.targets import By, folded
from browserlab.workflows.format.outline import target_words
from browserlab.workflows.format.steps import Target
from browserlab.workflows.format.variables import Variables, css_escaped, filled, names_in

# A page may still be loading, so only the first locator is tried for this share of the timeout, and at most 2 s.
_FIRST_LOCATOR_SHARE, _FIRST_LOCATOR_SECONDS = 0.3, 2.0
# Only an id or a field's name without a number is an identity. Classes and places pass from element to element.
_FIELD_NAME = re.compile(r'\w*\[name="(?:[^"\\\d]|\\\D)+"\]')
_IDENTITY = re.compile(rf"#[^\W\d][^\s\d.:>\[]*|{_FIELD_NAME.pattern}")
_WORDS = re.compile(r"[A-Z][\w ]*")


class Uncertain(AmbiguousTargetError):
    """The element could be any of `nodes`, and only a person may decide which."""

    def __init__(self, message: str, nodes: list[Node]) -> None:
        super().__init__(message)
        self.nodes = nodes


@dataclasses.dataclass(frozen=True)
class Found:
    node: Node
    note: str | None = None


def locators_of(target: Target, variables: Variables, within: Element | By | None = None) -> dict[str, By]:
    """The target's locators by kind, in the order to try them.

    If some hold a variable, only those count: the others describe the element of the row that was recorded.
    """
    texts = {key: getattr(target, key) for key in ("name", "label", "test_id", "text", "css")}
    anchor, shared = target.anchor, {"within": within}
    if anchor and anchor.position == "beside":
        shared["beside"] = _words(anchor.text, variables)  # type: ignore[assignment]
    elif anchor:
        texts[anchor.position] = anchor.text
    order = ("name", "label", "test_id", "text", "after", "before", "css")
    given = {key: text for key in order if (text := texts.get(key))}
    if varying := {key: text for key, text in given.items() if names_in(text)}:
        given = varying
    locators = {}
    for key, text in given.items():
        words: dict[str, Any] = {key: filled(text, variables, css_escaped) if key == "css" else _words(text, variables)}
        locators[key] = By(role=target.role, **words, **shared)  # type: ignore[arg-type]
    return locators or {"role": By(role=target.role, **shared)}  # type: ignore[arg-type]


def _words(template: str, variables: Variables) -> str:
    if words := filled(template, variables).strip():
        return words
    raise InvalidArgumentError(f"{template} is empty, so it names no element. Give it a value.")


class Finder:
    def __init__(self, tab: TabState, variables: Variables, items: Mapping[str, Element]) -> None:
        self._tab, self._variables, self._items = tab, variables, items

    async def one(self, target: Target, timeout: float | None, *, hidden_too: bool = False) -> Found:
        began = time.monotonic()

        async def attempt(_: Call) -> Found:
            time_limit = deadline.current()
            if time.monotonic() - began < min(_FIRST_LOCATOR_SECONDS, _FIRST_LOCATOR_SHARE * time_limit.seconds):
                try:
                    return await self._find_now(target, hidden_too, with_fallbacks=False)
                except deadline.NotYet:
                    if time_limit.remaining > 0:
                        raise
            return await self._find_now(target, hidden_too, with_fallbacks=True)

        call = Call("find", timeout=timeout, recorded=False)
        try:
            return await on_tab(self._tab, call, attempt)
        except (NotFoundError, Uncertain) as error:
            error.attempt = f"find {filled(target_words(target), self._variables)}"
            raise

    async def every(self, target: Target) -> list[Node]:
        """All matches of the first locator that has any. It does not wait, and must be called inside the gate."""
        if target.item:
            return await locate_all(self._tab.page, self._tab.refs, self._item(target.item))
        for _, locator in await self._locators(target):
            if nodes := await locate_all(self._tab.page, self._tab.refs, locator):
                return nodes if target.nth is None else nodes[target.nth :][:1]
        return []

    def first_locator(self, target: Target) -> By | Element:
        """The target's first locator, for a call that looks for it again on each page."""
        if target.item:
            return self._item(target.item)
        within = self.first_locator(target.within) if target.within else None
        return dataclasses.replace(next(iter(locators_of(target, self._variables, within).values())), nth=target.nth)

    def _item(self, name: str) -> Element:
        if name not in self._items:
            raise InvalidArgumentError(f'{name!r} is no element. Only a loop with "each" gives elements.')
        return self._items[name]

    async def _locators(self, target: Target, with_fallbacks: bool = True) -> list[tuple[str, By]]:
        within = (await self._find_now(target.within, False, with_fallbacks)).node.element if target.within else None
        return list(locators_of(target, self._variables, within).items())

    async def _find_now(self, target: Target, hidden_too: bool, with_fallbacks: bool) -> Found:
        page, refs = self._tab.page, self._tab.refs
        if target.item or target.point:
            return Found((await locate_all(page, refs, target.point or self._item(target.item or "")))[0])
        locators = await self._locators(target, with_fallbacks)

        async def matches(locator: By) -> list[Node]:
            return await locate_all(page, refs, locator, hidden_too=hidden_too)

        time_limit, doubt = deadline.current(), None
        try:
            for at, (kind, locator) in enumerate(locators if with_fallbacks else locators[:1]):
                if not (nodes := await matches(locator)):
                    continue
                if not (with_fallbacks or target.frame is None or target.frame in map(frame_path, nodes)):
                    continue  # Its own frame may still be loading.
                is_placed = kind in ("after", "before") and _FIELD_NAME.fullmatch(target.css or "")
                must_agree = "css" if is_placed else "test_id"
                later = [(k, each) for k, each in locators[at + 1 :] if k == must_agree or len(nodes) > 1]
                others = {k: await matches(each) for k, each in later if _identifies(target, k, None)}
                chosen = _choose(target, nodes, kind, others, must_agree)
                if isinstance(chosen, Uncertain):
                    doubt = doubt or chosen
                    break
                if at == 0:
                    return Found(chosen)
                description = chosen.element.description
                if _identifies(target, kind, chosen):
                    without_ref = description.removesuffix(f" ({chosen.element.ref})")
                    return Found(chosen, f"Found {target_words(target)} by {_LOCATOR_NAMES[kind]}, as {without_ref}.")
                doubt = doubt or Uncertain(f"only {_LOCATOR_NAMES[kind]} matches, and that is {description}.", nodes)
        except DocumentGone as gone:
            raise deadline.NotYet(gone) from None
        if doubt and with_fallbacks and len(doubt.nodes) > 1 and target.of is None:
            raise doubt
        if doubt or time_limit.remaining > 0.3:
            raise deadline.NotYet(doubt or NotFoundError("nothing matches. Look at the page."))
        if target.to_dict().keys() == {"css"} and _WORDS.fullmatch(target.css or ""):
            remedy = f'For what the element says, write {{"name": "{target.css}"}}.'
            raise deadline.NotYet(NotFoundError(f"nothing matches it as CSS. {remedy}"))
        time_limit.next_step(NotFoundError("nothing matches. Look at the page."))
        raise deadline.NotYet(NotFoundError((await explain_miss(page, refs, locators[0][1])).text))


def _identifies(target: Target, kind: str, node: Node | None) -> bool:
    """Whether a locator of this kind says which element it is, and not only where one used to be."""
    if node and target.name and folded(node.element.name) == folded(target.name):
        return True
    if kind == "css":
        return bool(_IDENTITY.fullmatch(target.css or ""))
    return kind not in ("after", "before") or not (node and node.element.name and (target.name or target.text))


def _choose(
    target: Target, nodes: list[Node], kind: str, others: dict[str, list[Node]], must_agree: str
) -> Node | Uncertain:
    """Narrow one locator's matches down to one element, by the frame, by `nth` and by the other locators' matches."""
    if len(nodes) > 1 and target.frame is not None:
        nodes = [each for each in nodes if frame_path(each) == target.frame] or nodes
    if target.nth is not None:
        if target.of in (None, len(nodes)) and -len(nodes) <= target.nth < len(nodes):
            return nodes[target.nth]
        return Uncertain(f"{len(nodes)} match, where it takes number {target.nth + 1} of {target.of or 'them'}.", nodes)
    for other_kind, found in others.items():
        found_ids = {(each.frame, each.id) for each in found}
        common = [each for each in nodes if (each.frame, each.id) in found_ids]
        if other_kind == must_agree and len(found) == 1 and not common:
            return Uncertain(
                f"{_LOCATOR_NAMES[kind]} and {_LOCATOR_NAMES[must_agree]} lead to different elements.", [*nodes, *found]
            )
        nodes = common or nodes
    if len(nodes) == 1:
        return nodes[0]
    listed = ", ".join(each.element.description for each in nodes[:8])
    return Uncertain(f"{len(nodes)} elements match: {listed}. Give it an anchor.", nodes)


_LOCATOR_NAMES = {
    "name": "its name",
    "label": "its label",
    "test_id": "its test id",
    "text": "its text",
    "css": "its CSS",
}
_LOCATOR_NAMES |= dict.fromkeys(("after", "before"), "its anchor") | {"role": "its role"}


def frame_path(node: Node) -> str:
    return urlsplit(node.frame.url).path if node.frame.parent else ""
