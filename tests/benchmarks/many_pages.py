"""`lab.map` over a shop. Opening and closing the tabs is timed, and starting the browser is not."""

import asyncio
import contextlib
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from playwright.async_api import async_playwright

from tests.benchmarks.shop import check_products, shop
from tests.benchmarks.timing import Row, race
from tests.site import LOOPBACK_ONLY

PAGES, TABS = 80, 4
READ_PRODUCTS = """[...document.querySelectorAll(".product")].map((each) =>
  [each.querySelector(".name").innerText, Number(each.querySelector(".price").innerText)])"""
BLOCK_PICTURES = (("Network.enable", {}), ("Network.setBlockedURLs", {"urls": ["*.jpg"]}))


def read_products(tab):
    return tab.scrape(".product", {"name": ".name", "price": ".price"})


def our_map(lab, urls, **options):
    frame = lab.map(read_products, urls, progress=False, **options)
    check_products(zip(frame["name"], frame["price"], strict=True), len(urls))


def check_pages(pages):
    check_products([product for page in pages for product in page], PAGES)


async def _abort_assets(route):
    if route.request.resource_type in ("image", "font", "media"):
        await route.abort()
    else:
        await route.continue_()


async def _playwright_map(context, urls, *, assets):
    remaining, pages = list(urls), []

    async def work():
        page = await context.new_page()
        if not assets:
            await page.route("**/*", _abort_assets)
        while remaining:
            await page.goto(remaining.pop())
            pages.append(await page.evaluate(READ_PRODUCTS))
        await page.close()

    await asyncio.gather(*(work() for _ in range(TABS)))
    check_pages(pages)


@contextlib.contextmanager
def playwright_map(executable):
    """Playwright's async API, on a thread apart from its blocking one."""
    with ThreadPoolExecutor(1) as thread:
        runner = asyncio.Runner()

        def run(coroutine):
            return thread.submit(runner.run, coroutine).result()

        playwright = run(async_playwright().start())
        browser = run(playwright.chromium.launch(executable_path=executable, args=[LOOPBACK_ONLY]))
        context = run(browser.new_context())
        yield lambda urls, assets: run(_playwright_map(context, urls, assets=assets))
        run(browser.close())
        run(playwright.stop())
        thread.submit(runner.close).result()


def bench_map(load):
    def bare(urls, set_up):
        check_pages(load.bare.map(READ_PRODUCTS, urls, tabs=TABS, set_up=set_up))

    with shop(PAGES) as urls, playwright_map(load.executable) as theirs:
        for operation, assets, goal in (
            (f"map over {PAGES} shop pages, {TABS} at a time", True, 0.9),
            ("The same with assets=False, against aborting them", False, 0.55),
        ):
            times = race(
                partial(our_map, load.lab, urls, assets=assets),
                partial(theirs, urls, assets),
                partial(bare, urls, () if assets else BLOCK_PICTURES),
                rounds=2,
                rest=0.3,
            )
            yield Row(operation, *times, goal=goal)
