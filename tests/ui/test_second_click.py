"""The second half of a double click, or a held key, does not answer what the first half brought up."""

import pytest
from playwright.sync_api import expect

from tests.ui.jupyter import RED, opening, red_page
from tests.workflows.steps import flow, go

pytestmark = pytest.mark.slow


def click_twice(button, between, count=1):
    """Two clicks at one point. The system counts the second as 2 if it takes them for a double click."""
    button.hover()
    mouse = button.page.mouse
    mouse.down()
    mouse.up()
    between()
    mouse.down(click_count=count)
    mouse.up(click_count=count)


def test_a_double_click_skips_one_row_and_deletes_no_workflow(notebook, site):
    failing = flow(go(site.add("no", status=404), on_error="ask"), parameters=["name"])
    start = "run = lab.run('chore', rows=[{'name': each} for each in 'abc'], background=True)"
    saving = f"lab.workflows.save({failing.to_dict()!r})"
    book = notebook(opening(site.page(""), f"{saving}\ndisplay(lab.workflows)\n{start}"))
    book.run(0)
    skip, runs = book.button("Skip"), book.output(0).locator(".bl-runs")

    def next_question(row, pause):
        expect(runs).to_contain_text(f"Row {row} of 3")
        expect(skip).to_be_visible()
        book.page.wait_for_timeout(pause)

    click_twice(skip, lambda: next_question(2, 1200), count=2)
    skip.click(trial=True)
    expect(runs).to_contain_text("Row 2 of 3")
    skip.click()
    next_question(3, 0)
    book.button("Stop").click()
    expect(runs).to_be_empty()

    book.button("chore").click()
    delete, really = book.button("Delete"), book.button("Really delete")
    for attempt in (
        lambda: delete.dblclick(),
        lambda: click_twice(delete, lambda: expect(really).to_be_visible()),
        lambda: [delete.focus(), book.page.keyboard.type("\n\n ")],
        lambda: [
            delete.focus(),
            book.page.keyboard.down("Enter"),
            really.click(trial=True),
            book.page.keyboard.down("Enter"),
        ],
    ):
        attempt()
        book.page.keyboard.up("Enter")
        expect(really).to_be_enabled()
        assert "chore" in book.value("list(lab.workflows)")
        really.blur()
    delete.click()
    really.click()
    book.until("'chore' not in list(lab.workflows)")


def test_a_double_click_deletes_one_note_and_no_secret(notebook, site):
    notes = "lab.annotations.clear()\nfor each in 'abc': lab.annotations.add(tab, 'button', each)\nlab.annotations"
    secret = f"lab.secrets.add('shop', origin={site.url!r}, password='Zq7-long-Xv9', persist=False)\nlab.secrets"
    book = notebook(opening(site.page("<button>Go</button>"), notes), secret)
    book.run(0, 1)
    items = book.output(0).get_by_role("listitem")
    expect(items.get_by_role("img")).to_have_count(3)
    click_twice(book.button("Delete 1"), lambda: expect(items).to_have_count(2), count=2)
    book.button("Clear all").dblclick()
    book.button("Delete shop").dblclick()
    book.button("Submit all").click(force=True)  # Without waiting: another control is not held up.
    book.until("[each.status for each in lab.annotations] == ['submitted'] * 2")
    assert book.value("list(lab.secrets)") == ["shop"]


def test_a_double_click_on_the_page_does_not_answer_its_dialog(notebook, site):
    page = red_page("<script>onclick = () => window.sure = confirm('Sure?')</script>")
    book = notebook(opening(site.page(page)))
    book.run(0)
    book.shows(RED)
    book.take_over()
    book.click(200, 100)
    book.button("OK").hover()
    box = book.button("OK").bounding_box()
    book.button("Cancel").click()
    expect(book.button("OK")).to_be_hidden()
    mouse = book.page.mouse
    mouse.click(box["x"] + 5, box["y"] + 5)
    expect(book.button("OK")).to_be_visible()
    mouse.down(click_count=2)
    mouse.up(click_count=2)
    expect(book.button("OK")).to_be_enabled()
    book.button("Cancel").click()
    assert book.value("tab.eval('sure')") is False
