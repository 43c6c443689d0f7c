import asyncio
import json
from urllib.parse import parse_qsl, urlsplit

import pytest

import browserlab as bl
from tests.site import BUSY

NEXT = bl.by(name="Next")
PAGES = [[1, 1, 2], [2, 3, 4], [2, 3, 4], [5]]
ALL = [each for page in PAGES for each in page]
DATA = f"const pages = {json.dumps(PAGES)}; let at = 0; const html = page => page.map(n => `<li class=n style='height:300px'>${{n}}`).join('');"


def served(site, end="", failing=None):
    def answer(request):
        at = int(dict(parse_qsl(urlsplit(request.path).query)).get("p", 0))
        control = f"<a href=?p={at + 1}>Next</a>" if at < len(PAGES) - 1 else end.format(at=at)
        if at == failing:
            return request.reply("Try later", 500)
        cells = "".join(f"<tr><td class=n>{n}" for n in PAGES[at])
        return request.reply(f"<!doctype html>{control}<table><tr><th>n{cells}</table>Page {at} {control}")

    return site.route(answer)


@pytest.mark.parametrize(
    "end",
    [
        "",
        "<a href=# class=disabled>Next</a>",
        "<button disabled>Next</button>",
        "<a href=?p=0>Next</a>",
        "<a href=?p={at}>Next</a>",
    ],
)
def test_links_are_followed_to_the_end_and_equal_rows_are_kept(lab, site, end):
    frame = lab.open(served(site, end) + "?p=0").table(next=NEXT, progress=False)
    assert (frame["n"].tolist(), frame.attrs["pages"]) == (ALL, 4)


SCRIPTED = {
    "swap": "go.onclick = () => setTimeout(() => { list.innerHTML = html(pages[++at]); label.textContent = at; go.disabled = at === 3 }, 150)",
    "clear then fill": "go.onclick = () => { list.innerHTML = ''; label.textContent = ++at; setTimeout(() => { list.innerHTML = html(pages[at]); go.hidden = at === 3 }, 300) }",
    "row by row": "go.onclick = () => { list.innerHTML = ''; label.textContent = ++at; go.disabled = at === 3; pages[at].forEach((n, k) => setTimeout(() => list.insertAdjacentHTML('beforeend', html([n])), 350 * k)) }",
    "load more": "go.onclick = () => setTimeout(() => { list.insertAdjacentHTML('beforeend', html(pages[++at])); if (at === 3) go.remove() }, 150)",
    "load more and redraw": "go.onclick = () => { list.innerHTML = html(pages.slice(0, ++at + 1).flat()); if (at === 3) go.remove() }",
    "dead button at the end": "go.onclick = () => { if (at < 3) { list.innerHTML = html(pages[++at]); label.textContent = at } }",
}


@pytest.mark.parametrize("kind", SCRIPTED)
@pytest.mark.slow
def test_buttons_that_change_the_page_lose_and_repeat_no_row(show, kind):
    tab = show(
        f"<ul id=list></ul><p id=label>0</p><button id=go>Next</button><script>{DATA} list.innerHTML = html(pages[0]); {SCRIPTED[kind]}</script>"
    )
    assert tab.scrape(".n", next=NEXT, progress=False, timeout=3)["text"].tolist() == ALL


@pytest.mark.parametrize("style", ["", "height:500px;overflow:auto", "padding-bottom:2500px"])
@pytest.mark.slow
def test_endless_scroll_stops_by_itself(show, style):
    tab = show(
        f"<div style='{style}'><ul id=list></ul><p id=end>.</p></div><script>{DATA} list.innerHTML = html(pages[0]);"
        "new IntersectionObserver(seen => seen.at(-1).isIntersecting && at < 3 && setTimeout(() => list.insertAdjacentHTML('beforeend', html(pages[++at] ?? [])), 700)).observe(end)</script>"
    )
    assert tab.scrape(".n", scroll=True, progress=False)["text"].tolist() == ALL


@pytest.mark.slow
def test_a_page_that_is_busy_after_a_scroll_has_not_ended(show):
    more = "setTimeout(() => { work(2500); setTimeout(() => list.insertAdjacentHTML('beforeend', '<li>2'), 500) }, 300)"
    tab = show(f"{BUSY}<ul id=list><li>1</ul><script>addEventListener('scroll', () => {more}, {{once: true}})</script>")
    assert tab.scrape("li", scroll=True, progress=False)["text"].tolist() == [1, 2]


@pytest.mark.slow
def test_a_list_that_recycles_its_elements_is_scrolled_through(show):
    tab = show(
        "<div id=all style='height:6000px;position:relative'></div><script>all.innerHTML = '<p class=n style=position:absolute;margin:0;height:100px></p>'.repeat(10);"
        "(onscroll = () => [...all.children].forEach((p, at) => { const n = Math.min(50, Math.floor(scrollY / 100)) + at; p.style.top = `${n * 100}px`; p.textContent = n >> 1 }))()</script>"
    )
    assert tab.scrape(".n", scroll=True, progress=False)["text"].tolist() == [n // 2 for n in range(60)]


def test_limit_stops_early_and_a_bar_shows_the_count(lab, site, capsys):
    tab = lab.open(served(site))
    assert tab.table(next=NEXT, limit=5)["n"].tolist() == ALL[:5]
    assert (tab.url.endswith("p=1"), "/5 rows" in capsys.readouterr().err) == (True, True)


def test_an_error_carries_the_rows_so_far(lab, site):
    tab = lab.open(served(site, failing=2))
    with pytest.raises(bl.NavigationError, match=r"page 3.*500") as caught:
        tab.table(next=NEXT, progress=False)
    assert caught.value.partial["n"].tolist() == tab.partial["n"].tolist() == ALL[:6]


@pytest.mark.slow
def test_a_failed_request_for_more_is_not_taken_for_the_end(show, site):
    tab = show(f"<li class=n>1</li><button onclick='fetch(`{site.add('no', status=500)}`)'>Next</button>")
    with pytest.raises(bl.NavigationError, match="request for more rows failed") as caught:
        tab.scrape(".n", next=NEXT, progress=False)
    assert len(caught.value.partial) == 1


def test_an_interrupt_leaves_the_rows_so_far(lab, site):
    tab = lab.open(site.page(f"<li class=n>1</li><a href={site.hanging()}>Next</a>"))

    async def interrupt():
        paging = asyncio.ensure_future(tab.aio.scrape(".n", next=NEXT, progress=False))
        while tab.partial is None:
            await asyncio.sleep(0.01)
        paging.cancel()

    asyncio.run(interrupt())
    assert tab.partial["text"].tolist() == [1]


@pytest.mark.parametrize("target", [bl.by(name="Nextt"), "#nope"], ids=str)
def test_a_misspelt_next_is_warned_of(lab, site, target):
    with pytest.warns(bl.BrowserlabWarning, match="Only one page"):
        lab.open(served(site)).table(next=target, progress=False)


NUMBERED = """<table><thead><tr><th>Id<th>Tea<tbody id=list></table><p id=pager></p><script>
function turn(page) {
  list.innerHTML = [2, 5].map(id => `<tr><td><a href='#record'>${id}</a><td>Tea ${page}`).join('');
  pager.innerHTML = [1, 2, 3, 4].map(n => n == page ? `<b>${n}</b>` : `<a href=# onclick='turn(${n})'>${n}</a>`).join('');
}
turn(1);
</script>"""


@pytest.mark.parametrize("as_ref", [False, True])
@pytest.mark.slow
def test_a_pager_of_numbers_is_counted_through_and_numbers_in_rows_are_left_alone(show, as_ref):
    tab = show(NUMBERED)
    frame = tab.table(next=tab.inspect("#pager a:first-of-type") if as_ref else bl.by(name="2"))
    assert frame["Tea"].tolist() == [f"Tea {page}" for page in (1, 1, 2, 2, 3, 3, 4, 4)]
    assert "record" not in tab.url


def test_a_missing_next_is_warned_of_where_pages_have_numbers(show):
    with pytest.warns(bl.BrowserlabWarning, match='Only one page.*link "2"'):
        show(NUMBERED).table(next=bl.by(name="Onward"))


GROWING = """<table><thead><tr><th>Id<th>Tea<tbody id=list></table><button id=go>Next</button><script>let count = 0;
(go.onclick = () => {{
  list.insertAdjacentHTML('beforeend', '<tr><td colspan=2>Group');
  for (let at = 0; at < 40; at++) list.insertAdjacentHTML('beforeend', `<tr class=n><td>${{count++}}<td>Tea`);
  {also};
  if (count === 200) go.remove();
}})()</script>"""


@pytest.mark.parametrize(
    "also",
    [
        "",
        "list.rows[3].cells[1].textContent = count",
        "count === 160 && list.rows[50].remove()",
        "list.innerHTML += ''",
    ],
    ids=["kept", "one changes", "one goes", "drawn anew"],
)
@pytest.mark.slow
def test_a_long_load_more_gives_each_row_once_whatever_happens_to_the_earlier_ones(show, also):
    assert show(GROWING.format(also=also)).table(next=NEXT, progress=False)["Id"].tolist() == list(range(200))
    scraped = show(GROWING.format(also=also)).scrape(".n", ["td", "td + td"], next=NEXT, progress=False)
    assert scraped["td"].tolist() == list(range(200))


@pytest.mark.slow
def test_live_values_on_the_old_page_are_not_taken_for_the_next(show):
    tab = show(
        """<table><thead><tr><th>Id<th>Price<tbody id=list></table><p id=range></p><button id=go>Next</button><script>
        let first = 1, price = 0;
        function draw() {
          list.innerHTML = [first, first + 1].map(id => `<tr><td>${id}<td>${price++}`).join('');
          range.textContent = `${first}–${first + 1} of 4`;
        }
        draw(); setInterval(draw, 100);
        go.onclick = () => first = 3</script>"""
    )
    assert tab.table(next=NEXT, progress=False)["Id"].tolist() == [1, 2, 3, 4]


def numbered_pages(site):
    def answer(request):
        at = int(dict(parse_qsl(urlsplit(request.path).query)).get("p", 0))

        def link(words, to):
            is_dead = to == at or to not in range(4)
            return f"<li class=disabled><a href=#>{words}</a>" if is_dead else f"<li><a href=?p={to}>{words}</a>"

        links = [link("&lt;", at - 1), *(link(each + 1, each) for each in range(4)), link("&gt;", at + 1), link("»", 3)]
        request.reply(f"<!doctype html><table><tr><th>n<th>m<tr><td>{at}<td>x</table><ul>{''.join(links)}</ul>")

    return site.route(answer)


def test_a_link_to_the_last_page_is_neither_suggested_nor_followed(lab, site):
    tab = lab.open(numbered_pages(site))
    with pytest.warns(bl.BrowserlabWarning, match='has link ">"'):
        tab.table(next=NEXT)
    with pytest.raises(bl.InvalidArgumentError, match="leads past page 2"):
        tab.table(next=bl.by(name="»"))
    assert tab.table(next=bl.by(name=">"))["n"].tolist() == [0, 1, 2, 3]
    assert tab.table(next=bl.by(name="<"))["n"].tolist() == [3, 2, 1, 0]


def test_a_disabled_control_beside_a_way_on_is_reported(show):
    tab = show("<table><tr><th>n<th>m<tr><td>1<td>x</table><a href=?p=1>&gt;</a> <button disabled>»</button>")
    with pytest.warns(bl.BrowserlabWarning, match='is disabled. The page has link ">"'):
        tab.table(next=bl.by(name="»"))
