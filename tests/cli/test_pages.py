import csv
import io
import json

import pandas as pd
import pytest
from typer.testing import CliRunner

import browserlab as bl
from browserlab import demo
from browserlab.cli.main import app
from browserlab.demo.stock import PRODUCTS
from tests.site import LOOPBACK_ONLY


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), env={"BROWSERLAB_ARGS": json.dumps([LOOPBACK_ONLY])})


@pytest.fixture(scope="module")
def shop():
    with demo.Shop() as shop:
        yield shop.url


def test_the_version_is_printed():
    assert run("--version").stdout == f"browserlab {bl.__version__}\n"


def test_items_over_pages_go_to_a_file_in_the_format_of_its_name(shop, tmp_path):
    fields = ["--field", "code=@data-code", "--field", "price=.price", "--field", "words[]=a[href^='/']"]
    result = run(
        "scrape", shop, "--item", "li.product", *fields, "--next-name", "Next page", "-o", tmp_path / "a.jsonl"
    )
    records = list(map(json.loads, (tmp_path / "a.jsonl").read_text().splitlines()))
    assert (result.exit_code, len(records), records[0]) == (
        0,
        24,
        {"code": "00417", "price": 19.9, "words": ["Kettle"]},
    )


def test_an_example_gives_rows_and_the_call(shop):
    result = run("scrape", shop, "--like", "name=Mug", "--limit", "2")
    assert (result.stdout, result.stderr[:11]) == ("name\nKettle\nTeapot\n", "tab.scrape(")


@pytest.mark.slow
def test_text_stays_text_in_a_spreadsheet_and_in_markdown(site):
    url = site.page(
        "<table><tr><th>=A1<th>Sum<th>Day<tr><td>@x|&lt;b&gt;<td>-5<td>3 April 2026<tr><td>-1+cmd<td><td></table>"
    )
    assert list(csv.reader(io.StringIO(run("scrape", url).stdout))) == [
        ["'=A1", "Sum", "Day"],
        ["'@x|<b>", "-5", "2026-04-03"],
        ["'-1+cmd", "", ""],
    ]
    assert run("scrape", url, "--format", "md").stdout.splitlines()[2] == r"| @x\|\<b\> | -5 | 2026-04-03 |"


def test_rows_before_a_failure_are_written(site):
    url = site.page(f"<table><tr><th>Tea<tr><td>Green</table><a href={site.add('no', status=500)}>Next</a>")
    result = run("scrape", url, "--next", "a")
    assert (result.exit_code, result.stdout, "500" in result.stderr) == (1, "Tea\nGreen\n", True)


@pytest.mark.slow
def test_an_article_is_read(shop):
    assert run("read", f"{shop}/guide").stdout.startswith("# How to brew loose tea\n")
    assert json.loads(run("read", f"{shop}/guide", "--format", "jsonl").stdout)["meta"]["date"] == "2026-02-14"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--field", "a=b"], "--item"),
        (["--item", "li", "--field", "h3"], "NAME="),
        (["-o", "a.ods"], ".csv"),
        ([], "404"),
    ],
)
def test_a_mistake_is_one_line_with_a_remedy(shop, options, words):
    result = run("scrape", f"{shop}/nothing", *options)
    assert (result.exit_code, words in result.stderr, result.stderr.count("\n")) == (1, True, 1)


@pytest.mark.slow
def test_a_table_that_is_not_whole_fails_and_its_rows_are_written(site):
    result = run("scrape", site.page("<table><tr><th>Id<th>Tea<tr><td>1<td>Green</table><p>1–5 of 9"))
    assert (result.exit_code, result.stdout) == (1, "Id,Tea\n1,Green\n")
    assert 'not whole: the page says "1–5 of 9"' in result.stderr


@pytest.mark.slow
def test_data_lists_the_sources_and_writes_the_chosen_one_from_every_page(shop, tmp_path):
    assert "[0] list 'Things for making tea'" in run("data", shop).stdout
    written = run("data", shop, "-o", tmp_path / "products.parquet")
    products = pd.read_parquet(tmp_path / "products.parquet")
    assert products["price"].tolist() == [each.price for each in PRODUCTS]
    assert (written.exit_code, written.stdout, "next=True" in written.stderr) == (0, "", True)
    missing = run("data", shop, "--kind", "chart")
    assert (missing.exit_code, missing.stdout, "no such source" in missing.stderr) == (1, "", True)


@pytest.mark.slow
def test_the_main_list_and_its_pager_need_no_selector(shop):
    rows = list(csv.DictReader(io.StringIO(run("scrape", shop, "--list", "--all-pages").stdout)))
    assert [float(row["price"]) for row in rows] == [each.price for each in PRODUCTS]


@pytest.mark.slow
def test_parquet_keeps_types_and_lists_and_writes_mixed_values_as_text(site, tmp_path):
    rows = [{"id": "007", "day": "2026-03-01", "tags": ["a", "b"], "mixed": [1, {"a": 2}]}, {"id": "008", "mixed": "x"}]
    url = site.page(f"<script type=application/json>{json.dumps([*rows, rows[0]])}</script>")
    assert run("data", url, "-o", tmp_path / "a.parquet").exit_code == 0
    first = pd.read_parquet(tmp_path / "a.parquet").iloc[0]
    assert (first["id"], first["day"], list(first["tags"])) == ("007", pd.Timestamp("2026-03-01"), ["a", "b"])
    assert first["mixed"] == '[1, {"a": 2}]'
    assert "needs a file" in run("data", url, "--format", "parquet").stderr
