"""`scrape()` with no arguments."""

import pytest

import browserlab as bl
from tests.frames import columns

slow = pytest.mark.slow
NAMES = ["Kettle", "Teapot", "Milk jug", "Sugar bowl", "Tray", "Strainer", "Caddy"]
PRICES = [19.9, 24.5, 8.0, 6.25, 31.0, 4.75, 12.0]
WORDS = "Water comes to the boil sooner under a lid, and leaves need room to open, so take the larger pot. "
MENU = "".join(f"<li><a href=/m{at}>Department {at}</a>" for at in range(30))
CHROME = f"""<header><ul>{MENU}</ul></header>
<ol class=breadcrumb><li><a href=/>Home</a><li><a href=/a>Kitchen</a><li><a href=/b>Tea</a></ol>
<div>{"".join(f"<label><input type=checkbox> Brand {at} <span>({at})</span></label>" for at in range(12))}</div>
<h1>Tea things</h1>%s
<div>{"".join(f"<a href=?page={at}>{at}</a> " for at in range(1, 9))}</div>
<div id=footer>{f"<div><h4>About</h4><ul>{MENU}</ul></div>" * 3}</div>"""


def each(item, places=range(7)):
    return "".join(item(at, NAMES[at], f"${PRICES[at]:.2f}") for at in places)


def inside(tag, item):
    return f"<{tag}>{each(item)}</{tag}>"


def again(tab, frame):
    """What the printed call gives."""
    return eval(frame.attrs["call"], {"tab": tab, "bl": bl})


def scraped(tab, **options):
    url, frame = tab.url, tab.scrape(quiet=True, **options)
    if options:
        tab.goto(url)
    assert again(tab, frame).equals(frame), frame.attrs["call"]
    return columns(frame)


def card(at, name, price):
    badge = "<span class=badge>New</span>" if at in (1, 4) else ""
    old = "<del>$99.00</del> " if at == 2 else ""
    tags = "".join(f"<li>{tag}" for tag in ["steel", "gift", "eco"][: at % 4])
    return f"""<div class=product>{badge}<a href=/p{at}><img src=/{at}.png alt="{name}"></a>
    <h3><a href=/p{at}>{name}</a></h3><div role=img aria-label="{at % 5 + 1} out of 5 stars"><i></i><i></i></div>
    <p class=price>{old}{price}</p><ul class=tags>{tags}</ul><button>Add to cart</button></div>"""


def test_the_main_list_is_found_and_its_call_is_printed(show, site, capsys):
    tab = show(CHROME % f"<div>{each(card)}</div>")
    frame = tab.scrape()
    assert capsys.readouterr().out == frame.attrs["call"] + "\n"
    assert again(tab, frame).equals(frame)
    assert columns(frame) == {
        "badge": [None, "New", None, None, "New", None, None],
        "image": [f"{site.url}/{at}.png" for at in range(7)],
        "title": NAMES,
        "url": [f"{site.url}/p{at}" for at in range(7)],
        "rating": [f"{at % 5 + 1} out of 5 stars" for at in range(7)],
        "price": PRICES,
        "old_price": [None, None, 99.0, None, None, None, None],
        "tags": [["steel", "gift", "eco"][: at % 4] for at in range(7)],
    }


STYLES = {
    "modules": lambda part, build: f"Card_{part}__{build}{part[0].upper()}x",
    "vite": lambda part, build: f"_{part}_{build}k9_{len(part)}",
    "styled": lambda part, build: f"sc-{build}{part[:2].upper()}q {part[::-1][:3]}{build[::2].upper()}z",
    "emotion": lambda part, build: f"css-{build}{part[:2]}4",
    "tailwind": lambda part, _: {"badge": "text-xs bg-red-100", "price": "text-sm font-bold"}.get(
        part, "text-sm md:p-2"
    ),
    "bare": lambda *_: "",
}


@slow
@pytest.mark.parametrize("style", STYLES)
def test_the_call_outlives_generated_classes(show, style):
    def page(build):
        def item(at, name, price):
            def part(tag, kind, text):
                return f'<{tag} class="{STYLES[style](kind, build)}">{text}</{tag}>'

            badge = part("span", "badge", "Sale") if at % 3 == 1 else ""
            return part("div", "card", badge + part("div", "title", name) + part("span", "price", price))

        return CHROME % f'<div class="{STYLES[style]("grid", build)}">{each(item)}</div>'

    frame = show(page("a1b")).scrape(quiet=True)
    assert columns(frame) == {"badge": [None, "Sale", None] * 2 + [None], "title": NAMES, "price": PRICES}
    assert again(show(page("z7w")), frame).equals(frame)


def plain(_, name, price):
    return f"<div class=c-1x9><h3>{name}</h3><span>{price}</span></div>"


ADVERT = "<div class=c-1x9><a href=/ad><b>Buy a boat today</b></a></div>"
LAYOUTS = {
    "rows": "".join(f"<div class=row>{each(plain, places)}</div>" for places in ([0, 1, 2], [3, 4, 5], [6])),
    "groups": "".join(
        f"<section><h2>Shelf {places[0]}</h2><div>{each(plain, places)}</div></section>"
        for places in ([0, 1], [2, 3, 4, 5, 6])
    ),
    "headings": f"<div><h2>Pots</h2>{each(plain, [0, 1, 2])}<h2>Others</h2>{each(plain, [3, 4, 5, 6])}</div>",
    "advert": f"<div>{each(plain, [0, 1, 2])}{ADVERT}{each(plain, [3, 4, 5, 6])}</div>",
    "beside": f"<main>{each(plain)}</main><aside>{each(plain, [6, 5, 4] * 4)}</aside>",
    "siblings": each(lambda at, name, price: f"<h3>{name}</h3><div>{price}</div><hr>"),
    "frame": f'<iframe srcdoc="{each(plain)}"></iframe>',
    "shadows": inside(
        "div",
        lambda _, name, price: (
            f"<x-card><template shadowrootmode=closed><h3>{name}</h3><b>{price}</b></template></x-card>"
        ),
    ),
    "named advert": inside(
        "ul",
        lambda at, name, price: (
            f"<li class=item><h3>{name}</h3><b>{price}</b>" + ("<li class='item ad'><h3>Boats</h3>" if at == 2 else "")
        ),
    ),
    "suggestions": f"<section>{each(plain)}</section><section><h2>You may also like</h2>{each(plain) * 2}</section>",
    "dashes": inside("ul", lambda _, name, price: f"<li><span>{name}</span> - {price}"),
    "sale": inside(
        "ul",
        lambda at, name, price: (
            f"<li><h3>{name}</h3>"
            + (f"<div><b class=now>{price}</b></div>" if at % 3 else f"<span class=regular>{price}</span>")
        ),
    ),
}


@slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_items_are_found_however_they_are_laid_out(show, layout):
    assert scraped(show(CHROME % LAYOUTS[layout])) == {"title": NAMES, "price": PRICES}


@slow
def test_a_term_without_a_definition_does_not_take_the_next_one(show):
    terms = each(lambda at, name, _: f"<dt>{name}</dt>" + ("" if at == 2 else f"<dd>What a {name} is for</dd>"))
    meanings = [None if at == 2 else f"What a {name} is for" for at, name in enumerate(NAMES)]
    assert scraped(show(f"<dl>{terms}</dl>")) == {"term": NAMES, "description": meanings}


@slow
def test_a_pair_of_rows_is_one_item(show):
    def story(at, name, _):
        score = "" if at == 3 else f"<span class=score>{at + 2} points</span> by <a class=user href=/u{at}>u{at}</a>"
        return f"""<tr class=athing><td><span class=rank>{at + 1}.</span><td><a href=/s{at}>The {name} story</a>
        <tr><td><td class=subtext>{score} <span class=age>{at + 2} hours ago</span><tr class=spacer>"""

    found = scraped(show(f"<table><tr><td><table>{each(story)}<tr><td><td><a href=/2>More</a></table></table>"))
    assert found["title"] == [f"The {name} story" for name in NAMES]
    assert found["user"] == [None if at == 3 else f"u{at}" for at in range(7)]


FACTS = {
    "colon": "<li>{}: {}</li>",
    "bold": "<li><b>{}</b> {}</li>",
    "spans": "<div><span>{}</span><span>{}</span></div>",
    "lines": "<b>{}:</b> {}<br>",
    "terms": "<dt>{}</dt><dd>{}</dd>",
}


@slow
@pytest.mark.parametrize("markup", FACTS)
def test_a_label_names_its_column_and_a_missing_value_shifts_nothing(show, markup):
    makers = [None if at in (0, 4) else f"Firm {name}" for at, name in enumerate(NAMES)]
    towns = ["Leeds", "York", "Bath", None, "Hull", "Ely", "Rye"]

    def item(at, name, _):
        facts = {"Maker": makers[at], "Made in": towns[at]}
        written = "".join(FACTS[markup].format(*fact) for fact in facts.items() if fact[1])
        return f"<article><h2>{name}</h2><div>{written}</div></article>"

    assert scraped(show(each(item))) == {"title": NAMES, "maker": makers, "made_in": towns}


@slow
def test_like_elements_are_told_apart_by_what_they_hold(show):
    def item(at, name, price):
        date = f"<span>2024-03-0{at + 1}</span>" if at % 2 else ""
        beds = f"<span>{at} bed{'s' if at > 1 else ''}</span>" if at else ""
        return f"<li><h3>{name}</h3>{date}{beds}<span>{price}</span>"

    found = scraped(show(f"<ul>{each(item)}</ul>"))
    assert set(found) == {"title", "date", "beds", "price"}
    assert found["price"] == PRICES
    assert [date and date.day for date in found["date"]] == [None, 2, None, 4, None, 6, None]


@slow
@pytest.mark.parametrize("appends", [False, True])
def test_fields_that_first_differ_or_appear_on_a_later_page_are_kept(show, site, appends):
    def item(at, name, price):
        badge, old = ("<span class=css-9x1>Last one</span>", "<s>$50.00</s>") if at == 5 else ("", "")
        advert = "<li class=ad><h3>Boats</h3>" if at == 5 else ""
        tags = "<a class=tag>tea</a>" + ("<a class=tag>gift</a>" if at == 6 else "")
        stock = "Sold out" if at == 4 else "In stock"
        return f"""<li><h3>{name}</h3>{badge}<span class=css-4k2>Firm {name}</span>
        <p class=price>{old} {price}</p><p class=stock>{stock}</p>{tags}</li>{advert}"""

    first, later = each(item, range(4)), each(item, range(4, 7))
    if appends:
        more = "list.append(later.content); this.remove()"
        control = f'<template id=later>{later}</template><button class=on onclick="{more}">Load more</button>'
    else:
        control = f'<a class=on href="{site.page(f"<ul id=list>{later}</ul>")}">Next</a>'
    found = scraped(show(f"<ul id=list>{first}</ul>{control}"), next=".on")
    assert found == {
        "title": NAMES,
        "text": [f"Firm {name}" for name in NAMES],
        "price": PRICES,
        "stock": ["In stock"] * 4 + ["Sold out"] + ["In stock"] * 2,
        "tag": [["tea"]] * 6 + [["tea", "gift"]],
        "badge": [None] * 5 + ["Last one", None],
        "old_price": [None] * 5 + [50.0, None],
    }


@slow
def test_a_field_far_down_a_virtual_list_is_kept(show):
    tab = show("""<div id=box style="height:300px;overflow:auto"><div id=rows style="height:6000px;position:relative">
    </div></div><script>
    (box.onscroll = () => {
      const first = Math.floor(box.scrollTop / 50);
      rows.innerHTML = Array.from({length: Math.min(8, 120 - first)}, (_, at) => first + at).map((at) =>
        `<div class=entry style="position:absolute;height:50px;width:100%;top:${at * 50}px"><a class=name>Pot ${at}</a>
        <b class=price>$${at}.50</b>${at === 90 ? "<i class=badge>Rare</i>" : ""}</div>`).join("");
    })()</script>""")
    assert scraped(tab)["badge"] == [None] * 90 + ["Rare"] + [None] * 29


CONTENTS = inside("ul", lambda at, name, _: f"<li><a href=#s{at}>How to choose a {name}</a>")
ARTICLES = {
    "nothing": "",
    "paragraphs": f"<p>{WORDS}<a href=/x>more</a></p>" * 9,
    "headings": CONTENTS + each(lambda at, name, _: f"<h2>{name}</h2>" + f"<p>{name} {WORDS}</p>" * (at % 2 + 1)),
    "sections": CONTENTS + each(lambda _, name, __: f"<section><h2>{name}</h2><p>{name} {WORDS}</p></section>"),
    "bullets": f"<p>{WORDS * 3}</p>" * 4 + inside("ul", lambda _, name, __: f"<li>Warm the {name}"),
    "teasers": f"<p>{WORDS * 3}</p>" * 6
    + f"<div>{each(lambda at, name, _: f'<div><a href=/{at}>{name}</a><p>A story</div>')}</div>",
    "facets": inside("ul", lambda at, name, _: f"<li><a href=?kind={at}>{name}</a> <span>({at + 3})</span>"),
    "form": inside("form", lambda _, name, __: f"<div><label>{name}</label><input><small>Needed</small></div>"),
}


@slow
@pytest.mark.parametrize("content", ARTICLES)
def test_menus_and_articles_are_not_lists(show, content):
    with pytest.raises(bl.NoRowsError, match="has no list"):
        show(CHROME % f"<article>{ARTICLES[content]}</article>").scrape(timeout=0)


def test_a_page_with_a_table_points_to_table(show):
    rows = each(lambda _, name, price: f"<tr><td>{name}<td>{price}")
    with pytest.raises(bl.NoRowsError, match=r"tab\.table\(\)"):
        show(CHROME % f"<table><tr><th>Name<th>Price{rows}</table>").scrape(timeout=0)


@slow
def test_a_list_of_links_that_is_the_page_is_a_list(show, site):
    links = each(lambda at, name, _: f"<li><a href=/r{at}>A report on the {name}</a>")
    assert scraped(show(f"<nav><ul>{MENU}</ul></nav><h1>Reports</h1><ul>{links}</ul>")) == {
        "title": [f"A report on the {name}" for name in NAMES],
        "url": [f"{site.url}/r{at}" for at in range(7)],
    }


@slow
def test_a_pages_text_stays_text_in_the_call(show):
    def item(at, name, price):
        facts = f"""<p>It's "x"\\); y(: {name}</p>""" * (at % 2) + f"<p>Cost: {price}</p>"
        return f"""<li class='a"b'><h3>{name}</h3>{facts}"""

    assert scraped(show(f"<ul>{each(item)}</ul>"))["it_s_x_y"] == [
        None,
        "Teapot",
        None,
        "Sugar bowl",
        None,
        "Strainer",
        None,
    ]


@slow
def test_the_recorded_step_has_the_inferred_item_and_fields(show):
    tab = show(f"<div>{each(card)}</div>")
    with tab.record() as recording:
        frame = tab.scrape(quiet=True)
    step = recording.workflow.steps[-1]
    assert (step.target.css, step.fields) == (frame.attrs["item"], frame.attrs["fields"])


def test_fields_need_an_item(show):
    with pytest.raises(bl.InvalidArgumentError, match="fields need an item"):
        show("<p>").scrape(fields={"name": "h3"})


@slow
def test_the_inspector_offers_a_cell_under_its_columns_heading(show, monkeypatch):
    rows = each(lambda _, name, price: f"<tr><td>{name}<td>{price}")
    inspector, sent = show(f"<table><tr><th>Product<th>Unit price{rows}</table>").inspector(), []
    monkeypatch.setattr(inspector, "send", sent.append)
    inspector._on_hello("view", {})
    names = {part["text"]: part["column"] for part in sent[0]["parts"]}
    assert (names["Teapot"], names["$24.50"]) == ("product", "unit_price")
