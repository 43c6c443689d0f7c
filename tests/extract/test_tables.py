import json
import warnings

import pytest

import browserlab as bl
from tests.frames import columns, rows
from tests.site import PAGES

CASES = [case for case in json.loads((PAGES / "cases/cases.json").read_text()) if "table" in case["expect"]]
PLAIN = "<table><tr><th>Tea<th>Tins<tr><td>Green<td>3<tr><td>Black<td>5</table>"
TEAS = [["Tea", "Tins"], ["Green", 3], ["Black", 5]]
BODY = "<tr><td>Green<td>3<tr><td>Black<td>5"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["page"])
def test_tables_that_other_tools_misread(show, case):
    wanted = case["expect"]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Column 1 stays text")  # A list of properties has words among figures.
        found = rows(show(f"/cases/{case['page']}").table(wanted["table"]))
    assert found[1:] in (wanted["rows"], wanted.get("or_raw"))
    assert found[0] == wanted.get("columns", found[0])


SPELLINGS = {
    "title and empty rows": f"<table><caption>Stock</caption><tr><th colspan=2>In March<tr><td><td><tr><th>Tea<th>Tins{BODY}<tr><td>&nbsp;<td></table>",
    "header of plain cells": f"<table><tr><td>Tea<td>Tins{BODY}</table>",
    "title in one cell": f"<table><tr><td>Stock in March<td><tr><td><b>Tea</b><td><b>Tins</b>{BODY}</table>",
    "repeated header": "<table><tr><th>Tea<th>Tins<tr><td>Green<td>3<tr><th>Tea<th>Tins<tr><td>Black<td>5</table>",
    "units row": f"<table><tr><th>Tea<th>Tins<tr><td><td>(pcs){BODY}</table>",
    "filter row": f"<table><thead><tr><th>Tea<th>Tins<tr><th><select><option>All</select><th><input><tbody>{BODY}</table>",
    "first row in header cells": "<table><tr><th>Tea<th>Tins<tr><th>Green<th>3<tr><td>Black<td>5</table>",
    "footer first": f"<table><thead><tr><th>Tea<th>Tins<tfoot><tr><td>Total<td>8<tbody>{BODY}</table>",
    "row headers": "<table><tr><th>Tea<th>Tins<tr><th>Green<td>3<tr><th scope=row>Black<td>5</table>",
    "sort marks and footnotes": "<table><tr><th>Tea ▲<th><button>Tins</button><tr><td>Green<sup><a href=#a>[1]</a></sup><td>3<sup>*</sup><tr><td>Black<td>5</table>",
    "hidden keys": "<table><tr><th>Tea<th>Tins<tr><td>Green<td><span style='position:absolute;left:-9999px'>003</span>3<tr><td>Black<td><i hidden>005</i>5</table>",
    "controls": "<table><tr><th>Tea<th>Tins<tr><td><select><option>Red<option selected>Green</select><td><input value=3><tr><td><img alt=Black><td><textarea>5</textarea></table>",
    "header in its own table": f"<div><table><tr><th>Tea<th>Tins</table><div><table>{BODY}</table></div></div>",
    "inside a layout table": f"<table><tr><td><a href=#>Menu</a><td>{PLAIN}</table>",
    "beside a small one": f"<aside><table><tr><th>Mo<th>Tu<tr><td>1<td>2<tr><td>8<td>9</table></aside>{PLAIN}",
    "aria grid": "<div role=grid>"
    + "".join(
        f"<div role=row><span role={role}>{a}</span> <span role={role}>{b}</span></div>"
        for role, (a, b) in zip(["columnheader", "gridcell", "gridcell"], TEAS, strict=True)
    )
    + "</div>",
    "closed shadow": f"<div><template shadowrootmode=closed>{PLAIN}</template></div>",
    "late rows": f"<table id=t><tr><th>Tea<th>Tins<tr><td colspan=2>Loading…</table><script>setTimeout(() => t.outerHTML = '{PLAIN}', 500)</script>",
}


@pytest.mark.parametrize("kind", SPELLINGS)
def test_one_table_however_it_is_written(show, kind):
    assert rows(show(SPELLINGS[kind]).table()) == TEAS


def test_tables_in_frames_are_found_and_listed(show, site):
    tab = show(f"<iframe src={site.cross_site(PLAIN)}></iframe>")
    assert rows(tab.table()) == TEAS
    tab = show(
        f"<table><caption>First</caption><tr><th>A<tr><td>1</table><iframe src={site.cross_site(PLAIN)}></iframe>"
    )
    first, second = tab.tables()
    assert (first.attrs["title"], rows(second)) == ("First", TEAS)


def test_header_rows_are_joined_and_a_table_may_have_none(show):
    tab = show("<table><tr><th rowspan=2>Tea<th colspan=2>2025<tr><th>In<th>Out<tr><td>Green<br>leaf<td>1<td>2</table>")
    assert rows(tab.table()) == [["Tea", "2025 In", "2025 Out"], ["Green leaf", 1, 2]]
    assert rows(show(f"<table>{BODY}</table>").table()) == [[0, 1], *TEAS[1:]]
    assert rows(show("<table><tr><td>Tea<td>Town<tr><td>Green<td>Graz</table>").table(header=1))[0] == ["Tea", "Town"]


@pytest.mark.parametrize("count", [1, 2100])
def test_a_sign_that_a_style_draws_counts(show, count):
    style = "<style>.less::before {content: '−'} .owed::before {content: '('} .owed::after {content: ')'}</style>"
    tab = show(
        f"{style}<table><tr><th>A<th>B{'<tr><td>1<td>2' * count}<tr><td class=less>5<td class=owed>6<tr><td><b class=less>7</b><td>8"
    )
    assert rows(tab.table())[-2:] == [[-5, -6], [-7, 8]]


def test_a_nested_table_stays_in_its_cell(show):
    tab = show(
        "<table id=t><tr><th>Order<th>Items<tr><td>A<td><table><tr><td>Mug<td>2</table><tr><td>B<td>none</table>"
    )
    assert rows(tab.table("#t")) == [["Order", "Items"], ["A", "Mug 2"], ["B", "none"]]


def test_links_sections_footers_and_ticks_on_request(show, site):
    tab = show(
        "<table><thead><tr><th>Tea<th>Paid<tbody><tr><td colspan=2>Asia<tr><td><a href=/g>Green</a><td><input type=checkbox checked>"
        "<tr><td>Black<td><input type=checkbox><tfoot><tr><td>All<td></table>"
    )
    frame = tab.table(links=True, sections=True)
    assert columns(frame) == {
        "Tea": ["Green", "Black"],
        "Paid": [True, False],
        "Tea url": [f"{site.url}/g", None],
        "section": ["Asia"] * 2,
    }
    assert (frame.attrs["footer"], frame.attrs["url"], "time" in frame.attrs) == ([["All", ""]], tab.url, True)
    assert tab.table(footer=True)["Tea"].tolist() == ["Green", "Black", "All"]


def virtual_grid(indexed):
    index = "aria-rowindex=${n + 2}" if indexed else ""
    return (
        "<div role=grid><div role=row><b role=columnheader>N</b> <b role=columnheader>Kind</b></div>"
        "<div id=port style='height:300px;overflow:auto'><div id=all style='height:9000px;position:relative'></div></div></div><script>"
        "function draw() { const first = Math.floor(port.scrollTop / 30); all.innerHTML = Array.from({length: 12}, (_, at) => first + at).filter(n => n < 300)"
        f".map(n => `<div role=row {index} style='position:absolute;height:30px;top:${{n * 30}}px'><i role=gridcell>${{n >> 1}}</i> <i role=gridcell>tea</i></div>`).join('') }}"
        "lag = 20; port.onscroll = () => setTimeout(draw, lag); draw()</script>"
    )


@pytest.mark.slow
def test_a_slow_grid_that_was_scrolled_to_its_end_is_read_from_its_start(show):
    tab = show(virtual_grid(indexed=False))
    tab.eval("port.scrollTop = 9000")
    tab.wait(text="149")
    tab.eval("lag = 700")
    assert tab.table(limit=4)["N"].tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("indexed", [True, False])
@pytest.mark.slow
def test_a_virtualised_grid_with_equal_rows_is_read_whole(show, indexed):
    tab = show(virtual_grid(indexed))
    assert tab.table()["N"].tolist() == [n // 2 for n in range(300)]
    assert len(tab.table(limit=25)) == 25


def test_a_table_that_says_it_is_empty_gives_its_columns(show):
    assert rows(show("<table><tr><th>Tea<th>Tins<tr><td colspan=2>No orders</table>").table()) == [["Tea", "Tins"]]


def test_a_page_without_a_table_points_to_scrape(show):
    with pytest.raises(bl.NoRowsError, match=r"tab\.scrape"):
        show("<p>Cards").table(timeout=0)


@pytest.mark.parametrize(
    ("style", "odd", "wanted"),
    [
        ("", "<td> a\n  b <td>&nbsp;é\u200b", ["a b", "é"]),
        ("", "<td><img alt=a><td>b<br>c", ["a", "b c"]),
        ("", "<td><i style='opacity:0'>key</i>a<td>b", ["a", "b"]),
        ("", "<td>a", ["a", None]),
        ("", "<td hidden>key<td>a<td>b", ["a", "b"]),
        ("", "<td style='visibility:hidden'>key<td>b", [None, "b"]),
        ("white-space:pre", "<td>a\tb<td>c", ["a b", "c"]),
        ("text-transform:uppercase", "<td>a<td>b", ["a", "b"]),
    ],
)
def test_a_long_table_is_read_as_a_short_one_is(show, style, odd, wanted):
    for count in (2, 2100):
        frame = show(
            f"<table style='{style}'><tr><th>A<th>B{'<tr><td>x<td>y' * count}<tr>{odd}<tr><td>x<td>y</table>"
        ).table()
        assert rows(frame)[1:] == [["x", "y"]] * count + [wanted, ["x", "y"]]
