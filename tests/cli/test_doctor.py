import json
import sys

import pytest
import typer
from typer.testing import CliRunner

from browserlab.cli.doctor import doctor
from tests.browsers.rig import script
from tests.site import LOOPBACK_ONLY


@pytest.fixture
def examine(tmp_path):
    app = typer.Typer()
    app.command()(doctor)
    usual = {"BROWSERLAB_HOME": str(tmp_path / "home"), "BROWSERLAB_ARGS": json.dumps([LOOPBACK_ONLY])}
    return lambda **variables: CliRunner().invoke(app, env=usual | variables, catch_exceptions=False)


@pytest.fixture
def broken_browser(tmp_path):
    return str(script(tmp_path / "chromium", "echo out of order >&2; exit 1"))


@pytest.mark.slow
def test_a_machine_that_lacks_only_libhidapi_passes(examine, monkeypatch):
    monkeypatch.setitem(sys.modules, "hid", None)
    result = examine()
    assert result.exit_code == 0, result.output
    assert "starts and runs a page" in result.output
    assert "ok        Uploads" in result.output
    assert "ok        Downloads" in result.output
    assert "optional  libhidapi: The library libhidapi is not installed" in result.output


@pytest.mark.slow
def test_a_missing_agent_extra_is_named_with_its_command_and_is_no_failure(examine, monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic_ai", None)
    result = examine()
    assert result.exit_code == 0, result.output
    assert "optional  Agents:" in result.output
    assert 'pip install "browserlab[agent]"' in result.output


def test_a_browser_that_does_not_start_is_quoted_with_a_remedy(examine, broken_browser):
    result = examine(BROWSERLAB_EXECUTABLE=broken_browser)
    assert result.exit_code == 1
    assert "out of order" in result.output
    assert "Install Chrome" in result.output


def test_every_problem_is_reported_not_only_the_first(examine, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr("browserlab.browsers.launch.discover", list)
    result = examine(BROWSERLAB_HOME=str(tmp_path / "file/home"), BROWSERLAB_TIMEOUT="soon")
    assert result.exit_code == 1
    problems = [
        line.removeprefix("PROBLEM").split(":")[0].strip() for line in result.output.splitlines() if "PROBLEM" in line
    ]
    assert problems == ["State folder", "Settings", "Browser"]
