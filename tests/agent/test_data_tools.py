import pytest

from tests.extract.test_data import ORDERS, cards, script_paged

pytestmark = pytest.mark.slow


def test_an_agent_lists_the_sources_and_reads_one_from_every_page(lab, site):
    lab.open(site.page(script_paged(site)))
    tools = lab.tools("sources")
    listed = tools.call("browser_data")["text"]
    assert "source=0 table 'Orders': 3 columns, 3 rows and more pages" in listed
    assert "A000 | Porto | 10.5" in listed
    for source in (1, 0):
        assert tools.frames[tools.call("browser_data", {"source": source})["table"]].to_dict("records") == ORDERS
    assert tools.call("browser_data", {"source": 2})["error"] == "not_found"


@pytest.mark.parametrize(
    ("name", "arguments"), [("table", {"next": "auto"}), ("responses", {"url": "/api/orders", "next": True})]
)
def test_an_agent_need_not_name_the_pager(lab, site, name, arguments):
    lab.open(site.page(script_paged(site)))
    tools = lab.tools("all")
    assert tools.frames[tools.call(f"browser_{name}", arguments)["table"]].to_dict("records") == ORDERS


def test_an_agent_need_not_name_the_items(lab, site):
    lab.open(site.page(cards(["Sencha", "Assam", "Keemun"])))
    assert lab.tools().call("browser_scrape")["rows"] == 3
