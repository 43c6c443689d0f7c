"""Inferred fields: of named items, of later pages, and from one picked value."""

import pytest

import browserlab as bl
from tests.extract.test_main_list import NAMES, PRICES, each, inside, scraped
from tests.frames import columns

pytestmark = pytest.mark.slow
BADGES = [None] * 5 + ["Rare", None]


def card(at, name, price):
    badge = "<i class=badge>Rare</i>" if BADGES[at] else ""
    return f"<li class=card><h3>{name}</h3>{badge}<b class=price>{price}</b>"


@pytest.fixture
def two_pages(show, site):
    def open_first(item):
        later = site.page(f"<ul>{each(item, range(4, 7))}</ul>")
        return show(f'<ul>{each(item, range(4))}</ul><a rel=next href="{later}">Next page</a>')

    return open_first


def test_a_list_source_and_its_code_have_the_fields_of_later_pages(two_pages):
    tab = two_pages(card)
    source = tab.data()[0]
    frame = source.to_frame(progress=False)
    assert columns(frame) == {"title": NAMES, "price": PRICES, "badge": BADGES}
    assert eval(source.code, {"tab": tab, "bl": bl}).equals(frame)


def test_a_recorded_step_has_the_fields_of_later_pages(two_pages):
    tab = two_pages(card)
    with tab.record() as recording:
        tab.scrape(next=True, quiet=True, progress=False)
    assert [step.kind for step in recording.workflow.steps] == ["navigate", "extract"]
    assert list(recording.workflow.steps[-1].fields) == ["title", "price", "badge"]


def test_a_badge_on_a_later_page_does_not_shift_fields_that_share_a_class(two_pages):
    def item(at, name, price):
        badge = "<div class=css-7b1>Rare</div>" if BADGES[at] else ""
        texts = f"<div class=css-4k2>Made in {name}ton</div><div class=css-4k2>{name} ware</div>"
        return f"<li>{badge}<div class=css-9x1>{name}</div>{texts}<div>{price}</div>"

    found = list(scraped(two_pages(item), next=True).values())
    origins, kinds = [f"Made in {name}ton" for name in NAMES], [f"{name} ware" for name in NAMES]
    assert found == [NAMES, origins, kinds, PRICES, BADGES]


@pytest.mark.parametrize("is_framed", [False, True])
def test_the_fields_of_named_items_are_found(show, site, is_framed):
    terms = inside("dl", lambda _, name, price: f"<dt>{name}<dd class=price>{price}")
    tab = show(inside("ul", card) + (f'<iframe src="{site.page(terms)}"></iframe>' if is_framed else terms))
    assert columns(tab.scrape("dt", fields=True)) == {"term": NAMES, "price": PRICES}


def test_finding_fields_says_what_is_wrong_with_the_item(show):
    tab = show(inside("ul", card))
    with pytest.raises(bl.InvalidArgumentError, match="not a valid CSS selector"):
        tab.scrape("li[", fields=True)
    with pytest.raises(bl.InvalidArgumentError, match="needs a CSS selector"):
        tab.scrape(bl.by(role="listitem"), fields=True)
    with pytest.raises(bl.NoRowsError, match="matched nothing"):
        tab.scrape("dt", fields=True, timeout=2)


@pytest.mark.parametrize(
    "values",
    [
        "<span class=price>{}</span> <span class=stock>{} left</span>",
        "<span class='small price'>{}</span> <span class='small stock'>{} left</span>",
        "<span class=cell>{}</span> <span class=cell>{} left</span>",
        "<span class=price><b>{}</b></span> <span class=stock><b>{} left</b></span>",
    ],
)
def test_one_example_value_is_not_mixed_with_its_neighbours(show, values):
    tab = show(inside("ul", lambda at, name, price: f"<li><h3>{name}</h3><p>{values.format(price, at)}</p>"))
    assert columns(tab.scrape_like({"price": "$24.50"}, quiet=True)) == {"price": PRICES}


def test_links_on_lines_of_their_own_are_a_list(show):
    tab = show("<h1>Packages</h1>" + each(lambda at, name, _: f"<a href=/{at}.whl>{name}</a><br>"))
    assert scraped(tab)["title"] == NAMES


def test_a_byline_gives_each_value_once_and_without_its_full_stop(show):
    def post(at, name, _):
        published = f"<p>Published: <time datetime=2024-03-0{at + 1}>{at + 1} March 2024</time></p>"
        return (
            f"<article><h2><a href=/{at}>{name}</a></h2>{published}<div>In <a href=/c{at}>{name}s</a>.</div></article>"
        )

    found = scraped(show(each(post)))
    assert [name for name in found if name.startswith("published")] == ["published"]
    assert [f"{name}s" for name in NAMES] in found.values()
