"""An element's attributes, its markup, and the styles that decide its layout, with secrets masked."""

import asyncio
import dataclasses
import html
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from browserlab.cdp.session import Json
from browserlab.deadline import NotYet
from browserlab.errors import NotFoundError
from browserlab.guard.secret_names import looks_secret
from browserlab.guard.secret_text import redact_text, redact_url
from browserlab.guard.traffic import clean_body
from browserlab.interact.elements import Element, Node
from browserlab.interact.locate import node_of
from browserlab.interact.refs import Refs
from browserlab.known_secrets import REDACTED
from browserlab.page import cascade
from browserlab.page.page import Page

if TYPE_CHECKING:
    import pandas as pd

_SIDES = ("top", "right", "bottom", "left")
_ALWAYS_SHOWN = ("display", "position", "width", "height")
_PROPERTIES = (
    *_ALWAYS_SHOWN, *_SIDES, "z-index", "float", "clear", "box-sizing", "aspect-ratio",
    "min-width", "max-width", "min-height", "max-height",
    *(pattern.format(side) for pattern in ("margin-{}", "padding-{}", "border-{}-width") for side in _SIDES),
    "overflow-x", "overflow-y", "flex-direction", "flex-wrap", "flex-grow", "flex-shrink", "flex-basis", "order",
    "justify-content", "justify-items", "justify-self", "align-content", "align-items", "align-self",
    "row-gap", "column-gap", "column-count", "grid-template-columns", "grid-template-rows", "grid-template-areas",
    "grid-auto-flow", "grid-column-start", "grid-column-end", "grid-row-start", "grid-row-end", "vertical-align",
    "transform", "translate", "rotate", "scale", "zoom", "perspective", "filter", "backdrop-filter", "contain",
    "will-change", "clip-path", "opacity", "object-fit", *cascade.INHERITED,
)  # fmt: skip
_COLUMNS = ["of", "element", "property", "value", "declaration", "rule", "source", "line"]
_VOID_TAGS = ("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr")
_ADDRESSES = ("href", "src", "action", "formaction", "poster", "data", "xlink:href")
_LONGEST_VALUE, _LONGEST_MARKUP = 500, 20_000


async def with_details(page: Page, refs: Refs, node: Node) -> Element:
    frame = node.frame
    described = await frame.run("describeDetails", {"id": node.id, "properties": _PROPERTIES})
    relatives = described["relatives"] if described else []
    nodes = [await node_of(refs, frame, each["id"]) for each in relatives]
    backend_ids = [await frame.run("nodeOfId", each["id"]) for each in relatives]
    if not described or not all(nodes) or not all(backend_ids):
        raise NotYet(NotFoundError("it left the page while it was being read. Find it again."))

    # The extension does not pass on the protocol's CSS domain.
    matches = None if page.browser.is_users_browser else await cascade.matched_styles(frame, backend_ids)
    rows = []
    for index, (relative, found) in enumerate(zip(relatives, filter(None, nodes), strict=True)):
        winners = cascade.winners(matches.styles[index], matches.sheets, relative["values"]) if matches else None
        owner = {"of": relative["relation"], "element": f"{found.element.tag} ({found.element.ref})"}
        rows += [owner | row for row in _style_rows(relative, winners)]
    return dataclasses.replace(
        node.element,
        attributes=_attributes(described["copy"]),
        html=_cut(_markup(described["copy"]), _LONGEST_MARKUP),
        styles=await asyncio.to_thread(_frame, rows),
    )


async def attributes_of(node: Node) -> tuple[dict[str, str], dict[str, str]]:
    """As they are, and as they may be shown."""
    copy = await node.frame.run("describeAttributes", node.id)
    if not copy:
        raise NotYet(NotFoundError("it left the page while it was being read. Find it again."))
    return dict(copy["attributes"]), _attributes(copy)


def _style_rows(relative: Json, winners: Mapping[str, cascade.Declaration] | None) -> Iterator[Json]:
    for name in _PROPERTIES:
        row = {"property": name, "value": redact_text(relative["values"][name])}
        if name in relative["animated"]:
            yield row | {"rule": "animation"}
        elif winners is None:
            if name in _ALWAYS_SHOWN or row["value"] not in ("none", "normal", "auto", "0px", "visible"):
                yield row
        elif winner := winners.get(name):
            yield row | {
                "declaration": _cut(redact_text(winner.written), _LONGEST_VALUE),
                "rule": _cut(redact_text(winner.rule), _LONGEST_VALUE),
                "source": winner.source and _cut(redact_url(winner.source), _LONGEST_VALUE),
                "line": winner.line,
            }
        elif name in _ALWAYS_SHOWN:
            yield row


def _frame(rows: list[Json]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(rows, columns=_COLUMNS).astype({"line": "Int64"})


def _holds_secret(copy: Json) -> bool:
    """As a field labelled "API key" does, or <meta name="csrf-token">."""
    names = [value for name, value in copy["attributes"] if name == "name"]
    return any(map(looks_secret, [*copy["hints"], *names]))


def _attributes(copy: Json) -> dict[str, str]:
    holds_secret = _holds_secret(copy)

    def masked(name: str, value: str) -> str:
        if value and (looks_secret(name) or name == "nonce" or (holds_secret and name in ("value", "content"))):
            return REDACTED
        return _cut(redact_url(value) if name in _ADDRESSES else redact_text(clean_body(value)), _LONGEST_VALUE)

    return {name: masked(name, value) for name, value in copy["attributes"]}


def _markup(copy: Json | str) -> str:
    if isinstance(copy, str):
        return html.escape(redact_text(copy), quote=False)
    tag = copy["tag"]
    attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in _attributes(copy).items())
    if tag in _VOID_TAGS:
        return f"<{tag}{attributes}>"
    inside = REDACTED if tag == "textarea" and _holds_secret(copy) else "".join(map(_markup, copy["children"]))
    return f"<{tag}{attributes}>{inside}</{tag}>"


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}…"
