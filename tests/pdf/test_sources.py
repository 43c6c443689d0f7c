"""A PDF in a tab, a response, a download and a file; and those that cannot be read."""

import random

import pytest
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.platypus import Paragraph

import browserlab as bl
from browserlab import known_secrets
from tests.pdf.samples import (
    AS_PDF,
    STYLES,
    cells,
    cities,
    drawn,
    greeting,
    markup,
    orders,
    report,
    response,
    scanned,
    table,
    words,
)

ORDERS = orders(45)
REPORT = report(Paragraph("Spring", STYLES["h1"]), table(cities(3)), Paragraph("Orders", STYLES["h2"]), table(ORDERS))


@pytest.mark.slow
def test_a_tab_reads_the_pdf_that_it_shows(lab, site):
    tab = lab.open(site.add(REPORT, headers=AS_PDF))
    frame = tab.table(next=True)
    assert (len(frame), frame.attrs["pdf_pages"]) == (45, [1, 2])
    assert frame.dtypes.map(lambda each: each.kind).tolist()[2:] == ["M", "i", "f"]
    assert [cells(each) for each in tab.tables(raw=True)] == [cities(3), ORDERS]
    assert len(tab.table(limit=4)) == 4
    assert "Town 1\tPeru\t821\n" in tab.text()
    assert tab.read().markdown.startswith("# Spring\n\n| City | Country | People |")
    assert "This is a PDF" in tab.snapshot().text
    with pytest.raises(bl.NoRowsError, match=r"shows a PDF\. Use tab\.table"):
        tab.scrape()


@pytest.mark.slow
def test_a_pdfs_tables_are_sources_and_so_is_a_link_to_it(lab, site):
    url = site.add(REPORT, "/report.pdf", headers=AS_PDF)
    tab = lab.open(url)
    sources = tab.data()
    assert [cells(each.to_frame(raw=True)) for each in sources] == [ORDERS, cities(3)]
    assert len(eval(sources[0].code, {"tab": tab})) == 45
    tab.goto(site.page(f"<a href={url}>Report</a>"))
    assert cells(tab.data()[0].to_frame(raw=True)) == ORDERS


OPENERS = {
    "post": "<form method=post action={url}><button>Open</button></form>",
    "link": "<a href={url}><button>Open</button></a>",
    "blob": """<button onclick="fetch('{url}').then(r => r.blob()).then(b => location = window.URL.createObjectURL(b))">""",
}


@pytest.mark.slow
@pytest.mark.parametrize("way", OPENERS)
def test_the_server_is_asked_only_once(lab, site, way):
    asked = []

    def answer(request):
        asked.append(request.command)
        request.reply(REPORT, headers=AS_PDF)

    tab = lab.open(site.page(OPENERS[way].format(url=site.route(answer))))
    tab.click("button")
    assert cells(tab.table(raw=True)) == ORDERS
    assert len(asked) == 1


@pytest.mark.slow
@pytest.mark.parametrize("element", ["iframe src", "embed src", "object data"])
def test_a_pdf_that_is_a_pages_content_is_read(lab, site, element):
    url = site.add(REPORT, headers=AS_PDF).replace(site.url, site.other_url)
    tab = lab.open(site.page(f"<nav>Reports</nav><{element}={url} width=800 height=600></{element.split()[0]}>"))
    assert cells(tab.table(raw=True)) == ORDERS
    assert tab.read().title == "Spring"
    assert tab.text().startswith("Reports\nAcme Trading")


@pytest.mark.slow
def test_a_pdf_beside_an_article_does_not_replace_it(lab, site):
    url = site.add(REPORT, headers=AS_PDF)
    tab = lab.open(site.page(f"<h1>News</h1><p>{words(random.Random(0), 200)}</p>{markup(cities(4))}<embed src={url}>"))
    assert cells(tab.table(raw=True)) == cities(4)
    assert len(tab.tables()) == 3
    with pytest.warns(match="A PDF in the page is left out"):
        assert tab.read().title == "News"
    assert tab.read("embed").title == "Spring"
    assert len(tab.table("embed")) == 45


@pytest.mark.slow
def test_a_pdf_of_several_blocks_arrives_whole(lab, site):
    start = int(REPORT.split()[-2])
    filler = b"%" + b"x" * (17 << 20) + b"\n"
    rest = REPORT[start:].replace(b"startxref\n%d" % start, b"startxref\n%d" % (start + len(filler)))
    tab = lab.open(site.add(REPORT[:start] + filler + rest, headers=AS_PDF))
    assert len(tab.table()) == 45


@pytest.mark.slow
def test_an_agent_reads_a_pdf_without_the_secrets_in_it(lab, site):
    known_secrets.remember("hunter2-hunter2")
    tab = lab.open(site.add(drawn(lambda canvas: canvas.drawString(72, 700, "Key hunter2-hunter2")), headers=AS_PDF))
    with bl.acting_as("agent"), pytest.warns(match="equals a secret"):
        assert tab.text() == f"Key {known_secrets.REDACTED}"


@pytest.mark.slow
def test_a_timeout_ends_the_reading_of_a_long_pdf(lab, site):
    tab = lab.open(site.add(drawn(*[greeting] * 1000), headers=AS_PDF))
    with pytest.raises(bl.BrowserlabError, match="longer timeout"):
        tab.text(timeout=0.1)


def test_a_response_a_download_and_a_file_are_read_alike(show, site):
    url = site.add(REPORT, headers=AS_PDF | {"Content-Disposition": "attachment; filename=report.pdf"})
    tab = show(f"<a href={url}>Report</a>")
    download = tab.click("a", expect="download").download
    for file in (tab.fetch(url), download):
        assert cells(file.to_frame(raw=True)) == cells(file.table(raw=True)) == ORDERS
        assert cells(file.table(0, raw=True)) == cells(file.tables(raw=True)[0]) == cities(3)
        assert file.text.startswith("Acme Trading\tMarch 2026\nSpring\n")
        assert file.read().outline == [(1, "Spring"), (2, "Orders")]
    assert cells(bl.read_file(download.path, raw=True)) == ORDERS
    assert cells(bl.read_file(download.path, raw=True, table=0)) == cities(3)


def damaged(data):
    start = data.rindex(b"\nstream") + 60
    return data[:start] + b"A" * 40 + data[start + 40 :]


UNREADABLE = {
    "is a scan": drawn(scanned, scanned),
    "partly a scan.* on page 2": drawn(greeting, scanned, greeting),
    "is encrypted. Pass password=": drawn(greeting, encrypt="sesame"),
    "broken: it is truncated": REPORT[: len(REPORT) * 2 // 3],
    "broken: it is empty": b"",
    "broken: it does not begin": b"a,b\n1,2\n",
    "broken: .* damaged": damaged(REPORT),
    "has no text": drawn(lambda canvas: canvas.circle(99, 99, 30)),
}


def test_a_file_that_cannot_be_read_says_why():
    for why, data in UNREADABLE.items():
        for read in (bl.Response.read, bl.Response.tables, bl.Response.to_frame, bl.Response.text.fget):
            with pytest.raises(bl.InvalidArgumentError, match=why):
                read(response(data))


@pytest.mark.slow
@pytest.mark.parametrize("why", UNREADABLE)
def test_a_tab_that_cannot_be_read_says_why(lab, site, why):
    tab = lab.open(site.add(UNREADABLE[why], headers=AS_PDF))
    for read in (tab.text, tab.read, tab.table, tab.tables):
        with pytest.raises(bl.InvalidArgumentError, match=why):
            read()


def test_passwords_and_pages_open_what_is_refused():
    assert "Dear reader" in response(drawn(greeting, encrypt=StandardEncryption("", "owner", canCopy=0))).text
    locked = response(drawn(greeting, encrypt="sesame"))
    assert "Dear reader" in locked.read(password="sesame").text
    with pytest.raises(bl.InvalidArgumentError, match="not its password"):
        locked.read(password="barley")
    assert "Dear reader" in response(drawn(scanned, greeting)).read(pages=[2]).text
    with pytest.raises(bl.InvalidArgumentError, match="no page 3"):
        response(REPORT).read(pages=[3])
    with pytest.raises(bl.NoRowsError, match="no table 2"):
        response(REPORT).table(2)
    with pytest.raises(bl.InvalidArgumentError, match="web page"):
        response(b"<html>Sign in").tables()


@pytest.mark.slow
def test_too_many_pages_are_refused():
    file = response(drawn(*[greeting] * 1001))
    with pytest.raises(bl.TooLargeError, match="1,001 pages pass the limit of 1,000"):
        file.read()
    assert "Dear reader" in file.read(pages=[1001]).text


@pytest.mark.slow
@pytest.mark.parametrize("style", ["", "columns: 2", "columns: 2; text-align: justify", "columns: 3"])
def test_an_article_is_read_in_order(show, style):
    chance = random.Random(3)
    texts = [f"{words(chance, chance.randint(30, 130)).capitalize()}." for _ in range(14)]
    sections = [f"<h2>Part {at}</h2><p>{texts[at * 2]}<p>{texts[at * 2 + 1]}" for at in range(7)]
    ending = f"<h2>Lists &lt;b&gt;</h2><ol><li>Boil<li>Pour</ol>{markup(cities(3))}"
    data = show(f"<h1>On tea</h1><div style='{style}'>{''.join(sections)}{ending}</div>").pdf().data
    blocks = response(data).read().markdown.split("\n\n")
    expected = [each for at in range(7) for each in (f"## Part {at}", texts[at * 2], texts[at * 2 + 1])]
    assert blocks[:-1] == ["# On tea", *expected, "## Lists \\<b>", "1. Boil\n2. Pour"]
    assert blocks[-1].startswith("| City | Country | People |")
