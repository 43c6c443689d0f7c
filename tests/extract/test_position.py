"""A cell belongs to the heading above it and to the row beside it, whatever holds it."""

import pytest

import browserlab as bl
from tests.frames import rows

HEAD = ["Depot", "Vans", "Bikes"]
DATA = [["North", 4, 9], ["Quay", 2, 14], ["Hill", 6, 3]]
STYLE = """<style>table {border-collapse: collapse} td, th, .c {width: 100px; min-width: 100px; height: 24px; padding: 0}
.line {display: flex} .h {font-weight: bold} .clip {overflow: auto}</style>"""


def table(lines, cell="td"):
    return "<table>" + "".join("<tr>" + "".join(f"<{cell}>{each}" for each in line) for line in lines) + "</table>"


def boxes(line, attributes="class=c"):
    return "".join(f"<div {attributes}>{each}</div>" for each in line)


def lines(data, attributes="class=c"):
    return "".join(f"<div class=line>{boxes(line, attributes)}</div>" for line in data)


def placed(data, attributes=""):
    cells = [(x, y, value) for y, line in enumerate(data) for x, value in enumerate(line)]
    return "".join(
        f"<div {attributes if y else 'role=columnheader' if attributes else ''} class='c {'' if y else 'h'}' style='position:absolute;left:{x * 100}px;top:{y * 24}px'>{value}</div>"
        for x, y, value in reversed(cells)
    )


def panes(head, body):
    return f"<div class=line><div class=clip>{table(head, 'th')}</div></div><div class=clip>{table(body)}</div>"


BOLD = "class='c h'"
LAYOUTS = {
    "header in a table of its own": panes([HEAD], DATA),
    "locked column in tables of its own": f"<div class=line><div>{panes([HEAD[:1]], [row[:1] for row in DATA])}</div><div>{panes([HEAD[1:]], [row[1:] for row in DATA])}</div></div>",
    "a locked copy over the table": f"<div style='position:relative'>{panes([HEAD], [[f'<div style=visibility:hidden>{row[0]}</div>', *row[1:]] for row in DATA])}<style>.copy, .copy .clip {{overflow: hidden}}</style><div class=copy style='position:absolute;top:0;width:100px'>{panes([HEAD], [[row[0], *(f'<div style=visibility:hidden>{each}</div>' for each in row[1:])] for row in DATA])}</div></div>",
    "totals in header cells": f"<div>{table([HEAD], 'th')}<div class=clip style='height:48px'>{table(DATA)}</div>{table([['Total', 12, 26]], 'th').replace('<tr>', '<thead><tr>')}</div>",
    "plain boxes in rows": f"<div>{lines([HEAD], BOLD)}{lines(DATA)}</div>",
    "plain boxes between a title and a pager": f"<div><h2>Depots</h2>{lines([HEAD], BOLD)}{lines(DATA)}<div class=line><button>1</button><button>2</button></div></div>",
    "plain boxes in a pane with other things": f"<div style='height:150px;overflow:auto'><p>{'Our depots. ' * 60}</p><div>{lines([HEAD])}</div><div>{lines(DATA)}</div></div>",
    "plain boxes under a header of their own": f"<div>{lines([HEAD])}</div><div>{lines(DATA)}</div>",
    "plain boxes in columns": "<div class=line>" + "".join(f"<div>{boxes(column[:1], BOLD)}{boxes(column[1:])}</div>" for column in zip(HEAD, *DATA, strict=True)) + "</div>",
    "a CSS grid": f"<div style='display:grid;grid-template-columns:repeat(3,100px)'>{boxes(HEAD, BOLD)}{''.join(map(boxes, DATA))}</div>",
    "boxes placed in any order": f"<div style='position:relative;height:96px'>{placed([HEAD, *DATA])}</div>",
    "ARIA cells without rows": f"<div role=grid style='position:relative;height:96px'>{placed([HEAD, *DATA], 'role=gridcell')}</div>",
    "a table over plain boxes": f"<div>{table([HEAD], 'th')}<div>{lines(DATA)}</div></div>",
    "plain boxes over a table": f"<div>{lines([HEAD], BOLD)}<div class=clip>{table(DATA)}</div></div>",
    "columns that a style reorders": "<div role=grid><div role=row class=line>" + boxes(HEAD, "role=columnheader class=c") + "</div>"
    + "".join(f"<div role=row class=line style='flex-direction:row-reverse;width:300px'>{boxes(row[::-1], 'role=cell class=c')}</div>" for row in DATA) + "</div>",
    "from right to left": f"<div dir=rtl>{panes([HEAD], DATA)}</div>",
    "totals below rows that scroll": f"<div>{table([HEAD], 'th')}<div class=clip style='height:48px'>{table(DATA)}</div>{table([['All', 12, 26]])}</div>",
    "controls in the headings": table([["<input type=checkbox> Depot <span aria-hidden=true>1</span><input value=North>", "Vans<button aria-label='Sort by vans'></button>", "Bikes <i style='font-family:Material Icons'>arrow_upward</i>"]], "th").replace("</table>", table(DATA).replace("<table>", "")),
    "drawn on a canvas": f"<canvas width=300 height=96>{table([HEAD], 'th').replace('</table>', table(DATA).replace('<table>', ''))}</canvas>",
}  # fmt: skip


@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_grid_however_it_is_laid_out(show, layout):
    tab = show(f"{STYLE}<h1>Fleet</h1><div id=t>{LAYOUTS[layout]}</div><p>Three depots</p>")
    assert rows(tab.table()) == [HEAD, *DATA]
    assert rows(tab.table("#t")) == [HEAD, *DATA]
    assert len(tab.tables()) == 1


def test_two_tables_side_by_side_stay_two(show):
    one = table([HEAD], "th").replace("</table>", table(DATA).replace("<table>", ""))
    tab = show(f"{STYLE}<div class=line><div class=clip>{one}</div><div class=clip>{one}</div></div>")
    assert [rows(each) for each in tab.tables()] == [[HEAD, *DATA]] * 2


CARD = "<div style='height:90px'><h3>Kettle</h3><p>19.90</p></div>"
LINKS = "".join(f"<div><b class=c style='display:block'>Shop</b>{'<a class=c style=display:block href=#>Link</a>' * 3}</div>" for _ in range(3))  # fmt: skip


@pytest.mark.parametrize(
    "html",
    [
        f"<div style='display:grid;grid-template-columns:repeat(3,200px)'>{CARD * 9}</div>",
        f"<div class=line>{LINKS}</div>",
        "<form>" + "<div class=line><label class=c>Name</label><input></div>" * 4 + "</form>",
    ],
    ids=["gallery", "columns of links", "form"],
)
def test_other_things_in_rows_and_columns_are_no_table(show, html):
    with pytest.raises(bl.NoRowsError):
        show(STYLE + html).table(timeout=0)


SIDE = table([["Model", "Count"]], "th").replace("</table>", "<tr><td>Users<td>3<tr><td>Groups<td>1</table>")


@pytest.mark.parametrize("side", ["nav", "aside", "div"])
def test_a_search_without_hits_does_not_give_the_table_at_the_side(show, side):
    tab = show(
        f"<div style='display:flex'><{side} id=side>{SIDE}</{side}><div style='flex:1'><input value=zzz> 0 results</div></div>"
    )
    with pytest.raises(bl.NoRowsError, match="main content has no table"):
        tab.table(timeout=0)
    assert len(tab.table("#side")) == 2


def test_the_copies_of_a_carousels_slides_are_not_items(show):
    def slides(*names):
        return "".join(
            f"<p class=slide {'aria-hidden=true' if name.islower() else ''}>{name.title()}" for name in names
        )

    tab = show(slides("rake", "spade", "Hoe", "rake", "spade"))
    assert sorted(tab.scrape(".slide")["text"]) == ["Hoe", "Rake", "Spade"]
    assert show(slides("rake", "Spade", "Hoe", "Rake", "spade")).scrape(".slide")["text"].tolist() == [
        "Spade",
        "Hoe",
        "Rake",
    ]
