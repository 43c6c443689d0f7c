"""What a newcomer does first: the README's sample, and the tutorials with their own hands on the page."""

import re
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]


def cells_of(tutorial):
    book = nbformat.read(ROOT / "notebooks" / f"{tutorial}.ipynb", 4)
    return [cell.source for cell in book.cells if cell.cell_type == "code"]


@pytest.mark.slow
def test_the_readme_sample_runs_in_one_cell_with_nothing_started_first(notebook):
    sample = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.S)[1]
    book = notebook(sample)
    book.run(0)
    expect(book.canvas).to_be_visible()
    expect(book.output(0)).to_contain_text("tab.table(next=True)")
    expect(book.output(0).locator(".dataframe tbody tr")).to_have_count(36)


@pytest.mark.slow
def test_the_agents_tutorial_names_its_missing_extra_without_a_traceback(notebook):
    book = notebook("import sys\nsys.modules['pydantic_ai'] = None", cells_of("04-agents")[0])
    book.run(0)
    book.start(1)
    expect(book.output(1)).to_contain_text('%pip install "browserlab[agent]"')
    expect(book.output(1)).not_to_contain_text("Traceback")


@pytest.mark.slow
def test_the_annotation_tutorial_verifies_despite_the_readers_note_and_keeps_other_pages_notes(notebook, site):
    opening, *steps, _ = cells_of("03-annotate-fix-verify")
    pinning = (
        "lab.annotations.add(tab, 'h1', 'Mine')\n"
        f"other = bl.open({site.page('<h1>Elsewhere</h1>')!r}, name='other')\n"
        "lab.annotations.add(other, 'h1', 'Kept')\nother.close()"
    )
    book = notebook(opening, pinning, *steps)
    book.run(*range(len(steps) + 2))
    assert book.value("bool(tab.screenshot().diff(baseline, masks=labels))") is False
    assert book.value("[note.description for note in notes]") == ['heading "Elsewhere"']
