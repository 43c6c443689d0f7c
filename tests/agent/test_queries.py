"""An agent filters, groups and sums tables and downloads."""

import io
import json

import pandas as pd
import pytest

pytestmark = pytest.mark.slow

ORDERS = """<html lang=en><table><tr><th>Who<th>Date<th>Price<th>Qty<th>Fee<th>Zip
<tr><td>Zoë<td>2026-03-31 18:00<td>$1,000.10<td>2<td>9<td>01234
<tr><td>Ann<td>2026-03-02 09:00<td>$9.20<td>10<td>on request<td>02000
<tr><td>Zoë<td>2026-04-01 00:00<td>$0.20<td>1<td>10<td>01234
<tr><td><td>2025-12-31 10:00<td><td>3<td>100<td>03000</table>"""


def where(*conditions):
    return [dict(zip(("column", "op", "value"), each, strict=False)) for each in conditions]


def total(column, op="sum", **more):
    return [{"op": op, "column": column, **more}]


@pytest.fixture
def query(call):
    call("tools", group="tables")
    return lambda table="table1", **arguments: call("query", table=table, **arguments)


@pytest.fixture
def read_table(call, site):
    def read(html):
        call("open", url=site.page(html))
        return call("table")

    return read


@pytest.fixture
def download(lab, call, site):
    def download(name, data):
        url = site.add(data, headers={"Content-Disposition": f"attachment; filename={name}"})
        tab = call("open", url=site.page(f"<a href={url}>Export</a>"))["tab"]
        clicked = call("click", target="a")
        next(each for each in lab.tabs() if each.id == tab).downloads(wait=True)
        # The download may begin before or after the click is answered.
        told = clicked if "hint" in clicked else call("state")
        return [told["hint"], call("downloads")["hint"]]

    return download


def test_conditions_compare_by_meaning(read_table, query):
    read_table(ORDERS)
    for conditions, quantities in [
        ([("price", ">", "9.2")], [2]),
        ([("Qty", ">=", 3)], [10, 3]),
        ([("Date", "<=", "2026-03-31")], [2, 10, 3]),
        ([("Date", "=", "2026-03")], [2, 10]),
        ([("Date", ">", "2026-Q1")], [1]),
        ([("Date", "<", "2026-03-02T09:00")], [3]),
        ([("Date", "not in", ["2025", "2026-04"])], [2, 10]),
        ([("Who", "==", "ZOE"), ("Qty", "!=", 1)], [2]),
        ([("Who", "!=", "Zoë")], [10, 3]),
        ([("Who", "contains", ".*")], []),
        ([("Who", "missing")], [3]),
        ([("Zip", "starts with", "01")], [2, 1]),
        ([("Fee", ">", 9), ("Fee", "!=", "on request")], [1, 3]),
    ]:
        answer = query(where=where(*conditions), columns=["Qty"])
        assert answer["text"].split()[1:] == list(map(str, quantities)), conditions
    either = query(where=where(("Who", "=", "ann"), ("Price", "<", 1)), match="any", sort="Qty desc", columns="Qty")
    assert either["text"] == "Qty\n10\n1\n"
    assert "Rows with no 'Price' (1) do not meet" in either["note"]
    assert "It has 'Zoë', 'Ann'" in query(where=where(("Who", "=", "Zo")))["note"]


def test_groups_and_sums_say_what_is_missing_and_are_tables_themselves(tools, read_table, query):
    read_table(ORDERS)
    answer = query(group_by="who", aggregate=[*total("Price"), {"op": "count"}], sort=["sum(Price) desc"])
    assert answer["text"] == "Who,sum(Price),count\nZoë,1000.3,2\nAnn,9.2,1\n,,1\n"
    assert "Rows with no 'Price' (1 of 4) are left out of its sum" in answer["note"]
    assert answer["units"].startswith("sum(Price): ")
    assert tools.frames[answer["table"]]["count"].tolist() == [2, 1, 1]
    assert query(answer["table"], where=where(("count", ">", 1)), columns="Who")["text"] == "Who\nZoë\n"
    assert query(group_by="Date", period="month")["text"] == "Date,count\n2025-12,1\n2026-03,2\n2026-04,1\n"
    assert query(aggregate=total("Price", times="Qty"))["text"] == "sum(Price * Qty)\n2092.4\n"
    several = [*total("Qty", "mean"), *total("Date", "min"), *total("Qty", "max"), *total("Who", "count distinct")]
    assert query(aggregate=several)["text"].endswith("\n4.0,2025-12-31 10:00:00,10,2\n")
    nothing = query(where=where(("Qty", ">", 99)), aggregate=[{"op": "count"}, *total("Fee")])
    assert (nothing["text"], nothing["matched"]) == ("count,sum(Fee)\n0,\n", "0 of the 4 rows of table1")
    assert query(sort="-Price", limit=2, columns="Qty")["text"] == "Qty\n2\n10\n"


def test_what_would_give_a_wrong_number_is_refused_with_the_remedy(tools, read_table, query):
    read_table(ORDERS)
    for arguments, words in [
        ({"aggregate": total("Fee")}, "'on request'"),
        ({"aggregate": total("Zip")}, "needs numbers"),
        ({"aggregate": total("Date")}, "holds dates"),
        ({"aggregate": [{"op": "sum"}]}, "needs a column"),
        ({"where": where(("Fee", ">", 9))}, "needs numbers or dates"),
        ({"where": where(("Price", ">", "1,000"))}, "without a unit or separators"),
        ({"where": where(("Date", ">", "03/04/2026"))}, "2026-03-31"),
        ({"where": where(("Date", ">", "2026-02-31"))}, "2026-03-31"),
        ({"where": where(("Who", "matches", "Z"))}, "'starts with'"),
        ({"where": "Qty > 1"}, '"column": "Date"'),
        ({"columns": ["Cost"]}, "'Price' (number)"),
        ({"group_by": "Who", "period": "year"}, "column of dates"),
    ]:
        assert words in query(error="invalid_argument", **arguments)["message"]
    assert "There are table1" in query("table9", error="not_found")["message"]
    cleaned = query(where=where(("Fee", "!=", "on request")), aggregate=total("Fee"))
    assert (cleaned["text"], "read as numbers" in cleaned["note"]) == ("sum(Fee)\n119\n", True)
    assert "$ref" not in json.dumps(tools.anthropic())


def test_a_cut_table_names_the_tool_which_then_sees_every_row(call, read_table):
    rows = "".join(f"<tr><td>Customer number {at}<td>{at}" for at in range(1500))
    hint = read_table(f"<table><tr><th>Who<th>Sum{rows}</table>")["hint"]
    assert ('browser_query(table="table1")' in hint, 'browser_tools(group="tables")' in hint) == (True, True)
    call("tools", group="tables")
    assert call("query", table="table1", aggregate=total("Sum"))["text"] == "sum(Sum)\n1124250\n"
    call("scrape", item="td:last-child", fields={"n": ""}, limit=5)
    assert "It stopped at 5 rows" in call("query", table="table3", aggregate=[{"op": "count"}])["note"]


def test_downloads_are_read_and_summed_without_their_total(lab, call, site, download, query):
    frame = pd.DataFrame({"Town": ["Lima", "Oslo", "Lima", "Total"], "Sales": [1.5, 20, 300, 321.5]})
    frame.to_excel(workbook := io.BytesIO(), index=False)
    pdf = lab.open(site.page(frame.to_html(index=False))).pdf().data
    files = {"a.csv": frame.to_csv(index=False, sep=";", decimal=",").encode(), "b.xlsx": workbook.getvalue()}
    for name, data in (files | {"c.pdf": pdf}).items():
        assert all("browser_download_table" in hint for hint in download(name, data))
        answer = query(call("download_table", name=name)["table"], group_by="Town", aggregate=total("Sales"))
        assert answer["text"] == "Town,sum(Sales)\nLima,301.5\nOslo,20.0\n"
    assert "There are c.pdf" in call("download_table", error="not_found", name="../a.csv")["message"]


def test_a_query_cannot_tell_a_secret_in_a_download(lab, tools, call, site, download, query):
    lab.secrets.add("bot", origin=site.url, password="48151623", persist=False)
    download("pins.csv", b"who,pin\nann,48151623\nbob,7\n")
    assert call("download_table")["text"] == "who,pin\nann,[redacted]\nbob,7\n"
    assert "48151623" not in tools.frames["table1"].to_csv()
    assert query(where=where(("pin", "starts with", "481")))["rows"] == 0
    query(error="invalid_argument", aggregate=total("pin"))


def test_a_download_from_a_site_that_the_policy_closes_is_not_read(lab, call, site, restrict, query):
    other = site.cross_site("<a href='data:text/csv,a,b%0A1,2' download=a.csv>Export</a>")
    tab = lab.open(other)
    tab.click("a")
    tab.downloads(wait=True)
    tab.goto(site.page("<p>Allowed"))
    assert call("download_table", tab=tab.id)["text"] == "a,b\n1,2\n"
    restrict(allow=[site.url])
    call("download_table", error="denied", tab=tab.id)
