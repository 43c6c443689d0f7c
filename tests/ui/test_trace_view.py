import pytest
from playwright.sync_api import expect

from tests.trace.saved import PAINTS
from tests.ui.jupyter import opening

pytestmark = pytest.mark.slow

TRACING = """with lab.trace() as trace:
    for colour in ("red", "lime", "blue"):
        tab.click(f"#{colour}")
trace"""


def test_a_trace_in_a_cell_shows_the_chosen_step_and_is_saved_as_a_list(notebook, person, site):
    book = notebook(opening(site.page(PAINTS), shown=""), TRACING)
    book.run(0, 1)
    person.get_by_role("option", name="Make green").click()
    chosen = person.get_by_role("region", name="Chosen step")
    expect(chosen).to_contain_text("now lime")
    expect(chosen.get_by_role("img", name="Target")).to_have_count(2)
    expect(chosen.get_by_alt_text("After")).to_have_js_property("naturalWidth", 1280)
    expect(person.get_by_role("group", name="Film strip").locator("img[src]")).to_have_count(3)
    person.keyboard.press("ArrowDown")
    expect(chosen).to_contain_text("now blue")
    assert "Make blue" in str(book.saved())


def test_a_step_that_navigates_shows_where_it_began_and_where_it_led(notebook, person, site):
    second = site.page("<h1>Teas</h1>")
    first = site.page(f"<a href={second}>Teas</a>")
    book = notebook(opening(first, shown=""), "with lab.trace() as trace:\n    tab.click('a')\ntrace")
    book.run(0, 1)
    expect(person.get_by_role("region", name="Chosen step")).to_contain_text(f"{first} → {second}")
