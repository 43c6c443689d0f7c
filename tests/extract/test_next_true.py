"""Paging with `next=True`."""

from urllib.parse import parse_qsl, urlsplit

import pytest

import browserlab as bl

slow = pytest.mark.slow
ALL = list(range(12))
SCRIPT = """const rows = at => [0, 1, 2, 3].map(n => `<tr style='height:250px'><td>${4 * at + n}<td>Kettle`).join('');
let at = 0; shown.innerHTML = rows(0);
const more = () => { if (at < 2) shown.insertAdjacentHTML('beforeend', rows(++at)) };"""
TABLE = "<table><thead><tr><th>n<th>Name<tbody id=shown></table>"


def table_of(page):
    return (
        "<table><tr><th>n<th>Name"
        + "".join(f"<tr><td>{n}<td>Kettle" for n in ALL[4 * page - 4 : 4 * page])
        + "</table>"
    )


def served(site, pager):
    def answer(request):
        page = int(dict(parse_qsl(urlsplit(request.path).query)).get("page", 1))
        request.reply(f"<!doctype html>{table_of(page)}<div>{pager(page)}</div>")

    return site.route(answer)


def link(page, words):
    return f"<a href=?page={page}>{words}</a> " if 1 <= page <= 3 else ""


def numbers(tab, *target):
    return tab.table(*target, next=True, progress=False)["n"].tolist()


def test_page_numbers_are_followed(lab, site):
    url = served(site, lambda page: " ".join(f"<b>{n}</b>" if n == page else link(n, n) for n in (1, 2, 3)))
    assert numbers(lab.open(url)) == ALL


LINKS = {
    "arrows": lambda page: link(1, "«") + link(page - 1, "‹") + link(page + 1, "›") + link(3, "»"),
    "back to the start": lambda page: link(page % 3 + 1, "Next"),
    "to itself": lambda page: link(min(page + 1, 3), "Next"),
    "unknown words": lambda page: link(page - 1, "Blaenorol") + link(page + 1, "Nesaf"),
    "blog": lambda page: link(page + 1, "« Previous Entries") + link(page - 1, "Next Entries »"),
}


@slow
@pytest.mark.parametrize("name", LINKS)
def test_links_are_followed_to_the_end(lab, site, name):
    assert numbers(lab.open(served(site, LINKS[name]))) == ALL


@slow
def test_a_blog_is_read_on_to_its_older_posts_whichever_it_marks_as_next(lab, site):
    def pager(page):
        return f"<p class=nav-previous>{link(page + 1, 'Older posts')}<p class=nav-next>{link(page - 1, 'Newer posts')}"

    tab = lab.open(served(site, pager) + "?page=2")
    assert tab.pager().name == "Newer posts"
    with pytest.warns(bl.BrowserlabWarning, match="past the first page"):
        assert numbers(tab) == ALL[4:]


AT_END = "innerHeight + scrollY > document.body.scrollHeight - 50"
SCRIPTED = {
    "load more": "<button onclick='more(); this.hidden = at === 2'>Mehr laden</button>",
    "swap": "<button onclick='shown.innerHTML = rows(++at); this.disabled = at === 2'>→</button>",
    "scroll": f"<script>onscroll = () => {AT_END} && more()</script>",
    "scroll below a footer": f"<p style='height:1500px'></p><script>onscroll = () => {AT_END} && more()</script>",
    "slow observer": "<p id=end>…</p><script>new IntersectionObserver(([e]) => e.isIntersecting && setTimeout(more, 900)).observe(end)</script>",
    "polling": f"<script>setInterval(() => {AT_END} && more(), 500)</script>",
    "button and then scroll": f"<button onclick='more(); this.remove(); window.onscroll = () => {AT_END} && more()'>Load more</button>",
    "scroll and then button": f"<button id=go hidden onclick='more(); this.remove()'>Load more</button><script>onscroll = () => {{ if (!at && {AT_END}) {{ more(); go.hidden = false }} }}</script>",
}


@slow
@pytest.mark.parametrize("name", SCRIPTED)
def test_rows_that_a_script_brings_are_all_read(show, name):
    html = f"{TABLE}<script>{SCRIPT}</script>{SCRIPTED[name]}"
    assert numbers(show(html)) == ALL
    assert show(html).scrape("tbody tr", {"n": "td"}, next=True, progress=False)["n"].tolist() == ALL


@slow
def test_a_virtual_list_that_grows_at_its_end_is_read_whole(show):
    tab = show("""<div id=box style='height:300px;overflow:auto'><div id=list style='position:relative'></div></div><script>
      let count = 40, busy;
      const draw = () => {
        const first = Math.floor(box.scrollTop / 30);
        list.style.height = count * 30 + 'px';
        list.innerHTML = [...Array(12).keys()].map(n => n + first).filter(n => n < count)
          .map(n => `<div class=row style='position:absolute;height:30px;top:${n * 30}px'>${n}</div>`).join('');
        if (first + 11 > count && count < 120) busy ??= setTimeout(() => { count += 40; busy = null; draw() }, 700);
      };
      box.onscroll = draw; draw()</script>""")
    assert tab.scrape(".row", {"n": ""}, next=True, progress=False)["n"].tolist() == list(range(120))


def test_a_single_page_gives_its_rows_without_a_warning(show):
    assert numbers(show(table_of(1) + "<script></script>")) == ALL[:4]


@slow
@pytest.mark.parametrize("count", ["Showing 1–4 of 12", "<a href=#>List (12)</a> <a href=#>Create</a>"])
def test_a_page_that_states_more_rows_than_can_be_reached_is_incomplete(show, count):
    with pytest.raises(bl.IncompleteError, match="4 of 12"):
        numbers(show(table_of(1) + f"<p>{count}"))


@slow
def test_a_failed_request_for_scrolled_rows_is_not_the_end(show, site):
    failing = site.add("", status=500)
    tab = show(
        f"{TABLE}<script>{SCRIPT}; addEventListener('scroll', () => fetch('{failing}'), {{once: true}})</script>"
    )
    with pytest.raises(bl.NavigationError, match="500"):
        numbers(tab)


def test_a_wizard_is_not_moved_on(show):
    tab = show(f"<p>Step 2 of 3</p>{table_of(1)}<button onclick='document.title = `Sent`'>Next</button>")
    assert (numbers(tab), tab.title) == (ALL[:4], "")


@slow
def test_a_button_that_may_send_a_form_is_named_and_not_pressed(show):
    tab = show(f"<form method=post onsubmit='document.title = `Sent`; return false'>{table_of(1)}<button>Next</button>")
    with pytest.warns(bl.BrowserlabWarning, match='button "Next" .* may send a form'):
        assert (numbers(tab), tab.title) == (ALL[:4], "")


ORDERS = {
    "quantities": "<table><tr><th>n<th>Qty<th>Price<tr><td>0<td>1<td>19.90<tr><td>1<td>2<td>4.50</table>",
    "Japanese": "<table><tr><th>n<th>数量<th>価格<tr><td>0<td>1<td>900円<tr><td>1<td>2<td>450円</table>",
    "sum": "<table><tr><th>n<th>Preis<tr><td>0<td>19 €<tr><td>1<td>4 €</table><p>Summe: 23 €</p>",
}


@slow
@pytest.mark.parametrize("name", ORDERS)
def test_a_bare_next_beside_the_lines_of_an_order_is_named_and_not_pressed(show, name):
    tab = show(f"{ORDERS[name]}<button onclick='document.title = `Sent`'>Next</button>")
    with pytest.warns(bl.BrowserlabWarning, match='button "Next" .* may send a form'):
        assert (numbers(tab), tab.title) == ([0, 1], "")


@slow
@pytest.mark.parametrize("rows", [10, 25])
def test_a_bare_next_beside_a_full_page_of_quantities_is_a_pager(show, rows):
    tab = show(f"<table><tr><th>Qty<th>Price{'<tr><td>1<td>19.90' * rows}</table><button>Next</button>")
    assert tab.pager().name == "Next"


def posting_next(page, action):
    onward = "<a href=# onclick='f.submit(); return false'>Next</a>" if page < 3 else ""
    return f"<!doctype html>{table_of(page)}<form id=f method=post action='{action}'></form>{onward}"


@slow
def test_a_bare_next_that_has_posted_to_another_address_is_not_pressed_again(lab, site):
    posts = []

    def answer(request):
        posts.append(request.command)
        request.reply(posting_next(len(posts) + 1, ""))

    tab = lab.open(site.add(posting_next(1, site.route(answer))))
    with pytest.warns(bl.BrowserlabWarning, match="has sent a form to another address"):
        assert (numbers(tab), posts) == (ALL[:4], ["POST"])


@slow
def test_a_bare_next_that_posts_back_is_followed(lab, site):
    pages = iter([1, 2, 3])
    assert numbers(lab.open(site.route(lambda request: request.reply(posting_next(next(pages), ""))))) == ALL


@slow
@pytest.mark.parametrize(
    "control",
    [
        "<a href=\"javascript:__doPostBack('Grid','Page${next}')\">{next}</a>",
        "Page {page} of 3 <input type=submit name=Grid$Next value=Next onclick=\"to.value = 'Page${next}'\">",
        'Page {page} of 3 <button name=b value=1 onmousedown="to.value = {next}">Next</button>',
    ],
)
def test_postbacks_in_a_form_around_the_whole_page_are_followed(lab, site, control):
    def answer(request):
        sent = dict(parse_qsl(request.rfile.read(int(request.headers.get("Content-Length", 0))).decode()))
        page = int(sent.get("__EVENTARGUMENT", "1")[-1])
        onward = control.format(page=page, next=page + 1) if page < 3 else ""
        request.reply(f"""<!doctype html><form id=f method=post><input type=hidden id=to name=__EVENTARGUMENT>
          <input name=txtName><input type=submit value=Search>{table_of(page)}<div><span>{page}</span> {onward}</div></form>
          <script>function __doPostBack(_, argument) {{ to.value = argument; f.submit() }}</script>""")

    assert numbers(lab.open(site.route(answer))) == ALL


@slow
def test_only_the_pager_of_the_rows_is_pressed(show):
    other = f"<section>{table_of(1)}<button onclick='document.title = `Pressed`'>Next page</button></section>"
    pager = "<button onclick='shown.innerHTML = rows(++at); this.hidden = at === 2'>›</button>"
    tab = show(f"{other}<section id=ours>{TABLE}{pager}</section>{other}<script>{SCRIPT}</script>")
    assert (numbers(tab, "#ours"), tab.title) == (ALL, "")


@slow
def test_a_framed_table_is_paged(show, site):
    url = served(site, LINKS["arrows"]).replace(site.url, site.other_url)
    assert numbers(show(f"<iframe height=400 src='{url}'></iframe>")) == ALL


@slow
@pytest.mark.parametrize("names", [("l1.html", "l2.html", "l3.html"), ("early", "middle", "late")])
def test_a_next_link_below_the_rows_is_followed_whatever_its_address(lab, site, names):
    for page, name in enumerate(names, 1):
        site.page(table_of(page) + (f"<a href=/{names[page]}>Next</a>" if page < 3 else ""), f"/{name}")
    assert numbers(lab.open(f"{site.url}/{names[0]}")) == ALL


@slow
def test_another_table_is_not_taken_for_the_next_page(show, site):
    other = site.page("<table><tr><th>Town<th>Shops<tr><td>Porto<td>2<tr><td>Lyon<td>3</table>", "/towns")
    with pytest.warns(bl.BrowserlabWarning, match="other columns"):
        assert numbers(show(f"{table_of(1)}<a href={other}>Next</a>")) == ALL[:4]
