"""Data, and the PDFs that reportlab and Chromium make of it."""

import html
import io
import random

from PIL import Image
from reportlab.lib import colors, pagesizes, styles
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

import browserlab as bl

AS_PDF = {"Content-Type": "application/pdf", "Cache-Control": "no-store"}
STYLES = styles.getSampleStyleSheet()
WORDS = [
    "copper",
    "kettle",
    "with",
    "a",
    "long",
    "handle",
    "and",
    "lid",
    "for",
    "green",
    "tea",
    "from",
    "the",
    "northern",
    "hills",
    "packed",
    "in",
    "paper",
    "boxes",
]
BOLD_HEADER = ("FONTNAME", (0, 0), (-1, 0), "Helvetica-Bold")
LOOKS = {
    "grid": [("GRID", (0, 0), (-1, -1), 0.5, colors.black)],
    "rows": [("LINEBELOW", (0, 0), (-1, -1), 0.5, colors.grey), BOLD_HEADER],
    "booktabs": [("LINEABOVE", (0, 0), (-1, 1), 1, colors.black), ("LINEBELOW", (0, -1), (-1, -1), 1, colors.black)],
    "shaded": [("ROWBACKGROUNDS", (0, 0), (-1, -1), [colors.lightgrey, None])],
    "statement": [
        ("BOX", (0, 0), (-1, -1), 0.5, colors.black),
        ("LINEAFTER", (0, 0), (-1, -1), 0.5, colors.black),
        ("LINEBELOW", (0, 0), (-1, 0), 0.5, colors.black),
    ],
    "plain": [],
}
CSS = {
    "grid": "table { border-collapse: collapse } td, th { border: 1px solid; padding: 4px }",
    "double": "table, td, th { border: 1px solid }",
    "rows": "table { border-collapse: collapse; width: 100% } td, th { border-bottom: 1px solid #ccc; padding: 8px }",
    "shaded": "table { border-spacing: 0 } tr:nth-child(even) { background: #eee } td, th { padding: 4px 9px }",
    "plain": "",
}


def words(chance, count):
    return " ".join(chance.choices(WORDS, k=count))


def orders(count, *, longest=2, seed=0):
    """A header and rows, with some cells empty."""
    chance = random.Random(seed)
    rows = [["Order", "Description", "Date", "Qty", "Unit price"]]
    for at in range(count):
        description = words(chance, chance.randint(1, longest)).capitalize()
        quantity = "" if at % 7 == 3 else str(chance.randint(1, 400))
        rows.append(
            [f"A-{at + 100}", description, f"2026-03-{at % 28 + 1:02}", quantity, f"{chance.uniform(1, 3000):,.2f}"]
        )
    return rows


def cities(count):
    return [["City", "Country", "People"]] + [[f"Town {at}", "Peru", str(at * 731 + 90)] for at in range(count)]


def table(rows, look="grid", *, style=(), **options):
    """A second column of descriptions is wrapped, and the last two are at the right."""
    if rows[0][1] == "Description":
        rows = [rows[0], *([row[0], Paragraph(row[1]), *row[2:]] for row in rows[1:])]
        options["colWidths"] = [60, 160, 80, 50, 80]
    return Table(rows, style=[*LOOKS[look], ("ALIGN", (-2, 0), (-1, -1), "RIGHT"), *style], **options)


def report(*story, pagesize=pagesizes.A4, **options):
    """With a running header and page numbers."""

    def margins(canvas, document):
        canvas.setFont("Helvetica", 9)
        canvas.drawString(72, pagesize[1] - 50, "Acme Trading")
        canvas.drawRightString(pagesize[0] - 72, pagesize[1] - 50, "March 2026")
        canvas.drawCentredString(pagesize[0] / 2, 45, f"Page {document.page}")

    file = io.BytesIO()
    SimpleDocTemplate(file, pagesize=pagesize, **options).build(list(story), margins, margins)
    return file.getvalue()


def drawn(*pages, **options):
    """Each page is a function of the canvas."""
    file = io.BytesIO()
    canvas = Canvas(file, **options)
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def scanned(canvas):
    canvas.drawImage(ImageReader(Image.effect_noise((60, 80), 40)), 0, 0, *pagesizes.A4)


def greeting(canvas):
    canvas.drawString(72, 700, "Dear reader, this page has text.")


def markup(rows, *, repeats_header=True):
    head = "<tr>" + "".join(f"<th>{html.escape(cell)}" for cell in rows[0])
    body = "".join("<tr>" + "".join(f"<td>{html.escape(cell)}" for cell in row) for row in rows[1:])
    style = "<style>td:nth-last-child(-n + 2) { text-align: right }</style>"
    return f"{style}<table>{f'<thead>{head}</thead>' if repeats_header else head}{body}</table>"


def response(data):
    return bl.Response("http://127.0.0.1/report.pdf", 200, {}, data)


def cells(frame):
    return [list(frame.columns), *frame.astype(object).where(frame.notna(), "").to_numpy().tolist()]


def tables_in(data, **options):
    return [cells(frame) for frame in response(data).tables(raw=True, **options)]
