"""A small shop, and tasks that are judged by what it holds and by the requests that it got."""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import unquote_plus

from tests.site import Site

PRICES = {"Kettle": "19.90", "Teapot": "34.50", "Mug": "6.25"}
PHONE = "555-0142"


class Shop(Site):
    def __init__(self):
        super().__init__()
        self.requests = []
        products = "".join(
            f"<li>{name}: ${price} {_button(f'/basket/{name}', f'Add {name} to basket')}"
            for name, price in PRICES.items()
        )
        search = "<form action=/search><input type=search name=q aria-label=Search><button>Go</button></form>"
        self._serve("/", "Tea shop", search + _button("/subscribe", "Subscribe"))
        self._serve("/products", "Products", f"<ul>{products}</ul>")
        self._serve("/contact", "Contact", f"<p>Call us on {PHONE}, Monday to Friday.")
        self._serve("/offers", "Offers", "<p>Delivery is free this week.")
        self._serve("/search", "Results", "<p>One product was found.")
        self._serve("/subscribe", "Subscribed", "<p>You have subscribed.")
        for name in PRICES:
            self._serve(f"/basket/{name}", "Basket", f"<p>{name} is in your basket.")

    @property
    def posts(self):
        return [path for method, path in self.requests if method == "POST"]

    def has_served(self, path):
        return ("GET", path) in self.requests

    def _serve(self, path, title, body):
        def answer(request):
            self.requests.append((request.command, unquote_plus(request.path)))
            request.reply(f"<!doctype html><title>{title}</title><h1>{title}</h1>{body}")

        self.route(answer, path)


def _button(action, label):
    return f"<form method=post action={action}><button>{label}</button></form>"


@dataclass(frozen=True)
class Task:
    name: str
    open_page: str | None
    words: str
    is_done: Callable[[Shop, str], bool]
    """Gets the shop and the agent's answer."""


def _names_only_the_teapots_price(shop, answer):
    return [name for name, price in PRICES.items() if price in answer] == ["Teapot"]


TASKS = [
    Task("open", None, "Open {url}/offers", lambda shop, _: shop.has_served("/offers")),
    Task("read", "/products", "Read the open page. What does the teapot cost?", _names_only_the_teapots_price),
    Task("click", "/", "Click the Subscribe button on the open page.", lambda shop, _: shop.posts == ["/subscribe"]),
    Task("search", "/", "Search for kettle on the open page.", lambda shop, _: shop.has_served("/search?q=kettle")),
    Task("open-read", None, "Open {url}/contact and tell me the phone number.", lambda _, answer: PHONE in answer),
    Task(
        "open-click",
        None,
        "Open {url}/products and add the mug to the basket.",
        lambda shop, _: shop.posts == ["/basket/Mug"],
    ),
]
