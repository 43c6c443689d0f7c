"""What goes into a PDF's table comes out of it."""

import base64
import random

import pytest
from reportlab.lib import pagesizes
from reportlab.platypus import PageBreak, Paragraph, Spacer

from tests.pdf.samples import (
    BOLD_HEADER,
    CSS,
    LOOKS,
    STYLES,
    cells,
    cities,
    drawn,
    markup,
    orders,
    report,
    response,
    table,
    tables_in,
    words,
)

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("align", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("repeated", [0, 1])
def test_a_table_with_wrapped_cells_over_pages_is_one_table(look, align, repeated):
    rows = orders(60, longest=16)
    data = report(table(rows, look, style=[("VALIGN", (0, 0), (-1, -1), align)], repeatRows=repeated))
    assert tables_in(data) == [rows]


@pytest.mark.parametrize("look", CSS)
@pytest.mark.parametrize("repeats_header", [True, False])
@pytest.mark.parametrize("longest", [2, 40])
def test_chromiums_tables_come_back(show, look, repeats_header, longest):
    rows = orders(70, longest=longest)
    page = f"<style>{CSS[look]} td:not(:nth-child(2)) {{ white-space: nowrap }}</style><h1>Orders</h1>"
    data = show(page + markup(rows, repeats_header=repeats_header) + "<p>Prices are without tax.").pdf().data
    assert tables_in(data) == [rows]


@pytest.mark.parametrize("look", LOOKS)
def test_a_row_that_a_page_break_splits_is_joined(look):
    rows = orders(36)
    rows[30][1] = words(random.Random(1), 150)
    data = report(
        table(rows, look, style=[("VALIGN", (0, 0), (-1, -1), "TOP")], repeatRows=1, splitInRow=1, splitByRow=0)
    )
    assert tables_in(data) == [rows]


@pytest.mark.parametrize("look", LOOKS)
def test_a_last_row_alone_on_its_page_is_kept(look):
    rows = orders(38)
    data = report(table(rows, look))
    assert response(data).table().attrs["pdf_pages"] == [1, 2]
    assert tables_in(data) == [rows]


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("between", [lambda: Spacer(1, 24), PageBreak, lambda: Paragraph("Towns", STYLES["h2"])])
def test_different_tables_stay_apart(look, between):
    first, second = cities(6), [["Product", "Colour", "Stock"], *([f"Pot {at}", "Red", str(at)] for at in range(5))]
    data = report(table(first, look, colWidths=90), between(), table(second, look, colWidths=90))
    assert tables_in(data) == [first, second]


@pytest.mark.parametrize("look", ["grid", "plain"])
def test_tables_with_the_same_header_and_titles_of_their_own_stay_apart(look):
    first, second = ([Paragraph(f"Census {year}", STYLES["h2"]), table(cities(5), look)] for year in (2025, 2026))
    file = response(report(*first, PageBreak(), *second))
    assert [frame.attrs["title"] for frame in file.tables()] == ["Census 2025", "Census 2026"]
    with pytest.warns(match="2 tables with these columns"):
        file.table()


TWO_LEVELS = [
    ["Region", "2025", "", "2026", ""],
    ["", "Units", "Sales", "Units", "Sales"],
    *([f"Area {at}", str(at), f"{at}0.50", str(at + 4), f"{at}7.25"] for at in range(1, 50)),
]
TWO_LEVEL_NAMES = ["Region", "2025 Units", "2025 Sales", "2026 Units", "2026 Sales"]


@pytest.mark.parametrize("look", ["grid", "rows", "plain"])
def test_a_header_of_two_rows_is_joined(look):
    spans = [("SPAN", (0, 0), (0, 1)), ("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0))]
    style = [*spans, ("ALIGN", (1, 0), (-1, -1), "RIGHT"), ("ALIGN", (1, 0), (-1, 0), "CENTER")]
    data = report(table(TWO_LEVELS, look, style=style, colWidths=70, repeatRows=2))
    assert tables_in(data) == [[TWO_LEVEL_NAMES, *TWO_LEVELS[2:]]]


@pytest.mark.parametrize("look", CSS)
def test_chromiums_header_of_two_rows_is_joined(show, look):
    head = "<thead><tr><th rowspan=2>Region<th colspan=2>2025<th colspan=2>2026<tr>" + "<th>Units<th>Sales" * 2
    body = "".join("<tr><td>" + "<td align=right>".join(row) for row in TWO_LEVELS[2:])
    data = show(f"<style>{CSS[look]}</style><table>{head}<tbody>{body}</table>").pdf().data
    assert tables_in(data) == [[TWO_LEVEL_NAMES, *TWO_LEVELS[2:]]]


@pytest.mark.parametrize("look", LOOKS)
def test_a_total_is_the_footer(look):
    total = ["Total", "", "7760"]
    file = response(report(table([*cities(5), total], look, style=[("FONTNAME", (0, -1), (-1, -1), "Helvetica-Bold")])))
    assert cells(file.table(raw=True)) == cities(5)
    assert file.table().attrs["footer"] == [total]
    assert len(file.table(footer=True)) == 6


@pytest.mark.parametrize("look", ["grid", "plain"])
@pytest.mark.parametrize("angle", [90, 180, 270])
@pytest.mark.parametrize("is_page_turned", [True, False])
def test_a_turned_table_is_read_upright(look, angle, is_page_turned):
    def draw(canvas):
        canvas.translate(300, 300)
        if is_page_turned:
            canvas.setPageRotation(angle)
        else:
            canvas.rotate(angle)
        turned = table(cities(8), look)
        turned.wrapOn(canvas, 400, 400)
        turned.drawOn(canvas, -80, -80)

    assert tables_in(drawn(draw)) == [cities(8)]


def test_a_landscape_table_with_a_watermark():
    def draw(canvas):
        wide = table(orders(12), "plain", style=[BOLD_HEADER])
        wide.wrapOn(canvas, 700, 500)
        wide.drawOn(canvas, 100, 200)
        canvas.rotate(30)
        canvas.setFontSize(70)
        canvas.drawString(300, 100, "DRAFT")

    assert tables_in(drawn(draw, pagesize=pagesizes.landscape(pagesizes.A4))) == [orders(12)]


def test_a_statement_that_is_typed_line_by_line():
    lines = [
        "Date        Details                 Debit    Credit   Balance",
        "2026-01-02  Opening deposit                  900.00    900.00",
        "2026-01-05  Card payment            12.50              887.50",
        "            Corner Shop, Lima",
        "2026-01-09  Rent for the flat in B 400.00              487.50",
        "2026-01-11  Refund                             2.50    490.00",
    ]

    def draw(canvas):
        canvas.setFont("Courier", 10)
        for at, line in enumerate(lines):
            canvas.drawString(50, 700 - at * 12, line)

    assert tables_in(drawn(draw)) == [
        [
            ["Date", "Details", "Debit", "Credit", "Balance"],
            ["2026-01-02", "Opening deposit", "", "900.00", "900.00"],
            ["2026-01-05", "Card payment Corner Shop, Lima", "12.50", "", "887.50"],
            ["2026-01-09", "Rent for the flat in B", "400.00", "", "487.50"],
            ["2026-01-11", "Refund", "", "2.50", "490.00"],
        ]
    ]


def test_the_mark_of_a_note_is_no_digit_of_a_figure(show):
    data = (
        show("<table><tr><th>Item<th>Cost<tr><td>Tea<td>12<sup>1</sup><tr><td>Pot<td>30<tr><td>Cup<td>4</table>")
        .pdf()
        .data
    )
    assert tables_in(data)[0][1] == ["Tea", "12¹"]


@pytest.mark.parametrize("style", ["", "text-align: justify", "columns: 2; text-align: justify", "columns: 3"])
def test_prose_and_lists_are_no_table(show, style):
    chance = random.Random(2)
    prose = "".join(f"<p>{words(chance, 120).capitalize()}.</p>" for _ in range(9))
    items = "".join(f"<li>{words(chance, 4)}" for _ in range(6))
    assert tables_in(show(f"<body style='{style}'>{prose}<ol>{items}</ol><ul>{items}</ul>").pdf().data) == []


STAFF = [["Name", "Role", "Notes"]] + [
    [
        f"Ada {['Lee', 'Roy', 'Kim'][at % 3]}",
        ("Clerk", "", "Head of sales")[at % 3],
        words(random.Random(at), at % 5 * 6 + 1),
    ]
    for at in range(40)
]


@pytest.mark.parametrize("look", CSS)
@pytest.mark.parametrize("repeats_header", [True, False])
def test_a_table_of_words_alone(show, look, repeats_header):
    style = (
        f"<style>{CSS[look]} td {{ text-align: left !important }} td:not(:last-child) {{ white-space: nowrap }}</style>"
    )
    assert tables_in(show(style + markup(STAFF, repeats_header=repeats_header)).pdf().data) == [STAFF]


@pytest.mark.parametrize("look", CSS)
def test_a_row_that_chromium_splits_is_joined(show, look):
    rows = orders(12)
    rows[9][1] = words(random.Random(1), 700)
    style = f"<style>{CSS[look]} td:not(:nth-child(2)) {{ white-space: nowrap }}</style>"
    assert tables_in(show(style + markup(rows)).pdf().data) == [rows]


def test_accounts_with_sections_signs_and_brackets(show):
    def line(label, *amounts, sign=""):
        return f"<tr><td style='padding-left: 1em'>{label}" + "".join(
            f"<td>{sign}<td align=right>{each}" for each in amounts
        )

    page = (
        "<style>td { padding: 2px 9px }</style><h2>Income</h2><table width=600><tr><td><th colspan=2>2026<th colspan=2>2025"
        f"<tr><td><b>Revenue</b>{line('Products', '1,200.50', '980.00', sign='$')}{line('Services', '300.00', '20.00')}"
        f"<tr><td><b>Costs</b>{line('Wages', '(400.00)', '(350.00)')}{line('Rent', '(90.00)', '(80.00)')}</table>"
    )
    frame = response(show(page).pdf().data).table(raw=True)
    assert cells(frame)[:2] == [["column_0", "2026", "2025"], ["Products", "$ 1,200.50", "$ 980.00"]]
    assert (len(frame), frame.attrs["notes"]) == (4, ["Revenue", "Costs"])


@pytest.mark.parametrize("look", CSS)
def test_an_invoice_with_addresses_and_sums(show, look):
    addresses = (
        "<div style='display: flex; gap: 15em'><p>Bill to<br>Ada Lee<br>1 Tea Lane<p>Invoice 77<br>Due in May</div>"
    )
    sums = "".join(f"<tr><td colspan=3><td>{name}<td>9.00" for name in ("Subtotal", "Tax", "Total"))
    page = markup(orders(5)).replace("</table>", f"{sums}</table>")
    frame = response(
        show(f"<style>{CSS[look]}</style><h1>Invoice</h1>{addresses}{page}<p>Thank you.").pdf().data
    ).table(raw=True)
    assert (cells(frame), len(frame.attrs["footer"])) == (orders(5), 3)


@pytest.mark.parametrize("look", CSS)
def test_tables_side_by_side_stay_apart(show, look):
    page = f"<style>{CSS[look]}</style><div style='display: flex; gap: 3em; align-items: start'>{markup(cities(6))}{markup(cities(4))}"
    assert tables_in(show(page).pdf().data) == [cities(6), cities(4)]


@pytest.mark.parametrize("look", ["grid", "plain"])
def test_the_browsers_own_header_and_footer_are_left_out(show, look):
    tab = show(f"<title>Orders</title><style>{CSS[look]}</style>{markup(orders(90), repeats_header=False)}")
    assert tables_in(base64.b64decode(tab.cdp("Page.printToPDF", displayHeaderFooter=True)["data"])) == [orders(90)]


@pytest.mark.parametrize("align", ["left", "center"])
def test_a_heading_far_from_its_figures_is_still_theirs(show, align):
    rows = [["City", "Shops", "Staff"], *([f"Town {at}", str(at), str(at * 3)] for at in range(6))]
    page = f"<style>{CSS['rows']} th {{ text-align: {align} }}</style>{markup(rows)}"
    assert tables_in(show(page).pdf().data) == [rows]
