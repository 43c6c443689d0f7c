import pytest
from playwright.sync_api import expect

from tests.extract.test_data import ORDERS, cards, table
from tests.ui.jupyter import opening

pytestmark = pytest.mark.slow


def test_sources_show_their_rows_and_code_and_light_up_in_the_page(notebook, site):
    export = site.add("town,orders\nPorto,12\n", "/towns.csv")
    rows = [*ORDERS, {"number": "&lt;img src=x onerror=alert(1)>", "town": "$a$ and $b$", "total": 1}][::-1]
    url = site.page(
        f"<h2>Orders</h2>{table(rows)}<h2>Teas</h2>{cards(['Sencha', 'Assam', 'Keemun'])}<a href={export}>Towns</a>"
    )
    book = notebook(opening(url, "tab.data()"))
    book.run(0)
    widget = book.page.locator(".bl-sources")
    orders = widget.get_by_role("table", name="First rows of Orders")
    expect(orders.get_by_role("cell").first).to_have_text("<img src=x onerror=alert(1)>")
    expect(orders.get_by_role("cell").nth(1)).to_have_text("$a$ and $b$")
    expect(widget.get_by_text("tab.table()")).to_be_visible()
    orders.hover()
    book.until("tab.eval('!!document.querySelector(`browserlab-overlay`)')")
    book.button("Fetch its first rows").click()
    expect(widget.get_by_role("table", name="First rows of Towns").get_by_role("cell")).to_have_text(["Porto", "12"])
    assert "Sencha" in book.saved().cells[0].outputs[-1].data["text/html"]
