"""Bundled chart libraries, compared with the data that each was given."""

import pandas as pd
import pytest

import browserlab as bl
from tests.charts.cases import READABLE
from tests.charts.drawing import SALES, table_of

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]  # The first test installs the libraries.


@pytest.mark.parametrize(("library", "case"), [(library, case) for library in READABLE for case in READABLE[library]])
def test_a_chart_gives_the_data_that_it_was_given(drawn, library, case):
    config, table = READABLE[library][case]
    assert table_of(drawn(library, config).chart()) == table


@pytest.mark.parametrize(
    ("library", "case", "change"),
    [
        ("chartjs", "lines", "handle.data.datasets[1].data[2] = 60; handle.update()"),
        ("echarts", "sideways stack", "handle.setOption({series: [{name: 'B', data: [4, 5, 60]}]})"),
        (
            "apexcharts",
            "lines",
            "handle.updateSeries([{name: 'A', data: [1.5, null, 3]}, {name: 'B', data: [4, 5, 60]}])",
        ),
        (
            "vegalite",
            "named data, lines with points, as SVG",
            "handle.remove('sales', row => row.v === 6).run().insert('sales', [{m: 'Mar', s: 'B', v: 60}]).run()",
        ),
    ],
)
def test_a_chart_that_was_updated_gives_its_new_data(drawn, library, case, change):
    tab = drawn(library, READABLE[library][case][0])
    assert table_of(tab.chart()) == SALES
    tab.eval(f"() => {{ {change} }}")
    assert table_of(tab.chart()) == [*SALES[:-1], ["Mar", 3, 60]]


def test_points_that_were_added_to_a_plot_are_read(drawn):
    tab = drawn("plotly", "{data: [{name: 'A', x: [1], y: [2]}]}")
    tab.eval("() => { handle.extend({x: [[2]], y: [[1e20]]}, [0]) }")
    assert table_of(tab.chart()) == [["A"], [1, 2], [2, 1e20]]


@pytest.mark.parametrize(
    ("library", "case"),
    [("chartjs", "hidden"), ("echarts", "hidden and zoomed"), ("plotly", "hidden"), ("apexcharts", "hidden")],
)
def test_the_series_that_the_legend_has_switched_off_are_named(drawn, library, case):
    assert drawn(library, READABLE[library][case][0]).chart().attrs["hidden"] == ["A"]


@pytest.mark.parametrize(
    ("library", "config"),
    [
        (
            "echarts",
            """{legend: {formatter: 'Shop {name}'}, xAxis: {data: M}, yAxis: {},
                series: ['A', 'B'].map(name => ({name, type: 'bar', data: B}))}""",
        ),
        (
            "vegalite",
            """{data: {values: LONG}, mark: 'bar', encoding: {x: {field: 'm'}, y: {field: 'v', type: 'quantitative'},
                color: {field: 's', legend: {labelExpr: '"Shop " + datum.label'}}}}""",
        ),
    ],
)
def test_a_series_has_the_name_that_the_legend_writes(drawn, library, config):
    assert list(drawn(library, config).chart())[1:] == ["Shop A", "Shop B"]


def test_titles_name_the_frame_and_its_columns(drawn):
    layout = "{title: {text: 'Sales'}, xaxis: {title: {text: 'Month'}}, yaxis: {title: {text: 'Euros'}}}"
    frame = drawn("plotly", f"{{data: [{{x: M, y: B}}], layout: {layout}}}").chart()
    assert (frame.attrs["title"], list(frame), frame["Euros"].dtype) == ("Sales", ["Month", "Euros"], "int64")


def test_the_hour_that_repeats_when_clocks_go_back_keeps_its_two_instants(drawn):
    times = ["2024-11-03T05:30Z", "2024-11-03T06:30Z"]
    config = f"{{xAxis: {{type: 'time'}}, yAxis: {{}}, series: [{{type: 'line', data: {times}.map(t => [t, 1])}}]}}"
    assert list(drawn("echarts", config).chart()["x"]) == list(map(pd.Timestamp, times))


@pytest.mark.parametrize(
    ("library", "config", "words"),
    [
        ("chartjs", "{type: 'bar', data: {labels: M, datasets: [{data: [[1, 2]]}]}}", "Chart.js chart .*floating bar"),
        (
            "echarts",
            """{title: {text: 'Prices'}, xAxis: {data: M}, yAxis: {},
                series: [{type: 'candlestick', data: [[1, 2, 0, 3]]}]}""",
            "ECharts chart .*candlestick",
        ),
        ("plotly", "{data: [{type: 'heatmap', z: [B, B]}]}", "Plotly chart .*heatmap"),
        ("plotly", "{data: [{x: M, y: B}, {type: 'box', y: B}]}", "Plotly chart .*box"),
        ("apexcharts", "{chart: {type: 'heatmap'}, series: [{data: points(B)}]}", "ApexCharts chart .*heatmap"),
        (
            "vegalite",
            """{data: {values: LONG}, mark: 'rect',
                encoding: {x: {field: 'm'}, y: {field: 's'}, color: {field: 'v', type: 'quantitative'}}}""",
            "Vega chart .*heat map",
        ),
        (
            "vegalite",
            "{data: {values: LONG}, mark: 'boxplot', encoding: {x: {field: 's'}, y: {field: 'v', type: 'quantitative'}}}",
            "Vega chart .*range",
        ),
        (
            "vegalite",
            """{data: {values: LONG},
                hconcat: ['m', 's'].map(field => ({mark: 'bar', encoding: {x: {field}, y: {aggregate: 'count'}}}))}""",
            "several plots",
        ),
    ],
)
def test_a_kind_that_is_not_read_is_refused_by_name(drawn, library, config, words):
    with pytest.raises(bl.UnsupportedError, match=words):
        drawn(library, config).chart()
