import json

import openpyxl
import pytest
from typer.testing import CliRunner

from browserlab.cli.main import app
from tests.site import LOOPBACK_ONLY
from tests.workflows.steps import Ledger


@pytest.fixture
def command(tmp_path):
    own = {"BROWSERLAB_ARGS": json.dumps([LOOPBACK_ONLY]), "BROWSERLAB_HOME": str(tmp_path / "home")}

    def command(*arguments, code=0):
        result = CliRunner().invoke(app, list(map(str, arguments)), env=own)
        assert result.exit_code == code, result.output
        return result

    return command


def test_a_workflow_is_imported_shown_scheduled_exported_and_deleted(command, tmp_path):
    (tmp_path / "a.json").write_text(command("workflows", "template", "scheduled-check").stdout)
    command("workflows", "import", tmp_path / "a.json", "--name", "stock")
    assert "site, code, least" in command("workflows").stdout
    assert command("workflows", "show", "stock").stdout.startswith("1. Go to ${site}/product/${code}")
    assert "it needs site" in command("schedule", "add", "stock", "--every", "2h", code=1).stderr
    command("schedule", "add", "stock", "--cron", "0 9 * * 1-5", "-p", "site=http://127.0.0.1/?a=b")
    assert "0 9 * * 1-5" in command("schedule").stdout
    command("schedule", "remove", "stock")
    command("workflows", "export", "stock", tmp_path / "test_stock.py")
    assert "def test_stock(lab, tab):" in (tmp_path / "test_stock.py").read_text()
    command("workflows", "delete", "stock")
    assert command("workflows", "list").stdout == command("schedule", "list").stdout == "There are none.\n"


@pytest.mark.slow
def test_a_run_gives_its_rows_and_with_nobody_to_ask_is_denied(command, site, tmp_path):
    (ledger := Ledger(site)).workflow().save(tmp_path / "a.json")
    (tmp_path / "rows.csv").write_text("Name\n=1+1\nb\n")
    denied = command("run", tmp_path / "a.json", "--rows", tmp_path / "rows.csv", "--try-first", code=1)
    assert ("nobody to ask" in denied.stderr, ledger.names) == (True, ["=1+1"])
    run_id = command("workflows", "runs").stdout.splitlines()[1].split()[0]
    lines = command("run", "--resume", run_id).stdout.splitlines()
    assert ([each.split(",")[1:3] for each in lines[1:]], ledger.names) == (
        [["done", "'=1+1"], ["done", "b"]],
        ["=1+1", "b"],
    )


@pytest.mark.slow
def test_the_output_is_what_its_ending_says_and_is_kept_though_the_table_is_misnamed(command, site, tmp_path):
    (ledger := Ledger(site)).workflow().save(file := tmp_path / "a.json")
    assert command("workflows", "show", file).stdout.startswith(f"1. Go to {ledger.url}")
    refused = command("run", file, "-p", "name=a", "-o", tmp_path / "out.pdf", code=1)
    assert ("cannot write .pdf" in refused.stderr, ledger.names) == (True, [])
    (rows := tmp_path / "rows.csv").write_text("Name\n=1+1\n")
    misnamed = command("run", file, "--rows", rows, "-o", tmp_path / "out.XLSX", "--table", "prices", code=1)
    assert "is done, but read no table named 'prices'" in misnamed.stderr
    row = openpyxl.load_workbook(tmp_path / "out.XLSX").active[2]
    assert [(each.value, each.data_type) for each in row[:3]] == [(1, "n"), ("done", "s"), ("=1+1", "s")]
