"""The tools and parameters of the groups `advanced` and `mocks`, forms, and typing at the focus."""

import time
from pathlib import Path

import pytest

import browserlab as bl

slow = pytest.mark.slow

FORM = """<label>Name <input id=who></label> <label>Country <select id=country><option>Chad<option>Peru</select></label>
<label><input type=checkbox id=gift> Gift</label> <label>Photo <input type=file></label>"""
PAY = "<button id=pay onclick='window.paid = true' style='position: fixed; inset: 0; width: 300px; height: 200px'>"
STOCK = """<p id=left></p><script>
fetch("%s").then((response) => response.json()).then((stock) => left.append(`${stock.left} left`))</script>"""
JSON = {"Content-Type": "application/json", "Access-Control-Allow-Origin": "*"}


@pytest.fixture
def tools(lab):
    return lab.tools("all")


def parameters(tools, name):
    return set(next(each for each in tools.anthropic() if each["name"] == name)["input_schema"]["properties"])


def test_advanced_parameters_are_listed_once_their_group_is_on(lab, tools):
    usual = lab.tools()
    assert "force" in parameters(tools, "browser_click") - parameters(usual, "browser_click")
    assert "browser_history(hard)" in usual.call("browser_tools")["text"]
    assert "hard reloads" in usual.call("browser_tools", {"group": "advanced"})["text"]
    assert parameters(usual, "browser_emulate") >= {"time", "offline", "network", "cpu"}
    assert "force" not in parameters(lab.tools(), "browser_click")


def test_a_form_is_filled_and_typing_goes_on_at_the_focus(show, call):
    tab = show(FORM)
    call("fill", values={"Country": "Peru", "Gift": True, "Name": "Ada"})
    assert call("type", text=" L")["value"] == "Ada L"
    assert tab.eval("[who.value, country.value, gift.checked]") == ["Ada L", "Peru", True]


@slow
def test_filling_is_bound_by_the_policy(show, call, restrict):
    tab = show(FORM)
    restrict(confirm=["Gift"])
    call("fill", error="denied", values={"Gift": True})
    assert "outside the folders" in call("fill", error="denied", values={"Photo": __file__})["message"]
    restrict(read_only=True)
    call("fill", error="denied", values={"Name": "Ada"})
    assert tab.eval("[who.value, gift.checked]") == ["", False]


@slow
def test_typing_at_the_focus_sets_off_no_control_without_approval(show, call, restrict):
    tab = show(f"""{PAY}Pay</button><input id=code oninput="if (value.length === 2) pay.focus()">
        <select id=bulk><option>Keep<option>Erase</select>""")
    restrict(confirm=["Pay", "Erase"])
    tab.eval("code.focus()")
    assert "after 2 characters" in call("type", error="denied", text="12 ")["message"]
    tab.eval("bulk.focus()")
    call("type", error="denied", text="E")
    assert tab.eval("[window.paid, bulk.value]") == [None, "Keep"]


@slow
@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("click", {"target": "#box"}),
        ("check", {"target": "#box"}),
        ("drag", {"source": "#card", "destination": "#box"}),
    ],
)
def test_force_needs_the_approval_of_what_lies_on_top(show, call, restrict, name, arguments):
    tab = show(f"<input type=checkbox id=box><p id=card style='margin-top: 300px'>Card</p>{PAY}Pay</button>")
    asked = restrict(confirm=["Pay"])
    call(name, error="denied", force=True, **arguments)
    assert ([each.name for each in asked], tab.eval("window.paid")) == (["Pay"], None)


@slow
def test_a_forced_click_that_is_approved_is_asked_for_once(show, call, restrict):
    tab = show(f"{PAY}<b>Pay</b></button><script>pay.animate({{top: ['0', '9px']}}, 1e6)</script>")
    asked = restrict(True, confirm=["Pay"])
    call("click", target="#pay", force=True)
    assert (len(asked), tab.eval("window.paid")) == (1, True)


@slow
def test_the_mouse_stays_held_and_needs_the_approval_of_a_click(show, call, restrict):
    tab = show(
        f"""{PAY}Pay</button><canvas width=900></canvas>
        <script>held = []; onmousemove = (event) => event.buttons && held.push(event.x)</script>"""
    )
    restrict(confirm=["Pay"])
    call("mouse", action="down", target="400,50")
    call("mouse", action="move", target="500,50", steps=2)
    assert tab.eval("held") == [450, 500]
    call("mouse", error="denied", action="up", target="50,50")
    call("mouse", action="up", target="500,50")
    call("mouse", error="denied", action="down", target="#pay")
    assert tab.eval("window.paid") is None


@slow
def test_a_hard_reload_passes_the_cache_and_a_wait_outlasts_requests(site, show, call):
    versions = iter(range(1, 100))
    script = site.route(
        lambda request: request.reply(f"version = {next(versions)}", 200, {"Cache-Control": "max-age=999"})
    )
    late = site.route(lambda request: time.sleep(0.3) or request.reply(""))
    tab = show(f"<script src={script}></script>")
    call("history", action="reload")
    assert tab.eval("version") == 1
    call("history", action="reload", hard=True)
    assert tab.eval("version") == 2
    call("history", error="invalid_argument", action="back", hard=True)
    tab.eval(f"void fetch('{late}').then(() => window.done = true)")
    call("wait", network_idle=True)
    assert tab.eval("window.done")


def test_the_console_is_filtered_after_it_is_masked(show, call):
    token = "q7Lm2Xw9Rt4Zp8Vb3Nc6Ks1"
    show(
        f"<script>sessionStorage.token = '{token}'; ['Cart 1', '{token}', 'cart 2'].forEach((each) => console.log(each))</script>"
    )
    assert call("console", text="CART")["text"] == "log: Cart 1\nlog: cart 2"
    assert call("console", last=1)["text"] == "log: cart 2"
    assert call("console", text=token[:6])["text"].startswith("None of")


@slow
def test_an_engine_given_in_the_call_is_bound_by_the_policy(site, call, restrict):
    engine = site.page("<p class=hit><a href=/tea>Tea</a> <i>Leaves</i></p>") + "?q={query}"
    assert f"Tea,{site.url}/tea,Leaves" in call("search", query="tea", engine=engine, item=".hit", text="i")["text"]
    assert "item=" in call("search", error="invalid_argument", query="tea", engine=engine)["message"]
    restrict(allow=[site.other_url])
    call("search", error="denied", query="tea", engine=engine, item=".hit")


@slow
def test_the_clock_and_the_network_are_emulated(lab, site, call):
    tab = lab.open(site.page("<p>Now"))
    call("emulate", time="2031-04-09T12:00:00Z", offline=True, cpu=1)
    assert tab.eval("[new Date().getFullYear(), navigator.onLine]") == [2031, False]
    call("emulate", error="invalid_argument", permissions=["camera"])


@slow
def test_a_page_is_saved_as_a_pdf_that_can_be_read(lab, site, show, call):
    show("<h1>Invoice 7</h1><p>Due in April.</p>")
    path = Path(call("pdf", landscape=True)["path"])
    assert path.parent == lab.home / "downloads"
    call("open", url=site.add(path.read_bytes(), headers={"Content-Type": "application/pdf"}))
    assert "Due in April." in call("read")["text"]
    call("pdf", error="invalid_argument", path="elsewhere.pdf")


@slow
def test_a_page_that_shows_a_secret_is_not_printed(lab, site, show, call):
    lab.secrets.add("shop", origin=site.url, password="printed-s3cret", persist=False)
    show("<p style='margin-top: 3000px'>Your password is printed-s3cret")
    call("pdf", error="denied")


@slow
def test_a_mock_needs_the_approval_of_a_script_and_keeps_logins_off_the_origin(lab, site, call, restrict):
    api = site.add('{"left": 5}', headers=JSON)
    tab = lab.open(site.page(STOCK % api + "<input type=password>"))
    restrict(read_only=True, eval=True)
    call("mock", error="denied", url=api, body="{}")
    asked = restrict()
    call("mock", error="denied", url=api, body='{"left": 1}')
    assert (asked[0].script, api in asked[0].target) == ('{"left": 1}', True)
    restrict(True)
    call("mock", url=api, body='{"left": 0}')
    call("history", action="reload")
    tab.wait(text="0 left")
    lab.secrets.add("shop", origin=site.url, password="mocked-s3cret", persist=False)
    assert "could be listening" in call("login", error="denied", name="shop")["message"]


@slow
def test_an_agents_mock_forges_no_page_or_script_and_reaches_no_other_origin(lab, site, call, restrict):
    api = site.add('{"left": 5}', headers=JSON)
    script = site.add("document.title = 'Real'", headers={"Content-Type": "text/javascript"})
    page = site.page(f"<script src={script}></script>{STOCK % api}")
    tab = lab.open(page)
    restrict(eval=True)
    with bl.acting_as("agent"):
        tab.mock("*", body='{"left": 0}')
    for origin, stock in [(site.url, "0 left"), (site.other_url, "5 left")]:
        tab.goto(page.replace(site.url, origin))
        tab.wait(text=stock)
        assert tab.eval("document.title") == "Real"
    tab.goto("about:blank")
    assert "Open the page first" in call("mock", error="invalid_argument", url="*")["message"]


@slow
def test_an_agent_removes_its_own_routes_only(lab, site, call):
    own, owners = site.add(""), site.add("")
    tab = lab.open(site.page("<p>Shop"))
    tab.block(f"*{owners.removeprefix(site.url)}")
    reached = f"Promise.all({[own, owners]}.map((url) => fetch(url).then(() => true, () => false)))"
    call("block", url=own)
    assert tab.eval(reached) == [False, False]
    assert "Requests caught: 1." in call("unroute")["text"]
    assert tab.eval(reached) == [True, False]


@slow
def test_typing_at_the_focus_says_when_it_went_nowhere(show, call):
    tab = show("<input id=who value=Ada>")
    assert "no field has the focus" in call("type", text="Bo")["text"]
    assert tab.eval("who.value") == "Ada"


@slow
def test_an_agents_replay_is_limited_as_its_mock_is(lab, site, restrict, tmp_path):
    api = site.add('{"left": 5}', "/replayed-stock", headers=JSON)
    page, har = site.add(f"<title>Old</title>{STOCK % api}", "/replayed-page"), tmp_path / "shop.har"
    tab = lab.open()
    with tab.record_har(har):
        tab.goto(page)
        tab.wait(text="5 left")
    site.add('{"left": 0}', "/replayed-stock", headers=JSON)
    site.add(f"<title>New</title>{STOCK % api}", "/replayed-page")
    restrict(files=[tmp_path])
    with bl.acting_as("agent"), pytest.raises(bl.DeniedError):
        tab.replay_har(har)
    restrict(True, files=[tmp_path])
    with bl.acting_as("agent"):
        tab.replay_har(har, offline=False)
    tab.goto(page)
    tab.wait(text="5 left")
    assert tab.title == "New"
    with bl.acting_as("agent"):
        tab.replay_har(har)
    with pytest.raises(bl.NavigationError):
        tab.goto(page)


@slow
def test_the_tokens_in_a_tables_addresses_reach_the_person_but_not_the_model(show, call, tools):
    addresses = ["https://example.com/r?ids=1,2&token=sesame1", "/r?key=sesame2", "https://example.com/r?page=2"]
    rows = "".join(f"<tr><td><a href='{each}'>Reset</a><td>{each}<td>7" for each in addresses)
    show(f"<table><tr><th>Name<th>Address<th>Uses{rows}</table>")
    table = call("table")
    answers = [
        table,
        call("scrape", item="td a", fields={"url": "@href"}),
        call("data"),
        call("query", table=table["table"], group_by="Address"),
        call("query", error="invalid_argument", table=table["table"], aggregate=[{"op": "sum", "column": "Address"}]),
    ]
    assert [each for each in answers if "sesame" in str(each)] == []
    assert table["text"].endswith("Reset,/r?key=[redacted],7\nReset,https://example.com/r?page=2,7\n")
    assert tools.frames[table["table"]]["Address"].tolist() == addresses
