"""Finds the drawings that may be charts, in any frame, and reads one through its library's adapter."""

from dataclasses import dataclass

from browserlab.cdp.scripts import DocumentGone
from browserlab.cdp.session import Json
from browserlab.errors import DeniedError, TooLargeError, UnsupportedError
from browserlab.extract.batches import Batch
from browserlab.extract.charts.series import joined_series
from browserlab.interact.elements import Node
from browserlab.interact.frame_owners import in_shown_frames
from browserlab.page.frames import Frame
from browserlab.page.page import Page
from browserlab.page.shadows_and_listeners import reveal_closed_shadows

MAX_POINTS = 1_000_000

_LIBRARIES = "Chart.js, ECharts, Plotly, Highcharts, ApexCharts or Vega-Lite"
_REMEDY = "Look for its data with tab.data(), or pass another chart as the target."
_NOUNS = {"canvas": "canvas", "svg": "SVG drawing", "img": "picture"}


@dataclass(frozen=True)
class Drawing:
    frame: Frame
    id: int
    library: str | None
    """As far as its markup tells."""
    tag: str
    area: float
    name: str
    is_aside: bool
    is_likely: bool
    """It looks like a chart, and not like a photograph, a logo or a backdrop."""
    is_blank: bool

    def described(self, library: str | None = None) -> str:
        library = library or self.library
        noun = f"{library} chart" if library else _NOUNS[self.tag]
        return f'the {noun} "{self.name}"' if self.name else f"the {noun}"


class NotAChart(UnsupportedError):
    """No library that has an adapter draws it."""


async def find_drawings(page: Page, within: Node | None) -> list[Drawing]:
    """The main one first."""
    top, scope = (within.frame, within.id) if within else (page.frames.main, None)

    async def listed(frame: Frame) -> list[Drawing]:
        await reveal_closed_shadows(frame)
        return [_drawing(frame, each) for each in await frame.run("listDrawings", scope if frame is top else None)]

    drawings = await listed(top)
    drawings += [each for _, framed in await in_shown_frames(page, listed, top, scope) for each in framed]
    return sorted(drawings, key=lambda each: (not each.is_likely, each.tag == "img", each.is_aside, -each.area))


def _drawing(frame: Frame, seen: Json) -> Drawing:
    facts = (seen[key] for key in ("id", "library", "tag", "area", "name", "isAside", "isLikely", "isBlank"))
    return Drawing(frame, *facts)


async def read_chart(drawing: Drawing) -> Batch:
    """It has no rows while the chart is empty, or says that it is loading."""
    document = drawing.frame.document
    reply: Json = await _ask_adapter(drawing) if drawing.library or drawing.tag == "canvas" else {"library": None}
    chart = drawing.described(reply["library"])
    if not reply["library"]:
        raise NotAChart(f"{chart} is not drawn by {_LIBRARIES}, so its values cannot be read. {_REMEDY}")
    if reply.get("lacksInstance"):
        raise UnsupportedError(f"{chart} is a drawing with no data behind it. {_REMEDY}")
    if reply.get("isTooLarge"):
        raise TooLargeError(f"{chart} passes the limit of {MAX_POINTS:,} points. {_REMEDY}")
    if problem := reply.get("problem"):
        raise UnsupportedError(f"{chart} {problem}. {_REMEDY}")
    content = reply["content"]
    if len({series["axis"] for series in content["series"] if series["x"]}) > 1:
        raise UnsupportedError(f"{chart} has series along different kinds of axis, which make no one table. {_REMEDY}")
    batch = joined_series(content)
    if content["isLoading"]:
        batch.rows = []
    if title := content["title"] or drawing.name:
        batch.attrs["title"] = title
    batch.frame, batch.document, batch.element_id = drawing.frame, document, drawing.id
    return batch


async def _ask_adapter(drawing: Drawing) -> Json:
    frame, request = drawing.frame, {"library": drawing.library, "most": MAX_POINTS}
    node = await frame.run("nodeOfId", drawing.id)
    if node is None:
        raise DocumentGone("the page keeps replacing the chart. Wait for it to settle.", started=False)
    try:
        reply: Json = await frame.run("browserlabReadChart", request, [node])
    except DeniedError as error:
        raise DeniedError(f"{drawing.described()} has its data in the page's scripts, and {error}") from None
    if reply.get("lacksInstance"):
        await frame.run("browserlabFindCharts")
        reply = await frame.run("browserlabReadChart", request, [node])
    return reply
