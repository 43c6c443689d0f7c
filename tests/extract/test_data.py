"""tab.data(): what it lists, in which order, and that each source's code gives its frame."""

import json

import pandas as pd
import pytest

import browserlab as bl

pytestmark = pytest.mark.slow

TOWNS = ["Porto", "Lyon", "Graz", "Turku", "Ghent", "Leeds", "Brno", "Split", "Cork"]
ORDERS = [{"number": f"A{n:03}", "town": town, "total": 10.5 + n} for n, town in enumerate(TOWNS)]
MENU = "<nav><ul>" + "".join(f"<li><a href=/m{n}>Section {n}</a>" for n in range(12)) + "</ul></nav>"


def table(rows, attributes=""):
    lines = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row.values()) for row in rows)
    return f"<table {attributes}><tr>{''.join(f'<th>{name}' for name in rows[0])}{lines}</table>"


def cards(names):
    item = "<div class=card><h3><a href=/tea/{0}>{0}</a></h3><p class=price>€{1}.50</p></div>"
    return f"<div>{''.join(item.format(name, at + 2) for at, name in enumerate(names))}</div>"


def run(source, tab):
    return eval(source.code, {"tab": tab, "bl": bl})


def script_paged(site, extra="", has_previous=False):
    """Three orders to a page, fetched from the server and drawn by a script, with one address for all pages."""

    def answer(request):
        page = int(request.path.rpartition("=")[2])
        body = {"results": ORDERS[3 * page : 3 * page + 3]}
        request.reply(json.dumps(body), headers={"Content-Type": "application/json"})

    site.route(answer, "/api/orders")
    return f"""<h1>Orders</h1>{extra}<table><thead><tr><th>number<th>town<th>total<tbody id=rows></table>
    <nav aria-label=Pagination><button id=back {"" if has_previous else "hidden"} onclick="show(page - 1)">Previous</button><button id=next onclick="show(page + 1)">Next</button></nav><script>
    async function show(wanted) {{
      const {{ results }} = await (await fetch('/api/orders?page=' + (page = wanted))).json();
      rows.innerHTML = results.map(each => `<tr><td>${{each.number}}<td>${{each.town}}<td>${{each.total}}`).join('');
      next.disabled = page == 2;
      back.disabled = page == 0;
    }}
    show(0)</script>"""


def test_each_kind_is_listed_once_and_its_code_gives_its_frame(show, site):
    stock = [{"sku": f"K{n}", "left": n, "shelf": f"S{n}"} for n in range(4)]
    export = site.add("a,b\n1,2\n", "/export/all.csv", headers={"Content-Type": "text/csv"})
    site.add(json.dumps({"theme": "dark", "flags": {"beta": True}}), "/settings.json")
    tab = show(
        f"""{MENU}<main><h2>Orders</h2>{table(ORDERS, "width=900")}<h2>Teas</h2>{cards(["Sencha", "Assam", "Keemun"])}
        <a href={export}>All orders</a></main><footer><a href=/terms.pdf>Terms</a></footer>
        <script type=application/json id=stock>{json.dumps({"items": stock})}</script>
        <script>fetch('/settings.json')</script>"""
    )
    sources = tab.data()
    by_kind = {each.kind: each for each in sources}
    assert ([each.kind for each in sources[:2]], len(sources)) == (["table", "list"], 4)
    assert [by_kind[kind].name for kind in ("table", "list", "file")] == ["Orders", "Teas", "All orders (all.csv)"]
    assert by_kind["table"].to_frame().to_dict("records") == ORDERS
    assert by_kind["embedded"].to_frame().to_dict("records") == stock
    assert by_kind["file"].to_frame().to_dict("records") == [{"a": 1, "b": 2}]
    for source in sources:
        pd.testing.assert_frame_equal(run(source, tab), source.to_frame())


def test_each_of_several_tables_is_named_and_read_by_itself_in_frames_too(show, site):
    framed = site.cross_site(f"<h1>Returns</h1>{table(ORDERS[6:])}")
    tab = show(f"<h2>Spring</h2>{table(ORDERS[:4])}<h2>Autumn</h2>{table(ORDERS[4:6])}<iframe src={framed}></iframe>")
    read = {each.name: run(each, tab).to_dict("records") for each in tab.data()}
    assert read == {"Spring": ORDERS[:4], "Autumn": ORDERS[4:6], "Returns": ORDERS[6:]}


def test_a_table_and_its_responses_are_both_whole_whichever_is_read_first(show, site):
    tab = show(script_paged(site, has_previous=True))
    sources = tab.data()
    assert [each.kind for each in sources] == ["table", "response"]
    for source in (*reversed(sources), *sources, tab.data()[0]):
        assert source.to_frame(progress=False).to_dict("records") == ORDERS
    assert run(sources[0], tab).to_dict("records") == ORDERS


def test_what_was_set_in_the_page_is_not_lost_and_the_last_page_is_not_taken_for_all(show, site):
    tab = show(script_paged(site, "<input id=note>"))
    tab.type("#note", "keep me")
    first, again = tab.data()[0], tab.data()[0]
    assert first.to_frame(progress=False).to_dict("records") == ORDERS
    assert tab.inspect("#note").value == "keep me"
    assert first.to_frame(progress=False).to_dict("records") == ORDERS
    with pytest.raises(bl.StaleRefError, match="Go back to the first page"):
        again.to_frame()


@pytest.mark.parametrize("back", ["Previous", "‹", "1"])
def test_a_page_that_cannot_be_loaded_again_is_turned_back_by_its_pager(show, site, back):
    controls = f"<button id=previous onclick='show(page - 1)'>{back}</button>"
    marking = "previous.disabled = page == 0;"
    if back == "1":
        controls = "".join(f"<button class=n onclick='show({n})'>{n + 1}</button>" for n in range(3))
        marking = "document.querySelectorAll('.n').forEach((each, n) => each.ariaCurrent = n == page);"
    html = script_paged(site, "<input id=note>").replace("<button id=next", f"{controls}<button id=next")
    tab = show(html.replace("next.disabled", f"{marking} next.disabled"))
    tab.type("#note", "keep me")
    for position in (0, 1, 1, 0):
        assert tab.data()[position].to_frame(progress=False).to_dict("records") == ORDERS
    assert tab.inspect("#note").value == "keep me"


def test_a_source_is_not_read_from_another_page(show, site):
    tab = show(table(ORDERS[:3]))
    (source,) = tab.data()
    tab.goto(site.page(table(ORDERS[3:])))
    with pytest.raises(bl.StaleRefError, match="has left"):
        source.to_frame()


def test_listing_waits_for_late_rows_and_asks_the_server_for_nothing(show, site):
    asked = []
    export = site.route(lambda request: (asked.append(request.path), request.reply("a\n1")), "/costly.csv")
    tab = show(
        f"<a href={export}>CSV</a><div id=a></div><script>setTimeout(() => a.innerHTML = '{table(ORDERS)}', 300)</script>"
    )
    assert ([each.kind for each in tab.data()], asked) == (["table", "file"], [])


def test_a_page_without_data_says_so(show):
    sources = show(f"{MENU}<main><h1>About</h1><p>We sell tea.<p>We are in Porto.</main>").data()
    assert (list(sources), repr(sources)) == ([], "No data on this page. For its text, use tab.read().")


@pytest.mark.parametrize(
    ("link", "is_file"),
    [
        ("href='/a/report.XLSX?v=2'>Report", True),
        ("href='/orders?format=csv'>Get", True),
        ("href='/get?file=q1.pdf'>Q1", True),
        ("href='/orders/export'>Export as CSV", True),
        ("href='/x' download=rows.csv>Rows", True),
        ("href='/docs/formats'>CSV", False),
        ("href='#csv'>CSV", False),
        ("href='/old.csv' hidden>Old", False),
    ],
)
def test_links_to_files_are_known_by_their_address_or_their_words(show, link, is_file):
    assert len(show(f"<a {link}</a>").data()) == int(is_file)


def test_a_page_s_text_stays_text_and_secrets_stay_out_of_previews_and_code(show, site):
    hostile = "\"); import os #'<img src=x onerror=alert(1)>"
    escaped = hostile.replace("<", "&lt;")
    site.add("a\n1\n", "/signed.csv")
    accounts = [{"user": f"user{n}", "plan": "basic", "api_token": f"tok-{n}-9f8e7d"} for n in range(3)]
    tab = show(
        f"""{table([{escaped: escaped, "b": 1}] * 2).replace("<tr>", f"<caption>{escaped}</caption><tr>", 1)}{table(ORDERS)}
        <a href='/signed.csv?token=abc123def456'>Signed</a><script type=application/json>{json.dumps(accounts)}</script>"""
    )
    sources = tab.data()
    shown = sources._repr_html_() + repr(sources)
    assert [text for text in ("abc123def456", "9f8e7d") if text in shown] == []
    assert "<img" not in sources._repr_html_()
    frames = {each.name: run(each, tab) for each in sources}
    assert frames[hostile][hostile].tolist() == [hostile] * 2
    assert frames["Signed (signed.csv)"].to_dict("records") == [{"a": 1}]


def test_a_source_can_be_pointed_out_even_after_paging(show, site):
    tab = show(f"<div style='height: 2000px'></div>{script_paged(site)}")
    drawn, fetched = tab.data()
    drawn.to_frame(progress=False)
    tab.scroll(to="top")
    drawn.highlight()
    assert tab.eval("[scrollY > 1000, !!document.querySelector('browserlab-overlay')]") == [True, True]
    with pytest.raises(bl.NotFoundError, match="does not draw"):
        fetched.highlight()


def test_reading_from_a_later_page_says_that_rows_are_missing(show, site):
    tab = show(
        script_paged(site)
        .replace("<button id=next", "<button>Previous</button><button id=next")
        .replace("show(0)", "show(2)")
    )
    with pytest.warns(bl.BrowserlabWarning, match="past the first page"):
        assert len(tab.table(next=True, progress=False)) == 3
    with pytest.warns(bl.BrowserlabWarning, match="past the first page"):
        assert len(tab.data()[0].to_frame()) == 3
