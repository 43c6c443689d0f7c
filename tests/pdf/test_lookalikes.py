"""Tables that look like something else, and text that looks like a table."""

import pytest
from reportlab.lib import colors

from tests.pdf.samples import cities, drawn, orders, report, response, table, tables_in

pytestmark = pytest.mark.slow

CONTENTS = [("1 Intro", 2), ("1.1 Getting started", 2), ("1.2 Options", 4), ("2 Usage", 9), ("2.1 Limits", 12)]
CODE = ["def total(rows):", "    net   = sum(rows)    # before tax", "    tax   = net / 5      # the rate"]
CODE += ["    gross = net + tax    # to pay", "    return gross         # if net < gross"]


def entries(heading, pairs):
    def draw(canvas):
        canvas.setFont("Helvetica-Bold", 18)
        canvas.drawString(72, 700, heading)
        canvas.setFont("Helvetica", 10)
        for at, (title, number) in enumerate(pairs):
            canvas.drawString(72, 670 - at * 14, title + " ." * 20)
            canvas.drawRightString(500, 670 - at * 14, str(number))

    return drawn(draw)


def test_a_header_with_a_colour_in_place_of_borders_belongs_to_its_grid():
    rows = orders(20, longest=16)
    style = [("GRID", (0, 1), (-1, -1), 0.5, colors.black)]
    style += [("BACKGROUND", (column, 0), (column, 0), colors.lightgreen) for column in range(5)]
    assert tables_in(report(table(rows, "plain", style=style))) == [rows]


def test_the_wide_spaces_of_a_justified_cell_divide_no_columns():
    rows = [["Order", "Description", "Qty"]]

    def draw(canvas):
        def justify(words, y):
            widths = [canvas.stringWidth(word) for word in words]
            gap = (130 - sum(widths)) / (len(words) - 1)
            for at, word in enumerate(words):
                canvas.drawString(130 + sum(widths[:at]) + gap * at, y, word)

        canvas.setFont("Helvetica", 10)
        for x, name in zip((72, 130, 280), rows[0], strict=True):
            canvas.drawString(x, 700, name)
        for at in range(5):
            y, lines = 682 - at * 42, [f"Copper kettle with {at} long lids", "green tea from hills", "in boxes"]
            canvas.drawString(72, y, f"A-{at}")
            justify(lines[0].split(), y)
            justify(lines[1].split(), y - 12)
            canvas.drawString(130, y - 24, lines[2])
            canvas.drawString(280, y, str(at + 3))
            rows.append([f"A-{at}", " ".join(lines), str(at + 3)])

    assert tables_in(drawn(draw)) == [rows]


@pytest.mark.parametrize(
    ("heading", "pairs"), [("Overview", CONTENTS), ("Contents", [("Intro", 2), ("Usage", 9), ("Index", 30)])]
)
def test_a_contents_page_is_text_with_an_entry_on_each_line(heading, pairs):
    file = response(entries(heading, pairs))
    assert file.tables() == []
    assert file.read().markdown.split("\n\n")[-len(pairs) :] == [f"{title} {number}" for title, number in pairs]


@pytest.mark.parametrize(("heading", "counts"), [("Prices", (2, 9, 30)), ("Contents", (4, 12, 1))])
def test_a_list_of_prices_or_parts_with_leaders_is_a_table(heading, counts):
    data = entries(heading, list(zip(("Bowl", "Cup", "Tray"), counts, strict=True)))
    assert response(data).table().iloc[:, 1].tolist() == list(counts)


def test_aligned_code_is_a_code_block_and_a_typed_report_is_a_table():
    def draw(canvas):
        canvas.setFont("Courier", 10)
        for at, line in enumerate(CODE):
            canvas.drawString(72, 700 - at * 12, line)
        for at, row in enumerate(cities(3)):
            canvas.drawString(72, 500 - at * 12, "".join(cell.ljust(12) for cell in row))

    data = drawn(draw)
    assert tables_in(data) == [cities(3)]
    assert "\n".join(["```", *CODE, "```"]) in response(data).read().markdown
