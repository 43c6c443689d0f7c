"""Finds a step's element by the ways that its target gives, and never by a guess."""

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

# A page that is still filling in gets this share of the time, at most 2 s, for the first way to work.
_PATIENCE, _MOST_PATIENCE = 0.3, 2.0
# Only an id or a field's name without a number is an identity. Classes and places pass from element to element.
_FIELD_NAME = re.compile(r'\w*\[name="(?:[^"\\\d]|\\\D)+"\]')
_IDENTITY = re.compile(rf"#[^\W\d][^\s\d.:>\[]*|{_FIELD_NAME.pattern}")
_WORDS = re.compile(r"[A-Z][\w ]*")


class Uncertain(AmbiguousTargetError):
    """It could be one of `nodes`, which only a person may decide."""

    def __init__(self, message: str, nodes: list[Node]) -> None:
        super().__init__(message)
        self.nodes = nodes


@dataclasses.dataclass(frozen=True)
class Found:
    node: Node
    note: str | None = None


def ways_of(target: Target, variables: Variables, within: Element | By | None = None) -> dict[str, By]:
    """By what each is called. If some depend on a variable, the others describe another row's element."""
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
    ways = {}
    for key, text in given.items():
        words: dict[str, Any] = {key: filled(text, variables, css_escaped) if key == "css" else _words(text, variables)}
        ways[key] = By(role=target.role, **words, **shared)  # type: ignore[arg-type]
    return ways or {"role": By(role=target.role, **shared)}  # type: ignore[arg-type]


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
            if time.monotonic() - began < min(_MOST_PATIENCE, _PATIENCE * time_limit.seconds):
                try:
                    return await self._certain(target, hidden_too, False)
                except deadline.NotYet:
                    if time_limit.remaining > 0:
                        raise
            return await self._certain(target, hidden_too, True)

        call = Call("find", timeout=timeout, recorded=False)
        try:
            return await on_tab(self._tab, call, attempt)
        except (NotFoundError, Uncertain) as error:
            error.attempt = f"find {filled(target_words(target), self._variables)}"
            raise

    async def every(self, target: Target) -> list[Node]:
        """What the first way that matches anything matches now. For use inside the gate."""
        if target.item:
            return await locate_all(self._tab.page, self._tab.refs, self._item(target.item))
        for way in await self._ways(target):
            if nodes := await locate_all(self._tab.page, self._tab.refs, way[1]):
                return nodes if target.nth is None else nodes[target.nth :][:1]
        return []

    def plain(self, target: Target) -> By | Element:
        """Its first way, for a call that looks for it again on each page."""
        if target.item:
            return self._item(target.item)
        within = self.plain(target.within) if target.within else None
        return dataclasses.replace(next(iter(ways_of(target, self._variables, within).values())), nth=target.nth)

    def _item(self, name: str) -> Element:
        if name not in self._items:
            raise InvalidArgumentError(f'{name!r} is no element. Only a loop with "each" gives elements.')
        return self._items[name]

    async def _ways(self, target: Target, is_late: bool = True) -> list[tuple[str, By]]:
        within = (await self._certain(target.within, False, is_late)).node.element if target.within else None
        return list(ways_of(target, self._variables, within).items())

    async def _certain(self, target: Target, hidden_too: bool, is_late: bool) -> Found:
        page, refs = self._tab.page, self._tab.refs
        if target.item or target.point:
            return Found((await locate_all(page, refs, target.point or self._item(target.item or "")))[0])
        ways = await self._ways(target, is_late)

        async def matches(way: By) -> list[Node]:
            return await locate_all(page, refs, way, hidden_too=hidden_too)

        time_limit, doubt = deadline.current(), None
        try:
            for at, (kind, way) in enumerate(ways if is_late else ways[:1]):
                if not (nodes := await matches(way)):
                    continue
                if not (is_late or target.frame is None or target.frame in map(frame_path, nodes)):
                    continue  # Its own frame may still be loading.
                is_placed = kind in ("after", "before") and _FIELD_NAME.fullmatch(target.css or "")
                must_agree = "css" if is_placed else "test_id"
                later = [(k, each) for k, each in ways[at + 1 :] if k == must_agree or len(nodes) > 1]
                others = {k: await matches(each) for k, each in later if self._is_firm(target, k, None)}
                verdict = self._chosen(target, nodes, others, (kind, must_agree))
                if isinstance(verdict, Node) and (not at or self._is_firm(target, kind, verdict)):
                    note = f"Found {target_words(target)} by {_WAYS[kind]}, as {verdict.element.description}."
                    return Found(verdict, re.sub(r" \(e\d+\)\.$", ".", note) if at else None)
                if isinstance(verdict, Node):
                    doubt = doubt or Uncertain(
                        f"only {_WAYS[kind]} matches, and that is {verdict.element.description}.", nodes
                    )
                else:
                    doubt = doubt or verdict
                    break
        except DocumentGone as gone:
            raise deadline.NotYet(gone) from None
        if doubt and (is_late and len(doubt.nodes) > 1 and target.of is None):
            raise doubt
        if doubt or time_limit.remaining > 0.3:
            raise deadline.NotYet(doubt or NotFoundError("nothing matches. Look at the page."))
        if target.to_dict().keys() == {"css"} and _WORDS.fullmatch(target.css or ""):
            remedy = f'For what the element says, write {{"name": "{target.css}"}}.'
            raise deadline.NotYet(NotFoundError(f"nothing matches it as CSS. {remedy}"))
        time_limit.next_step(NotFoundError("nothing matches. Look at the page."))
        raise deadline.NotYet(NotFoundError((await explain_miss(page, refs, ways[0][1])).text))

    def _is_firm(self, target: Target, kind: str, node: Node | None) -> bool:
        """Whether a way tells which element it is, and not merely where one was."""
        if node and target.name and folded(node.element.name) == folded(target.name):
            return True
        if kind == "css":
            return bool(_IDENTITY.fullmatch(target.css or ""))
        return kind not in ("after", "before") or not (node and node.element.name and (target.name or target.text))

    def _chosen(
        self, target: Target, nodes: list[Node], others: dict[str, list[Node]], agreeing: tuple[str, str]
    ) -> Node | Uncertain:
        def keys(among: list[Node]) -> set[object]:
            return {(each.frame, each.id) for each in among}

        if len(nodes) > 1 and target.frame is not None:
            nodes = [each for each in nodes if frame_path(each) == target.frame] or nodes
        if target.nth is not None:
            if target.of in (None, len(nodes)) and -len(nodes) <= target.nth < len(nodes):
                return nodes[target.nth]
            return Uncertain(
                f"{len(nodes)} match, where it takes number {target.nth + 1} of {target.of or 'them'}.", nodes
            )
        for kind, found in others.items():
            common = [each for each in nodes if (each.frame, each.id) in keys(found)]
            if kind == agreeing[1] and len(found) == 1 and not common:
                ways = " and ".join(_WAYS[each] for each in agreeing)
                return Uncertain(f"{ways} lead to different elements.", [*nodes, *found])
            nodes = common or nodes
        listed = ", ".join(each.element.description for each in nodes[:8])
        return (
            nodes[0]
            if len(nodes) == 1
            else Uncertain(f"{len(nodes)} elements match: {listed}. Give it an anchor.", nodes)
        )


_WAYS = {"name": "its name", "label": "its label", "test_id": "its test id", "text": "its text", "css": "its CSS"}
_WAYS |= dict.fromkeys(("after", "before"), "its anchor") | {"role": "its role"}


def frame_path(node: Node) -> str:
    return urlsplit(node.frame.url).path if node.frame.parent else ""
