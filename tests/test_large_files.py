"""A small file that stands for a huge table is read at its real size, or is refused by a stated limit."""

import io
import os
import subprocess
import sys
import tracemalloc
import zipfile

import openpyxl
import pandas as pd
import pytest
from openpyxl.styles import PatternFill

import browserlab as bl
from browserlab.extract import sheets, workbooks
from browserlab.workflows.running import rows as workflow_rows

SHEET = "xl/worksheets/sheet1.xml"
TABLE = [["name", "n"], ["a", 1], ["b", 2]]
WORKFLOW = {"format": 1, "name": "w", "parameters": [{"name": "name"}]}
WORKFLOW |= {"steps": [{"kind": "navigate", "url": "http://localhost/${name}"}]}


def workbook(path, rows=TABLE, cells=None, coloured=(), edits=()):
    """Each edit is a part of the archive, a text in it and its replacement."""
    sheet = (book := openpyxl.Workbook()).active
    for row in rows:
        sheet.append(row)
    for place, value in (cells or {}).items():
        sheet[place] = value
    for place in coloured:
        sheet[place].fill = PatternFill("solid", fgColor="FFFF00")
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as source:
        parts = {name: source.read(name).decode() for name in source.namelist()}
    for name, old, new in edits:
        assert old in parts[name]
        parts[name] = parts[name].replace(old, new, 1)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


def merged(cells):
    return SHEET, "</sheetData>", f'</sheetData><mergeCells><mergeCell ref="{cells}"/></mergeCells>'


@pytest.fixture
def path(tmp_path):
    return tmp_path / "rows.xlsx"


@pytest.fixture
def little_memory(path):
    bl.read_file(workbook(path))  # What it imports does not count.
    tracemalloc.start()
    yield
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60 << 20


@pytest.mark.parametrize(
    "made",
    [
        {"coloured": ["Z1048576"]},
        {"coloured": ["XFD1", "XFD1048576"]},
        {"edits": [(SHEET, "A1:B3", "A1:XFD1048576")]},
        {"edits": [(SHEET, "A1:B3", "A1:A1")]},
        {"edits": [merged("C5:XFD1048576")]},
    ],
)
def test_what_is_empty_in_a_workbook_takes_no_memory(path, made, little_memory):
    assert bl.read_file(workbook(path, **made)).to_dict("list") == {"name": ["a", "b"], "n": [1, 2]}


def test_values_far_from_the_table_are_kept(path, little_memory):
    frame = bl.read_file(workbook(path, cells={"XFD1": "far", "XFD2": 5, "XFD3": 6, "A1048576": "Checked"}))
    assert frame.to_dict("list") == {"name": ["a", "b"], "n": [1, 2], "far": [5, 6]}
    assert frame.attrs["notes"] == ["Checked"]


def test_a_range_merged_to_the_last_row_fills_the_rows_that_have_values(path, little_memory):
    rows = [["name", "n"], ["a", 1], [None, 2]]
    assert list(bl.read_file(workbook(path, rows, edits=[merged("A2:A1048576")])).name) == ["a", "a"]


@pytest.mark.parametrize(
    ("part", "before", "piece", "count", "limit"),
    [
        (SHEET, "</row>", "<c/>", 600_000, "500,000 XML tags"),
        (SHEET, "</sheetData>", "<row/>", 1_100_000, "1,048,576 rows"),
        (SHEET, "</row>", " ", 17 << 20, "16,777,216 bytes"),
        ("xl/styles.xml", "</fonts>", "<font/>", 600_000, "500,000 XML tags"),
    ],
)
def test_a_workbook_that_unpacks_to_millions_of_elements_is_refused(path, part, before, piece, count, limit):
    workbook(path, edits=[(part, before, piece * count + before)])
    with pytest.raises(bl.TooLargeError, match=limit):
        bl.read_file(path)


def test_a_long_text_in_many_cells_is_refused(path, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_CHARACTERS", 10_000)
    repeated = [["name", "n"], *[["x" * 1000, n] for n in range(20)]]
    once = [*repeated[:2], *[[None, n] for n in range(19)]]
    for rows, edits in ((repeated, []), (once, [merged("A2:A21")])):
        with pytest.raises(bl.TooLargeError, match="10,000 characters"):
            bl.read_file(workbook(path, rows, edits=edits))


def test_a_diagonal_of_values_is_refused(path):
    with pytest.raises(bl.TooLargeError, match="10,000,000 cells"):
        bl.read_file(workbook(path, [{column: 1} for column in range(1, 4000)]))


def test_a_damaged_sheet_is_named_as_such(path):
    with pytest.raises(bl.InvalidArgumentError, match="damaged"):
        bl.read_file(workbook(path, edits=[(SHEET, "</sheetData>", "<row>")]))


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (",".join(f"c{n}" for n in range(5000)) + "\n" + ",".join(["1"] * 5000) + "\n1,2" * 5000, "10,000,000 cells"),
        ("a,b\n1,2\n3" + "," * 1_000_001, "1,000,000 delimiters"),
    ],
    ids=["wide header", "long line"],
)
def test_a_csv_file_that_stands_for_a_huge_table_is_refused(tmp_path, text, limit):
    (path := tmp_path / "rows.csv").write_text(text)
    with pytest.raises(bl.TooLargeError, match=limit):
        bl.read_file(path)


def test_a_csv_file_is_refused_at_the_row_limit_and_empty_lines_do_not_count(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_ROWS", 10)
    (path := tmp_path / "rows.csv").write_text("name,n\n" + "a,1\n\n,\n" * 9)
    assert bl.read_file(path).shape == (9, 2)
    path.write_text("name,n\n" + "a,1\n" * 10)
    with pytest.raises(bl.TooLargeError, match="limit of 10 rows"):
        bl.read_file(path)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="RLIMIT_DATA covers all of the heap only on Linux")
@pytest.mark.parametrize(("memory", "wanted"), [(1500 << 20, "(1999000, 5)"), (600 << 20, "needs more memory")])
def test_a_csv_file_at_the_limits_fits_in_memory_or_says_that_it_does_not(tmp_path, memory, wanted):
    with (path := tmp_path / "rows.csv").open("w") as file:
        file.write("id,name,price,count,code\n")
        file.writelines(f"{n},Name {n},{n / 100:.2f},{n * 7},A{n:08}\n" for n in range(1_999_000))
    program = (
        f"import resource, sys; resource.setrlimit(resource.RLIMIT_DATA, ({memory}, {memory}))\n"
        "import browserlab; print(browserlab.read_file(sys.argv[1]).shape)"
    )
    # The limit counts memory that is only reserved, as numpy does for each core and Arrow's own allocator does at once.
    no_reserves = os.environ | {"OPENBLAS_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}
    ended = subprocess.run([sys.executable, "-c", program, path], capture_output=True, text=True, env=no_reserves)
    assert wanted in ended.stdout + ended.stderr


def test_rows_past_the_limit_are_refused_before_the_rest_is_read(tmp_path, new_lab, monkeypatch):
    monkeypatch.setattr(workflow_rows, "MAX_ROWS", 50)
    monkeypatch.setattr(sheets, "MAX_CELLS", 200)  # Reading on would pass this limit instead.
    table = [["name", "n"], *[["a", n] for n in range(500)]]
    frame = pd.DataFrame(table[1:], columns=table[0])
    frame.to_csv(tmp_path / "rows.csv", index=False)
    lab = new_lab()
    files = [tmp_path / "rows.csv", workbook(tmp_path / "rows.xlsx", table)]
    for rows in (*files, frame, frame.to_dict("records"), frame.to_dict("list")):
        with pytest.raises(bl.TooLargeError, match="rows: the limit is 50"):
            lab.run(WORKFLOW, rows=rows)
