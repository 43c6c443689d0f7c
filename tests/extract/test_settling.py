"""Reading straight after input gives the table that answers it, and a page at rest is read at once."""

import json
import time
from urllib.parse import parse_qsl, urlsplit

import pytest

import browserlab as bl

CITIES = ["Graz", "Oslo", "Lima"] * 2
PAGE = f"""<input id=q><button id=go>Go</button><table><thead><tr><th>Id<th>City<tbody id=rows></table><script>
const matching = word => {json.dumps(CITIES)}.filter(city => city.includes(word));
const draw = cities => rows.innerHTML = cities.map((city, at) => `<tr><td>${{at}}<td>${{city}}`).join('');
const filter = () => draw(matching(q.value));
let timer;
const debounced = (work, ms) => () => {{ clearTimeout(timer); timer = setTimeout(work, ms) }};
filter();
</script>"""


def search_api(site, *, wait=0.0, body_wait=0.0):
    def answer(request):
        word = dict(parse_qsl(urlsplit(request.path).query)).get("q", "")
        body = json.dumps([city for city in CITIES if word in city]).encode()
        time.sleep(wait)
        request.send_response(200)
        request.send_header("Cache-Control", "no-store")
        request.send_header("Access-Control-Allow-Origin", "*")
        request.end_headers()
        time.sleep(body_wait)
        request.wfile.write(body)

    return site.route(answer).replace(site.url, site.other_url)


FILTERS = {
    "long debounce": "q.oninput = debounced(filter, 1500)",
    "debounce that sets its timer again": "q.onkeyup = debounced(() => setTimeout(filter, 700), 300)",
    "debounce by an interval": "q.oninput = () => { clearInterval(timer); timer = setInterval(() => { clearInterval(timer); filter() }, 700) }",
    "debounce set after a task": "const { port1, port2 } = new MessageChannel(); port1.onmessage = debounced(filter, 700); q.oninput = () => port2.postMessage(0)",
    "debounce beside a clock with the same wrapper": "const later = (work, ms) => setTimeout(() => work(), ms); (function tick() { later(tick, 5) })(); q.oninput = () => { clearTimeout(timer); timer = later(filter, 800) }",
    "field that is polled": "let seen = ''; setInterval(() => seen !== q.value && (seen = q.value, filter()), 300)",
    "rows drawn frame by frame": "q.oninput = debounced(() => { let left = 20; (function step() { draw(left-- ? Array(30 - left).fill('…') : matching(q.value)); left >= 0 && requestAnimationFrame(step) })() }, 100)",
}


@pytest.mark.parametrize("kind", FILTERS)
def test_reading_straight_after_typing_waits_for_the_filter(show, kind):
    tab = show(f"{PAGE}<script>{FILTERS[kind]}</script>")
    tab.type("#q", "Oslo")
    assert tab.table()["City"].tolist() == ["Oslo", "Oslo"]


@pytest.mark.parametrize("delays", [{"wait": 4.5}, {"body_wait": 2.5}], ids=str)
@pytest.mark.slow
def test_the_request_after_a_debounce_is_waited_for_with_its_body(show, site, delays):
    search = f"async () => draw(await (await fetch('{search_api(site, **delays)}?q=' + q.value)).json())"
    tab = show(f"{PAGE}<script>q.oninput = debounced({search}, 300)</script>")
    tab.type("#q", "Oslo")
    assert tab.scrape("#rows td + td")["text"].tolist() == ["Oslo", "Oslo"]


@pytest.mark.slow
def test_a_search_that_is_not_answered_in_time_is_an_error(show, site):
    tab = show(f"{PAGE}<script>q.oninput = debounced(() => fetch('{site.hanging()}?q=' + q.value), 100)</script>")
    tab.type("#q", "Oslo")
    with pytest.raises(bl.NoRowsError, match="still waiting for data"):
        tab.table(timeout=1.5)


def test_a_click_is_waited_out_too(show):
    tab = show(f"{PAGE}<script>go.onclick = debounced(() => draw(['Lima']), 800)</script>")
    tab.click("#go")
    assert tab.tables()[0]["City"].tolist() == ["Lima"]


def test_a_filter_in_a_frame_is_waited_out(show, site):
    framed = site.cross_site(f"{PAGE}<script>q.oninput = debounced(filter, 700)</script>")
    tab = show(f"<iframe src={framed} height=400></iframe>")
    tab.type(bl.by(role="textbox"), "Oslo")
    assert tab.table()["City"].tolist() == ["Oslo", "Oslo"]


def test_a_filter_that_loads_another_page_is_waited_out(show, site):
    found = site.page("<table><tr><th>Id<th>City<tr><td>1<td>Oslo</table>")
    tab = show(f"{PAGE}<script>q.oninput = debounced(() => location = '{found}', 600)</script>")
    tab.type("#q", "Oslo")
    assert tab.table()["City"].tolist() == ["Oslo"]


def test_a_ticker_that_polls_is_read_as_one_moment(show, site):
    poll = f"let n = 0; (async function poll() {{ await (await fetch('{site.add('1')}')).text(); draw(Array(6).fill(++n)); setTimeout(poll, 20) }})()"
    tab = show(f"{PAGE}<script>{poll}</script>")
    tab.click("#go")
    assert tab.table()["City"].nunique() == 1


def test_timers_work_as_before(show):
    tab = show(
        """<script>const calls = []; setTimeout((a, b) => calls.push(a + b), 0, 1, 2); setTimeout("calls.push('text')");
        clearTimeout(setTimeout(() => calls.push('cleared'))); clearTimeout(setInterval(() => calls.push('cleared')));
        const id = setInterval(function () { calls.push(this === window); clearInterval(id) }, 5)</script>"""
    )
    tab.wait(js="calls.length === 3")
    assert tab.eval("[calls, setTimeout.name]") == [[3, "text", True], "setTimeout"]
