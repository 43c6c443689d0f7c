"""The workload's longer actions, some of which open tabs of their own. Each checks its result against the page."""

import contextlib
from collections.abc import AsyncIterator
from typing import Any

import pandas as pd

import browserlab as bl
from tests.soak.actions import click_once, random_word
from tests.soak.pages import BOOK_PATHS, FRUITS, ROWS, SHOP_PAGES, products
from tests.soak.seat import Seat, same


async def data(seat: Seat) -> None:
    tables = [source for source in await seat.do.data() if source.kind == "table"]
    same(len(tables), 1)
    same((await seat.use(tables[0]).to_frame()).to_numpy().tolist(), [[row, seat.number] for row in range(ROWS)])


async def fill(seat: Seat) -> None:
    values = {"Word": random_word(seat), "Fruit": seat.chance.choice(FRUITS), "Agree": seat.chance.random() < 0.5}
    await seat.do.fill(values)
    same(await seat.do.eval("[word.value, fruit.value, agree.checked]"), list(values.values()))


async def performance(seat: Seat) -> None:
    report = await seat.do.performance()
    first_byte = await seat.do.eval("performance.getEntriesByType('navigation')[0].responseStart / 1000")
    same(abs(report.ttfb - first_byte) < 0.002, True)
    same(report.requests["url"].str.endswith(f"/form?{seat.number}").any(), True)


async def emulate(seat: Seat) -> None:
    told = "[navigator.userAgent === word.dataset.agent, matchMedia('(prefers-color-scheme: dark)').matches]"
    await seat.do.eval("text => { word.dataset.agent = text }", agent := random_word(seat))
    await seat.do.emulate(user_agent=agent, color_scheme="dark")
    same(await seat.do.eval(told), [True, True])
    await seat.do.emulate(reset=True)
    same(await seat.do.eval(told), [False, False])


async def trace(seat: Seat) -> None:
    async with seat.inside(seat.lab.trace()) as recording:
        await click_once(seat, "#add")
    steps = recording.to_frame()
    same(list(steps[steps["tab"] == seat.tab.id]["action"]), ["eval", "click", "eval"])


@contextlib.asynccontextmanager
async def _second_tab(seat: Seat, path: str, session: str | None = None) -> AsyncIterator[tuple[Any, int]]:
    """Its methods and its page's number. One that is left open is used again, until `restore` closes it."""
    number, url = seat.pick_page(path)
    tab = seat.use(await seat.use(seat.lab).open(url, name=f"beside-{seat.name}", session=session))
    yield tab, number
    await tab.close()


def _all_products(number: int) -> list[dict[str, object]]:
    return [product for page in range(1, SHOP_PAGES + 1) for product in products(number, page)]


async def scrape(seat: Seat) -> None:
    async with _second_tab(seat, "/shop") as (tab, number):
        frame = await tab.scrape(next=True, quiet=True, progress=False)
        same(frame.to_numpy().tolist(), [list(each.values()) for each in _all_products(number)])


async def responses(seat: Seat) -> None:
    async with _second_tab(seat, "/shop") as (tab, number):
        frame = await tab.responses("/products", next=True, progress=False)
        same(frame.to_dict("records"), _all_products(number))


async def init_script(seat: Seat) -> None:
    word = random_word(seat)
    async with _second_tab(seat, "/plain") as (tab, _):
        async with seat.inside(await tab.add_init_script("text => { window[text] = true }", f"_{word}")):
            await tab.reload()
            same(await tab.eval("text => text in window", f"_{word}"), True)
        await tab.reload()
        same(await tab.eval("text => text in window", f"_{word}"), False)


async def session(seat: Seat) -> None:
    name, lab = random_word(seat), seat.use(seat.lab)
    tab = await lab.open(seat.tab.url.replace("/form", "/plain"), session=name)
    await seat.use(tab).eval("text => { document.cookie = text }", cookie := f"session={name}")
    same([await seat.use(each).eval("document.cookie") for each in (tab, seat.tab)], [cookie, ""])
    await lab.close_session(name)
    same((tab.closed, name in await lab.sessions()), (True, False))


def _raise_for_failed_pages(frame: pd.DataFrame) -> None:
    """The verdict judges a row's error like any other."""
    for error in frame["error"].dropna():
        kind, _, text = error.partition(": ")
        raise getattr(bl, kind, AssertionError)(text)


def _read_book(tab: bl.Tab) -> dict[str, object]:
    return {"title": tab.title, "width": tab.eval("document.images[0].naturalWidth")}


async def map_pages(seat: Seat) -> None:
    number, site = seat.chance.randrange(10**9), seat.chance.choice(seat.sites)
    paths = [f"{path}?{number}" for path in BOOK_PATHS]
    urls = [site + path for path in paths]
    frame = await seat.use(seat.lab).map(_read_book, urls, concurrency=2, assets=False, progress=False)
    _raise_for_failed_pages(frame)
    same(frame[["title", "width"]].to_numpy().tolist(), [[f"Book {path}", 0] for path in paths])


async def crawl(seat: Seat) -> None:
    number, url = seat.pick_page(BOOK_PATHS[0])
    frame = await seat.use(seat.lab).crawl(url, follow="/book/", concurrency=2, delay=0, progress=False)
    _raise_for_failed_pages(frame)
    same(sorted(frame["title"]), sorted(f"Book {path}?{number}" for path in BOOK_PATHS))


# Each with its weight beside those of the other actions, and the record that it must leave in the audit log.
FEATURES = {
    data: (0.5, "data"),
    fill: (1, "fill"),
    performance: (1, "performance"),
    emulate: (1, "emulate"),
    trace: (0.5, "click"),
    scrape: (0.3, "scrape"),
    responses: (0.3, "responses"),
    init_script: (0.3, "add_init_script"),
    session: (0.5, "close_session"),
    map_pages: (0.3, "map"),
    crawl: (0.3, "crawl"),
}
