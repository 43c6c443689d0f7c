"""Which chart of a page is read, where it may be, and what is no chart."""

import pytest

import browserlab as bl
from tests.charts.cases import READABLE
from tests.charts.drawing import SALES, SLICES, draw, table_of
from tests.everyday import paired_lab
from tests.workflows.steps import flow, read

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]  # The first test installs the libraries.

STACK, PIE = READABLE["echarts"]["sideways stack"][0], READABLE["echarts"]["pie"][0]
TWO_BARS = [["A"], ["Jan", 1.5], ["Feb", 2]]
PICTURE = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='900' height='500'/>"


def add_html(tab, html):
    tab.eval("html => document.body.insertAdjacentHTML('beforeend', html)", html)


def test_the_largest_chart_is_the_main_one_and_a_target_names_another(drawn):
    tab = drawn("echarts", STACK)
    add_html(tab, f'<img alt="Our team" src="{PICTURE}"><section id="shares"><h2>Shares</h2></section>')
    draw(tab, PIE, "addBox(shares, 300)")
    assert table_of(tab.chart()) == SALES
    assert table_of(tab.chart("#shares")) == table_of(tab.chart("#shares canvas")) == SLICES
    assert tab.chart("#shares").attrs["title"] == "Shares"
    assert [table_of(each.to_frame()) for each in tab.data() if each.kind == "chart"] == [SALES, SLICES]


def test_a_chart_that_replaces_another_is_read(drawn):
    tab = drawn("echarts", STACK)
    assert table_of(tab.chart()) == SALES
    tab.eval("() => { window.old = handle; handle.dispose() }")
    draw(tab, PIE, "document.querySelector('div')")
    assert table_of(tab.chart()) == SLICES


def test_a_chart_in_a_closed_shadow_root_is_read(lab, chart_site):
    tab = chart_site.open(lab, "bundled?library=echarts")
    draw(tab, STACK, "addBox(addBox().attachShadow({mode: 'closed'}))")
    assert table_of(tab.chart()) == SALES


def test_a_chart_in_another_sites_frame_is_read(show, chart_site):
    address = chart_site.url.replace("127.0.0.1", "localhost")
    tab = show(f'<iframe width=700 height=500 src="{address}/pages/script-tag.html"></iframe>')
    assert table_of(tab.chart()) == table_of(tab.chart("iframe")) == TWO_BARS


def test_a_chart_whose_data_is_on_its_way_is_waited_for(lab, chart_site):
    assert table_of(chart_site.open(lab, "script-tag?delay=3000").chart()) == TWO_BARS


def test_a_chart_that_says_it_is_loading_does_not_give_its_old_data(drawn):
    tab = drawn("echarts", STACK)
    tab.eval("""() => {
        handle.showLoading();
        setTimeout(() => { handle.setOption({series: [{name: 'B', data: [4, 5, 60]}]}); handle.hideLoading(); }, 2500);
    }""")
    assert table_of(tab.chart()) == [*SALES[:-1], ["Mar", 3, 60]]


def test_an_empty_chart_is_an_error(drawn):
    with pytest.raises(bl.NoRowsError, match="ECharts chart has no data"):
        drawn("echarts", "{xAxis: {data: M}, yAxis: {}, series: [{type: 'bar'}]}").chart(timeout=3)


@pytest.mark.parametrize(
    ("html", "words"),
    [
        (
            "<h2>Visits</h2><canvas id=c></canvas><script>c.getContext('2d').fillRect(0, 0, 90, 90)</script>",
            'the canvas "Visits" is not drawn by',
        ),
        (
            "<svg aria-label=Visits><text y=20>0</text><text y=40>5</text><text y=60>10</text></svg>",
            'the SVG drawing "Visits" is not drawn by',
        ),
        (f'<img alt="A chart of visits" src="{PICTURE}">', 'the picture "A chart of visits" is not drawn by'),
        ("<div class=highcharts-container><svg></svg></div>", "Highcharts chart is a drawing with no data"),
    ],
)
def test_a_drawing_without_data_is_refused_by_name(show, html, words):
    with pytest.raises(bl.UnsupportedError, match=words):
        show(html).chart()


def test_a_grid_that_is_drawn_on_canvases_is_no_chart(show):
    tab = show("""<div><canvas><table role=grid><tr><td>1</table></canvas><canvas id=top></canvas></div>
        <script>for (const each of document.querySelectorAll("canvas")) each.getContext("2d").fillRect(0, 0, 90, 90)</script>""")
    assert "chart" not in [each.kind for each in tab.data()]


def test_a_page_without_a_chart_says_so(show):
    with pytest.raises(bl.NoRowsError, match="there is no chart"):
        show("<p>Words</p>").chart(timeout=2)


def test_over_the_extension_a_chart_needs_input_to_be_allowed(chart_site, tmp_path):
    with paired_lab(tmp_path) as (lab, user):
        user.switch("Allow all sites")
        tab = lab.open(f"{chart_site.url}/pages/script-tag.html", browser="user")
        with pytest.raises(bl.DeniedError, match=r'"Sales" has its data in the page.*Allow input'):
            tab.chart()
        user.switch("Allow input")
        assert table_of(tab.chart()) == TWO_BARS


def test_a_workflow_and_an_agent_read_the_chart(lab, drawn):
    tab = drawn("echarts", STACK)
    run = lab.run(flow(read("sales", what="chart")), tab=tab, progress=False)
    assert table_of(run.outputs["sales"]) == SALES
    tools = lab.tools("sources")
    assert table_of(tools.frames[tools.call("browser_chart", {"tab": tab.id})["table"]]) == SALES
