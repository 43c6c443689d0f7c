"""The demo shop: a catalogue with search, a login, a paged table of orders, forms and an article."""

import csv
import datetime as dt
import io
import math
import secrets
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Self, TypeVar

from browserlab.demo import markup
from browserlab.demo.server import Reply, Request, Server
from browserlab.demo.stock import PRODUCTS, Order, past_orders
from browserlab.settings.home import locate_home

T = TypeVar("T")

_BY_CODE = {product.code: product for product in PRODUCTS}
_running: "Shop | None" = None


class Shop(Server):
    """A shop of its own, at `url`. Any user name signs in with `password`.

    >>> with demo.Shop() as shop:
    ...     times = bl.open(f"{shop.url}/guide").table()
    """

    password = "green-tea-75"

    def __init__(self) -> None:
        self.orders = past_orders()
        self.news: list[tuple[str, str]] = []
        self._sessions: dict[str, str] = {}
        super().__init__(self._answer)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return "<Shop on loopback>"

    def _answer(self, request: Request) -> Reply:
        signed_in = request.cookies.get("steep") in self._sessions

        def page(title: str, main: str, status: int = 200) -> Reply:
            return Reply(markup.page(title, main, signed_in=signed_in), status)

        match request.path.strip("/").split("/"):
            case ["shop.css"]:
                return Reply(Path(__file__).with_name("shop.css").read_text(encoding="utf-8"), kind="text/css")
            case [""]:
                query = request.fields.get("q", "").strip()
                matching = [each for each in PRODUCTS if query.lower() in each.name.lower()]
                shown, number, count = _page_of(matching, request, 8)
                return page("Products", markup.catalogue(shown, query) + markup.pager("/", number, count, q=query))
            case ["product", code] if code in _BY_CODE:
                return page(_BY_CODE[code].name, markup.product_sheet(_BY_CODE[code]))
            case ["guide"]:
                return page("How to brew loose tea", markup.GUIDE)
            case ["login"] if request.fields.get("password") == self.password:
                self._sessions[session := secrets.token_hex(16)] = request.fields.get("username", "")
                cookie = f"steep={session}; HttpOnly; Path=/"
                return Reply(status=303, headers={"Location": "/orders", "Set-Cookie": cookie})
            case ["login"]:
                return page("Sign in", markup.login_form("That password is wrong." if request.method == "POST" else ""))
            case ["logout"]:
                self._sessions.pop(request.cookies.get("steep", ""), None)
                return Reply(status=303, headers={"Location": "/"})
            case ["orders" | "orders.csv" | "order" | "news" | "account"] if not signed_in:
                return Reply(status=303, headers={"Location": "/login"})
            case ["orders"]:
                town = request.fields.get("town")
                in_town = [each for each in self.orders if town in (None, each.town)]
                orders, number, count = _page_of(in_town, request, 10)
                pager = markup.pager("/orders", number, count, **({"town": town} if town else {}))
                return page("Orders", markup.order_table(orders) + pager)
            case ["orders.csv"]:
                return Reply(self._export(), kind="text/csv", headers={"Content-Disposition": "attachment"})
            case ["order"] if request.method == "POST" and (order := self._place(request.fields)):
                return page("Order placed", markup.receipt(order, wrapped="wrap" in request.fields))
            case ["order"]:
                problem = "Give a product, a quantity and a town." if request.method == "POST" else ""
                return page("New order", markup.order_form(request.fields.get("product", ""), problem))
            case ["account"]:
                return page("Account", markup.account(self._sessions[request.cookies["steep"]]))
            case ["news"]:
                if "remove" in request.fields:
                    self.news = [each for at, each in enumerate(self.news) if str(at) != request.fields["remove"]]
                elif request.method == "POST":
                    self.news.insert(0, (request.fields.get("title", ""), request.fields.get("text", "")))
                return page("Shop news", markup.news(self.news))
        return page("Not found", "<h1>There is no such page</h1>", 404)

    def _place(self, fields: dict[str, str]) -> Order | None:
        product = _BY_CODE.get(fields.get("product", ""))
        quantity, town = fields.get("quantity", ""), fields.get("town", "")
        if not (product and quantity.isdecimal() and len(quantity) < 4 and int(quantity) and town.strip()):
            return None
        day = self.orders[-1].day + dt.timedelta(1)
        self.orders.append(Order(f"{len(self.orders) + 1:04}", day, town.strip(), product, int(quantity)))
        return self.orders[-1]

    def _export(self) -> str:
        file = io.StringIO()
        rows = [(each.number, each.day, each.product.name, each.quantity, f"{each.total:.2f}") for each in self.orders]
        csv.writer(file).writerows([("Order", "Date", "Product", "Quantity", "Total"), *rows])
        return file.getvalue()


class _KernelsShop(Shop):
    """It has the same address after a restart, since notes and workflows name their pages by address."""

    def _preferred_ports(self) -> range:
        # Each state folder has its own, below those that systems hand out. Kernels that share one take the next free.
        first = 20_000 + zlib.crc32(bytes(locate_home(None))) % 10_000
        return range(first, first + 20)


def shop() -> Shop:
    """The kernel's one demo shop, started on first use. Each call puts its orders and news back as they were.

    >>> tab = bl.open(demo.shop().url)
    """
    global _running
    if _running is None or _running.closed:
        _running = _KernelsShop()
    _running.orders, _running.news = past_orders(), []
    return _running


def _page_of(items: Sequence[T], request: Request, size: int) -> tuple[Sequence[T], int, int]:
    """The items of the page that was asked for, its number, and the number of pages."""
    count, asked = max(1, math.ceil(len(items) / size)), request.fields.get("page", "")[:6]
    number = min(max(1, int(asked)), count) if asked.isdecimal() else 1
    return items[(number - 1) * size : number * size], number, count
