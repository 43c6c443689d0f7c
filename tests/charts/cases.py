"""Each library's ways to give data, as JavaScript, with the table that each must give."""

from pandas import Timestamp

from tests.charts.drawing import CODES, DAYS, HOURS, SALES, SCATTERED, SLICES, YEARS

_SETS = "data: {labels: M, datasets: [{label: 'A', data: A}, {label: 'B', data: B}]}"
_IN_TIME = "type: 'line', options: {scales: {x: {type: 'time'}}}"
CHARTJS = {
    "lines": ("{type: 'line', " + _SETS + "}", SALES),
    "radar": ("{type: 'radar', " + _SETS + "}", SALES),
    "sideways stack": (
        "{type: 'bar', options: {indexAxis: 'y', scales: {x: {stacked: true}, y: {stacked: true}}}, " + _SETS + "}",
        SALES,
    ),
    "no listeners": ("{type: 'bar', options: {events: [], responsive: false}, " + _SETS + "}", SALES),
    "hidden": (
        "{type: 'bar', data: {labels: M, datasets: [{label: 'A', data: A, hidden: true}, {label: 'B', data: B}]}}",
        SALES,
    ),
    "objects": (
        """{type: 'bar', data: {datasets: [{label: 'A', data: points(A)},
            {label: 'B', type: 'line', data: {Mar: 6, Jan: 4, Feb: 5}}]}}""",
        SALES,
    ),
    "parsing keys": (
        """{type: 'bar', data: {datasets: ['A', 'B'].map(label =>
            ({label, data: WIDE, parsing: {xAxisKey: 'm', yAxisKey: label}}))}}""",
        SALES,
    ),
    "doughnut": ("{type: 'doughnut', " + _SETS + "}", SALES),
    "pie of objects": (
        "{type: 'pie', options: {parsing: {key: 'A'}}, data: {labels: M, datasets: [{label: 'A', data: WIDE}]}}",
        [["A"], ["Jan", 1.5], ["Feb", None], ["Mar", 3]],
    ),
    "codes": ("{type: 'bar', data: {labels: ['2021', '007', '-'], datasets: [{label: 'B', data: B}]}}", CODES),
    "years": ("{type: 'bar', data: {labels: [2021, 2022, 2023], datasets: [{label: 'B', data: B}]}}", YEARS),
    "repeated labels": (
        "{type: 'bar', data: {labels: ['M', 'T', 'M'], datasets: [{label: 'B', data: ['4', '5', '6']}]}}",
        [["B"], ["M", 4], ["T", 5], ["M", 6]],
    ),
    "scatter": (
        """{type: 'scatter', data: {datasets: [{label: 'A', data: [[1, 10], [3, 0.1 + 0.2], [1, 11]]},
            {label: 'B', data: [{x: 3, y: 30}, {x: 2, y: 20}]}]}}""",
        SCATTERED,
    ),
    "bubbles": (
        "{type: 'bubble', data: {datasets: [{label: 'A', data: [{x: 1, y: 2, r: 9}]}]}}",
        [["A", "A size"], [1, 2, 9]],
    ),
    "days": (
        "{" + _IN_TIME + ", data: {labels: ['2024-03-01', '2024-07-01'], datasets: [{label: 'A', data: [1, 2]}]}}",
        DAYS,
    ),
    "hours": (
        "{"
        + _IN_TIME
        + """, data: {datasets: [{label: 'A',
            data: [{x: '2024-03-01T14:30Z', y: 1}, {x: new Date(2024, 6, 1, 18), y: 2}]}]}}""",
        HOURS,
    ),
}
CHARTJS_2 = {case: CHARTJS[case] for case in ("lines", "hidden", "doughnut", "years", "bubbles")} | {
    "sideways": ("{type: 'horizontalBar', " + _SETS + "}", SALES),
    "hours": (
        """{type: 'line', options: {scales: {xAxes: [{type: 'time'}]}}, data: {datasets: [{label: 'A',
            data: [{t: '2024-03-01T14:30Z', y: 1}, {x: new Date(2024, 6, 1, 18), y: 2}]}]}}""",
        HOURS,
    ),
}

_AXES = "xAxis: {type: 'category'}, yAxis: {}"
_SERIES = "series: [{name: 'A', type: 'bar', stack: 's', data: A}, {name: 'B', type: 'bar', stack: 's', data: B}]"
ECHARTS = {
    "years as categories, as pyecharts writes them": (
        "{xAxis: {data: [2020, 2021]}, yAxis: {}, series: [{name: 'A', type: 'line', data: [[2020, 1.5], [2021, 7]]}]}",
        [["A"], [2020, 1.5], [2021, 7]],
    ),
    "sideways stack": ("{renderer: 'svg', yAxis: {type: 'category', data: M}, xAxis: {}, " + _SERIES + "}", SALES),
    "hidden and zoomed": (
        "{legend: {selected: {A: false}}, dataZoom: [{start: 60}], xAxis: {data: M}, yAxis: {}, " + _SERIES + "}",
        SALES,
    ),
    "pairs and objects": (
        "{"
        + _AXES
        + """, series: [{name: 'A', type: 'line', data: pairs([1.5, '-', 3])},
            {name: 'B', type: 'bar', data: pairs(B).reverse().map(value => ({value}))}]}""",
        SALES,
    ),
    "dataset": ("{" + _AXES + ", dataset: {source: WIDE}, series: [{type: 'bar'}, {type: 'bar'}]}", SALES),
    "dataset by rows": (
        "{"
        + _AXES
        + """, dataset: {source: [['m', ...M], ['A', ...A], ['B', ...B]]},
            series: [0, 1].map(() => ({type: 'line', seriesLayoutBy: 'row'}))}""",
        SALES,
    ),
    "encode and transform": (
        """{yAxis: {type: 'category'}, xAxis: {},
            dataset: [{source: LONG}, ...['A', 'B'].map(s => ({transform: {type: 'filter', config: {dimension: 's', eq: s}}}))],
            series: ['A', 'B'].map((name, i) => ({name, type: 'bar', datasetIndex: i + 1, encode: {y: 'm', x: 'v'}}))}""",
        SALES,
    ),
    "polar": (
        """{polar: {}, angleAxis: {}, radiusAxis: {type: 'category', data: M},
            series: [{name: 'B', type: 'bar', coordinateSystem: 'polar', data: B}]}""",
        SLICES,
    ),
    "pie": (
        """{legend: {selected: {Feb: false}},
            series: [{name: 'B', type: 'pie', data: M.map((name, i) => ({name, value: B[i]}))}]}""",
        SLICES,
    ),
    "pie from a dataset": (
        "{dataset: {source: WIDE}, series: [{name: 'B', type: 'pie', encode: {itemName: 'm', value: 'B'}}]}",
        SLICES,
    ),
    "codes": ("{xAxis: {data: ['2021', '007', '-']}, yAxis: {}, series: [{name: 'B', type: 'bar', data: B}]}", CODES),
    "years": ("{xAxis: {data: [2021, 2022, 2023]}, yAxis: {}, series: [{name: 'B', type: 'bar', data: B}]}", YEARS),
    "years in a dataset": (
        "{" + _AXES + ", dataset: {source: [['y', 'B'], [2021, 4], [2022, 5], [2023, 6]]}, series: [{type: 'bar'}]}",
        YEARS,
    ),
    "scatter": (
        """{xAxis: {}, yAxis: {}, series: [{name: 'A', type: 'scatter', data: [[1, 10], [3, 0.1 + 0.2], [1, 11]]},
            {name: 'B', type: 'scatter', data: [[3, 30], [2, 20]]}]}""",
        SCATTERED,
    ),
    "days": (
        """{xAxis: {type: 'time'}, yAxis: {},
            series: [{name: 'A', type: 'line', data: [['2024-03-01', 1], ['2024-07-01', 2]]}]}""",
        DAYS,
    ),
    "evenings that are midnight in UTC": (
        """{xAxis: {type: 'time'}, yAxis: {},
            series: [{name: 'A', type: 'line', data: [['2024-01-01 19:00', 1]]}]}""",
        [["A"], [Timestamp("2024-01-01 19:00"), 1]],
    ),
    "hours in UTC": (
        """{useUTC: true, xAxis: {type: 'time'}, yAxis: {},
            series: [{name: 'A', type: 'line', data: [['2024-03-01T09:30Z', 1], [Date.UTC(2024, 6, 1, 18), 2]]}]}""",
        HOURS,
    ),
}

PLOTLY = {
    "sideways stack": (
        """{layout: {barmode: 'stack'},
            data: Object.entries({A, B}).map(([name, x]) => ({type: 'bar', orientation: 'h', name, x, y: M}))}""",
        SALES,
    ),
    "stacked areas": (
        "{data: Object.entries({A, B}).map(([name, y]) => ({name, x: M, y, stackgroup: 's', groupnorm: 'percent'}))}",
        SALES,
    ),
    "hidden": (
        """{data: [{name: 'A', x: M, y: A, visible: 'legendonly'}, {name: '<b>B</b>', x: M, y: B},
            {name: 'C', x: M, y: B, visible: false}]}""",
        SALES,
    ),
    "typed arrays and base64": (
        """{data: [{name: 'A', x: M, y: new Float64Array([1.5, NaN, 3])},
            {name: 'B', type: 'bar', x: M, y: {dtype: 'i1', bdata: 'BAUG'}}]}""",
        SALES,
    ),
    "facets": (
        """{data: [{name: '', x: M, y: A}, {name: '', x: M, y: B, xaxis: 'x2'}],
            layout: {xaxis: {domain: [0, 0.4]}, xaxis2: {domain: [0.6, 1]},
            annotations: [['A', 0.2], ['B', 0.8]].map(([text, x]) => ({text, x, y: 1, xref: 'paper', yref: 'paper'}))}}""",
        SALES,
    ),
    "start and step": ("{data: [{name: 'B', x0: 2021, dx: 1, y: B}]}", YEARS),
    "pie": ("{data: [{name: 'B', type: 'pie', labels: [...M, 'Jan'], values: [1, 5, 6, 3]}]}", SLICES),
    "histogram of categories": (
        "{data: [{name: 'B', type: 'histogram', histfunc: 'sum', x: [...M, 'Jan'], y: [1, 5, 6, 3]}]}",
        SLICES,
    ),
    "codes": ("{data: [{name: 'B', type: 'bar', x: ['2021', '007', '-'], y: B}]}", CODES),
    "scatter": (
        """{data: [{name: 'A', mode: 'markers', x: [1, 3, 1], y: [10, 0.1 + 0.2, 11]},
            {name: 'B', mode: 'markers', x: [3, 2], y: [30, 20]}], layout: {yaxis: {type: 'log'}}}""",
        SCATTERED,
    ),
    "days": ("{data: [{name: 'A', x: ['2024-03-01', '2024-07-01'], y: [1, 2]}]}", DAYS),
    "hours": ("{data: [{name: 'A', x: ['2024-03-01 09:30', new Date(2024, 6, 1, 18)], y: [1, 2]}]}", HOURS),
}

_NAMED = "xaxis: {categories: M}, series: [{name: 'A', data: A}, {name: 'B', data: B}]"
APEXCHARTS = {
    "lines": ("{chart: {type: 'line'}, " + _NAMED + "}", SALES),
    "sideways stack": (
        "{chart: {type: 'bar', stacked: true}, plotOptions: {bar: {horizontal: true}}, " + _NAMED + "}",
        SALES,
    ),
    "stacked gaps": (
        """{chart: {type: 'area', stacked: true}, xaxis: {categories: M},
            series: [{name: 'A', data: [null, null, null]}, {name: 'B', data: B}]}""",
        [["A", "B"], ["Jan", None, 4], ["Feb", None, 5], ["Mar", None, 6]],
    ),
    "hidden": (
        """{chart: {type: 'area'}, labels: M,
            series: [{name: 'A', data: A, hidden: true}, {name: 'B', type: 'column', data: B}]}""",
        SALES,
    ),
    "objects": ("{chart: {type: 'line'}, series: [{name: 'A', data: points(A)}, {name: 'B', data: points(B)}]}", SALES),
    "parsing keys": (
        "{chart: {type: 'bar'}, series: ['A', 'B'].map(name => ({name, data: WIDE, parsing: {x: 'm', y: name}}))}",
        SALES,
    ),
    "donut": ("{chart: {type: 'donut'}, labels: M, series: B}", [["value"], *SLICES[1:]]),
    "pie of objects": ("{chart: {type: 'pie'}, series: [{name: 'B', data: points(B)}]}", SLICES),
    "codes": (
        "{chart: {type: 'line'}, xaxis: {categories: ['2021', '007', '-']}, series: [{name: 'B', data: B}]}",
        CODES,
    ),
    "years": (
        "{chart: {type: 'line'}, xaxis: {categories: [2021, 2022, 2023]}, series: [{name: 'B', data: B}]}",
        YEARS,
    ),
    "scatter": (
        """{chart: {type: 'scatter'}, series: [{name: 'A', data: [[1, 10], [3, 0.1 + 0.2], [1, 11]]},
            {name: 'B', data: [[3, 30], [2, 20]]}]}""",
        SCATTERED,
    ),
    "days": (
        """{chart: {type: 'area'}, xaxis: {type: 'datetime', categories: ['2024-03-01', '01 Jul 2024']},
            series: [{name: 'A', data: [1, 2]}]}""",
        DAYS,
    ),
    "hours": (
        """{chart: {type: 'line'}, xaxis: {type: 'datetime'},
            series: [{name: 'A', data: [[Date.UTC(2024, 2, 1, 9, 30), 1], [Date.UTC(2024, 6, 1, 18), 2]]}]}""",
        HOURS,
    ),
}

_MONTH, _VALUE = "{field: 'm', sort: null}", "{field: 'v', type: 'quantitative'}"
_BY_COLOR = f"encoding: {{x: {_MONTH}, y: {_VALUE}, color: {{field: 's'}}}}"
_OVER_TIME = "mark: 'line', encoding: {x: {field: 't', type: 'temporal'}, y: {field: 'A', type: 'quantitative'}}"
VEGALITE = {
    "stack": ("{data: {values: LONG}, mark: 'bar', " + _BY_COLOR + "}", SALES),
    "round corners": ("{data: {values: LONG}, mark: {type: 'bar', cornerRadiusEnd: 4}, " + _BY_COLOR + "}", SALES),
    "stacked areas": ("{data: {values: LONG}, mark: 'area', " + _BY_COLOR + "}", SALES),
    "areas with a row missing": ("{data: {values: LONG.filter(row => row.v)}, mark: 'area', " + _BY_COLOR + "}", SALES),
    "named data, lines with points, as SVG": (
        """{options: {renderer: 'svg'}, datasets: {sales: LONG}, data: {name: 'sales'},
            mark: {type: 'line', point: true}, """
        + _BY_COLOR
        + "}",
        SALES,
    ),
    "interpreted": ("{options: {ast: true}, data: {values: LONG}, mark: 'tick', " + _BY_COLOR + "}", SALES),
    "sideways shares": (
        """{data: {values: LONG}, mark: 'bar', encoding: {y: {field: 'm', sort: null},
            x: {field: 'v', aggregate: 'sum', stack: 'normalize'}, color: {field: 's'}}}""",
        SALES,
    ),
    "url and fold": (
        """{data: {url: 'sales.csv', format: {parse: {A: 'number', B: 'number'}}},
            transform: [{fold: ['A', 'B'], as: ['s', 'v']}], mark: 'line', """
        + _BY_COLOR
        + "}",
        SALES,
    ),
    "layers": (
        """{data: {values: WIDE}, layer: [
            ...['A', 'B'].map(field => ({mark: 'line', encoding: {x: {field: 'm', sort: null}, y: {field, type: 'quantitative'}}})),
            {mark: 'rule', encoding: {y: {field: 'B', aggregate: 'mean'}}}]}""",
        SALES,
    ),
    "repeated layers": (
        """{data: {values: WIDE}, repeat: {layer: ['A', 'B']}, spec: {mark: 'bar', encoding: {x: {field: 'm', sort: M},
            y: {field: {repeat: 'layer'}, aggregate: 'sum'}, color: {datum: {repeat: 'layer'}},
            xOffset: {datum: {repeat: 'layer'}}}}}""",
        SALES,
    ),
    "facets": (
        f"{{data: {{values: LONG}}, mark: 'bar', encoding: {{x: {_MONTH}, y: {_VALUE}, column: {{field: 's'}}}}}}",
        SALES,
    ),
    "selection": (
        """{data: {values: LONG}, mark: 'point', params: [{name: 'brush', select: 'interval'}],
            encoding: {x: {field: 'm', sort: null}, y: {field: 'v', type: 'quantitative'},
            color: {condition: {param: 'brush', field: 's'}, value: 'grey'}}}""",
        SALES,
    ),
    "a colour for each bar, sorted": (
        """{data: {values: WIDE}, mark: 'bar',
            encoding: {x: {field: 'm', sort: '-y'}, y: {field: 'B', type: 'quantitative'}, color: {field: 'm'}}}""",
        [["B"], ["Mar", 6], ["Feb", 5], ["Jan", 4]],
    ),
    "pie": (
        """{data: {values: WIDE}, mark: 'arc',
            encoding: {color: {field: 'm', sort: null}, theta: {field: 'B', type: 'quantitative'}}}""",
        SLICES,
    ),
    "histogram": (
        """{data: {values: [1, 2, 12].map(v => ({v}))}, mark: 'bar',
            encoding: {x: {field: 'v', bin: {step: 10}}, y: {aggregate: 'count'}}}""",
        [["Count of Records"], [0, 2], [10, 1]],
    ),
    "months of any year": (
        """{data: {values: [[2020, 0, 1], [2021, 2, 6], [2021, 0, 3], [2021, 1, 5]].map(([y, m, v]) => ({t: +new Date(y, m), v}))},
            mark: 'bar', encoding: {x: {field: 't', timeUnit: 'month'}, y: {field: 'v', aggregate: 'sum', title: 'B'}}}""",
        SLICES,
    ),
    "codes": (
        """{data: {values: ['2021', '007', '-'].map((m, i) => ({m, B: B[i]}))}, mark: 'bar',
            encoding: {x: {field: 'm', sort: null}, y: {field: 'B', type: 'quantitative'}}}""",
        CODES,
    ),
    "scatter": (
        """{data: {values: [[1, 10, 'A'], [3, 30, 'B'], [3, 0.1 + 0.2, 'A'], [1, 11, 'A'], [2, 20, 'B']]
            .map(([x, v, s]) => ({x, v, s}))}, mark: 'circle',
            encoding: {x: {field: 'x', type: 'quantitative'}, y: {field: 'v', type: 'quantitative'}, color: {field: 's'}}}""",
        SCATTERED,
    ),
    "days": ("{data: {values: [{t: '2024-03-01', A: 1}, {t: '2024-07-01', A: 2}]}, " + _OVER_TIME + "}", DAYS),
    "hours": (
        "{data: {values: [{t: '2024-03-01T09:30', A: 1}, {t: '2024-07-01T22:00Z', A: 2}]}, " + _OVER_TIME + "}",
        HOURS,
    ),
}

READABLE = {
    "chartjs": CHARTJS,
    "chartjs2": CHARTJS_2,
    "echarts": ECHARTS,
    "plotly": PLOTLY,
    "apexcharts": APEXCHARTS,
    "vegalite": VEGALITE,
}
