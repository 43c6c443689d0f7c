import json

import pytest

import browserlab as bl
from tests.extract.orders_app import serve_json

slow = pytest.mark.slow
PRODUCTS = [
    {"name": name, "sku": f"SKU-{n}", "price": 10.5 + n} for n, name in enumerate(["Kettle", "Toaster", "Lamp"])
]
NAMES = [each["name"] for each in PRODUCTS]
MENU = [{"label": name, "href": f"/{name}"} for name in ("Home", "About us", "Contact", "Careers", "Press")]
SHOWN = "<nav>{}</nav><main>{}</main>".format(
    " ".join("<a href=#>{label}</a>".format(**each) for each in MENU),
    "".join("<p>{name} {sku}".format(**each) for each in PRODUCTS),
)
CRUMBS = {"@type": "BreadcrumbList", "itemListElement": [{"@type": "ListItem", "name": each} for each in NAMES]}
TYPED = [{"@type": "Product"} | each for each in PRODUCTS]
LISTED = [{"@type": "ListItem", "position": at, "item": each} for at, each in enumerate(TYPED, 1)]
QUERIES = [{"queryKey": [name], "state": {"data": rows}} for name, rows in (("menu", MENU), ("products", PRODUCTS))]


def script(document, attributes='type="application/ld+json"'):
    return f"<script {attributes}>{json.dumps(document)}</script>"


def next_data(props):
    return script({"props": {"pageProps": props}}, 'id="__NEXT_DATA__" type="application/json"')


PAGES = {
    "item list": script(CRUMBS) + script({"@type": "ItemList", "itemListElement": LISTED}),
    "graph": script({"@graph": [{"@type": "WebSite", "name": "Shop"}, CRUMBS, *TYPED]}),
    "blocks": "".join(map(script, [CRUMBS, *TYPED])),
    "main entity": script({"@type": "CollectionPage", "mainEntity": {"@type": "ItemList", "itemListElement": LISTED}}),
    "next": next_data({"menu": MENU, "products": PRODUCTS}),
    "queries": next_data({"dehydratedState": {"queries": QUERIES}}),
    "cached pages": next_data({"data": {"pages": [{"items": PRODUCTS[:2]}, {"items": PRODUCTS[2:]}]}}),
    "by id": next_data({"cache": {f"Product:{each['sku']}": each | {"__typename": "Product"} for each in PRODUCTS}}),
    "no id": script({"debug": False}, "type=application/json") + script(PRODUCTS, "type=application/json"),
    "devalue": script(
        [["Reactive", 1], {"data": 2}, [3, 4, 5], *({"name": 6 + n, "sku": 9 + n} for n in range(3)), *NAMES]
        + [each["sku"] for each in PRODUCTS],
        "type=application/json id=__NUXT_DATA__",
    ),
}


def json_sources(tab):
    return [each for each in tab.data() if each.kind in ("response", "embedded")]


@slow
@pytest.mark.parametrize("page", PAGES)
def test_the_list_that_the_page_shows_is_found(show, page):
    tab = show(SHOWN + PAGES[page])
    assert tab.embedded()["name"].tolist() == NAMES
    [source] = json_sources(tab)
    assert source.to_frame()["name"].tolist() == NAMES


def test_a_script_and_a_key_name_a_list(show):
    tab = show(SHOWN + PAGES["queries"])
    key = "props.pageProps.dehydratedState.queries[0].state.data"
    assert tab.embedded("#__NEXT_DATA__", key=key).to_dict("records") == MENU
    with pytest.raises(bl.InvalidArgumentError, match="no list at 'orders'"):
        tab.embedded(key="orders")


@slow
def test_an_assignment_is_read_when_its_script_is_named(show):
    tab = show(f"<script id=state>window.STATE = {json.dumps({'products': PRODUCTS})};</script>")
    assert tab.embedded("#state").to_dict("records") == PRODUCTS


@slow
def test_one_product_is_one_row(show):
    assert show(script(CRUMBS) + script(TYPED[0])).embedded().to_dict("records") == TYPED[:1]


@slow
def test_a_broken_block_is_not_passed_over_in_silence(show):
    tab = show(SHOWN + PAGES["blocks"] + '<script type="application/ld+json">{"name": </script>')
    with pytest.warns(bl.BrowserlabWarning, match="not JSON"):
        assert len(tab.embedded()) == 3


@slow
def test_rows_of_an_address_that_the_page_has_left_are_warned_of(show):
    tab = show(SHOWN + PAGES["next"])
    tab.eval("history.pushState(null, '', '?page=2'); document.querySelector('main').textContent = 'Other rows'")
    with pytest.warns(bl.BrowserlabWarning, match="first loaded"):
        tab.embedded()


@slow
def test_what_is_not_there_is_an_error(show):
    with pytest.raises(bl.NotFoundError, match="#__NEXT_DATA__"):
        show(PAGES["next"]).embedded("#other", timeout=2)
    with pytest.raises(bl.InvalidArgumentError, match="not a CSS selector"):
        show(PAGES["next"]).embedded("a, ##")
    with pytest.raises(bl.NotFoundError, match="no list of records"):
        show(script(CRUMBS)).embedded()


@slow
@pytest.mark.parametrize("depth", [201, 100_000])
def test_every_reader_refuses_json_that_is_nested_too_deeply(show, site, depth):
    text = "[" * depth + "]" * depth
    url = site.add(text, "/api/deep", headers={"Content-Type": "application/json"})
    tab = show(f"<script type=application/json>{text}</script><script>fetch('{url}').then((x) => x.text())</script>")
    for read in (tab.embedded, lambda: tab.responses("/api/deep"), tab.fetch(url).to_frame, tab.fetch(url).json):
        with pytest.raises(bl.TooLargeError, match="200 levels"):
            read()
    assert json_sources(tab) == []


@slow
def test_settings_menus_and_reports_are_no_sources(show, site):
    stock = [{"depot": f"Depot {n}", "units": n, "api_token": "t-123456"} for n in range(6)]
    answers = {
        "/api/home": {"products": PRODUCTS, "links": MENU},
        "/api/stock": stock,
        "/api/a": {"features": [{"key": f"beta-{n}", "enabled": True} for n in range(9)]},
        "/api/b": {"cart.title": "Kettle", "cart.empty": "Nothing here"},
        "/app.webmanifest": {"icons": [{"src": f"/{n}.png", "sizes": "9x9", "type": "image/png"} for n in range(4)]},
        "/collect": {"accepted": [{"event": "view", "at": n} for n in range(4)]},
    }
    for path, document in answers.items():
        serve_json(site, path, lambda _, document=document: document)
    fetches = f"for (const path of {list(answers)}) fetch(path + '?token=t-123456').then((x) => x.json())"
    shown, unshown = json_sources(show(f"{SHOWN}<script>{fetches}</script>"))
    assert shown.to_frame().to_dict("records") == PRODUCTS
    assert unshown.to_frame().to_dict("records") == stock
    assert "123456" not in shown.code + unshown.code + repr(unshown)
