"""Which of a page's drawings is its main chart, and which of them `tab.data()` lists."""

from browserlab.cdp.scripts import DocumentGone
from browserlab.deadline import NotYet
from browserlab.errors import DeniedError, NoRowsError, ScriptError, TooLargeError, UnsupportedError
from browserlab.extract.batches import Batch
from browserlab.extract.candidates import Candidate, Reading
from browserlab.extract.charts.drawings import Drawing, NotAChart, find_drawings, read_chart
from browserlab.extract.settle import is_last_try
from browserlab.interact.elements import Node
from browserlab.interact.refs import Refs
from browserlab.page.page import Page

MAX_LISTED = 50


async def read_main_chart(page: Page, within: Node | None) -> Batch:
    """NotYet while there is none, or it has no data."""
    drawings = await find_drawings(page, within)
    if not drawings:
        raise NotYet(NoRowsError("there is no chart. See what the page has with tab.data()."))
    refusals = []
    for drawing in drawings[:MAX_LISTED]:
        try:
            batch = await read_chart(drawing)
        except NotAChart as error:
            if drawing.is_blank or not drawing.is_likely:
                refusals.append(error)
            elif _awaits_data(page):
                raise NotYet(error) from None
            else:
                raise
            if drawing.is_blank and _awaits_data(page):
                break
        else:
            if not batch.rows:
                raise NotYet(NoRowsError(f"{drawing.described()} has no data yet. Pass a longer timeout=."))
            return batch
    if drawings[0].is_blank:
        raise NotYet(NoRowsError(f"nothing is drawn on {drawings[0].described()} yet. Pass a longer timeout=."))
    if within and within.id == drawings[0].id:
        raise refusals[0]
    raise NotYet(refusals[0])


def _awaits_data(page: Page) -> bool:
    return page.activity.awaits_data() and not is_last_try()


async def find_charts(page: Page, refs: Refs) -> list[Candidate]:
    """The largest first."""
    likely = [each for each in await find_drawings(page, None) if each.is_likely]
    return [chart for each in likely[:MAX_LISTED] if (chart := await _candidate(each))]


async def _candidate(drawing: Drawing) -> Candidate | None:
    chart = Candidate(
        "chart", drawing.name, Reading("chart"), frame=drawing.frame, element_id=drawing.id, is_aside=drawing.is_aside
    )
    try:
        chart.rows = await read_chart(drawing)
    except DocumentGone:
        return None
    except (UnsupportedError, TooLargeError, DeniedError, ScriptError) as error:
        if drawing.is_blank:
            return None
        chart.problem = str(error)
    else:
        chart.name = chart.rows.attrs.get("title", "")
    return chart
