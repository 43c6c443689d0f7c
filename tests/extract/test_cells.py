"""What a cell reads as, however it is marked up."""

import random
import warnings

import pytest
from babel.numbers import format_decimal, get_decimal_symbol

from tests.frames import columns, rows

STYLE = """<style>
td {white-space: nowrap} svg {width: 12px; height: 12px} .flex {display: flex; align-items: flex-start}
.reader {position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0, 0, 0, 0)}
.raised {position: relative; top: -.5em; font-size: 60%} .small {font-size: 60%} .old {text-decoration: line-through}
.pill {padding: 0 6px; background: #fcc} .box {display: inline-block} .turned {transform: rotate(180deg)}
.gradient {background: linear-gradient(red, blue); background-clip: text; -webkit-text-fill-color: transparent}
.minus::before {content: "−"} .percent::after {content: "%"} .millions::after {content: "M"} .dollar::before {content: "$"}
.point::before {content: "."} .drawn::after {content: attr(data-value)} .comma::after {content: ","}
.falls::before {content: "▼"} .glyph::before {content: "\\f0d7"} .font {font-family: "Material Icons"}
.triangle, .caret::before {content: ""; display: inline-block; border: 4px solid transparent; border-top-color: red}
.labelled::before {content: attr(data-label); float: left} .tip::after {content: "Copy"; opacity: 0}
</style>"""


def icon(path, attributes=""):
    return f"<svg viewBox='0 0 24 24' {attributes}><path d='M0 0h24v24H0z' fill=none /><path d='{path}'/></svg>"


TRIANGLE = "M7 10l5 5 5-5z"
ARROW = "M20 12l-1.41-1.41L13 16.17V4h-2v12.17l-5.58-5.59L4 12l8 8 8-8z"
CHEVRON = "M16.59 8.59L12 13.17 7.41 8.59 6 10l6 6 6-6z"
STAR = "M12 17.27L18.18 21l-1.64-7.03L22 9.24l-7.19-.61L12 2 9.19 8.63 2 9.24l5.46 4.73L5.82 21z"
HEART = "M12 21l-1.5-1.3C5 15 2 12 2 8.5a5.5 5.5 0 0 1 10-3.4 5.5 5.5 0 0 1 10 3.4c0 3.5-3 6.5-8.5 11.2z"
HOUSE = "M10 20v-6h4v6h5v-8h3L12 3 2 12h3v8z"
DIAMOND = "M12 2l10 10-10 10L2 12z"
ZIGZAG = "M16 18l2.29-2.29-4.88-4.88-4 4L2 7.41 3.41 6l6 6 4-4 6.3 6.29L22 12v6z"

TEXTS = {
    "<del>Gate A</del> Gate B": "Gate A Gate B",
    "<del>$249</del>": "$249",
    "<del>$249</del> -20%": "$249 -20%",
    "Was <del>249</del> now 199": "Was 249 now 199",
    "<s>10:05</s> 10:25": "10:25",
    "Kettle<span class=pill>New</span>": "Kettle New",
    "<b>Ket</b>tle<i>s</i>, <a href=#>big</a>.": "Kettles, big.",
    "CO<sub>2</sub> per m<sup>2</sup> on the 1<sup>st</sup>": "CO2 per m² on the 1st",
    "<a href=#>10<sup>-3</sup></a>": "10⁻³",
    "1<sup>1</sup>⁄<sub>2</sub>": "1¹⁄₂",
    "0.0<sub>5</sub>12": "0.0₅12",
    "<sup>5</sup>": "5",
    "Holm<a href=#n1>[1]</a>": "Holm",
    "Holm<sup><span>[</span>a<span>]</span></sup>": "Holm",
    "<span style='color: transparent; text-shadow: 0 0 red'>Soft</span>": "Soft",
    "<span style='color: transparent; -webkit-text-stroke: 1px red'>Hollow</span>": "Hollow",
    "<span style='color: transparent'>00</span>7": "7",
    "<span style='opacity: 0'>-</span>7": "7",
    "<i class=font>check_circle</i> Paid": "Paid",
    "<i class=font>check_circle</i>": "check_circle",
    "<progress value=3 max=10></progress> 30%": "30%",
    "<img alt=Peru> Lima": "Lima",
    "<span class=millions>1.2</span>": "1.2M",
    "<span class=comma>tea</span>": "tea",
    "<span class=labelled data-label=Tins>3</span>": "3",
    "<span class=tip>3</span>": "3",
    "<div style='width: 3em; overflow: hidden; text-overflow: ellipsis'>A very long name</div>": "A very long name",
    f"<button>{icon(TRIANGLE)}</button> 12": "12",
    "<a href=#><img alt=minus></a> 2 <button><span class=reader>Increase</span></button>": "2",
    **{f"{icon(path)} 12": "12" for path in (STAR, HEART, HOUSE, DIAMOND)},
    f"{icon(ZIGZAG, 'fill=red')} 2.5%": "◆ 2.5%",
    f"{icon('M19 9h-2v6.59L5.41 4 4 5.41 15.59 17H9v2h10z')} 2.5%": "◆ 2.5%",
    f"{icon(STAR)} 2.5%": "2.5%",
    "Holm<sup><a href=#a>1</a>,<a href=#b>2</a></sup>": "Holm",
}


def test_the_text_of_a_cell(show):
    tab = show(f"{STYLE}<table><tr><th>Text<th>Other" + "".join(f"<tr><td>{markup}<td>x" for markup in TEXTS))
    assert dict(zip(TEXTS, tab.table(raw=True)["Text"], strict=True)) == TEXTS
    assert tab.scrape("td:first-child", {"Text": ""}, raw=True)["Text"].tolist() == list(TEXTS.values())


# {n} is the number, {whole}, {mark} and {cents} are its parts, and {other} is another number of three digits.
SAME = [
    "<del>{other}</del> {n}",
    "{n}<span class=old>{other}</span>",
    "<div><s>€<b>{other}</b></s></div><ins>€{n}</ins>",
    "{whole}<small>{mark}{cents}</small>",
    "{whole}{mark}<sup>{cents}</sup>",
    "{whole}<sup>{mark}{cents}</sup>",
    "<sup>€</sup>{whole}<sup>{cents}</sup>",
    "{whole}<sup>€{cents}</sup>",
    "€{whole}<span class=raised>{cents}</span>",
    "<div class=flex><span>€</span><b>{whole}</b><span class=small>{cents}</span></div>",
    "<div class=flex><span>{whole}</span><span>{mark}</span><span>{cents}</span></div>",
    "<span class=reader>{n}</span><span aria-hidden=true>{whole}<span class=small>{cents}</span></span>",
    '<span aria-label="{n} euros">{whole}<span class=small>{cents}</span></span>',
    "{whole}<span class=reader>{mark}</span><span class=raised>{cents}</span>",
    "{whole}{mark}<span style='color: green'>{cents}</span>",
    "{whole}<!-- -->{mark}<!-- -->{cents}",
    "<span class=gradient><b>{n}</b></span>",
    '<span class=drawn data-value="{n}"></span>',
    "<span class=dollar>{n}</span>",
    "<span class=reader>{other}</span>{n}",
    "{n}<a href=#note><sup>{other}</sup></a>",
    "{n}<a href=#note class=raised>2</a>",
    "<i class=font>star</i> {n}",
    icon(TRIANGLE, "class=turned") + "{n}",
    "<img alt=Increase> {n}",
    "<i class='glyph fa-caret-down box turned'></i>{n}",
]
NEGATIVE = [
    "<span class=minus>{n}</span>",
    "<div class=flex><span>−</span><span>{n}</span></div>",
    "<span class=reader>minus</span>{n}",
    "<span class=reader>Down by</span> <span class=percent>{n}</span>",
    '<span aria-label="-{n}%">{n}%</span>',
    "<span class=falls>{n}</span>",
    "<i class=triangle></i> {n}",
    "<span class=caret>{n}</span>",
    "<i class='glyph fa-caret-down'></i>{n}",
    "{n}% <i class=font>arrow_downward</i>",
    "<img src=/arrow_down.gif width=9 height=9>{n}",
    "<img alt=Decrease> {n}",
    "<img alt=▼> {n}",
    "<span class='box turned'>▲</span> {n}",
    "<i class=box style='width: 9px; height: 9px; clip-path: polygon(0 0, 100% 0, 50% 100%)'></i>{n}",
    "<svg><use href=#icon-trending-down /></svg>{n}",
    *[icon(path) + " {n}%" for path in (TRIANGLE, ARROW, CHEVRON)],
]
TEXT = [
    "{whole}<span class=pill>{other}</span>",
    "{whole}<span style='margin-left: 8px'>{other}</span>",
    "{whole} <span style='color: gray'>{other}</span>",
    "<span>{whole}</span> <span>{other}</span>",
    "{whole}<small>{other}</small>",
    "{whole}<small>{cents}</small>",
    "{whole}<sup>{other}</sup>",
    "{whole}<sub>{other}</sub>",
    "{whole}<span style='position: relative; top: -5px'>{other}</span>",
    "{whole}<br>{other}",
    "{whole}<span style='background: red'>{other}</span>",
    "{whole}<img width=12 height=12>{other}",
    "<div class=flex><span>{whole}</span><span>{other}</span></div>",
    "<span style='white-space: pre'>{whole}   {other}</span>",
    "<span style='white-space: pre-line'>{whole}\n{other}</span>",
    "<span class=millions>{n}</span>",
    "{n}<sup>a</sup>",
]


@pytest.mark.parametrize("locale", ["en_US", "de", "fr", "de_CH", "en_IN"])
def test_a_number_in_any_markup_is_the_same_number_or_text(show, locale):
    chance = random.Random(locale)
    values = [chance.randrange(100, 10**digits) / 100 for digits in (3, 4, 5, 6, 7, 8)] + [12.99]
    mark, markups = get_decimal_symbol(locale), SAME + NEGATIVE + TEXT

    def cell(markup, value):
        text = format_decimal(value, "#,##0.00", locale)
        whole, cents = text.split(mark)
        return "<td>" + markup.format(n=text, whole=whole, mark=mark, cents=cents, other=chance.randrange(100, 1000))

    head = "".join(f"<th>Change {at}" for at in range(len(markups)))
    body = "".join("<tr>" + "".join(cell(markup, value) for markup in markups) for value in values)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Column .* stays text")
        frame = show(f"<html lang={locale}>{STYLE}<table><tr>{head}{body}</table>").table()
    found = dict(zip(markups, columns(frame).values(), strict=True))
    assert {markup: found[markup] for markup in SAME if found[markup] != values} == {}
    assert {markup: found[markup] for markup in NEGATIVE if found[markup] != [-each for each in values]} == {}
    assert {markup: found[markup] for markup in TEXT if not isinstance(found[markup][0], str)} == {}


@pytest.mark.parametrize(
    ("style", "row", "wanted"),
    [
        ("td:last-child::after {content: 'M'}", "<tr><td>5<td>6", ["5", "6M"]),
        (".loss td::before {content: '-'}", "<tr class=loss><td>5<td>6", ["-5", "-6"]),
        ("[data-way=down]::before {content: '▼'}", "<tr><td data-way=up>5<td data-way=down>6", ["5", "▼6"]),
        ("", "<tr><td><del>7</del> 5<td>6<sup>2</sup>", ["5", "6²"]),
    ],
)
def test_a_long_table_gives_the_text_that_a_short_one_does(show, style, row, wanted):
    for count in (2, 2100):
        tab = show(f"<style>{style}</style><table><tr><th>A<th>B{'<tr><td>1<td>2' * count}{row}<tr><td>1<td>2</table>")
        assert rows(tab.table(raw=True))[-2] == wanted


def test_row_numbers_that_a_counter_draws(show):
    style = "tbody {counter-reset: row 10} tbody tr {counter-increment: row} td:empty::before {content: counter(row)}"
    body = "<tr><td><td>Green<tr hidden><td><td>Red<tr><td><td>Black"
    tab = show(f"<style>{style}</style><table><thead><tr><th>No<th>Tea<tbody>{body}<tbody>{body}</table>")
    assert tab.table()["No"].tolist() == [11, 12, 11, 12]


def test_a_statement_whose_signs_have_cells_of_their_own(show):
    tab = show(
        "<table><tr><th>Line<th colspan=2>2030<th><th colspan=3>2029<th colspan=2>Share"
        "<tr><td>Sales<td>$<td>8,410.5<td><td>$<td>70<td><td>12<td>%"
        "<tr><td>Costs<td colspan=2>(6,120<td>)<td colspan=2>50<td><td>(3<td>)%</table>"
    )
    assert rows(tab.table()) == [["Line", "2030", "2029", "Share"], ["Sales", 8410.5, 70, 12], ["Costs", -6120, 50, -3]]


@pytest.mark.parametrize("name", ["<th>{}", "<th scope=row>{}", "<td>{}:"])
def test_a_list_of_properties_has_no_header(show, name):
    lines = [("Colour", "Slate"), ("Width", "80"), ("Shelves", "5")]
    tab = show("<table>" + "".join(f"<tr>{name.format(key)}<td>{value}" for key, value in lines))
    assert tab.table()[1].tolist() == ["Slate", "80", "5"]
