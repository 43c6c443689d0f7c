"""The manual's examples. A `pycon` block is run and its output compared; a `python` block is checked against the API."""

import doctest
import json
import re
import textwrap
from pathlib import Path

import pandas as pd
import pytest

import browserlab as bl
from tests.public.examples import Reading
from tests.site import LOOPBACK_ONLY

ROOT = Path(__file__).parents[2]
# The examples of api.md are the docstrings', which tests/public checks.
PAGES = sorted(page for page in (ROOT / "docs").rglob("*.md") if page.name != "api.md")


class IgnoringIds(doctest.OutputChecker):
    """The numbers in refs and tab ids depend on what ran before."""

    def check_output(self, want, got, optionflags):
        want, got = (re.sub(r"\b([et])\d+\b", r"\1", text) for text in (want, got))
        return super().check_output(want, got, optionflags)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def for_each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.stem)


@pytest.fixture(scope="module")
def default_lab(tmp_path_factory):
    """The Lab that `bl.open` uses. All pages share its browser."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BROWSERLAB_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("BROWSERLAB_ARGS", json.dumps([LOOPBACK_ONLY]))
        bl.default_lab().close()
        with bl.default_lab() as lab:
            yield lab


@pytest.fixture
def clean_lab(default_lab, tmp_path, monkeypatch):
    """Each page starts signed out, with no tab and no policy, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    with pd.option_context("display.width", 120, "display.max_columns", 20):
        yield
    default_lab.configure(policy=bl.Policy(), approve=None)
    default_lab.open().cookies.clear(all_sites=True)
    for tab in default_lab.tabs():
        tab.close()


@pytest.mark.slow
@pytest.mark.usefixtures("clean_lab")
@for_each([page for page in PAGES if blocks(page, "pycon")])
def test_examples_print_what_the_page_shows(page):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    runner = doctest.DocTestRunner(
        IgnoringIds(), verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    )
    report = []
    assert not runner.run(examples, out=report.append).failed, "".join(report)


@for_each([page for page in [*PAGES, ROOT / "README.md"] if blocks(page, "python")])
def test_snippets_name_only_what_exists(page):
    source = "if True:\n" + textwrap.indent("\n".join(blocks(page, "python")), "...     ", lambda line: True)
    assert Reading(f">>> {source}").faults == []


@for_each([page for page in PAGES if page.parent.name == "guides"])
def test_a_guide_starts_with_an_example(page):
    introduction = page.read_text(encoding="utf-8").partition("\n## ")[0]
    # The extension's example needs a person to pair a browser, so it cannot be run.
    assert ("```python" if page.stem == "extension" else "```pycon") in introduction


def test_troubleshooting_covers_every_error():
    text = (ROOT / "docs/troubleshooting.md").read_text(encoding="utf-8")
    errors = [name for name in bl.__all__ if name.endswith("Error") and name != "BrowserlabError"]
    assert [name for name in errors if f"### {name}\n" not in text] == []
