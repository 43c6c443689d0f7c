"""The soak's pages. Each has a number, which is in its address, its title and its data."""

import json
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

from tests.site import Site

FRUITS = ("Apple", "Fig", "Lime", "Pear")
ROWS = 12
SHOP_PAGES = 3
BOOK_PATHS = ("/book/", "/book/one", "/book/two", "/book/three")
_FORM = """<!doctype html><title>Page {number}</title><link rel=icon href="data:,">
<style>body {{ height: 3000px }} #source, #bin, #spot {{ display: inline-block; padding: 20px; border: solid }}</style>
<h1>Page {number}</h1>
<button id=add onclick="this.dataset.clicks++" data-clicks=0>Add</button>
<button id=ask onclick="window.answer = prompt('Which?')">Ask</button>
<button id=later onclick="setTimeout(() => late.textContent = word.value, 30)">Later</button> <output id=late></output>
<label>Word <input id=word></label> <label><input id=agree type=checkbox> Agree</label>
<select id=fruit aria-label=Fruit>{options}</select>
<a id=next href="/form?{next}">Next</a> <a id=popup href="/plain?{number}" target=_blank>Popup</a>
<p><span id=spot onmousemove="window.hovered = true">Spot</span>
<span id=source draggable=true ondragstart="event.dataTransfer.setData('text', 'cargo')">Source</span>
<span id=bin ondragover="event.preventDefault()" ondrop="window.dropped = event.dataTransfer.getData('text')">Bin</span></p>
<script>onmessage = event => window.heard = event.data</script>
<iframe src="{frame_site}/frame?{number}" height=50></iframe>
<table><tr><th>Row<th>Page</tr>{rows}</table>"""
_FRAME = """<!doctype html><button onclick="parent.postMessage({number}, '*')">Framed</button>"""

_SHOP = """<!doctype html><title>Shop {number}</title><link rel=icon href="data:,">
<h1>Shop {number}</h1><ul id=products></ul><button id=more onclick="show(page + 1)">Next page</button>
<script>
async function show(wanted) {{
  const answer = await (await fetch(`/products?shop={number}&page=${{wanted}}`)).json();
  const item = each => `<li><h3>${{each.name}}</h3><p>${{each.stock}}</p>`;
  products.innerHTML = answer.products.map(item).join("");
  window.page = wanted;
  more.disabled = wanted === {pages};
}}
show(1);
</script>"""
_BOOK = """<!doctype html><title>Book {path}</title><link rel=icon href="data:,">
<h1>Book {path}</h1><img src="/cover.svg?{path}" alt="">{links}"""
_COVER = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'


def products(number: int, page: int) -> list[dict[str, object]]:
    first = (page - 1) * ROWS
    return [{"name": f"Product {at} of shop {number}", "stock": 100 + at} for at in range(first, first + ROWS)]


def serve(site: Site) -> None:
    def form(request: BaseHTTPRequestHandler) -> None:
        number = _number(request)
        options = "".join(f"<option>{fruit}" for fruit in FRUITS)
        rows = "".join(f"<tr><td>{row}<td>{number}" for row in range(ROWS))
        # Half of the frames are of the other site, and so in another process.
        frame_site = site.other_url if number % 2 else site.url
        request.reply(_FORM.format(number=number, next=number + 1, options=options, rows=rows, frame_site=frame_site))

    def page_of_products(request: BaseHTTPRequestHandler) -> None:
        query = dict(parse_qsl(urlsplit(request.path).query))
        answer = {"products": products(int(query["shop"]), int(query["page"])), "total": SHOP_PAGES * ROWS}
        request.reply(json.dumps(answer), headers={"Content-Type": "application/json"})

    def book(request: BaseHTTPRequestHandler) -> None:
        links = "".join(f'<p><a href="{path}?{_number(request)}">Read on</a>' for path in BOOK_PATHS)
        request.reply(_BOOK.format(path=request.path, links=links))

    site.route(form, "/form")
    site.route(lambda request: request.reply(_SHOP.format(number=_number(request), pages=SHOP_PAGES)), "/shop")
    site.route(page_of_products, "/products")
    for path in BOOK_PATHS:
        site.route(book, path)
    site.route(lambda request: request.reply(_COVER, headers={"Content-Type": "image/svg+xml"}), "/cover.svg")
    site.route(lambda request: request.reply(_FRAME.format(number=_number(request))), "/frame")
    site.route(lambda request: request.reply(f"<title>Plain {_number(request)}</title>"), "/plain")


def _number(request: BaseHTTPRequestHandler) -> int:
    return int(request.path.partition("?")[2])
