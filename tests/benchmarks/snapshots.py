"""Snapshots of pages with a real stylesheet."""

import gzip
import os
import random
import re
from importlib.resources import files
from pathlib import Path

from tests.benchmarks.timing import Row, race

STYLESHEET = files("mkdocs") / "themes/mkdocs/css/bootstrap.min.css"
HOW_TO_GET_ARTICLES = (
    "First snapshot of a real page: left out. Set ARTICLES to a folder of saved pages (*.html or *.html.gz), "
    "such as html/ in https://github.com/scrapinghub/article-extraction-benchmark."
)
MOST_ARTICLES = 30
# The least that a snapshot must do: ask for each element's style, and send the text.
BARE_WALK = """[...document.querySelectorAll("body *")].filter((each) => getComputedStyle(each).display != "none").length
    + document.body.innerText"""


def stylesheet_link(site):
    return f'<link rel=stylesheet href="{site.add(STYLESHEET.read_bytes(), headers={"Content-Type": "text/css"})}">'


def controls_page(count):
    section = (
        "<section><h2>Item {0}</h2><p>About item {0}.</p><a href=/item/{0}>Open {0}</a> <button>Buy {0}</button> "
        "<label>Note {0} <input></label> <label><input type=checkbox> Gift {0}</label></section>"
    )
    return "<main>" + "".join(section.format(n) for n in range(count // 4))


def read_article(path):
    """Its HTML, without an instruction to go to another page."""
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return re.sub(r"(?i)<meta[^>]*http-equiv=.?refresh[^>]*>", "", data.decode(errors="replace"))


def bench_snapshot(load):
    tab, page = load(stylesheet_link(load.site) + controls_page(2000))
    ours, theirs = (lambda: tab.snapshot().text), (lambda: page.aria_snapshot(mode="ai"))
    times = race(ours, theirs, lambda: load.bare.eval(BARE_WALK), rounds=17, rest=0.2)
    for text in (ours(), theirs()):
        assert all(f'"{word} {n}"' in text for word in ("Open", "Buy", "Note", "Gift") for n in range(500))
    yield Row("Snapshot of 2,000 controls, against AI mode", *times, goal=0.35)
    yield Row("The same snapshot's size", len(ours()), len(theirs()), goal=0.45, unit="characters")


def bench_first_snapshot(load):
    if not os.environ.get("ARTICLES"):
        print(HOW_TO_GET_ARTICLES)
        return
    folder = Path(os.environ["ARTICLES"])
    paths = sorted([*folder.glob("*.html"), *folder.glob("*.html.gz")])
    assert paths, f"ARTICLES names {folder}, which holds no *.html or *.html.gz."
    paths = paths[:: max(1, len(paths) // MOST_ARTICLES)]
    random.Random(0).shuffle(paths)
    link, (tab, page) = stylesheet_link(load.site), load("")
    articles = (read_article(path) + link for path in [paths[-1], *paths])  # The first round only warms up.
    times = race(
        lambda: tab.snapshot().text,
        lambda: page.aria_snapshot(mode="ai"),
        lambda: load.bare.eval(BARE_WALK),
        rounds=len(paths),
        before=lambda: load(next(articles)),
        rest=0.05,
    )
    yield Row("First snapshot of a real page", *times, goal=0.35)
