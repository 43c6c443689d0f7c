"""The protocol log shows the traffic, and no secret."""

import logging
import re

import pytest

import browserlab as bl
from browserlab.cdp import connection

LOGIN = """<form onsubmit="event.preventDefault(); signIn()">
<input id=user aria-label=User autocomplete=username>
<input id=password type=password oninput="this.setAttribute('value', this.value); console.log(this.value)">
<button>Sign in</button></form>
<script>
async function signIn() {
  document.cookie = "visit=cookie-7731";
  const headers = { Authorization: "Bearer bearer-7731", "X-Session-Id": "session-7731" };
  await fetch(`/check?p=${password.value}`, { method: "POST", headers, body: password.value });
  document.body.append("Welcome");
}
</script>"""
PASSWORD = "Zq~Wv!HkJ^7"


@pytest.fixture
def lines(caplog):
    caplog.set_level(logging.DEBUG, "browserlab.protocol")
    return lambda: [record.getMessage() for record in caplog.records if record.name == "browserlab.protocol"]


def fill_stored(lab, tab):
    lab.secrets.add("logged", origin=tab.url, username="ann", password=PASSWORD, persist=False)
    try:
        tab.login("logged")
    finally:
        lab.secrets.delete("logged")


def type_whole(lab, tab):
    tab.type("#password", PASSWORD)


def press_each_key(lab, tab):
    tab.click("#password")
    for character in PASSWORD:
        tab.press(character)


@pytest.mark.parametrize("lab", ["shared_lab", "relayed_lab"], indirect=True, ids=["own", "relayed"])
@pytest.mark.parametrize("enter_password", [fill_stored, type_whole, press_each_key])
def test_a_login_leaves_no_secret_in_the_log(lab, show, lines, enter_password):
    tab = show(LOGIN)
    enter_password(lab, tab)
    tab.click("button")
    tab.wait(text="Welcome")
    tab.snapshot()
    assert tab.eval("password.value") == PASSWORD
    assert "cookie-7731" in tab.eval("document.cookie")
    if not lab._state.browsers.bridge.browsers:  # The extension does not share cookies unasked.
        tab.save_login()

    text = "\n".join(lines())
    assert "Input.dispatchMouseEvent" in text
    assert not re.search(r"Zq|[~!^]|HkJ|-7731", text)
    assert not re.search(r'"[ZqWvHkJ7]"|Key[A-Z]"|Digit7|KeyCode', text)
    assert all(each.secret not in text for each in lab._state.browsers.bridge.pairings.all())


def test_commands_answers_and_events_get_a_short_line_each(lab, site, lines):
    tab = lab.open(url := site.page("<p>Hello"))
    tab.cdp("Runtime.evaluate", expression="0", **{f"extra{number}": number for number in range(500)})
    with pytest.raises(bl.ProtocolError, match="noSuchCommand"):
        tab.cdp("Page.noSuchCommand")

    text = "\n".join(lines())
    number = re.search(rf'^-> #(\d+) \[\w+\] Page.navigate {{"url": "{re.escape(url)}"}}$', text, re.MULTILINE)[1]
    assert re.search(rf'^<- #{number} \[\w+\] {{"frameId": "\w+"', text, re.MULTILINE)
    assert re.search(r'^<- \[\w+\] Page.lifecycleEvent .*"name": "load"', text, re.MULTILINE)
    assert re.search(r"^<- #\d+ \[\w+\] error .*noSuchCommand", text, re.MULTILINE)
    assert max(map(len, lines())) == 1001


def test_nothing_is_formatted_while_the_log_is_off(show, monkeypatch):
    formatted = []
    monkeypatch.setattr(connection, "log_message", lambda *message: formatted.append(message))
    show("<button>Go</button>").click("button")
    assert formatted == []
