"""Whatever goes into a secret field is masked from then on, under any form name."""

import json

import pytest

import browserlab as bl
from browserlab import known_secrets, loop
from browserlab.controller.person_input import PersonInput

LONG, SHORT = "Tr0ub4dor-xyz", "k9!z"
FIELD = "<label>Word <input type=password name=p id=p></label>"
SENT_AS_JSON = """onsubmit="fetch('/echo', {method: 'POST', body: JSON.stringify({q: p.value})})
    .then(() => document.title = 'Sent'); return false" """


@pytest.fixture
def form(site):
    done = site.page("<title>Sent</title>")
    site.add("", "/echo")
    return lambda attributes, field=FIELD: site.page(
        f"<form action={done} {attributes}><input name=who value=ann>{field}<button>Go</button></form>"
    )


def by_type(tab, word):
    tab.type("#p", word, submit=True)


def by_keys(tab, word):
    tab.click("#p")
    for key in [*word[:2], "x", "Backspace", *word[2:], "Enter"]:
        tab.press(key)


def by_agent(tab, word):
    with bl.acting_as("agent"):
        tab.type("#p", word)
        tab.click("button")


def by_workflow(tab, word):
    with bl.acting_as("workflow"):
        tab.type("#p", word[:2])
        tab.type("#p", word[2:], clear=False, submit=True)


def by_person(tab, word):
    tab.click("#p")
    state = tab._state
    loop.call(state.takeover.take)
    for key in [*word, "Enter"]:
        for down in (True, False):
            event = {"kind": "key", "key": key, "code": "", "number": 13 if key == "Enter" else 0, "modifiers": 0}
            loop.call(lambda event=event, down=down: state.feature(PersonInput).feed(event | {"down": down}))
    tab.wait(js="document.title === 'Sent'")
    loop.call(state.takeover.release)


def text_for_agent(tab):
    with bl.acting_as("agent"):
        return tab.text()


def records_of(lab, tab, call, har):
    log = tab.network()
    answers = [call("network", id=each) for each in log["id"]] + [call("state"), call("snapshot")]
    return log.to_csv() + har.read_text() + lab.audit.to_frame().tail(60).to_csv() + json.dumps(answers)


@pytest.mark.parametrize(
    ("enter", "word", "attributes"),
    [
        (by_type, LONG, "method=post"),
        (by_type, SHORT, "method=get"),
        (by_type, "90817263", "method=post"),
        (by_keys, LONG, "method=get"),
        (by_keys, SHORT, "method=post enctype=multipart/form-data"),
        (by_agent, SHORT, SENT_AS_JSON),
        (by_agent, SHORT, "method=post enctype=text/plain"),
        (by_workflow, SHORT, "method=post"),
        (by_person, LONG, "method=post"),
        (by_person, SHORT, "method=post"),
    ],
)
def test_a_typed_password_is_in_no_record_of_its_form(lab, call, form, tmp_path, enter, word, attributes):
    tab = lab.open()
    with tab.record_har(tmp_path / "login.har"):
        tab.goto(form(attributes))
        enter(tab, word)
        tab.wait(js="document.title === 'Sent'")
    records = records_of(lab, tab, call, tmp_path / "login.har")
    assert "[redacted]" in tab.network().to_csv()
    assert [each for each in ("Tr0ub4dor", "k9!z", "k9%21z", "90817263") if each in records] == []


@pytest.mark.parametrize(
    ("charset", "word", "attributes"),
    [
        ("windows-1251", "Пароль 2027x", "method=get"),
        ("windows-1251", "Пароль-2027x", "method=post enctype=multipart/form-data"),
        ("koi8-r", "ЖQx7", "method=post"),
        ("koi8-r", "ЖQx7", "method=post enctype=multipart/form-data"),
        ("shift_jis", "ひみつソ①2027x", "method=post"),
        ("iso-2022-jp", "ひみつ2027x", "method=get"),
        ("utf-8", "비밀é2027x", "method=post accept-charset=euc-kr"),
    ],
)
def test_a_password_is_masked_in_the_encoding_of_its_form(lab, call, site, tmp_path, charset, word, attributes):
    page = f"<form action={site.page('<title>Sent</title>')} {attributes}>{FIELD}</form>"
    tab = lab.open()
    with tab.record_har(tmp_path / "login.har"):
        tab.goto(site.add(page, headers={"Content-Type": f"text/html; charset={charset}"}))
        by_type(tab, word)
    records = records_of(lab, tab, call, tmp_path / "login.har")
    assert ("[redacted]" in records, "2027x" in records, "Qx7" in records) == (True, False, False)


@pytest.mark.slow
def test_keys_in_the_users_own_browser_are_masked_too(relayed_lab, form):
    tab = relayed_lab.open(form("method=get"))
    by_keys(tab, LONG)
    assert tab.network(url="who=")["url"].iloc[0].endswith("?who=ann&p=[redacted]")
    tab.close()


def test_a_password_of_one_character_is_masked_under_its_own_name_alone(lab, form):
    tab = lab.open(form("", FIELD + "<input name=page value=7>"))
    by_type(tab, "7")
    assert tab.network(url="who=")["url"].iloc[0].endswith("?who=ann&p=[redacted]&page=7")


def test_an_erased_password_stays_secret_and_its_beginnings_do_not(lab, site):
    tab = lab.open(site.page(f"{FIELD}<p>administrator</p><p>administrator7</p><p>Order 91234567, code 123456</p>"))
    tab.click("#p")
    for key in [*"administrator7", *["Backspace"] * 14]:
        tab.press(key)
    tab.type("#p", "123456")
    assert text_for_agent(tab).split("\n")[-1] == "Order 91234567, code [redacted]"
    assert text_for_agent(tab).split()[1:3] == ["administrator", "[redacted]"]


def test_a_label_makes_a_key_secret_but_leaves_plain_words_readable(lab, site):
    page = "<input id=a aria-label='API key'><input id=b aria-label='Search cookie recipes'><p>ab12cd chocolate chip"
    tab = lab.open(site.page(page))
    for key in "ab12cd":
        tab.press(key, target="#a")
    tab.type("#b", "chocolate chip")
    assert "[redacted] chocolate chip" in text_for_agent(tab)


def test_a_page_cannot_have_its_own_text_masked(lab, site):
    tab = lab.open(site.page(f"{FIELD}<p>Total 1,200.00"))
    tab.eval("p.focus(), document.execCommand('insertText', false, '1,200.00'), p.blur()")
    assert "Total 1,200.00" in text_for_agent(tab)


@pytest.mark.parametrize(("word", "in_file"), [(LONG, "[redacted]"), (SHORT, "[redacted]"), (LONG, LONG)])
def test_a_recorded_login_replays_in_another_process(lab, form, tmp_path, monkeypatch, word, in_file):
    url, tab = form("method=post"), lab.open()
    with tab.record_har(tmp_path / "login.har"):
        tab.goto(url)
        by_type(tab, word)
    recorded = (tmp_path / "login.har").read_text()
    (tmp_path / "login.har").write_text(recorded.replace("p=[redacted]", f"p={in_file}"))
    monkeypatch.setattr(known_secrets, "_known", known_secrets._Known())
    tab.replay_har(tmp_path / "login.har")
    tab.goto(url)
    by_type(tab, word)
    assert tab.title == "Sent"


def test_the_mask_itself_is_not_typed_as_a_password(call, site):
    call("open", url=site.page(FIELD))
    assert "log in by its name" in call("type", error="invalid_argument", target="#p", text="[redacted]")["message"]


@pytest.mark.slow
def test_a_saved_chat_has_no_keys_that_went_into_a_secret_field(lab, site, scripted):
    lab.open(site.page(FIELD))
    presses = [("browser_press", {"keys": key, "target": "#p"}) for key in ("§", "Tab")]
    lab.chat("script", base_url=scripted(*presses, "Done.").url).send("Go on")
    saved = json.loads(max((lab.home / "chats").glob("*.json"), key=lambda path: path.stat().st_mtime).read_text())
    assert [each["arguments"]["keys"] for each in saved["entries"] if each["kind"] == "step"] == ["[redacted]", "Tab"]
