import datetime as dt
import json

import openpyxl
import pytest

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
        tab.fetch(site.hanging(), timeout=0.3)


def test_a_file_for_programs_is_not_read_in_the_language_of_the_page(show, site):
    url = site.add("Name,Kg\nGreen,1.250\n", headers={"Content-Type": "text/csv"})
    with pytest.warns(bl.BrowserlabWarning, match="two ways"):
        assert show("<html lang=de>").fetch(url).to_frame()["Kg"].tolist() == ["1.250"]
