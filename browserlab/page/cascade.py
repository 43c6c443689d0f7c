"""Which declaration sets each property of an element, from the rules that the browser says match it."""

import asyncio
import weakref
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from browserlab.cdp.session import Json, Session
from browserlab.page.frames import Frame

BROWSER = "browser default"
INHERITED = (
    "direction", "writing-mode", "visibility", "font-size", "line-height",
    "text-align", "text-indent", "text-wrap-mode",
)  # fmt: skip

_OPPOSITE = {"top": "bottom", "bottom": "top", "left": "right", "right": "left"}
_CONDITIONS = {"media": "@media", "supports": "@supports", "containerQueries": "@container", "layers": "@layer"}

# One reader would turn the CSS domain off under another.
_locks: weakref.WeakKeyDictionary[Session, asyncio.Lock] = weakref.WeakKeyDictionary()


class Declaration(NamedTuple):
    written: str
    """Such as "margin: 0 auto"."""
    rule: str
    source: str | None
    line: int | None
    is_important: bool
    layer: tuple[object, ...]


class Matches(NamedTuple):
    styles: list[Json]
    """The browser's answer for each node."""
    sheets: dict[str, Json]


async def matched_styles(frame: Frame, nodes: Sequence[int]) -> Matches:
    """The domains are on only meanwhile, since they report every change of the page."""
    session, sheets = frame.session, {}
    async with _locks.setdefault(session, asyncio.Lock()):
        unsubscribe = session.on(
            "CSS.styleSheetAdded", lambda event: sheets.update({event["header"]["styleSheetId"]: event["header"]})
        )
        try:
            await frame.send("DOM.getDocument", {"depth": 0})
            await frame.send("CSS.enable")
            pushed = await frame.send("DOM.pushNodesByBackendIdsToFrontend", {"backendNodeIds": list(nodes)})
            styles = [await frame.send("CSS.getMatchedStylesForNode", {"nodeId": each}) for each in pushed["nodeIds"]]
        finally:
            unsubscribe()
            session.send("CSS.disable")
            session.send("DOM.disable")
    await _expand_shorthands(frame, styles)
    return Matches(styles, sheets)


async def _expand_shorthands(frame: Frame, styles: Sequence[Json]) -> None:
    """The browser lists no longhands for a shorthand whose value holds a var()."""
    unexpanded = [
        each
        for matched in styles
        for owner in (matched, *matched.get("inherited", []))
        for style in (owner.get("inlineStyle"), *(match["rule"]["style"] for match in owner.get("matchedCSSRules", [])))
        for each in (style["cssProperties"] if style else [])
        if "(" in each["value"] and "longhandProperties" not in each and not each["name"].startswith("--")
    ]
    expanded = await frame.run("longhandsOfProperties", [each["name"] for each in unexpanded])
    for each, names in zip(unexpanded, expanded, strict=True):
        each["longhandProperties"] = [{"name": name} for name in names]


def winners(matched: Json, sheets: Mapping[str, Json], computed: Mapping[str, str]) -> dict[str, Declaration]:
    """By physical longhand, such as "margin-left"."""
    found = _own_winners(matched, sheets, computed)
    for ancestor in matched.get("inherited", []):
        for name, each in _own_winners(ancestor, sheets, computed).items():
            if name in INHERITED:
                found.setdefault(name, each._replace(rule=f"inherited from {each.rule}"))
    return found


def _own_winners(matched: Json, sheets: Mapping[str, Json], computed: Mapping[str, str]) -> dict[str, Declaration]:
    found: dict[str, Declaration] = {}
    for longhand, declaration in _declarations(matched, sheets):
        for name in computed.keys() - {"direction"} if longhand == "all" else [_physical(longhand, computed)]:
            if name not in found or _overrides(declaration, found[name]):
                found[name] = declaration
    return found


def _overrides(later: Declaration, earlier: Declaration) -> bool:
    """Among important declarations the order of origins and layers is reversed, but the style attribute still wins."""
    if not earlier.is_important:
        return True
    is_inline = later.rule == "style attribute" and earlier.source != BROWSER
    return later.is_important and (is_inline or later.layer == earlier.layer)


def _declarations(matched: Json, sheets: Mapping[str, Json]) -> Iterator[tuple[str, Declaration]]:
    """Weakest first, as the browser lists its rules."""
    rules = [each["rule"] for each in matched.get("matchedCSSRules", [])]
    for rule in rules:
        if rule["origin"] == "user-agent":
            yield from _of_style(rule["style"], rule["selectorList"]["text"][:60], BROWSER, None, (BROWSER,))
    yield from _of_style(matched.get("attributesStyle"), "HTML attribute", None, None, ("attribute",))
    for rule in rules:
        if rule["origin"] != "user-agent":
            sheet = sheets.get(rule.get("styleSheetId", ""), {})
            is_file = sheet.get("sourceURL") and not sheet.get("isConstructed")
            source, first_line = (
                (sheet["sourceURL"], int(sheet["startLine"])) if is_file else ("added by a script", None)
            )
            layer = (rule.get("originTreeScopeNodeId"), *(each["text"] for each in rule.get("layers", [])))
            yield from _of_style(rule["style"], _name_of(rule), source, first_line, layer)
    yield from _of_style(matched.get("inlineStyle"), "style attribute", None, None, ("inline",))


def _name_of(rule: Json) -> str:
    conditions = [
        f"{keyword} {each['text']}"
        for key, keyword in _CONDITIONS.items()
        for each in rule.get(key, [])
        if each["text"]
    ]
    return " { ".join([*conditions, *reversed(rule.get("nestingSelectors", [])), rule["selectorList"]["text"]])


def _of_style(
    style: Json | None, rule: str, source: str | None, first_line: int | None, layer: tuple[object, ...]
) -> Iterator[tuple[str, Declaration]]:
    listed = style["cssProperties"] if style else []
    # The browser lists what was written, with its place, and then the longhands that this comes to.
    for each in [each for each in listed if "range" in each] or listed:
        if each.get("disabled") or not each.get("parsedOk", True):
            continue
        line = first_line + each["range"]["startLine"] + 1 if first_line is not None and "range" in each else None
        declaration = Declaration(
            f"{each['name']}: {each['value']}", rule, source, line, each.get("important", False), layer
        )
        for longhand in each.get("longhandProperties") or [each]:
            yield longhand["name"].lower(), declaration


def _physical(name: str, computed: Mapping[str, str]) -> str:
    """Such as "margin-left" for "margin-inline-start", where text runs from left to right."""
    mode = computed["writing-mode"]
    if mode.startswith("horizontal"):
        sizes, starts = {"inline": "width", "block": "height"}, {"inline": "left", "block": "top"}
    else:
        sizes = {"inline": "height", "block": "width"}
        starts = {"inline": "top", "block": "right" if mode.endswith("rl") else "left"}
    if computed["direction"] == "rtl":
        starts["inline"] = _OPPOSITE[starts["inline"]]
    for axis, start in starts.items():
        name = name.replace(f"{axis}-size", sizes[axis])
        name = name.replace(f"{axis}-start", start).replace(f"{axis}-end", _OPPOSITE[start])
    return name.removeprefix("inset-")
