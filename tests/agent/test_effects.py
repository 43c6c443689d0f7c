"""An answer tells of the writes, failed requests and errors that its action has caused, and of no others."""

import re
import threading

import pytest
from websockets.sync.server import serve

from tests.everyday import until

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("patient_answers")]

POST = "const post = (url, body) => fetch(url, {method: 'POST', body}).then(answer => answer.text());"
FIELDS = ("writes", "failed_requests", "page_errors", "pending")


def effects(answer):
    return {name: answer[name] for name in FIELDS if name in answer}


@pytest.fixture
def open_page(call, site):
    site.add("{}", "/saved")

    def open_page(script, body="<button onclick='act()'>Save</button>"):
        return call("open", url=site.page(f"{body}<script>{POST}{script}</script>"))

    return open_page


@pytest.mark.parametrize(
    ("path", "answer", "line"),
    [
        ("/logout", ("", 204), "POST /logout 204"),
        ("/events", ("{}", 201), "POST /events 201"),
        ("/soft", ('{"errors": [{"message": "Taken"}]}', 200), "POST /soft 200, but it says: Taken"),
        ("/expired", ("", 302, {"Location": "/saved"}), "POST /expired 302 to /saved 200"),
    ],
)
def test_a_write_is_told_each_time_with_its_answer(call, site, open_page, path, answer, line):
    site.add(answer[0], path, *answer[1:])
    open_page(f"const act = () => post('{path}?draft=1')")
    for _ in range(4):
        clicked = call("click", target="button")
        assert (effects(clicked), "only" in clicked["text"]) == ({"writes": line}, False)
    assert not effects(call("snapshot"))


def test_a_write_that_gets_no_answer_is_told(call, site, open_page):
    site.route(lambda request: None, "/dropped")
    open_page("const act = () => post('/dropped').catch(() => {})")
    assert call("click", target="button")["writes"] == "POST /dropped got no answer: ERR_EMPTY_RESPONSE"


def test_a_pending_write_is_followed_until_it_is_answered(call, site, open_page, monkeypatch):
    released = threading.Event()
    site.route(lambda request: released.wait() and request.reply("Too late", 409), "/slow-save")
    open_page("const act = () => post('/slow-save').then(text => document.body.append(text))")
    with monkeypatch.context() as patch:
        patch.setattr("browserlab.agent.reports._SETTLING_SECONDS", 0.1)
        clicked = call("click", target="button")
    told = clicked.get("writes")
    while not told:
        told = call("snapshot").get("writes")
    assert told.endswith("POST /slow-save pending")
    released.set()
    assert call("wait", text="Too late")["writes"].startswith("earlier: POST /slow-save 409")
    assert not effects(call("snapshot"))


def test_a_write_that_goes_after_the_answer_comes_with_the_next_one(call, lab, open_page, monkeypatch):
    monkeypatch.setattr("browserlab.page.data_requests._ANSWER_TO_INPUT", 60)
    open_page("const act = () => addEventListener('resize', () => post('/saved').then(() => window.done = true))")
    assert not effects(call("click", target="button"))
    tab = lab.tabs()[-1]
    tab.emulate(size=(500, 500))
    tab.wait(js="window.done")
    assert effects(call("snapshot")) == {"writes": "earlier: POST /saved 200"}


def test_what_the_page_keeps_doing_is_left_out_even_if_a_button_sends_the_same(call, site, open_page, monkeypatch):
    polls = []
    site.route(lambda request: (polls.append(request.path), request.reply("", 500)), "/broken-poll")
    script = """let rounds = 0;
        const save = () => post('/saved', JSON.stringify({at: Date.now()}));
        async function poll() {
          console.error(`No news in round ${rounds}`);
          navigator.sendBeacon('/saved');
          await Promise.all([save(), fetch('/broken-poll?round=' + rounds)]);
          rounds++;
          setTimeout(poll, 100);
        }
        setTimeout(poll)"""
    monkeypatch.setattr("browserlab.agent.reports._SETTLING_SECONDS", 0.3)  # This page never settles.
    open_page(script, "<button id=idle>Help</button><button id=save onclick='save()'>Save</button>")
    until(lambda: len(polls) > 4)  # Not by a script, which would count as input.
    call("snapshot")
    idle = call("click", target="#idle")
    assert (effects(idle), "only got the focus" in idle["text"]) == ({}, True)
    answers = [call("click", target="#save")]
    while not answers[-1].get("writes", "").endswith("200"):
        answers.append(call("snapshot"))
    assert answers[-1]["writes"].removeprefix("earlier: ") == "POST /saved 200"
    assert not any("failed_requests" in each or "page_errors" in each for each in answers)


def test_the_users_own_clicks_do_not_pass_for_polling(call, lab, site):
    site.add("{}", "/saved")
    tab = lab.open(site.page(f"<script>{POST}</script><button onclick=\"post('/saved'), missing()\">Save</button>"))
    for _ in range(3):
        tab.click("button")
    answer = call("click", target="button")
    assert "POST /saved 200" in answer["writes"].splitlines()
    assert "missing is not defined" in answer["page_errors"]


def test_each_load_tells_its_errors_and_failed_requests(call, open_page):
    opened = open_page("missing()", "<img src=/no-such.png>")
    for answer in (opened, call("history", action="reload"), call("history", action="reload")):
        assert answer["failed_requests"] == "GET /no-such.png 404"
        assert answer["page_errors"].startswith("uncaught: ReferenceError: missing is not defined (/route")


def test_a_flood_is_bounded_and_keeps_the_failed_write(call, site, open_page):
    site.add("No", "/refused", 403)
    for number in range(8):
        site.add("{}", f"/row{number}")
    open_page("""function act() {
        for (let n = 0; n < 8; n++) post('/row' + n);
        post('/refused');
        for (let n = 0; n < 300; n++) console.error('茶'.repeat(5000 + n % 2), n);
        eval('throw new Error("odd")\\n//# sourceURL=http://[');
    }""")
    answer = call("click", target="button")
    writes = answer["writes"].splitlines()
    assert (writes[0], len(writes), writes[-1]) == ("POST /refused 403: No", 6, "… 4 more: call browser_network")
    assert len(answer["page_errors"]) < 1200


def test_secrets_are_masked(call, site, open_page):
    cookie, stored, sent, given = "c00kie4711c00kie", "st0red4711st0red", "s3nt4711s3nt", "g1ven4711g1ven"
    site.add(f'{{"detail": "{sent} is wrong", "access_token": "{given}"}}', f"/s/{cookie}", 401)
    open_page(f"""document.cookie = 'session={cookie}; max-age=60'; localStorage.token = '{stored}';
        const act = () => {{
          post('/s/{cookie}?token={stored}', 'password={sent}');
          console.error('x'.repeat(150), localStorage.token);
        }}""")
    answer = call("click", target="button")
    call("storage", action="clear")
    call("storage", area="cookies", action="clear")
    assert answer["writes"] == "POST /s/[redacted] 401: [redacted] is wrong"
    assert not any(each[:6] in str(answer) for each in (cookie, stored, sent, given))


def test_nothing_is_told_of_a_frame_that_the_policy_hides(call, site, open_page, restrict):
    frame = site.cross_site(
        "<script>onmessage = () => { console.error('Hidden'); parent.postMessage(1, '*') }</script>"
    )
    script = "const act = () => frames[0].postMessage(1, '*'); onmessage = () => document.body.append('Done')"
    open_page(script, f"<button onclick='act()'>Save</button><iframe src={frame}></iframe>")
    restrict(allow=[site.url])
    answers = [call("click", target="button"), call("wait", text="Done")]
    assert "Hidden" not in str(answers)


def test_an_action_gives_the_address_and_title_only_when_they_are_new(call, open_page):
    assert "url" in open_page("let clicks = 0; const act = () => clicks++ && history.pushState(0, '', '/next')")
    assert not {"url", "title"} & set(call("click", target="button"))
    assert call("click", target="button")["url"].endswith("/next")


def told_by_now(call, first, words):
    """The writes of an answer and of later ones, once they hold the words."""
    told = first.get("writes", "")
    while words not in told:
        told += call("snapshot", tab=first["tab"]).get("writes", "")
    return told


@pytest.mark.parametrize("afterwards", ["", ".then(() => close())"])
def test_what_a_popup_sends_is_told_with_the_click_that_opened_it(call, site, open_page, afterwards):
    site.add("Card declined", "/charge", 402)
    popup = site.page(f"<p>Paying<script>{POST} post('/charge'){afterwards}</script>")
    opener = open_page(f"const act = () => open('{popup}')")["tab"]
    assert re.search(r"in t\d+: (earlier: )?POST /charge", told_by_now(call, call("click", target="button"), "402"))
    assert not effects(call("snapshot", tab=opener))


def test_a_form_that_posts_into_a_new_tab_is_a_write(call, site, open_page):
    open_page("", "<form method=post action=/saved target=_blank><button>Save</button></form>")
    clicked = call("click", target="button")
    assert effects(clicked) == {"writes": f"in {clicked['popup']}: POST /saved 200"}


def test_what_the_opener_sends_is_told_with_the_click_in_its_popup(call, site, open_page):
    popup = site.page("<button onclick='opener.save()'>Choose</button>")
    opener = open_page(f"const act = () => open('{popup}'); window.save = () => post('/saved')")["tab"]
    chosen = call("click", target="button", tab=call("click", target="button")["popup"])
    assert told_by_now(call, chosen, "200").startswith(f"in {opener}: ")


def test_a_websocket_message_is_a_write_and_its_content_is_not_told(call, lab, open_page):
    with serve(list, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"127.0.0.1:{server.socket.getsockname()[1]}/live"
        open_page(f"const socket = new WebSocket('ws://{address}?token=a1b2'), act = () => socket.send('note')")
        tab = lab.tabs()[-1]
        tab.wait(js="socket.readyState === 1")
        assert effects(call("click", target="button")) == {"writes": f"WebSocket message to {address}"}
        assert not effects(call("snapshot"))
        tab.close()


def test_a_write_that_a_mock_has_answered_says_so(call, open_page, restrict):
    restrict(eval=True)
    open_page("const act = () => post('/saved')")
    call("tools", group="mocks")
    call("mock", url="/saved", status=422, body={"error": "Taken"})
    assert call("click", target="button")["writes"] == "POST /saved (mocked) 422: Taken"
    call("unroute")
    assert call("click", target="button")["writes"] == "POST /saved 200"
