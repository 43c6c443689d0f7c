"""A secret may equal real data. The user's own results are then true, or the call says that they are not."""

import json

import pytest

import browserlab as bl
from tests.agent.test_typed_secrets import by_keys, by_type
from tests.workflows.steps import flow, go, read

SHOP = """<title>Order 123456</title><input id=p type=password><label>PIN code <input id=zip></label>
<label>Token name <input id=name></label><input id=plain aria-label=Amount><a href=/o/123456>Order 123456</a>
<table><tr><th>zip<th>qty<th>who<tr><td>560001<td>123456<td>deploy-bot1<tr><td>560002<td>7<td>Ann</table>"""
TYPED = {"#p": "123456", "#zip": "560001", "#name": "deploy-bot1"}
TRUE = {"zip": [560001, 560002], "qty": [123456, 7], "who": ["deploy-bot1", "Ann"]}


@pytest.fixture
def shop(lab, site):
    tab = lab.open(site.page(SHOP))
    for target, text in TYPED.items():
        tab.type(target, text)
    return tab


def typed_in(text):
    return [each for each in TYPED.values() if each in text]


@pytest.mark.filterwarnings("error::browserlab.BrowserlabWarning")
def test_what_was_typed_does_not_change_the_users_data(shop, site):
    assert shop.table().to_dict("list") == shop.tables()[0].to_dict("list") == TRUE
    assert shop.scrape("a", {"url": "@href"})["url"].tolist() == [f"{site.url}/o/123456"]
    assert [shop.text("a"), shop.title, shop.inspect("a").name] == ["Order 123456"] * 3
    assert shop.type("#plain", "560001").value == "560001"
    shop.expect("a", text="Order 123456")


@pytest.mark.filterwarnings("ignore:The page is blocked by a login form")
def test_agents_logs_and_reprs_still_lose_it(lab, call, shop):
    shown = [shop.type("#plain", "560001"), shop.inspect("a"), shop.inspect("#plain"), shop.state(), shop.snapshot()]
    shown += [shop.read(whole=True), vars(lab.annotations.add(shop, "table")), lab.audit.to_frame().tail(9).to_csv()]
    lab.annotations.clear()
    shown += [dict(call(tool)) for tool in ("table", "text", "snapshot", "state")]
    assert typed_in(repr(shown)) == []


def test_a_frame_in_which_a_stored_password_is_masked_says_so(lab, site):
    lab.secrets.add("bot", origin=site.url, password="deploy-bot1", persist=False)
    tab = lab.open(site.page(SHOP))
    tab.type("#p", "deploy-bot1")
    for extract in (tab.table, lambda: tab.tables()[0], lambda: tab.scrape("td")):
        with pytest.warns(bl.BrowserlabWarning, match="not the true data"):
            assert "deploy-bot1" not in extract().to_csv()
    with pytest.warns(bl.BrowserlabWarning, match="not the true data"):
        assert "deploy-bot1" not in tab.text()
    lab.secrets.delete("bot")


def test_a_runs_outputs_are_true_and_its_file_says_that_it_is_masked(lab, shop):
    run = lab.run(flow(go(shop.url), read("rows", what="table"), read("order", "a")), progress=False)
    assert (run["rows"].to_dict("list"), run["order"], run.notes) == (TRUE, "Order 123456", [])
    assert typed_in((lab.home / "runs" / f"{run.id}.jsonl").read_text()) == []
    with bl.Lab(lab.home) as other, pytest.warns(bl.BrowserlabWarning, match="equals a secret"):
        assert other.workflows.get_run(run.id)["rows"]["qty"].tolist() == ["[redacted]", "7"]


@pytest.mark.filterwarnings("ignore:The workflow has a password by its name only")
@pytest.mark.parametrize(
    ("user", "password", "enter"),
    [("admin", "admin", by_type), ("tester17", "tester17", by_type), ("tester18", "tester18", by_keys)],
)
def test_a_login_whose_password_is_the_users_name_is_recorded(lab, site, user, password, enter):
    done = site.page("<title>Sent</title>")
    url = site.page(f"<form method=post action={done}><input id=u name=u><input type=password id=p name=p><button>Go")
    tab = lab.open(url)
    with tab.record() as recording:
        tab.type("#u", user)
        enter(tab, password)
        tab.goto(f"{done}?q={user}")
    stored = recording.workflow.to_dict()
    assert (stored["steps"][-1]["url"], stored.get("parameters", [])) == (f"{done}?q={user}", [])
    assert "redacted" not in json.dumps(stored)
    assert "p=[redacted]" in tab.network().to_csv()
    if enter is by_type:
        assert lab.run(bl.Workflow.from_dict(stored), progress=False).ok


@pytest.mark.filterwarnings("ignore:The workflow has a password by its name only")
def test_a_recording_has_no_short_password_that_the_login_passed_on(lab, site):
    done = site.page("<button>Next</button>")
    tab = lab.open(site.page(f"<input type=password id=p name=p onchange=\"location = '{done}?x=' + value\">"))
    with tab.record() as recording:
        tab.type("#p", "k9z7", submit=True, expect="navigation")
        tab.click("button")
        tab.goto(f"{done}?p=k9z7")
    assert "k9z7" not in json.dumps(recording.workflow.to_dict())
