"""What a log keeps when it is full, and what it says about the rest."""

import warnings

import pytest

import browserlab as bl

pytestmark = pytest.mark.slow

JSON = {"Content-Type": "application/json"}
FLOOD = """async (url, count) => {
  for (let done = 0; done < count; done += 100)
    await Promise.all(Array.from({length: 100}, () => fetch(url).then(r => r.text())))
}"""


def test_failed_requests_and_their_bodies_outlive_successes(lab, site):
    def late_failure(request):
        site.stopping.wait()
        request.reply("late", 504)

    answers = iter([("busy", 503), ('[{"tea": "Green"}, {"tea": "Black"}]', 200)])
    retried = site.route(lambda request: request.reply(*next(answers), JSON), "/api/teas")
    broken, slow = site.add("out of tea", status=500), site.route(late_failure)
    good = site.add("fine", headers={"Cache-Control": "max-age=600"})
    tab = lab.open(site.page("<link rel=icon href=data:,>"))
    tab.eval("url => void (window.late = fetch(url).then(r => r.text()))", slow)
    for url in (broken, "http://nowhere.invalid/", retried, retried):
        tab.eval("url => fetch(url).then(r => r.text(), () => null)", url)
    tab.eval(FLOOD, good, 2100, timeout=120)
    site.stopping.set()
    tab.eval("late")

    with pytest.warns(bl.BrowserlabWarning, match=r"dropped 106 of its older rows \(failures among them: 0\)"):
        failed = tab.network(failed=True)
    assert failed["url"].tolist() == [slow, broken, "http://nowhere.invalid/", retried]
    assert (failed.attrs["dropped"], len(tab.network())) == (106, 2000)
    assert tab.response(broken).text == "out of tea"
    assert lab.timeline()["detail"].str.contains(f"{broken} 500").any()
    # The 503 is still there, but the answer that followed it is not.
    with pytest.raises(bl.NotFoundError, match="dropped the latest such request"):
        tab.response(retried, timeout=2)
    assert tab.response(failed["id"].iloc[-1]).status == 503
    site.add('[{"tea": "White"}, {"tea": "Red"}]', "/api/teas", headers=JSON)
    start = tab.mark()
    tab.eval("url => fetch(url + '?fresh').then(r => r.text())", retried)
    with warnings.catch_warnings(action="error"):
        assert len(tab.network(since=start)) == 1
        assert tab.responses("/api/teas")["tea"].tolist() == ["White", "Red"]


def test_console_errors_outlive_other_messages_but_leave_room_for_the_latest(show):
    tab = show("")
    tab.console(clear=True)
    tab.eval("() => { console.error('first'); for (let n = 0; n < 2100; n++) console.log({n: {n}}) }")
    with pytest.warns(bl.BrowserlabWarning, match="dropped 101 "):
        assert tab.console(level="error")["text"].tolist() == ["first"]
    tab.eval("() => { for (let n = 0; n < 2100; n++) console.error(n); console.log('last') }")
    with pytest.warns(bl.BrowserlabWarning, match="failures among them: 601"):
        assert tab.console(text="last")["text"].tolist() == ["last"]
    log = tab.console(clear=True)
    assert (len(log), log["time"].is_monotonic_increasing) == (2000, True)
