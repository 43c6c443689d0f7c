"""The demo shop's HTML."""

from collections.abc import Sequence
from html import escape
from urllib.parse import urlencode

from browserlab.demo.stock import PRODUCTS, Order, Product

_DRAWINGS = {
    "Kettle": "M26 62 32 30h36l6 32zM72 44l14-12 3 4-14 18zM36 30c0-20 28-20 28 0h-4c0-14-20-14-20 0z",
    "Teapot": "M28 46a22 19 0 1 1 44 0q0 16-12 16H40q-12 0-12-16zM70 48l16-16 3 3-16 22zM30 36C8 30 10 58 31 56v-4C16 53 15 36 29 41zM46 21h8v7h-8z",
    "Mug": "M30 24h34v32q0 6-6 6H36q-6 0-6-6zM64 30c20-2 20 24 0 22v-5c13 1 13-13 0-12z",
    "Caddy": "M34 29h32v33H34zM32 19h36v8H32z",
    "Tray": "M12 46h8l4 9h52l4-9h8l-7 16H19z",
    "Bowl": "M22 34h56q-2 20-18 24v4H40v-4Q24 54 22 34z",
}


def page(title: str, main: str, *, signed_in: bool) -> str:
    account = '<a href="/logout">Sign out</a>' if signed_in else '<a href="/login">Sign in</a>'
    return f"""<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(title)} · Steep</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,"><link rel="stylesheet" href="/shop.css">
<header><a class="brand" href="/">Steep</a>
<nav><a href="/orders">Orders</a><a href="/order">New order</a><a href="/guide">Brewing guide</a>{account}</nav>
<form role="search" action="/"><input type="search" name="q" aria-label="Search products" placeholder="Search products">
<button>Search</button></form></header><main>{main}</main></html>"""


def _drawing(product: Product) -> str:
    path = f'<path fill="{product.colour}" d="{_DRAWINGS[product.kind]}"/>'
    return f'<svg viewBox="0 0 100 76" aria-hidden="true" style="background:{product.colour}1c">{path}</svg>'


def pager(path: str, number: int, count: int, **query: str) -> str:
    def link(words: str, to: int) -> str:
        return f'<a href="{path}?{escape(urlencode(query | {"page": to}))}">{words}</a>' if 1 <= to <= count else ""

    parts = f"{link('Previous page', number - 1)}<span>Page {number} of {count}</span>{link('Next page', number + 1)}"
    return f'<nav class="pager" aria-label="Pages">{parts}</nav>'


def catalogue(products: Sequence[Product], query: str) -> str:
    cards = "".join(
        f'<li class="product" data-code="{each.code}">{_drawing(each)}<h3><a href="/product/{each.code}">{each.name}</a></h3>'
        f'<p><span class="price">€{each.price:,.2f}</span> <span class="stock">{each.stock} left</span></p></li>'
        for each in products
    )
    heading = f"Results for “{escape(query)}”" if query else "Things for making tea"
    return f'<h1>{heading}</h1><ul class="products">{cards}</ul>{"" if products else "<p>No products match.</p>"}'


def product_sheet(product: Product) -> str:
    return f"""<div class="sheet">{_drawing(product)}<div><h1>{product.name}</h1><dl><dt>Code<dd class="code">{product.code}
<dt>Price<dd class="price">€{product.price:,.2f}<dt>In stock<dd class="stock">{product.stock}</dl>
<a class="button" href="/order?product={product.code}">Order this</a></div></div>"""


def order_table(orders: Sequence[Order]) -> str:
    rows = "".join(
        f"<tr><td>{each.number}<td>{each.day.day} {each.day:%b %Y}<td>{escape(each.town)}<td>{each.product.name}"
        f'<td class="figure">{each.quantity}<td class="figure">€{each.total:,.2f}'
        for each in orders
    )
    head = '<th>Order<th>Date<th>Town<th>Product<th class="figure">Quantity<th class="figure">Total'
    return f'<h1>Orders</h1><a href="/orders.csv">Export as CSV</a><table><thead><tr>{head}<tbody>{rows}</table>'


def login_form(problem: str) -> str:
    return f"""<form class="card" method="post"><h1>Sign in</h1>{_alert(problem)}
<label>Username <input name="username" autocomplete="username" required></label>
<label>Password <input name="password" type="password" autocomplete="current-password" required></label>
<button>Sign in</button><p class="hint">Any name will do, with the password “green-tea-75”.</p></form>"""


def order_form(chosen: str, problem: str) -> str:
    options = "".join(
        f'<option value="{each.code}"{" selected" if each.code == chosen else ""}>{each.name}' for each in PRODUCTS
    )
    return f"""<form class="card" method="post"><h1>New order</h1>{_alert(problem)}
<label>Product <select name="product" required><option value="">Choose one{options}</select></label>
<label>Quantity <input name="quantity" type="number" min="1" max="999" value="1" required></label>
<label>Town <input name="town" required></label>
<label class="tick"><input type="checkbox" name="wrap"> Gift wrap</label><button>Place order</button></form>"""


def receipt(order: Order, *, wrapped: bool) -> str:
    what = f"{order.quantity} × {order.product.name}{', gift wrapped,' if wrapped else ''} to {escape(order.town)}"
    return f"""<div class="card"><h1>Order {order.number} placed</h1><p>{what}.</p>
<p>Total: <b id="total">€{order.total:,.2f}</b></p></div>"""


def news(posts: Sequence[tuple[str, str]]) -> str:
    shown = "".join(
        f'<article><h2>{escape(title)}</h2><p>{escape(text)}</p><form method="post"><button name="remove" value="{at}">Remove</button></form></article>'
        for at, (title, text) in enumerate(posts)
    )
    return f"""<form class="card" method="post"><h1>Shop news</h1><label>Title <input name="title" required></label>
<label>Text <input name="text"></label><button>Publish</button></form>{shown}"""


def account(user: str) -> str:
    return f'<div class="card"><h1>Account</h1><p>Signed in as <b id="user">{escape(user)}</b>.</p></div>'


def _alert(problem: str) -> str:
    return f'<p role="alert">{problem}</p>' if problem else ""


GUIDE = """<article><h1>How to brew loose tea</h1><p class="hint"><time datetime="2026-02-14">14 February 2026</time></p>
<p>Good tea needs three things to be right: the amount of leaf, the heat of the water and the time. Of the three, heat is
the one that most often goes wrong, because a kettle stops only when the water boils.</p>
<h2>Heat and time</h2><p>Green leaves scald in boiling water and turn bitter, while black ones stay thin without it.</p>
<table><tr><th>Tea<th class="figure">Water, °C<th class="figure">Minutes<tr><td>Green<td class="figure">75<td class="figure">2
<tr><td>Oolong<td class="figure">90<td class="figure">3<tr><td>Black<td class="figure">100<td class="figure">4</table>
<h2>Step by step</h2><ol><li>Warm the <a href="/product/00424">teapot</a> with a little hot water, and pour it away.
<li>Add two grams of leaf for each cup.<li>Pour, wait, and strain all of it, so that the rest does not stew.</ol></article>"""
