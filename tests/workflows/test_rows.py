import datetime as dt

import openpyxl
import pandas as pd
import pytest

import browserlab as bl
from tests.workflows.steps import flow, go

pytestmark = pytest.mark.filterwarnings("ignore:These columns match no parameter")

PARAMETERS = ["code", "full name", {"name": "price", "type": "number"}]
CLEAN = 'code,full name,price\n00417,Zoë,19.9\n00424,"Lee, Bo",1200.5\n'
WANTED = [["00417", "Zoë", 19.9], ["00424", "Lee, Bo", 1200.5]]


@pytest.fixture
def rows_of(new_lab, tmp_path):
    """The rows that a run would have. It is denied before any browser starts."""

    def rows_of(rows, encoding="utf-8", parameters=PARAMETERS):
        if isinstance(rows, str):
            (tmp_path / "rows.csv").write_bytes(rows.encode(encoding))
            rows = tmp_path / "rows.csv"
        run = new_lab().run(flow(go("about:blank"), parameters=parameters, approval={"batch": 0}), rows=rows)
        return run.to_frame().iloc[:, 2:-3].to_numpy().tolist()

    return rows_of


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN, "utf-8-sig"),
        (CLEAN.replace("\n", "\r\n"), "utf-16"),
        ("code;full name;price\n00417;Zoë;19,9\n00424;Lee, Bo;1.200,5\n", "utf-8"),
        ("code\tfull name\tprice\n00417\tZoë\t19.9\n00424\tLee, Bo\t1200.5", "utf-8"),
        (CLEAN.replace("\n", "\n\n,,\n"), "utf-8"),
        (f"Customers of March\n\n{CLEAN}", "utf-8"),
        (f"sep=,\n{CLEAN}", "utf-8"),
        (CLEAN.replace("code,full name,price", "CODE, Full_Name ,Price"), "utf-8"),
        ('price,remark,full name,code\n19.9,a,Zoë,00417\n1200.5,b,"Lee, Bo",00424\n', "utf-8"),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_rows(rows_of, text, encoding):
    assert rows_of(text, encoding) == WANTED


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is empty"),
        ("code,full name,price\n", "no rows"),
        (CLEAN.replace("price", "cost"), "no column is named for price. The columns are: code, full name, cost"),
        (CLEAN.replace("19.9", "free"), "in row 2, price must be a number"),
        (CLEAN.replace("19.9", "n/a"), "in row 2, price must be a number such as 19.9, not 'n/a'"),
        (CLEAN.replace('"', ""), "row 3 has more values"),
        (CLEAN + "Total,,1220.4\n", "row 4 looks like a note or a total"),
        (CLEAN + ",Summe:,1220.4\n", "row 4 looks like a note or a total"),
        ("code,Code,full name,price\n1,2,a,3\n", "two columns are named 'code'"),
        ("code;full name;price\n1;a;1.200\n", "Column 'price': '1.200' can be read two ways"),
        ("code,full name,price\n" + "1,a,1\n" * 100_001, "limit is 100,000"),
    ],
    ids=range(11),
)
def test_a_file_that_is_not_clear_is_refused_with_its_cause(rows_of, text, words):
    with pytest.raises(bl.BrowserlabError, match=words):
        rows_of(text)


def test_an_excel_file_keeps_the_zeros_that_it_shows(rows_of, tmp_path):
    book = openpyxl.Workbook()
    for row in (["Customers"], [], ["Code", "Full name", "Price"], [417, "Zoë", 19.9], ["00424", "Lee, Bo", 1200.5]):
        book.active.append(row)
    book.active["A4"].number_format = "00000"
    book.save(tmp_path / "rows.xlsx")
    assert rows_of(tmp_path / "rows.xlsx") == WANTED


def test_a_line_break_in_a_cell_stays(rows_of, tmp_path):
    assert rows_of(CLEAN.replace("Lee, Bo", "Lee\r\nBo"))[1][1] == "Lee\nBo"
    book = openpyxl.Workbook()
    for row in (["code", "full name", "price"], ["a", "Lee\nBo", 1]):
        book.active.append(row)
    book.save(tmp_path / "rows.xlsx")
    for rows in (tmp_path / "rows.xlsx", bl.read_file(tmp_path / "rows.xlsx")):
        assert rows_of(rows) == [["a", "Lee\nBo", 1]]


def test_a_row_of_units_is_not_run(rows_of):
    with pytest.warns(bl.BrowserlabWarning, match="Row 2 has only units"):
        assert rows_of(CLEAN.replace("price\n", "price\n,,EUR\n")) == WANTED


def test_a_formula_without_a_saved_value_is_refused_where_a_parameter_needs_it(rows_of, tmp_path):
    book = openpyxl.Workbook()
    for row in (["code", "full name"], ["a", "=UPPER(A2)"]):
        book.active.append(row)
    book.save(tmp_path / "rows.xlsx")
    assert rows_of(tmp_path / "rows.xlsx", parameters=["code"]) == [["a"]]
    with pytest.raises(bl.InvalidArgumentError, match=r"in row 2, the formula '=UPPER\(A2\)' has no saved value"):
        rows_of(tmp_path / "rows.xlsx", parameters=["code", "full name"])


def test_a_frame_s_values_are_typed_as_a_person_would(rows_of):
    frame = pd.DataFrame(
        {"a": [3.0, None], "b": [dt.datetime(2026, 3, 4), pd.NaT], "c": [2**60, 1], "d": [True, False]}
    )
    first, second = rows_of(frame, parameters=[{"name": each, "default": ""} for each in "abcd"])
    assert (first, second[2:]) == (["3", "2026-03-04", str(2**60), "true"], ["1", "false"])
    assert pd.isna(second[:2]).all()  # They have their defaults.


@pytest.mark.parametrize(
    "rows",
    [
        pd.Series(["a", "b"], name="code"),
        pd.DataFrame({"code": ["a", "b"], "other": [1, 2]}).set_index("code"),
        {"code": ["a", "b"]},
        "Code:\na\nb\n",
    ],
    ids=["series", "index", "columns", "heading as a label"],
)
def test_a_column_may_come_in_any_usual_shape(rows_of, rows):
    assert rows_of(rows, parameters=["code"]) == [["a"], ["b"]]


def test_an_empty_cell_is_no_tick_and_leaves_an_optional_date_empty(rows_of):
    text = "plan,news,born\npro,x,2001-02-23\nFree,,\n"
    parameters = [{"name": "plan", "choices": ["Free", "Pro"]}, {"name": "news", "type": "boolean", "default": True}]
    born = {"name": "born", "type": "date"}
    with pytest.raises(bl.InvalidArgumentError, match=r'row 3, born .* not empty, unless it has "default": ""'):
        rows_of(text, parameters=[*parameters, born])
    rows = rows_of(text, parameters=[*parameters, born | {"default": ""}])
    assert (rows[0], rows[1][:2], pd.isna(rows[1][2])) == (["Pro", True, "2001-02-23"], ["Free", False], True)


def test_a_column_that_has_no_effect_is_named(rows_of):
    with pytest.warns(bl.BrowserlabWarning, match="no effect: Product.$"):
        assert rows_of("Product,code\nMug,7\n", parameters=["code"]) == [["7"]]
    with pytest.warns(bl.BrowserlabWarning, match="no effect: sise. No column is named 'size'"):
        assert rows_of("code,sise\n7,L\n", parameters=["code", {"name": "size", "default": "S"}]) == [["7"]]
