"""`tab.performance()` on pages whose delays are known. A busy machine only adds time, so times have lower bounds."""

import json
import time

import pytest

import browserlab as bl

BLOCK = "function block(ms) { for (const end = performance.now() + ms; performance.now() < end;); }"
CIRCLE = '<circle r="200"/>'
# Chromium takes a picture with few bytes for its size as a placeholder, which is no largest paint.
PICTURE = f'<svg xmlns="http://www.w3.org/2000/svg" width="600" height="300">{CIRCLE * 300}</svg>'
SHIFT = """<style>body { margin: 0 }</style><div id=gap></div><p id=story style="margin: 0; height: 200px">Story</p>
<script>
const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
async function grow(...heights) {
  await frame();
  for (const height of heights) { gap.style.height = `${height}px`; await frame(); }
}
const scores = [];
new PerformanceObserver((list) => scores.push(...list.getEntries().map((each) => each.value)))
  .observe({type: "layout-shift"});
</script>"""


def delayed(site, seconds, body, kind, path):
    def answer(request):
        time.sleep(seconds)
        request.reply(body, headers={"Content-Type": kind})

    return site.route(answer, path)


def measured(tab, is_ready):
    """The browser reports a paint some time after it."""
    for _ in range(100):
        if is_ready(report := tab.performance()):
            break
    return report


def test_a_slow_picture_is_the_largest_paint_and_the_slowest_request(show, site):
    picture = delayed(site, 0.6, PICTURE, "image/svg+xml", "/hero.svg")
    sheet = site.add("h1 { margin: 0 }", "/vitals.css", headers={"Content-Type": "text/css"})
    show("<img src='/earlier-page.png'>")
    tab = show(f"<link rel=stylesheet href={sheet}><h1>Shop</h1><img alt=Hero src='{picture}?token=s3cr3t-value'>")
    tab.eval("window.kept = true")
    report = measured(tab, lambda each: (each.lcp or 0) >= 0.6)
    assert 0.6 <= report.lcp < 20
    assert (report.lcp_element.name, report.inp, report.cls) == ("Hero", None, 0)
    requests = report.requests.set_index("url")
    assert requests.loc[f"{picture}?token=[redacted]", "duration"] >= 0.6
    assert requests["duration"].is_monotonic_decreasing
    assert requests.index[requests["blocks_rendering"]].tolist() == [sheet]
    assert not requests.index.str.contains("earlier-page").any()
    assert "hero.svg" in report._repr_html_()
    assert "s3cr3t" not in report._repr_html_()
    assert tab.eval("window.kept")


def test_a_page_that_has_drawn_nothing_has_no_values(lab):
    report = lab.open().performance()
    assert (report.lcp, report.cls, report.inp, report.lcp_element) == (None, None, None, None)
    assert "duration" in report.requests
    assert "duration" in report.long_tasks
    assert "none yet" in report._repr_html_()


@pytest.mark.slow
@pytest.mark.parametrize(
    "call", ["crunch()", "setTimeout(crunch)", "requestAnimationFrame(crunch)", "go.onclick = crunch"]
)
def test_a_long_task_names_its_script(show, site, call):
    source = f"{BLOCK}\nfunction crunch() {{ block(300); document.title = 'Done' }}\n{call}"
    script = site.add(source, headers={"Content-Type": "text/javascript"})
    tab = show(f"<button id=go>Go</button><script src='{script}?api_key=s3cr3t-value'></script>")
    tab.click("#go")
    tab.wait(js="document.title == 'Done'")
    report = measured(
        tab, lambda each: (each.long_tasks["script"].notna() & (each.long_tasks["duration"] > 0.29)).any()
    )
    task = report.long_tasks.dropna(subset="script").iloc[0]
    assert task["duration"] >= 0.29
    assert task["script"] == f"{script}?api_key=[redacted]"
    assert call == "crunch()" or task["function"] == "crunch"
    assert "s3cr3t" not in report.long_tasks.to_csv() + report.scripts.to_csv()


@pytest.mark.slow
@pytest.mark.parametrize("milliseconds", [64, 320])
def test_inp_is_the_slowest_interaction_even_if_the_browser_would_not_keep_it(show, milliseconds):
    tab = show(f"<script>{BLOCK}</script><button>Quick</button><button onclick='block({milliseconds})'>Slow</button>")
    for name in ("Quick", "Slow", "Quick"):
        tab.click(bl.by(name=name))
    least = (milliseconds - 8) / 1000
    report = measured(tab, lambda each: (each.inp or 0) >= least)
    assert least <= report.inp < 20
    assert milliseconds < 300 or report.inp_element.name == "Slow"


@pytest.mark.slow
@pytest.mark.parametrize("size", [None, (1600, 1200)])
def test_an_interaction_in_the_far_corner_of_the_viewport_is_timed(lab, site, size):
    tab = lab.open()
    if size:
        tab.emulate(size=size)
    corner = "position: fixed; right: 0; bottom: 0"
    tab.goto(site.page(f"<script>{BLOCK}</script>Shop<button style='{corner}' onclick='block(200)'>Save</button>"))
    tab.click("button")
    report = measured(tab, lambda each: each.inp)
    assert report.inp >= 0.192
    assert report.notes == ()
    assert tab.screenshot().size == (size or (1280, 720))


@pytest.mark.slow
def test_cls_is_the_worst_burst_of_shifts_and_not_their_sum(show):
    tab = show(SHIFT)
    tab.eval("grow(20).then(() => new Promise((done) => setTimeout(done, 1200))).then(() => grow(220))")
    report = tab.performance()
    small, large = tab.eval("scores")
    assert small < large
    assert report.cls == pytest.approx(large, abs=1e-4)
    assert report.cls_element.ref == tab.inspect("#story").ref


@pytest.mark.slow
def test_a_shift_counts_after_the_browsers_buffer_is_full(show):
    tab = show(SHIFT)
    tab.eval("grow(...Array.from({length: 160}, (_, n) => n % 2 * 4), 500)", timeout=60)
    assert tab.performance().shifts["score"][0] == pytest.approx(max(tab.eval("scores")), abs=1e-4)


@pytest.mark.slow
def test_a_request_that_hangs_or_that_the_log_has_lost_is_listed(show, site):
    url = site.hanging()
    tab = show("<p>Shop")
    tab.network(clear=True)
    tab.eval(f"void fetch('{url}')")
    requests = measured(tab, lambda each: each.requests["pending"].any()).requests.set_index("url")
    assert requests.loc[url, "pending"]
    assert requests.loc[tab.url, ["type", "status"]].tolist() == ["document", 200]


@pytest.mark.slow
def test_a_trace_has_the_pages_work_and_no_secrets(lab, site, tmp_path):
    headers = {"Set-Cookie": "sid=c00kie-value-9", "X-Api-Key": "h3ader-value-9"}
    url = site.add(f"<p>Shop<script>{BLOCK}; block(100)</script>", headers=headers)
    tab = lab.open()
    with tab.record_performance(tmp_path / "trace.json") as recording:
        with pytest.raises(bl.UnsupportedError, match="one trace at a time"):
            tab.record_performance(tmp_path / "second.json")
        tab.goto(f"{url}?token=s3cr3t-value")
    tab.cookies.clear()
    text = recording.path.read_text()
    names = {each["name"] for each in json.loads(text)["traceEvents"]}
    assert {"TracingStartedInBrowser", "EvaluateScript", "ResourceSendRequest", "ProfileChunk"} <= names
    assert [each for each in ("s3cr3t", "c00kie", "h3ader") if each in text] == []


@pytest.mark.slow
def test_an_agent_learns_why_a_page_is_slow(lab, site):
    script = delayed(site, 0.4, f"{BLOCK}; block(200)", "text/javascript", "/heavy.js")
    lab.open(site.page(f"<script src={script}></script><h1>Shop</h1>"))
    assert "browser_performance" not in lab.tools().records
    text = lab.tools(["performance"]).call("browser_performance")["text"]
    requests, _, tasks = text.partition("Long tasks")
    assert script in requests
    assert script in tasks


@pytest.mark.slow
def test_the_extension_gives_metrics_and_styles_but_no_trace(relayed_lab, site, tmp_path):
    tab = relayed_lab.open(site.page(f"<script>{BLOCK}</script><button style='margin: 7px' onclick='block(200)'>Save"))
    tab.click("button")
    report = measured(tab, lambda each: each.inp)
    assert report.inp >= 0.192
    assert tab.url in report.requests["url"].tolist()
    styles = tab.inspect("button", details=True).styles
    assert styles.query("of == 'self' and property == 'margin-left'")["value"].tolist() == ["7px"]
    with pytest.raises(bl.UnsupportedError, match="records no traces"):
        tab.record_performance(tmp_path / "trace.json")
    tab.close()
