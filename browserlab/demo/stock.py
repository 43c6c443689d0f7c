"""What the demo shop sells and has sold. It is made up, and the same on every run."""

import datetime as dt
from dataclasses import dataclass

_KINDS = (("Kettle", 19.9), ("Teapot", 24.5), ("Mug", 7.9), ("Caddy", 11.0), ("Tray", 16.4), ("Bowl", 9.5))
_FINISHES = (("", "#3d7a6b", 1), ("Copper ", "#b8683c", 2.5), ("Indigo ", "#46558f", 1.4), ("Ochre ", "#c9962e", 1.2))
_TOWNS = ("Porto", "Lyon", "Graz", "Turku", "Ghent", "Leeds", "Brno")


@dataclass(frozen=True)
class Product:
    code: str
    name: str
    kind: str
    colour: str
    price: float
    stock: int


@dataclass(frozen=True)
class Order:
    number: str
    day: dt.date
    town: str
    product: Product
    quantity: int

    @property
    def total(self) -> float:
        return round(self.product.price * self.quantity, 2)


PRODUCTS = [
    Product(
        f"{417 + 7 * number:05}",
        (finish + kind).capitalize(),
        kind,
        colour,
        round(price * factor, 1),
        (number * 37 + 12) % 53,
    )
    for number, ((finish, colour, factor), (kind, price)) in enumerate((f, k) for f in _FINISHES for k in _KINDS)
]


def past_orders() -> list[Order]:
    first = dt.date(2026, 1, 5)
    return [
        Order(f"{n + 1:04}", first + dt.timedelta(n * 3), _TOWNS[n * n % 7], PRODUCTS[n * 5 % 24], 1 + n * 13 % 40)
        for n in range(36)
    ]
