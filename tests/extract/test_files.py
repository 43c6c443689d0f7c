import datetime as dt
import json
import re
import warnings
import zipfile

import openpyxl
import pandas as pd
import pytest
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

import browserlab as bl
from tests.frames import columns, day

CSV = "Code,Name,Price,Day\n007,Grüner,19.90,2026-04-03\n120,Black,1200.50,2026-04-25\n"
WANTED = {
    "Code": ["007", "120"],
    "Name": ["Grüner", "Black"],
    "Price": [19.9, 1200.5],
    "Day": [day("2026-04-03"), day("2026-04-25")],
}
RECORDS = [
    {"Code": "007", "Name": "Grüner", "Price": 19.9, "Day": "2026-04-03"},
    {"Code": "120", "Name": "Black", "Price": "1200.50", "Day": "2026-04-25"},
]


@pytest.fixture
def read(tmp_path):
    def read(content, name="data", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return bl.read_file(tmp_path / name, **options)

    return read


FILES = {
    "plain": CSV,
    "from Windows": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "Unicode text": CSV.replace(",", "\t").encode("utf-16"),
    "German": "sep=;\nCode;Name;Price;Day\n007;Grüner;19,90;03.04.2026\n120;Black;1.200,50;25.04.2026\n",
    "units row": CSV.replace("Day\n", "Day\n,,€,\n"),
    "comments": f"# made by a, b, c, d\n# on a day, at, some, time\n{CSV}",
    "spaced": CSV.replace(",", " , "),
    "title, gaps and a note": f"Stock, as of April\n\n{CSV},,,\n\nSource: the shop\n",
    "trailing delimiters": CSV.replace("\n", ",,\n"),
    "records": json.dumps({"page": 1, "tags": ["a"], "data": {"rows": RECORDS}}),
    "lines": "\n".join(map(json.dumps, RECORDS)),
    "arrays": json.dumps({"columns": list(WANTED), "rows": [list(each.values()) for each in RECORDS]}),
    "columns": json.dumps({name: [each[name] for each in RECORDS] for name in WANTED}),
}


@pytest.mark.parametrize("kind", FILES)
def test_one_frame_however_the_file_is_saved(read, kind):
    assert columns(read(FILES[kind])) == WANTED


def test_a_workbook_keeps_its_codes_and_types_its_text(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Stock"],
        [],
        list(WANTED),
        [7, "Grüner", 19.9, dt.date(2026, 4, 3)],
        ["120", "Black", "1,200.50", "25/04/2026"],
    ):
        book.active.append(row)
    book.active["A4"].number_format = "000"
    book.active.merge_cells("A1:D1")
    book.create_sheet("Notes", 0).append(["Checked"])
    book.save(tmp_path / "a.xlsx")
    with pytest.warns(bl.BrowserlabWarning, match="sheet= for 'Notes'"):
        assert columns(bl.read_file(tmp_path / "a.xlsx")) == WANTED
    assert list(bl.read_file(tmp_path / "a.xlsx", sheet="Notes")) == ["Checked"]


@pytest.mark.parametrize("raw", [False, True])
@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r"])
def test_a_line_break_in_a_cell_stays(read, line_break, raw):
    content = 'Name,"Postal\naddress"\nAnn,"12 High St\n\nLeeds"\nBea,"3\n400"\n'.replace("\n", line_break)
    assert columns(read(content, raw=raw))["Postal address"] == ["12 High St\n\nLeeds", "3\n400"]


@pytest.mark.filterwarnings("ignore:Column 'a' stays text")
@pytest.mark.parametrize("content", ['a,b\n"3\n400",x\n"5\n600",y\n', r'[{"a": "3\n400"}, {"a": "5\n600"}]'])
def test_figures_on_two_lines_are_not_one_number(read, content):
    assert columns(read(content))["a"] == ["3\n400", "5\n600"]


@pytest.fixture
def read_cell(tmp_path):
    """The value of a cell as it is read. Each edit is a pattern in the workbook's XML and its replacement."""

    def read_cell(value, number_format="General", edits=(), parts=()):
        book = openpyxl.Workbook()
        book.active.append(["Name", "Value"])
        book.active.append(["Ann", value])
        book.active["B2"].number_format = number_format
        book.save(tmp_path / "a.xlsx")
        with zipfile.ZipFile(tmp_path / "a.xlsx") as saved, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as edited:
            for name in saved.namelist():
                xml = saved.read(name).decode()
                for pattern, replacement in edits:
                    xml = re.sub(pattern, replacement, xml)
                edited.writestr(name, xml)
            for name, xml in parts:
                edited.writestr(name, xml)
        return bl.read_file(tmp_path / "b.xlsx")["Value"].item()

    return read_cell


@pytest.mark.parametrize(
    ("written", "wanted"),
    [("a_x000D_\nb", "a\nb"), ("a_x000D_b", "a\nb"), ("a_x005F_x000D_b", "a_x000D_b"), ("_xD83C__xDF75_", "🍵")],
)
def test_a_workbook_s_escapes_are_decoded(read_cell, written, wanted):
    assert read_cell("TEXT", edits=[("TEXT", written)]) == wanted
    shared = [
        ('t="inlineStr"><is><t>TEXT</t></is>', 't="s"><v>0</v>'),
        ("</Types>", f'<Override PartName="/xl/texts.xml" ContentType="{SHARED_STRINGS}"/></Types>'),
    ]
    texts = f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>{written}</t></si></sst>'
    assert read_cell("TEXT", edits=shared, parts=[("xl/texts.xml", texts)]) == wanted


PHONE = r"[<=9999999]###\-####;\(###\)\ ###\-####"


@pytest.mark.parametrize(
    ("number", "number_format", "wanted"),
    [
        (21341234, "00000-0000", "02134-1234"),
        (21341234, r"00000\-0000;@", "02134-1234"),
        (2134, "[<=99999]00000;00000-0000", "02134"),
        (5550123, PHONE, "555-0123"),
        (2125550123, PHONE, "(212) 555-0123"),
        (612345678, '0#" "##" "##" "##" "##', "06 12 34 56 78"),
        (42, '"INV-"0000', "INV-0042"),
        (123456, r"0\-00", "1234-56"),
        (1234567890, r"000\.000\.000\-00", "012.345.678-90"),
        (1234, "#,##0", 1234),
        (1234567, r"#\ ###\ ##0", 1234567),
        (5, "00.00", 5),
        (5, '0" x 10"', 5),
        (1, "00%", 1),
        (-5, "000", -5),
        (2.5, "000", 2.5),
        (0, "0", 0),
    ],
)
def test_a_code_is_as_its_format_shows_it_and_a_quantity_stays_a_number(read_cell, number, number_format, wanted):
    assert read_cell(number, number_format) == wanted


NO_VALUE = r"<v ?/>|<v></v>"
CALCULATED = (' fullCalcOnLoad="1"', "")


@pytest.mark.parametrize("edits", [[], [(NO_VALUE, ""), CALCULATED], [(NO_VALUE, "<v>0</v>")]])
def test_a_formula_that_was_never_calculated_stands_for_itself(read_cell, edits):
    with pytest.warns(bl.BrowserlabWarning, match="'=1-1' have no saved value"):
        assert read_cell("=1-1", edits=edits) == "=1-1"


def test_a_formula_has_its_saved_value(read_cell):
    assert read_cell("=1+1", edits=[(NO_VALUE, "<v>2</v>")]) == 2
    assert read_cell("=1-1", edits=[(NO_VALUE, "<v>0</v>"), CALCULATED]) == 0
    assert pd.isna(read_cell('=""', edits=[('r="B2"', 'r="B2" t="str"')]))


TABLES = {
    "units under every figure": [["Tea", "Mass", "Price"], ["", "kg", "€"], ["Green", 1, 5], ["Black", 2, 7]],
    "one unit": [["Tea", "Mass", "Price"], ["", "(kg)", ""], ["Green", 1, 5], ["Black", 2, 7]],
    "a dash for no unit": [["Tea", "Tins", "Price"], ["", "-", "$"], ["Green", 1, 5], ["Black", 2, 7]],
    "total": [["Tea", "Mass", "Price"], ["Green", 1, 5], ["Black", 2, 7], ["Total", 3, 12]],
    "total after a gap": [["No", "Tea", "Mass"], [1, "Green", 1], [2, "Black", 2], ["", "", ""], ["", "Summe:", 3]],
}


@pytest.mark.parametrize("kind", TABLES)
def test_units_and_totals_are_treated_as_on_a_page(show, read, tmp_path, kind):
    def outcome(reader):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", bl.BrowserlabWarning)
            frame = reader()
        return frame.to_csv(header=False), frame.attrs["units"], [str(each.message) for each in caught]

    head, *body = TABLES[kind]
    html = "".join(f"<th>{name}" for name in head)
    html += "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in body)
    book = openpyxl.Workbook()
    for row in TABLES[kind]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    on_page = outcome(show(f"<table><tr>{html}</table>").table)
    assert on_page[1] or on_page[2]
    assert outcome(lambda: read("\n".join(",".join(map(str, row)) for row in TABLES[kind]))) == on_page
    assert outcome(lambda: bl.read_file(tmp_path / "a.xlsx")) == on_page


def test_one_column_of_decimal_commas_and_a_file_without_a_header(read):
    assert columns(read("Preis\n19,90\n5,00\n")) == {"Preis": [19.9, 5.0]}
    assert columns(read("Green,3\nBlack,5\n")) == {0: ["Green", "Black"], 1: [3, 5]}
    assert columns(read("Tea,2025\nBlack,5\n")) == {"Tea": ["Black"], "2025": [5]}


def test_groups_over_the_header_are_joined_and_a_total_is_warned_of(read):
    assert list(read(f"Tea,,Sale,\n{CSV}")) == ["Tea Code", "Tea Name", "Sale Price", "Sale Day"]
    with pytest.warns(bl.BrowserlabWarning, match="last row is 'Total'"):
        assert len(read(f"{CSV}Total,,1220.40,\n")) == 3


def test_an_empty_result_is_not_swapped_for_another_list(read):
    with pytest.warns(bl.BrowserlabWarning, match="key= for 'links'"):
        assert len(read('{"data": [], "links": [{"rel": "self"}]}')) == 0


def test_long_ids_in_json_keep_their_digits(read):
    frame = read(json.dumps([{"id": 2**60 + 1, "huge": 10**25}, {"id": None, "huge": 1}]))
    assert columns(frame) == {"id": [2**60 + 1, None], "huge": [str(10**25), "1"]}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CSV.encode("cp1252"), 'encoding="cp1252"'),
        (CSV + "1,Red, strong,2,2026-01-01\n", "row 4 has 5 values"),
        ('a,b\n"1,2\n3,4\n', "never closed"),
        ("<!doctype html><input type=password>", "log in first"),
        ('{"a": [1,', "not JSON"),
        (b"\xd0\xcf\x11\xe0", "old or encrypted"),
        (b"PK\x03\x04", "not an Excel workbook"),
        ("", "empty"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(read, content, words):
    with pytest.raises(bl.InvalidArgumentError, match=words):
        read(content)


def test_fetch_has_the_login_whatever_the_page_allows(new_lab, site, tmp_path):
    def private(request):
        request.reply(
            *((CSV, 200, {"Content-Type": "text/csv"}) if request.headers["Cookie"] == "sid=1" else ("Who?", 401))
        )

    path = site.route(private).removeprefix(site.url)
    tab = new_lab().open(site.page(""))
    refused = tab.fetch(path)
    assert (refused.status, refused.ok, refused.text) == (401, False, "Who?")
    with pytest.raises(bl.NavigationError, match="401"):
        refused.to_frame()
    tab.goto(site.add("in", headers={"Set-Cookie": "sid=1; HttpOnly", "Content-Security-Policy": "default-src 'none'"}))
    assert columns(tab.fetch(path).to_frame()) == WANTED
    assert tab.fetch(path).save(tmp_path / "a.csv").read_text() == CSV


@pytest.mark.slow
def test_fetch_reaches_another_origin_posts_and_carries_large_bodies(show, site):
    tab, large = show(""), bytes(range(256)) * 80_000
    url = site.add(large, headers={"Content-Type": "application/octet-stream"})
    assert tab.fetch(url).data == tab.fetch(url.replace(site.url, site.other_url)).data == large
    echo = site.route(lambda request: request.reply(request.rfile.read(int(request.headers["Content-Length"]))))
    assert (tab.fetch(echo, json={"a": "é"}).json(), tab.fetch(echo, data={"a": "b c"}).text) == ({"a": "é"}, "a=b+c")


def test_a_fetch_that_fails_says_why(show, site):
    tab = show("")
    for url, error, words in [
        ("http://nowhere.invalid/", bl.NavigationError, "host name"),
        (site.add("short", headers={"Content-Length": 99}), bl.NavigationError, "broke"),
        (site.add("x", headers={"Content-Length": 2**30}), bl.TooLargeError, "256 MiB"),
        ("file:///etc/hostname", bl.InvalidArgumentError, "not a web address"),
    ]:
        with pytest.raises(error, match=words):
            tab.fetch(url)
    with pytest.raises(bl.NavigationError, match="in time"):
        tab.fetch(site.hanging(), timeout=2)


def test_a_file_for_programs_is_not_read_in_the_language_of_the_page(show, site):
    url = site.add("Name,Kg\nGreen,1.250\n", headers={"Content-Type": "text/csv"})
    with pytest.warns(bl.BrowserlabWarning, match="two ways"):
        assert show("<html lang=de>").fetch(url).to_frame()["Kg"].tolist() == ["1.250"]
