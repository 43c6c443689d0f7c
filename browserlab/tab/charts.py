"""The data behind a page's charts."""

from typing import TYPE_CHECKING

from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.extract.batches import Batch, CollectedRows
from browserlab.extract.charts import read_main_chart
from browserlab.interact.targets import Target, describe_target
from browserlab.loop import on_core
from browserlab.tab.collecting import checked_frame, locate_for_reading, read_when_loaded
from browserlab.tab.methods import TabMethods

if TYPE_CHECKING:
    import pandas as pd


class ChartMethods(TabMethods):
    @on_core
    async def chart(self, target: Target | None = None, *, timeout: float | None = None) -> "pd.DataFrame":
        """The data behind a chart: its x values or categories, then a column for each series.

        It reads the bars, lines, points and pies of Chart.js, ECharts, Plotly, Highcharts, ApexCharts and Vega-Lite.

        Args:
            target: The chart, or an element around it; by default the page's largest chart.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NoRowsError: There is no chart, or it has no data.
            UnsupportedError: The chart is of another kind or library, or is a picture.
            DeniedError: The tab is in your own browser, and the extension does not allow input.

        >>> tab.chart("#revenue")
        """
        tab = self._tab

        async def read() -> Batch:
            return await read_main_chart(tab.page, await locate_for_reading(tab, target))

        async def act(_: Call) -> Batch:
            return await read_when_loaded(tab, read)

        arguments = {} if target is None else {"target": describe_target(target)}
        call = Call("chart", arguments, timeout).but(verb=f"read the chart {arguments.get('target', '')}".strip())
        call.given = {"target": target}
        batch = await on_tab(tab, call, act)
        return await checked_frame(CollectedRows(tab.page.url, batches=[batch]))
