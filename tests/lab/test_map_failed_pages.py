"""A page that is not the whole of what was asked for is a failed page, and is visited again by the next run."""

import pytest

import browserlab as bl
from tests.site import break_off

PAGE = "<!doctype html><ul>" + "<li>line" * 30 + "</ul>"


def count_lines(tab):
    return {"lines": len(tab.scrape("li"))}


def count_words(tab):
    tab.wait(js="window.done")
    return {"lines": tab.text().count("line")}


@pytest.mark.parametrize("kind", ["broke off", "sign-in page", "answered 500", "1–30 of 90"])
@pytest.mark.slow
def test_a_bad_page_is_not_checkpointed(lab, site, tmp_path, kind):
    is_broken = True
    form = site.page("<h1>Welcome back</h1><input><input type=password>")
    api = site.route(lambda request: request.reply("", 500 if is_broken and kind == "answered 500" else 200))
    script = f"<script>fetch('{api}').then(() => window.done = true)</script>"

    def answer(request):
        if is_broken and kind == "broke off":
            return break_off(request, PAGE)
        if is_broken and kind == "sign-in page":
            return request.reply("", 302, {"Location": form})
        lines = PAGE.replace("<li>line", "", 5) if is_broken else PAGE
        return request.reply(f"{lines}<p>1–30 of 90{script}")

    def run():
        function = count_lines if kind == "1–30 of 90" else count_words
        return lab.map(function, [url], checkpoint=tmp_path / "done.jsonl", retries=0, progress=False)

    url = site.route(answer)
    with pytest.warns(bl.BrowserlabWarning, match=f"1 of 1 pages failed.*{kind}"):
        run()
    is_broken = False
    assert run()["lines"].tolist() == [30]


def test_ordinary_redirects_and_failed_trackers_fail_no_page(lab, site):
    tracker, visitor = site.add("", "/collect", status=500), site.add("", status=401)
    requests = f"Promise.allSettled(['{tracker}', '{visitor}', 'http://blocked.test/e'].map(url => fetch(url)))"
    page = site.page(f"<header><input type=password></header>{PAGE}<script>{requests}.then(() => done = 1)</script>")
    frame = lab.map(count_words, [site.add("", status=301, headers={"Location": page})], progress=False)
    assert frame["lines"].tolist() == [30]
