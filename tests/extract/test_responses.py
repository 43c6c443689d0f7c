import json
import time

import pytest

import browserlab as bl
from browserlab.page.bodies import Bodies
from tests.extract.orders_app import CACHE, IDS, ORDERS, PREFETCH, app, page_of, serve_json, without_total

slow = pytest.mark.slow
PAID = [each["id"] for each in ORDERS if each["state"] == "paid"]


@pytest.fixture
def orders(show, site):
    def open_app(script="", answer=page_of, html=""):
        serve_json(site, "/api/orders", answer)
        tab = show(app(script, html))
        tab.expect("tbody tr:first-child")
        return tab

    return open_app


def ids(tab, url="/api/orders", **options):
    return tab.responses(url, **{"next": "#next"} | options)["id"].tolist()


def test_answers_are_joined_with_the_first_and_compared_with_their_total(orders):
    frame = orders().responses("/api/orders", next=True)
    assert frame.to_dict("records") == ORDERS
    assert frame.attrs["pages"] == 4
    assert frame.attrs["checks"] == ['The 35 rows agree with "count: 35".']


def test_without_paging_it_says_that_there_are_more(orders):
    frame = orders().responses("/api/orders")
    assert frame["id"].tolist() == IDS[:10]
    assert "10 of 35" in frame.attrs["checks"][0]


FETCHES = {
    "twice": "const ask = get; get = (n) => (ask(n), ask(n))",
    "polled": "setInterval(() => get(page), 150)",
    "first page polled": "setInterval(() => get(1), 150)",
    "prefetched": PREFETCH,
    "all prefetched": CACHE + "start = () => { load(1); get(4); get(3); get(2) }",
    "signed": "address = (n) => `/api/orders?page=${n}&v=${crypto.randomUUID()}&_=${Date.now()}`",
    "xhr": """get = (n) => new Promise((done) => {
        const xhr = new XMLHttpRequest(); xhr.open("POST", "/api/orders");
        xhr.onload = () => done(JSON.parse(xhr.response)); xhr.send(JSON.stringify({page: n})) })""",
    "shown in halves": CACHE
    + "last = 7; load = async (n) => draw(rowsOf(await get(Math.ceil(n / 2))).slice(n % 2 ? 0 : 5, n % 2 ? 5 : 10))",
}


@slow
@pytest.mark.parametrize("answer", [page_of, without_total])
@pytest.mark.parametrize("way", FETCHES)
def test_each_row_comes_once_however_the_page_fetches(orders, way, answer):
    assert ids(orders(FETCHES[way], answer)) == IDS


@slow
@pytest.mark.parametrize("script", ["", PREFETCH])
def test_a_parameter_of_any_name_may_number_the_pages(orders, script):
    tab = orders("address = (n) => `/api/orders?blatt=${n}`;" + script, lambda q: without_total(q, name="blatt"))
    assert ids(tab) == IDS


@slow
def test_pages_may_be_in_the_path(orders, site):
    for number in (2, 3, 4):
        serve_json(site, f"/api/orders/page/{number}", lambda _, number=number: page_of({"page": number}))
    assert ids(orders("address = (n) => n > 1 ? `/api/orders/page/${n}` : '/api/orders'")) == IDS


@slow
@pytest.mark.parametrize("script", ["", PREFETCH])
def test_answers_from_before_a_filter_are_left_out(orders, script):
    tab = orders(script, without_total)
    tab.click("#next")
    tab.click("#paid")
    assert ids(tab) == PAID


@slow
def test_a_filter_that_is_undone_from_the_pages_cache_is_left_out(orders):
    tab = orders(CACHE, without_total)
    tab.click("#paid")
    tab.expect("tbody tr:last-child td:first-child", text="Customer 020")
    tab.click("#all")
    assert ids(tab) == IDS


@slow
def test_a_filter_that_the_address_does_not_show_is_noticed(show, site):
    def handle(request):
        query = {"page": request.path[-1], "state": request.headers["X-State"] or None}
        request.reply(json.dumps(without_total(query)), 200, {"Content-Type": "application/json"})

    site.route(handle, "/api/orders")
    tab = show(app("get = async (n) => (await fetch(`/api/orders?page=${n}`, {headers: {'X-State': state}})).json()"))
    for _ in range(2):
        tab.click("#next")
    tab.click("#paid")
    assert ids(tab) == PAID


@slow
def test_answers_of_an_earlier_document_are_left_out(orders):
    orders().click("#next")
    assert ids(orders(), next=None) == IDS[:10]


@slow
def test_pages_turned_before_the_call_are_included(orders):
    tab = orders()
    tab.click("#next")
    assert ids(tab) == IDS
    assert ids(tab) == IDS


@slow
def test_overlapping_pages_give_no_row_twice(orders):
    def answer(query):
        start = (int(query["page"]) - 1) * 9
        return {"results": ORDERS[start : start + 10]}

    assert ids(orders(answer=answer)) == IDS


@slow
@pytest.mark.parametrize("answer", [page_of, without_total])
def test_equal_rows_are_all_kept(orders, answer):
    rows = [{"customer": f"Customer {(n + 1) // 4:03}", "state": "open"} for n in range(35)]
    tab = orders(answer=lambda query: answer(query, rows))
    assert tab.responses("/api/orders", next="#next").to_dict("records") == rows


@slow
def test_ids_that_start_again_on_each_page_drop_nothing(orders):
    rows = [each | {"id": at % 10} for at, each in enumerate(ORDERS)]
    tab = orders(answer=lambda query: without_total(query, rows))
    assert tab.responses("/api/orders", next="#next").to_dict("records") == rows


@slow
def test_answers_that_come_out_of_order_are_put_in_order(orders):
    def answer(query):
        time.sleep(0.4 if query["page"] == "2" else 0)
        return page_of(query)

    script = (
        "appends = true; load = async (n) => { for (const each of n > 1 ? [2, 3, 4] : [1])"
        " get(page = each).then((answer) => draw(rowsOf(answer))) }"
    )
    assert ids(orders(script, answer)) == IDS


@slow
def test_scrolling_follows_cursors(orders):
    def answer(query):
        start = int(query.get("c", "k0")[1:])
        return {"items": ORDERS[start : start + 10], "cursor": f"k{start + 10}", "has_more": start < 30}

    script = """appends = true; next.remove = next.hidden = true; let cursor = "", busy = false, more = true;
        address = () => `/api/orders?c=${cursor}`;
        load = async () => { busy = true; const got = await get(); draw(got.items);
            cursor = got.cursor; more = got.has_more; busy = false };
        onscroll = () => { if (more && !busy && scrollY + innerHeight > document.body.scrollHeight - 200) load() }"""
    assert ids(orders(script, answer), next=None, scroll=True) == IDS


@slow
def test_limit_stops_the_paging(orders):
    tab = orders()
    assert ids(tab, limit=15) == IDS[:15]
    assert tab.eval("page") == 2


@slow
@pytest.mark.parametrize("failure", [({"detail": "No"}, 500), ({}, 404), {"error": "Slow down"}])
def test_a_failed_page_is_an_error_with_the_rows_so_far(orders, failure):
    tab = orders(answer=lambda query: failure if query["page"] == "3" else without_total(query))
    with pytest.raises(bl.NavigationError) as caught:
        ids(tab)
    assert caught.value.partial["id"].tolist() == IDS[:20]


@slow
def test_a_page_that_is_tried_again_is_no_failure(orders):
    failures = [({}, 503)]
    tab = orders(
        "const ask = get; get = async (n) => { const got = await ask(n); return got.results ? got : ask(n) }",
        lambda query: failures.pop() if query["page"] == "3" and failures else page_of(query),
    )
    assert ids(tab) == IDS


@slow
@pytest.mark.parametrize(
    ("claim", "script"),
    [
        ({"meta": {"totalCount": 35}}, ""),
        ({"has_more": True}, ""),
        ({"pageInfo": {"hasNextPage": True}}, ""),
        ({"total_pages": 4}, ""),
        ({}, "count.textContent = '35 results'"),
    ],
)
def test_fewer_rows_than_the_site_states_are_an_error(orders, claim, script):
    tab = orders(f"last = 2; {script}", lambda query: without_total(query) | claim)
    with pytest.raises(bl.IncompleteError) as caught:
        ids(tab)
    assert len(caught.value.partial) == 20


RENDERED = f"start = () => draw({json.dumps(ORDERS[:10])});"


@slow
@pytest.mark.parametrize("script", ["", PREFETCH + "get(2);"])
def test_a_first_page_that_the_server_rendered_is_taken_from_embedded_json(orders, script):
    html = f"<script type=application/json>{json.dumps({'props': {'orders': ORDERS[:10]}})}</script>"
    assert ids(orders(RENDERED + script, without_total, html)) == IDS
    assert ids(orders(RENDERED + script, without_total, html), limit=5) == IDS[:5]


@slow
@pytest.mark.parametrize("script", ["", PREFETCH + "get(2);"])
def test_a_first_page_that_is_in_no_json_is_refused(orders, script):
    with pytest.raises((bl.NotFoundError, bl.IncompleteError), match=r"tab\.table"):
        ids(orders(RENDERED + script, without_total), timeout=3)


@slow
def test_bodies_that_the_log_forgets_meanwhile_are_kept(orders, monkeypatch):
    tab = orders()
    monkeypatch.setattr(tab._state.page.network, "_bodies", Bodies(count=2000, size=3000))
    assert ids(tab) == IDS
    assert tab.network(url="/api/orders")["body"].iloc[-3:].isna().any()


@slow
def test_longer_addresses_beside_the_one_named_are_left_out(orders, site):
    serve_json(site, "/api/orders/7", lambda _: {"id": 7, "items": [{"id": 900, "sku": "Kettle"}]})
    serve_json(site, "/api/orders/count", lambda _: {"count": 35})
    script = "const ask = get; get = (n) => ask(n).finally(() => ['7', 'count'].map((x) => fetch(`/api/orders/${x}`)))"
    assert ids(orders(script)) == IDS


@slow
def test_a_frames_answers_are_read(show, site):
    serve_json(site, "/api/orders", page_of)
    tab = show(f"<iframe src='{site.cross_site(app())}' width=700 height=600></iframe>")
    assert ids(tab, next=bl.by(role="button", name="Next")) == IDS


@slow
def test_no_match_lists_what_was_fetched_without_its_query(orders):
    tab = orders("address = (n) => `/api/orders?page=${n}&token=hunter2hunter2`")
    with pytest.raises(bl.NotFoundError, match=r"It has fetched /api/orders\.") as caught:
        tab.responses("/api/invoices", timeout=2)
    assert "hunter2" not in str(caught.value)


def graphql(sent):
    if isinstance(sent, list):
        return list(map(graphql, sent))
    if sent["operationName"] == "Team":
        return {"data": {"team": [{"login": "ann"}, {"login": "bob"}]}}
    start = int(sent["variables"]["after"] or 0)
    edges = [{"cursor": str(each["id"]), "node": each} for each in ORDERS[start : start + 10]]
    return {"data": {"orders": {"edges": edges, "pageInfo": {"hasNextPage": start < 30}}}}


GRAPHQL = """const post = async (body) => (await fetch("/graphql", {method: "POST", body: JSON.stringify(body)})).json();
    const list = (n) => ({operationName: "Orders", variables: {after: n > 1 ? `${n * 10 - 10}` : null}});
    const team = {operationName: "Team", variables: {}};
    rowsOf = (answer) => answer.data.orders.edges.map((edge) => edge.node);"""
SINGLY = "get = (n) => post(list(n)).finally(() => post(team))"
BATCHED = "get = async (n) => (await post([team, list(n)]))[1]"


@slow
@pytest.mark.parametrize("way", [SINGLY, BATCHED])
@pytest.mark.parametrize(("url", "key"), [("/graphql", None), ("/graphql#Orders", None), ("/graphql", "data.orders")])
def test_graphql_operations_are_told_apart(orders, site, way, url, key):
    serve_json(site, "/graphql", graphql)
    tab = orders(GRAPHQL + way)
    assert tab.responses(url, key=key, next="#next").to_dict("records") == ORDERS
    assert tab.responses("/graphql#Team")["login"].tolist() == ["ann", "bob"]


@slow
def test_graphql_errors_are_a_failed_page(orders, site):
    failure = {"data": None, "errors": [{"message": "Too complex"}]}
    serve_json(site, "/graphql", lambda sent: failure if sent["variables"].get("after") == "20" else graphql(sent))
    with pytest.raises(bl.NavigationError, match="Too complex") as caught:
        ids(orders(GRAPHQL + SINGLY), "/graphql")
    assert len(caught.value.partial) == 20


TWO = [{"id": 2**53 + 1, "name": "Kettle"}, {"id": 2, "name": "Toaster"}]
SHAPES = {
    "bare": TWO,
    "odata": {"@odata.count": 2, "value": TWO},
    "json api": {"data": [{"id": each["id"], "attributes": {"name": each["name"]}} for each in TWO]},
    "elasticsearch": {"hits": {"total": {"value": 2}, "hits": [{"_score": 1, "_source": each} for each in TWO]}},
    "arrays": {"columns": [{"name": "id"}, {"name": "name"}], "rows": [list(each.values()) for each in TWO]},
}


@slow
@pytest.mark.parametrize("shape", SHAPES)
def test_wrappers_around_records_are_taken_off(show, site, shape):
    serve_json(site, "/api/things", lambda _: SHAPES[shape])
    tab = show("<script>fetch('/api/things').then((each) => each.json())</script>")
    assert tab.responses("/api/things").to_dict("records") == TWO


@slow
def test_large_numbers_and_ids_stay_exact(show, site):
    rows = [{"a": 2**63 - 1, "b": 2**70 + 1, "c": "007", "d": "9007199254740993", "e": 2**53 + 1}]
    rows.append({"a": None, "b": 1, "c": "010", "d": None, "e": 0.5})
    serve_json(site, "/api/things", lambda _: rows)
    frame = show("<script>fetch('/api/things').then((each) => each.json())</script>").responses("/api/things")
    assert {name: str(frame[name][0]) for name in frame} == {name: str(value) for name, value in rows[0].items()}


@slow
def test_an_agent_gets_no_credentials(orders):
    rows = [each | {"api_key": "k-123456", "file": "https://files.test/a?signature=s-123456"} for each in ORDERS]
    tab = orders(answer=lambda query: page_of(query, rows))
    assert tab.responses("/api/orders")["api_key"][0] == "k-123456"
    with bl.acting_as("agent"):
        frame = tab.responses("/api/orders")
    assert len(frame) == 10
    assert "123456" not in frame.to_csv()


@slow
def test_a_late_answer_for_an_earlier_filter_is_left_out(orders):
    def answer(query):
        time.sleep(0.5 if query["year"] == "2023" else 0)
        return without_total(query, ORDERS if query["year"] == "2024" else [ORDERS[0] | {"id": 99}])

    script = "address = (n) => `/api/orders?page=${n}&year=2024`; fetch('/api/orders?page=1&year=2023').then((x) => x.json())"
    assert ids(orders(script, answer)) == IDS


@slow
def test_answers_from_before_a_change_of_order_or_page_size_are_left_out(orders):
    def answer(query):
        rows = [{"customer": each["customer"], "state": "open"} for each in ORDERS[:: int(query["way"])]]
        start, size = (int(query["page"]) - 1) * int(query["size"]), int(query["size"])
        return rows[start : start + size]

    script = (
        "var way = 1, size = 10; rowsOf = (x) => x; address = (n) => `/api/orders?page=${n}&size=${size}&way=${way}`"
    )
    tab = orders(script, answer)
    for change in ("way = -1", "size = 20; last = 2"):
        tab.click("#next")
        tab.eval(f"{change}; load(page = 1)")
    assert tab.responses("/api/orders", next="#next")["customer"].tolist() == [
        each["customer"] for each in ORDERS[::-1]
    ]


@slow
@pytest.mark.parametrize("query", ["c=k${n}", "page=${n}&h=${crypto.randomUUID()}"])
def test_rows_loaded_before_the_call_are_included_whatever_names_their_pages(orders, query):
    script = f"appends = true; address = (n) => `/api/orders?{query}`"
    tab = orders(script, lambda query: without_total({"page": query.get("page") or query["c"][1:]}))
    tab.click("#next")
    assert ids(tab) == IDS


@slow
@pytest.mark.parametrize("name", ["limit", "upto"])
def test_load_more_may_ask_for_an_ever_longer_list(orders, name):
    rows = [{"customer": each["customer"], "state": each["state"]} for each in ORDERS]
    tab = orders(f"address = (n) => `/api/orders?{name}=${{n * 10}}`", lambda q: {"results": rows[: int(q[name])]})
    assert tab.responses("/api/orders", next="#next").to_dict("records") == rows


@slow
def test_a_filter_that_changes_only_the_figures_is_noticed(orders):
    def answer(query):
        return without_total(query, [each | {"sum": each["id"] * int(query["year"])} for each in ORDERS])

    tab = orders("var year = 2023; address = (n) => `/api/orders?page=${n}&year=${year}`", answer)
    tab.eval("year = 2024; load(1)")
    assert tab.responses("/api/orders", next="#next")["sum"].tolist() == [each * 2024 for each in IDS]


@slow
@pytest.mark.parametrize("last_page", [4, 1000])
def test_a_control_that_is_never_disabled_ends_where_the_rows_do(orders, last_page):
    tab = orders("last = 1000", lambda query: without_total({"page": min(int(query["page"]), last_page)}))
    assert ids(tab) == IDS
    assert tab.eval("page") < 8


@slow
def test_a_page_that_was_jumped_over_is_an_error(orders):
    tab = orders(answer=without_total)
    tab.eval("load(page = 3)")
    with pytest.raises(bl.IncompleteError, match="page 2"):
        ids(tab)
