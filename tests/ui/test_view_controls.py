"""The live view's controls show what is so, and the code that widgets write uses the user's names."""

import pytest
from playwright.sync_api import expect

from tests.extract.test_data import ORDERS, table
from tests.ui.jupyter import BLUE, GREEN, RED, opening, paint, red_page

pytestmark = pytest.mark.slow

UNSAFE_PORT = "http://127.0.0.1:1/"


def go(view, url):
    view.get_by_label("Address").fill(url)
    view.get_by_label("Address").press("Enter")


def test_hints_history_errors_zoom_and_a_new_tab_after_the_last(notebook, site):
    green = site.page(f"<body style='background:rgb{GREEN}'>")
    book = notebook(opening(site.page(red_page(""))))
    view, back, forward = book.output(0), book.button("Back"), book.button("Forward")
    book.run(0)
    book.shows(RED)
    book.click(600, 300)
    expect(view.get_by_text("Press Take over")).to_be_visible()

    expect(back).to_be_disabled()
    expect(forward).to_be_disabled()
    go(view, green)
    book.shows(GREEN)
    back.click()
    expect(forward).to_be_enabled()
    expect(back).to_be_disabled()
    book.value("tab.eval('history.pushState(null, ``, `#later`)')")
    expect(back).to_be_enabled()
    expect(forward).to_be_disabled()

    for next_thing in (lambda: book.value(f"repr(tab.goto({green!r}))"), book.button("View options").click):
        go(view, UNSAFE_PORT)
        expect(view.get_by_role("alert")).to_contain_text("127.0.0.1:1")
        next_thing()
        expect(view.get_by_role("alert")).to_have_count(0)

    go(view, green)
    book.shows(GREEN)
    for size in ("1:1", "Fit"):
        view.get_by_label("Size", exact=True).select_option(label=size)
        box = book.canvas.bounding_box()
        for zoom, colour in [(50, RED), (300, BLUE), (100, GREEN)]:
            view.get_by_label("Zoom", exact=True).select_option(f"{zoom}")
            book.until(f"tab.eval('innerWidth') == {round(128000 / zoom)}")
            book.value(f"tab.eval({paint(colour)!r})")
            book.shows(colour)
            zoomed = book.canvas.bounding_box()
            assert (zoomed["width"], zoomed["height"]) == pytest.approx((box["width"], box["height"]), abs=1), zoom

    book.button("Close t1").click()
    expect(view.get_by_role("status")).to_have_text("Tab closed")
    expect(back).to_be_disabled()
    book.button("New tab").click()
    expect(view.get_by_role("tab", selected=True)).to_have_count(1)
    book.value(f"lab.tabs()[0].eval({paint(BLUE)!r})")
    book.shows(BLUE)
    book.button("Close t2").click()
    expect(view.get_by_role("status")).to_have_text("Tab closed")
    go(view, green)
    book.shows(GREEN)


def test_the_view_works_inside_a_shadow_root(notebook, site):
    book = notebook(opening(site.page(red_page("<input id=town autofocus>"))))
    book.run(0)
    book.shows(RED)
    book.page.locator(".bl-live").evaluate("""view => {
        const host = document.createElement('div');
        // The output is shown only while the document has a widget in it.
        view.replaceWith(host, Object.assign(document.createElement('div'), {className: 'bl-widget'}));
        const styles = [...document.querySelectorAll('style')].filter(each => each.textContent.includes('.bl-live'));
        host.attachShadow({mode: 'open'}).append(...styles.map(each => each.cloneNode(true)), view);
    }""")
    address = book.page.get_by_label("Address")
    address.fill("half an addr")
    book.value("tab.eval('document.title = `Later`')")
    expect(book.page.locator(".bl-live").get_by_role("tab")).to_have_text("Later")
    expect(address).to_have_value("half an addr")

    book.button("Take over").dblclick()
    expect(book.button("Hand back")).to_be_visible()
    book.click(50, 18)
    book.page.keyboard.type("Graz")
    book.until("tab.eval('town.value') == 'Graz'")
    expect(book.page.locator(".bl-no-keys")).to_be_hidden()


def test_shown_code_uses_the_notebooks_name_for_the_tab(notebook, site):
    url = site.page(f"<button>Open tab.one</button><h2>Orders</h2>{table(ORDERS)}")
    book = notebook(
        f"import browserlab as bl\ntab = bl.open({site.page('Other')!r})\n_ = shop = bl.open({url!r}, name='shop')",
        "(inspector := shop.inspector())",
        "shop.data()",
        "held = [shop]\ndel shop\nheld[0].data()",
    )
    book.run(0, 1, 2)
    book.output(1).get_by_role("button", name="button Open tab.one").click()
    code = book.output(1).get_by_label("Python")
    expect(code).to_contain_text("shop.click(")
    expect(code).to_contain_text("Open tab.one")
    assert book.value("inspector.code") == code.inner_text()
    book.output(1).get_by_label("What to pick").select_option("fields")
    book.output(1).get_by_role("listitem").get_by_role("button", name=ORDERS[0]["town"]).first.click()
    expect(code).to_contain_text("shop.scrape(")
    expect(book.output(2).locator(".bl-sources").get_by_text("shop.table()")).to_be_visible()
    assert "shop.table()" in book.saved().cells[2].outputs[-1].data["text/html"]
    book.run(3)
    expect(book.output(3).locator(".bl-sources").get_by_text("tab.table()")).to_be_visible()
