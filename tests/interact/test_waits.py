import re
import time

import pytest

import browserlab as bl
from tests.site import BUSY

CHANGES = """<p id=spinner>Loading…</p><p id=result hidden>Order <b>placed</b></p><script>function change() {
    spinner.remove(); result.hidden = false; window.state = {done: []}; history.pushState(0, '', '/orders/7') }</script>"""


@pytest.mark.parametrize(
    "condition",
    [
        {"text": "order  PLACED"},
        {"text": re.compile(r"Order \w+d")},
        {"target": "#result"},
        {"target": bl.by(text="Order placed")},
        {"gone": "#spinner"},
        {"gone": "Loading"},
        {"url": "/orders/"},
        {"url": "*/orders/*"},
        {"url": re.compile(r"/\d$")},
        {"js": "state.done"},
        {"js": "() => window.state", "text": "placed"},
    ],
    ids=str,
)
def test_a_wait_ends_when_its_condition_comes_true_and_not_before(show, condition):
    tab = show(CHANGES)
    assert tab.wait(**condition, required=False, timeout=0) is False
    tab.eval("setTimeout(change, 50)")
    assert tab.wait(**condition) is True
    assert tab.eval("!!window.state")


def test_text_is_found_in_shadow_roots_and_shown_frames_only(show, site):
    frames = f"<iframe src={site.cross_site('Framed')}></iframe><iframe hidden srcdoc=Unseen></iframe>"
    tab = show(f"<div><template shadowrootmode=closed>Shaded</template></div>{frames}")
    assert [tab.wait(text=text, required=False, timeout=0) for text in ("Framed", "Shaded", "Unseen")] == [
        True,
        True,
        False,
    ]


@pytest.mark.slow
def test_network_idle_waits_for_a_chain_of_requests_and_names_one_that_hangs(show, site):
    slow = site.route(lambda request: (time.sleep(0.2), request.reply("")))
    tab = show(f"<script>fetch('{slow}').then(() => fetch('{slow}')).then(() => window.done = true)</script>")
    tab.wait(network_idle=True)
    assert tab.eval("window.done") is True
    tab.eval("url => { fetch(url) }", hanging := site.hanging())
    with pytest.raises(bl.DeadlineError, match=f"waiting for {hanging}"):
        tab.wait(network_idle=0.1, timeout=1.5)
    assert show("").wait(network_idle=0.1)


def test_load_and_a_pause_longer_than_the_timeout(show, site):
    tab, image = show(""), site.route(lambda request: (time.sleep(0.2), request.reply("")))
    tab.goto(site.page(f"<img src={image}>"), wait_until="commit")
    tab.wait(load=True)
    assert tab.eval("setTimeout(() => window.passed = true, 300); document.readyState") == "complete"
    tab.wait(seconds=0.6, timeout=0.3)
    assert tab.eval("window.passed") is True


@pytest.mark.slow
def test_a_short_probe_hears_a_busy_page_out(show):
    tab = show(BUSY)
    tab.eval("setTimeout(work, 0, 1500)")
    assert tab.wait(text="Ready", required=False, timeout=0.3) is True
    assert tab.wait(js="new Promise(() => {})", required=False, timeout=0.3) is False


@pytest.mark.slow
def test_a_slow_moment_as_the_time_runs_out_is_not_taken_for_a_hang(show):
    tab = show(BUSY)
    tab.eval("setTimeout(work, 3800, 1000)")
    with pytest.raises(bl.NotFoundError, match="does not show"):
        tab.wait(text="Absent", timeout=4)
    tab.wait(text="Ready")


@pytest.mark.slow
def test_a_page_that_never_answers_a_probe_has_not_said_no(new_lab, site):
    tab = (lab := new_lab()).open(site.page("<p>Ready"))
    tab.eval("setTimeout(() => { for (;;); })")
    lab.configure(timeout=1)
    with pytest.raises(bl.DeadlineError, match="gave no answer"):
        tab.wait(text="Absent", required=False, timeout=0.5)


def test_a_wait_that_fails_says_what_is_the_case(show):
    tab = show(CHANGES)
    with pytest.raises(bl.NotFoundError, match="does not show 'Paid'"):
        tab.wait(text="Paid", timeout=0)
    with pytest.raises(bl.NotActionableError, match="there, but hidden"):
        tab.wait(target="#result", timeout=0)
    with pytest.raises(bl.ScriptError, match="SyntaxError"):
        tab.wait(js="1 +", required=False)
    with pytest.raises(bl.InvalidArgumentError, match="say what to wait for"):
        tab.wait()


def test_expect_retries_until_it_holds(show):
    tab = show(f"{CHANGES}<input value=7 disabled><input type=checkbox><select><option value=pt>Portugal</select>")
    tab.eval("setTimeout(change, 100)")
    tab.expect("#result", text="order placed", state="visible")
    tab.expect("#spinner", state="hidden")
    tab.expect("input", count=2)
    tab.expect("[disabled]", value="7", state="disabled")
    tab.expect("[type=checkbox]", state="unchecked")
    tab.expect("select", value="pt")


@pytest.mark.parametrize(
    ("target", "wanted", "words"),
    [
        ("p", {"text": "1"}, "expected the text '1', found '10'"),
        ("input", {"value": "A"}, "expected the value 'A', found 'a'"),
        ("p", {"count": 2}, "expected 2 matches, found 1"),
        ("input", {"state": "disabled"}, "to be disabled"),
        ("b", {}, "to be visible"),
        ("#missing", {}, "#missing"),
    ],
)
def test_an_expectation_that_fails_is_an_assertion_error(show, target, wanted, words):
    with pytest.raises(AssertionError, match=words):
        show("<p>10</p><input value=a><b hidden>x</b>").expect(target, **wanted, timeout=0)


@pytest.mark.parametrize(
    "script",
    ["(o => o.self = o)({})", "document.body", "window", "Array(1e8)", "window.alert", "10n ** 5000n", "Symbol()", "[]",
     "({toJSON: () => null})", "new Date(NaN)", "Promise.resolve((o => o.self = o)({}))", "() => window.alert"],
)  # fmt: skip
def test_any_truthy_value_ends_a_wait_for_a_script(show, script):
    assert show("<p>Hi").wait(js=script, timeout=0) is True


@pytest.mark.parametrize("script", ["0n", "NaN", "''", "undefined", "null", "-0", "document.all", "async () => false"])
def test_no_falsy_value_ends_a_wait_for_a_script(show, script):
    assert show("<p>Hi").wait(js=script, required=False, timeout=0) is False
