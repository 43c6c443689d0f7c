import pytest

import browserlab as bl
from tests.frames import columns

CARDS = """<html lang=de><base href=/shop/><ul>
<li class=product data-id=007 data-weight=1.250><h3><a href=kettle>Kettle</a></h3><s hidden class=price>1</s><b class=price>1.219,90 €</b><i>hot</i><i>new</i>
<li class=product data-id=120 data-weight=0.400><h3>Tea<br>pot</h3>
<li class=product hidden><h3>Template</h3></ul>"""


def test_each_kind_of_field(show, site):
    fields = {
        "name": "h3",
        "url": "a@href",
        "id": "@data-id",
        "kg": "@data-weight",
        "price": ".price",
        "tags": ["i"],
        "html": "h3@html",
    }
    assert columns(show(CARDS).scrape("li.product", fields)) == {
        "name": ["Kettle", "Tea pot"],
        "url": [f"{site.url}/shop/kettle", None],
        "id": ["007", "120"],
        "kg": [1.25, 0.4],
        "price": [1219.9, None],
        "tags": [["hot", "new"], []],
        "html": ['<a href="kettle">Kettle</a>', "Tea<br>pot"],
    }


def test_a_data_attribute_is_not_read_in_the_language_of_the_page(show):
    with pytest.warns(bl.BrowserlabWarning, match="two ways"):
        assert show("<html lang=de><p data-kg=1.250>a").scrape("p", {"kg": "@data-kg"})["kg"].tolist() == ["1.250"]


def test_children_siblings_and_selectors_with_an_at_sign(show):
    tab = show("<dl><dt><a href='mailto:a@b.test'>Mail</a> us<dd><b>1</b><dt>Call<dd><b>2</b></dl>")
    fields = {"own": "@own_text", "mail": "> a[href*='a@b']", "n": "+ dd b"}
    assert columns(tab.scrape("dt", fields)) == {"own": ["us", "Call"], "mail": ["Mail", None], "n": [1, 2]}


def test_items_in_shadows_frames_and_by_description(show, site):
    inner = "<x-card><template shadowrootmode=closed><h3>Mug</h3></template></x-card>" * 2
    assert show(f"<iframe src={site.cross_site(inner)}></iframe>").scrape("x-card", "h3")["h3"].tolist() == ["Mug"] * 2
    assert show(CARDS).scrape(bl.by(role="heading"))["text"].tolist() == ["Kettle", "Tea pot"]


def test_skeletons_are_waited_out(show):
    tab = show("<ul id=l><li><li></ul><script>setTimeout(() => l.innerHTML = '<li><b>A</b><li><b>B</b>', 600)</script>")
    assert tab.scrape("li", {"name": "b"})["name"].tolist() == ["A", "B"]


def test_a_password_is_never_scraped(show):
    tab = show("<p>Key <input type=password value=sesame><p><input value=plain>")
    shown = tab.scrape("p", {"a": "", "b": "@html", "c": "input@value", "d": "input"}).to_csv()
    assert ("plain" in shown, "sesame" in shown) == (True, False)


@pytest.mark.parametrize(
    ("html", "status", "reason"),
    [
        ("<p>Oops", 500, "not_loaded"),
        ("<div role=progressbar style='height:9px'></div>", 200, "not_loaded"),
        ("<p>Forbidden", 403, "blocked"),
        ("<h1>Verify you are human</h1>", 200, "blocked"),
        ("<input type=password>", 200, "blocked"),
        ("<p>Other things", 200, "item"),
        ("<li>Bare", 200, "fields"),
    ],
)
def test_zero_rows_says_which_cause(lab, site, html, status, reason):
    with pytest.raises(bl.NoRowsError, match=reason.replace("_", " ")) as caught:
        lab.open(site.add(html, status=status)).scrape("li", {"name": "h3"}, timeout=0)
    assert caught.value.reason == reason


def test_a_bad_or_idle_field_is_named(show):
    tab = show(CARDS)
    with pytest.raises(bl.InvalidArgumentError, match="'price' is not a valid"):
        tab.scrape("li", {"name": "h3", "price": "b["})
    with pytest.warns(bl.BrowserlabWarning, match="'cost' matched nothing"):
        tab.scrape("li", {"name": "h3", "cost": ".cost"})


ITEMS = [("Kettle", "19.90"), ("Teapot", "24.50"), ("Mug", "7.00"), ("Tray", "19.90")]


def each(template, items=ITEMS):
    return "".join(template.format(name=name, price=price, n=n) for n, (name, price) in enumerate(items))


MENU = "<nav><ul><li><a href=/>Kettle</a><li><a href=/>Sale</a></ul></nav>"
LAYOUTS = {
    "cards": MENU
    + "<main><ul>"
    + each(
        "<li class='card c{n}'><h3><a href=/{n}>{name}</a></h3><p><span class=cost>€{price}</span> <span class=left>{n} left</span>"
    )
    + "</ul></main>",
    "no classes": MENU
    + "<div>"
    + each("<div><span>{name}</span> <span>{price}</span></div>")
    + "</div><div><div><span>Help</span></div></div>",
    "table": "<table><tr><th>No<th>Name<th>Price"
    + each("<tr><td>{n}<td><a href=#>{name}</a><td>{price}")
    + "<tr><td colspan=3>End</table>",
    "grid of rows": "".join(
        "<div class=row>"
        + each("<div class=col><div class='tile'><b>{name}</b><i>{price}</i></div></div>", part)
        + "</div>"
        for part in (ITEMS[:3], ITEMS[3:])
    ),
    "a badge shifts the parts": "<section>"
    + each("<article><span>{name}</span><span class=x1f>{price}</span></article>").replace(
        "<article>", "<article><span class=badge>New</span>", 1
    )
    + "</section>",
    "advertisements between": "<div id=list>"
    + each("<div class=hit><h2>{name}</h2><em>{price}</em></div><div class=ad><h2>Buy more</h2></div>")
    + "</div>",
    "a sale": "<ul>"
    + each("<li class=p><h2>{name}</h2><span class=amount>{price}</span>").replace(
        "<span class=amount>7.00</span>",
        "<del><span class=amount>9.00</span></del> <ins><span class=amount>7.00</span></ins>",
    )
    + "</ul>",
    "own text": "<ol>" + each("<li>{name} <small>{price}</small>") + "</ol>",
    "split price": "<ul>"
    + each("<li><h4>{name}</h4><p class='md:w-1/2'><span>$</span><span>{price}</span></p>")
    + "</ul>",
    "shadows": each("<x-card><template shadowrootmode=open><h3>{name}</h3><b>{price}</b></template></x-card>"),
    "also recommended": "<aside><div class=card><h3>Kettle</h3><b>19.90</b></div></aside><main>"
    + each("<div class=card><h3>{name}</h3><b>{price}</b></div>")
    + "</main>",
}


@pytest.mark.parametrize("kind", LAYOUTS)
@pytest.mark.parametrize(
    "example", [{"name": "Kettle", "price": "19.90"}, {"name": "mug", "price": 7.0}, {"name": "Teapot"}], ids=str
)
def test_one_row_gives_every_row_and_a_call_that_does_the_same(show, kind, example, capsys):
    tab = show(LAYOUTS[kind])
    frame = tab.scrape_like(example)
    wanted = {"name": [name for name, _ in ITEMS], "price": [float(price) for _, price in ITEMS]}
    assert columns(frame) == {name: wanted[name] for name in example}
    assert capsys.readouterr().out == frame.attrs["call"] + "\n"
    assert eval(frame.attrs["call"]).equals(frame)


def test_an_example_may_have_an_address_and_rows_may_lack_a_field(show, site):
    tab = show(
        "<ul>" + each("<li class=p><a href=/p/{n}>{name}</a><b>{price}</b>") + "<li class=p><a href=/p/4>Bowl</a></ul>"
    )
    frame = tab.scrape_like({"url": "/p/1", "price": "24.50"})
    assert (frame["url"].tolist(), columns(frame)["price"][-1]) == ([f"{site.url}/p/{n}" for n in range(5)], None)


@pytest.mark.parametrize(
    ("example", "words"),
    [({"name": "Samovar"}, "does not show 'Samovar'"), ({"a": "Kettle", "b": "Mug"}, "nothing that repeats")],
)
def test_an_example_that_is_no_row_is_refused(show, example, words):
    with pytest.raises(bl.NotFoundError, match=words):
        show(LAYOUTS["table"]).scrape_like(example, timeout=0)
