"""A page or a request that fails is an error, and not the end of the rows."""

import json
from urllib.parse import parse_qsl, urlsplit

import pytest

import browserlab as bl
from tests.site import break_off

NEXT = bl.by(name="Next")
HEAD = "<!doctype html><table><thead><tr><th>Id<th>Price<tbody id=rows>"
OPEN = {"Access-Control-Allow-Origin": "*"}


def page_of(request):
    return int(dict(parse_qsl(urlsplit(request.path).query)).get("p", 1))


def rows(page):
    return "".join(f"<tr style='height:300px'><td>{10 * page + at}<td>12.50" for at in range(3))


@pytest.fixture
def sign_in(site):
    form = "<table><tr><th>Id<th>Price<tr><td>Name<td><input><tr><td>Password<td><input type=password></table>"
    return site.page(form, "/accounts/login/")


def linked(site, fail):
    def answer(request):
        page = page_of(request)
        body = f"{HEAD}{rows(page)}</table><a href=?p={page + 1}>Next</a>"
        return fail(request, body) if page == 2 else request.reply(body)

    return site.route(answer)


def test_a_page_that_broke_off_is_an_error(lab, site):
    url = linked(site, break_off)
    with pytest.raises(bl.NavigationError, match=r"page 2.*broke off") as caught:
        lab.open(url).table(next=NEXT, progress=False)
    assert caught.value.partial["Id"].tolist() == [10, 11, 12]
    tab = lab.open(url + "?p=2")
    for read in (tab.table, tab.tables, lambda: tab.scrape("td")):
        with pytest.raises(bl.IncompleteError, match="broke off"):
            read()
    with pytest.raises(bl.NavigationError, match="broke off"):
        tab.read()


def test_a_redirect_to_a_sign_in_page_is_an_error(lab, site, sign_in):
    url = linked(site, lambda request, _: request.reply("", 302, {"Location": sign_in}))
    with pytest.raises(bl.NoRowsError, match="sign-in") as caught:
        lab.open(url).table(next=NEXT, progress=False)
    assert (caught.value.reason, len(caught.value.partial)) == ("blocked", 3)
    with pytest.raises(bl.NoRowsError, match="sign-in"):
        lab.open(url + "?p=2").table(timeout=2)


def loading_more(site, fail, *, also=""):
    """Four pages from another site's API, and a button that stays. `fail` answers for the third."""

    def answer(request):
        body = json.dumps(rows(page_of(request)) if page_of(request) <= 4 else "")
        return fail(request, body) if fail and page_of(request) == 3 else request.reply(body, headers=OPEN)

    api = site.route(answer).replace(site.url, site.other_url)
    return f"""{HEAD}{rows(1)}</table><button onclick=more()>Next</button><script>let page = 1, busy;
    async function more() {{
      {also};
      if (busy) return;
      busy = true;
      rows.insertAdjacentHTML('beforeend', await (await fetch('{api}?p=' + ++page)).json());
      busy = page > 4;
    }}
    const scrolling = () => onscroll = () => innerHeight + scrollY > document.body.scrollHeight - 50 && more()</script>"""


FAILURES = {
    "answered 500": lambda request, _: request.reply("", 500, OPEN),
    "broke off": break_off,
    "sign-in page": lambda request, _: request.reply("", 302, OPEN | {"Location": "/accounts/login/"}),
}


@pytest.mark.parametrize("paging", [{"next": NEXT}, {"scroll": True}], ids=["next", "scroll"])
@pytest.mark.parametrize("kind", FAILURES)
@pytest.mark.slow
def test_a_failed_request_to_another_site_is_an_error(show, site, sign_in, kind, paging):
    tab = show(loading_more(site, FAILURES[kind]) + ("<script>scrolling()</script>" if "scroll" in paging else ""))
    with pytest.raises(bl.NavigationError, match=f"request for more rows failed.*{kind}") as caught:
        tab.table(**paging, progress=False)
    assert len(caught.value.partial) == 6


@pytest.mark.parametrize("paging", [{"next": NEXT}, {"scroll": True}], ids=["next", "scroll"])
@pytest.mark.slow
def test_failed_reports_of_the_visit_do_no_harm(show, site, paging):
    broken = site.add("", status=500)
    also = (
        f"fetch('{broken}', {{method: 'POST'}}); fetch('{broken}?e=1'); fetch('http://blocked.test/e').catch(() => 0)"
    )
    tab = show(loading_more(site, None, also=also) + ("<script>scrolling()</script>" if "scroll" in paging else ""))
    assert len(tab.table(**paging, progress=False)) == 12


@pytest.mark.slow
def test_a_page_in_place_of_data_is_an_error_even_at_an_address_like_a_tracker_s(show, site):
    def answer(request):
        if page_of(request) == 3:
            return request.reply("<h1>Session expired</h1>")
        return request.reply(json.dumps(rows(page_of(request))), headers={"Content-Type": "application/json"})

    api = site.route(answer, "/api/analytics/visits")
    more = f"rows.insertAdjacentHTML('beforeend', await (await fetch('{api}?p=' + ++page)).json())"
    tab = show(
        f"{HEAD}{rows(1)}</table><button id=go>Next</button><script>let page = 1; go.onclick = async () => {more}</script>"
    )
    with pytest.raises(bl.NavigationError, match="a page in place of data"):
        tab.table(next=NEXT, progress=False)


@pytest.mark.slow
def test_a_page_that_the_site_passes_over_after_a_failure_is_an_error(show, site):
    page = loading_more(site, FAILURES["answered 500"]).replace("busy = true;", "")
    with pytest.raises(bl.NavigationError, match="answered 500"):
        show(f"{page}<script>scrolling()</script>").table(scroll=True, progress=False)


def test_a_failed_search_does_not_leave_the_old_rows_as_its_result(show, site):
    tab = show(f"<input oninput='fetch(`{site.add('', status=503)}?q=${{value}}`)'>{HEAD}{rows(1)}</table>")
    tab.type("input", "tea")
    with pytest.raises(bl.IncompleteError, match=r"request for its rows failed.*503"):
        tab.table()


def test_no_rows_after_a_failed_request_are_no_empty_table(show, site):
    tab = show(f"{HEAD}<tr><td colspan=2>No data</table><script>fetch('{site.add('', status=500)}')</script>")
    with pytest.raises(bl.NoRowsError, match=r"request for its data failed.*500"):
        tab.table(timeout=2)
