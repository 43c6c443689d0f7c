import shlex
import sys
import textwrap

import pytest
from playwright.sync_api import expect

from tests.frontends.person import ANSWERS, ASKING, PAGE, Person, write_notebook
from tests.ui.jupyter import RED, opening

pytestmark = pytest.mark.slow


@pytest.fixture
def voila(serve, browser, tmp_path):
    def start(*sources, options=()):
        write_notebook(tmp_path / "book.ipynb", *sources)
        options = ["--no-browser", "--Voila.ip=127.0.0.1", "--show_tracebacks=True", *options]
        page = browser.new_page()
        page.goto(serve("voila", "book.ipynb", *options, ready="/voila/static/voila.js"), wait_until="commit")
        return page

    return start


def test_a_page_has_the_live_view_no_dead_bar_and_asks_from_a_button(voila, site):
    last = site.page("<table><tr><th>Name<tr><td>Second</table>")
    first = site.page(f"<table><tr><th>Name<tr><td>First</table><a href='{last}'>Next</a>")
    paging = f"other = lab.open({first!r})\nprint(list(other.table(next=True)['Name']))\nother.close()"
    asking = f"""import ipywidgets
button, label = ipywidgets.Button(description="Start"), ipywidgets.Label()
def start(_):{textwrap.indent(ASKING, "    ")}    label.value = said
button.on_click(start)
ipywidgets.HBox([button, label])"""
    page = voila(opening(site.page(PAGE), ""), paging, asking, "tab")
    person = Person(page)
    expect(page.get_by_text("['First', 'Second']")).to_be_visible(timeout=90_000)
    person.shows(RED)
    expect(page.get_by_text("model not found")).to_have_count(0)
    person.check_dock(page.locator(".jp-Cell").last)
    page.get_by_role("button", name="Start").click()
    Person(page, page.locator(".bl-floating")).answer_everything()
    expect(page.get_by_text(ANSWERS)).to_be_visible()
    expect(page.locator(".bl-floating")).to_have_count(0)
    expect(page.locator("#rendered_cells img:visible")).to_have_count(0)


def test_with_progressive_rendering_a_cell_asks_in_the_page(voila, site):
    page = voila(opening(site.page(PAGE), ""), ASKING + "print(said)", options=["--progressive_rendering=True"])
    Person(page, page.locator(".bl-floating")).answer_everything()
    expect(page.get_by_text(ANSWERS)).to_be_visible()


def test_a_cell_that_runs_before_the_page_is_drawn_asks_on_the_watch_page(voila, site, browser, environment, tmp_path):
    opener, opened = tmp_path / "opener.py", tmp_path / "opened"
    opener.write_text(f"import sys\nopen({str(opened)!r}, 'a').write(sys.argv[1] + '\\n')")
    environment["BROWSER"] = shlex.join([sys.executable, str(opener), "%s"])
    page = voila(opening(site.page(PAGE), ""), ASKING + "print(said)")
    while not (opened.exists() and opened.read_text()):
        page.wait_for_timeout(100)
    address, watch = opened.read_text().strip(), browser.new_page()
    watch.goto(address)
    Person(watch).answer_everything()
    page.bring_to_front()
    expect(page.get_by_text(ANSWERS)).to_be_visible()
    assert opened.read_text().split() == [address]
    assert address.split("/")[-2] not in page.content()
