"""Describing an element for an annotation, and telling which page and frame an annotation belongs to."""

import datetime as dt
import functools

from browserlab.annotations.model import Annotation
from browserlab.cdp.scripts import DocumentGone
from browserlab.cdp.session import Json
from browserlab.guard.secret_names import looks_secret
from browserlab.guard.secret_text import redact_text, redact_url
from browserlab.interact.elements import Node
from browserlab.interact.frame_owners import owner_id, placement_of
from browserlab.known_secrets import REDACTED
from browserlab.page.frames import Frame
from browserlab.page.page import Page


def page_key(url: str) -> str:
    """What two addresses of one page have in common. A fragment counts only if it is a route."""
    address, _, fragment = redact_url(url).partition("#")
    return f"{address}#{fragment}" if fragment.startswith(("/", "!")) else address


async def is_on(annotation: Annotation, page: Page, frame: Frame) -> bool:
    frame_key = page_key(annotation.frame_url) if annotation.frame_url else None
    if page_key(annotation.url) != page_key(page.url) or frame_key != (page_key(frame.url) if frame.parent else None):
        return False
    is_ambiguous = frame_key in ("about:blank", "about:srcdoc") or any(
        each.parent and each is not frame and page_key(each.url) == frame_key for each in page.frames
    )
    return not (frame_key and is_ambiguous) or annotation.frame_selector == await _frame_selector(frame)


async def _frame_selector(frame: Frame) -> str | None:
    owners = [await each.parent.run("addressOf", await owner_id(each)) for each in frame.lineage() if each.parent]
    return " >>> ".join(each["selector"] for each in reversed(owners) if each) or None


def address_of(annotation: Annotation) -> Json:
    """What a page script needs to find the annotated element again."""
    return {
        "selector": annotation.selector,
        "tag": annotation.tag,
        "text": annotation.text,
        "nearby": annotation.nearby,
    }


async def describe(page: Page, tab_id: str, node: Node, note: str) -> Annotation:
    """An annotation of the element, with no number or picture yet."""
    facts, element = await node.frame.run("describeForNote", node.id), node.element
    if facts is None:
        raise DocumentGone("the page keeps replacing it. Wait for the page to settle.", started=False)
    view, placement = await node.frame.run("describeScreen"), await placement_of(node.frame)
    x, y, width, height = element.box or (0, 0, 0, 0)
    x, y = placement.point_inside(x, y) if placement else (x, y)
    typed = [value for value, hints in facts["fields"] if value and any(map(looks_secret, hints))]

    def clean(text: str) -> str:
        return redact_text(functools.reduce(lambda text, value: text.replace(value, REDACTED), typed, text))

    return Annotation(
        number=0,
        note=note,
        time=dt.datetime.now(dt.UTC).isoformat(timespec="seconds"),
        tab=tab_id,
        url=redact_url(page.url),
        frame_url=redact_url(node.frame.url) if node.frame.parent else None,
        frame_selector=await _frame_selector(node.frame),
        title=clean(await page.frames.main.run("pageTitle")),
        tag=element.tag,
        role=element.role,
        name=clean(element.name),
        selector=facts["selector"],
        xpath=facts["xpath"],
        attributes={name: _attribute(name, value) for name, value in facts["attributes"].items()},
        styles=facts["styles"],
        box=(round(x + view["left"], 1), round(y + view["top"], 1), width, height),
        text=clean(facts["text"]),
        nearby=clean(facts["nearby"]),
        html=clean(facts["html"]),
    )


def _attribute(name: str, value: str) -> str:
    if looks_secret(name):
        return REDACTED
    return redact_text(redact_url(value) if "?" in value or "//" in value else value)
