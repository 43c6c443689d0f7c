"""An answer tells what a model needs for its next step."""

import threading

import pytest

import browserlab as bl
from browserlab import demo


@pytest.mark.slow
def test_what_a_page_does_after_the_answer_comes_with_the_next_one(call, lab, site, restrict):
    restrict(allow=[site.url])
    released = threading.Event()
    slow = site.route(lambda request: released.wait() and request.reply(""))
    later = f"alert('Card declined'), open('{site.page('')}'), location = '{site.cross_site('')}'"
    page = f"<script>alert('Hello'), fetch('{slow}').then(() => {{ {later} }})</script>"
    assert call("open", url=site.page(page))["events"] == "dialog: alert: Hello"
    released.set()
    events = ""
    while events.count("\n") < 3:
        events += "".join(f"{each}\n" for each in call("snapshot").get("events", "").splitlines())
    assert all(each in events for each in ("alert: Card declined", f"popup: {lab.tabs()[-1].id}", "not loaded"))
    assert "events" not in call("snapshot")
    file = site.add("a,b", "/list.csv", headers={"Content-Disposition": "attachment"})
    assert call("open", url=file)["events"] == "download: list.csv"


def test_a_popup_that_closes_itself_leads_back_to_its_opener(call, site):
    popup = site.page("<button onclick='window.close()'>Allow</button>")
    opener = call("open", url=site.page(f"<button onclick='window.open(`{popup}`)'>Sign in</button>"))["tab"]
    answer = call("click", target="button", tab=call("click", target="button")["popup"])
    assert answer["text"] == f"The tab has closed. The tab in use is now {opener}."
    assert call("snapshot")["tab"] == opener


def test_an_offset_alone_goes_on_in_the_last_long_answer_and_never_in_another_page(call, site):
    url = site.page("".join(f"<p>Paragraph number {number} of many" for number in range(1000)))
    call("open", url=url)
    offset = call("snapshot", whole=True)["next_offset"]
    assert call("snapshot", offset=offset)["text"].endswith("999 of many")
    call("navigate", url=f"{url}?other")
    assert "has left" in call("snapshot", error="invalid_argument", offset=offset)["message"]


def test_an_action_without_effect_says_why(call, site):
    page = f"<form><input pattern=[0-9]+ title='Digits only'></form><button onclick='fetch(`{site.hanging()}`)'>Pay"
    call("open", url=site.page(page))
    assert "Digits only" in call("type", target="input", text="x", submit=True)["text"]
    answer = call("click", target="button")
    assert ("only got the focus" in answer["text"], "pending" in answer) == (True, True)
    assert "Nothing new" in call("scroll")["note"]
    call("storage", error="invalid_argument", action="set")
    assert 'by(name="Pay")' in call("click", error="invalid_argument", target='button:has-text("Pay")')["message"]


def test_options_and_dialogs_need_approval_and_the_request_shows_what_is_typed(call, site, restrict):
    page = """<select><option>Draft<option value=p>Publish</select><a onclick="confirm('Publish it?')">Save</a>
        <form><input id=title><input type=password><button>Publish</button></form>"""
    call("open", url=site.page(page))
    call("select", target="select", option="Draft")
    for tool, arguments, text in [
        ("select", {"target": "select", "option": "p"}, "p"),
        ("press", {"target": "select", "keys": "ArrowDown"}, None),
        ("type", {"target": "#title", "text": "Hello", "submit": True}, "Hello"),
        ("type", {"target": "[type=password]", "text": "hidden", "submit": True}, None),
        ("dialog", {"accept": True}, "Publish it?"),
    ]:
        asked = restrict(confirm=["Publish"])
        if tool == "dialog":
            call("click", target="a")
        call(tool, error="denied", **arguments)
        assert [each.text for each in asked] == [text]
    call("dialog", accept=False)


def test_an_allowed_path_is_said_to_open_its_whole_origin():
    with pytest.warns(bl.BrowserlabWarning, match="all of https://example.com"):
        bl.Policy(allow=["example.com/public"])


def test_a_model_that_gives_no_table_is_quoted(lab):
    with pytest.raises(bl.AgentError, match="said: I was denied"):
        lab.agent(demo.script("I was denied")).run("List them", frame=True)


@pytest.mark.parametrize(
    "opening",
    [
        "box.hidden = false, box.animate({opacity: [0, 1]}, {delay: 20000, duration: 100, fill: 'backwards'})",
        "veil.animate({opacity: [0, 0.5]}, 300).finished.then(() => box.hidden = false)",
    ],
    ids=["itself", "after its backdrop"],
)
def test_a_dialog_that_fades_in_is_told_with_its_text(call, site, opening):
    page = f'<button onclick="{opening}">Delete</button><p id=veil><div id=box role=dialog hidden><p>Really?</div>'
    call("open", url=site.page(page))
    assert "+ text: Really?" in call("click", target="button")["text"]
