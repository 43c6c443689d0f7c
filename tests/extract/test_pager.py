"""Which control `tab.pager()` finds. The right one has the id "yes"."""

import pytest

ROWS = "".join(f"<tr><td>Kettle {n}<td>{n}.50" for n in range(4))
TABLE = f"<table id=rows><tr><th>Name<th>Price{ROWS}</table>"
OTHER = TABLE.replace("id=rows", "id=other")
CARDS = "<ul id=rows>" + "".join(f"<li class=card><h3>Kettle {n}</h3><p>Boils water" for n in range(4)) + "</ul>"
RIGHT = "<svg width=24 height=24 viewBox='0 0 24 24'><path d='M8.59 16.59 13.17 12 8.59 7.41 10 6l6 6-6 6z'/></svg>"
LEFT = "<svg width=24 height=24 viewBox='0 0 24 24'><path d='M15.41 16.59 10.83 12l4.58-4.59L14 6l-6 6 6 6z'/></svg>"
BLANK = "style='width:24px;height:24px'"
PICTURE = "<img width=300 height=150 alt=''>"

PAGERS = {
    "any address": "<a id=yes href=/older-kettles>Next</a>",
    "rel": "<a id=yes rel=next href=?c=x7>Onward</a>",
    "word": "<button disabled>Previous</button><button id=yes>Next</button>",
    "lone word": "<button id=yes>Next</button>",
    "German": "<a href=#>Zurück</a> <a id=yes href=#>Weiter</a>",
    "Russian": "<button id=yes>Следующая страница</button>",
    "Japanese": "<button>前へ</button><button id=yes>次へ</button>",
    "Japanese with a count": "<p>全47件中 1～4件を表示</p><a id=yes href=/list/b>次へ</a>",
    "Korean": "<button id=yes>다음</button>",
    "Turkish": "<button id=yes>Sonraki</button>",
    "unknown language with an address": "<a id=yes href=?page=2>Tudalen nesaf</a> <a href=?page=9>Olaf</a>",
    "older posts": "<a id=yes href='/search?updated-max=2020'>Older Posts</a>",
    "cursor": "<a id=yes href='?_next=ab'>Next page</a>",
    "arrow before the last-page arrow": "<div><button>«</button><button>‹</button><button id=yes>›</button><button>»</button></div>",
    "lone double arrow": "<div><a href=#>«</a> <a id=yes href=#>»</a></div>",
    "right to left": "<div dir=rtl><button>→</button><button id=yes>←</button></div>",
    "right to left with icons": f"<div dir=rtl><button>{RIGHT}</button><button id=yes>{LEFT}</button></div>",
    "Arabic digits": "<div dir=rtl><b>١</b> <button id=yes>٢</button> <button>٣</button></div>",
    "image": "<a id=yes href=#><img src=/img/arrow_next.gif width=20 height=20></a>",
    "image button": "<input id=yes type=image alt='Next page' width=20 height=20>",
    "shapes": f"<div><button disabled>{LEFT}</button><button id=yes>{RIGHT}</button></div>",
    "icon font": "<div><button><i>chevron_left</i></button><button id=yes><i>chevron_right</i></button><button><i>last_page</i></button></div>",
    "blank icons": f"<div>1–4 of 20 <span><button disabled {BLANK}></button><button disabled {BLANK}></button><button id=yes {BLANK}></button><button {BLANK}></button></span></div>",
    "numbers": "<div><a href=#>1</a> <b>2</b> <a id=yes href=#>3</a> … <a href=#>9</a></div>",
    "numbers with a mark": "<div><button>1</button>…<button>6</button><button aria-current=page>7</button><button id=yes>8</button></div>",
    "numbers with generated classes": "<div><button class=x1>1</button><button class=y2>2</button><button id=yes class=x1>3</button></div>",
    "numbers after a count": "<div>Page 1 of 3: <b>1</b> <a id=yes href=#>2</a> <a href=#>3</a></div>",
    "numbers beside page sizes": "<div>Show <b>10</b> <a href=#>25</a> <a href=#>50</a> rows <b>1</b> <a id=yes href=#>2</a></div>",
    "ranges": "<div><b>1-10</b> | <a id=yes href=#>11-20</a> | <a href=#>21-30</a></div>",
    "counting down": "<div><b>50</b> <a id=yes href=?page=49>49</a> <a href=?page=48>48</a></div>",
    "end of a block": "<div><a href=#>1</a> <a href=#>2</a> <b>3</b> <a id=yes href=#>...</a></div>",
    "next block": "<div><b>1</b> <a id=yes href=?page=2>2</a> <a href=?page=3>3</a> <a href=?page=4>다음</a></div>",
    "offset": "<a href=?offset=80>xx</a> <a id=yes href=?offset=20>yy</a>",
    "load more": "<button id=yes>Load more</button>",
    "load more of something": "<div><button id=yes>Show 20 more kettles</button></div>",
    "load more in French": "<button id=yes>Voir plus</button>",
    "beside a carousel": f"<div>{PICTURE}<button>‹</button><button>›</button></div><div><b>1</b> <button id=yes>2</button></div>",
    "postback": "<form method=post><input name=name required><div><span>1</span> <a id=yes href=\"javascript:__doPostBack('g','Page$2')\">2</a></div></form>",
    "form that names the page": "<form method=post><button id=yes name=page value=2>Next</button></form>",
    "with a filter": "<input placeholder='Filter names'><div><button>Previous</button><button id=yes>Next</button></div>",
    "inside a checkout": "<h1>Checkout</h1><div>1–4 of 12 <button id=yes>Next</button></div><div><button>Back</button><button>Next</button></div>",
}

NO_PAGERS = {
    "nothing": "",
    "disabled": "<div><button>1</button><b>2</b><button disabled>›</button><button>»</button></div>",
    "last number": "<div><a href=#>1</a> <a href=#>2</a> <b>3</b></div>",
    "last page": "<a href=?page=9>Last »</a>",
    "page sizes": "<div>Per page: <b>10</b> <a href=?size=20>20</a> <a href=?size=50>50</a></div>",
    "rating": "<div>Rate this: <button>1</button><button>2</button><button>3</button></div>",
    "shoe sizes": "<div><button class=active>38</button><button>39</button><button>40</button></div>",
    "years": "<div><b>2023</b> <a href=/archive/2024>2024</a> <a href=/archive/2025>2025</a></div>",
    "next article": "<a rel=next href=/blog/kettles>Next article</a>",
    "next chapter": f"<a rel=next href=/install.html>Next</a><p>{'How to boil water. ' * 20}",
    "carousel": "<div class=carousel><button>Previous</button><button>Next</button></div>",
    "unnamed carousel": f"<div>{PICTURE}<button>‹</button><button>›</button></div>",
    "calendar": "<div><button>‹</button> March 2026 <button>›</button></div>",
    "more text": f"<p>{'Kettles boil water. ' * 9}</p><button>Show more</button>",
    "unfolding": "<button aria-expanded=false>Show more</button>",
    "more filters": "<button>Show more filters</button>",
    "read more": "<a href=#>Read more</a>",
    "tools": f"<div>1–4 of 4 <span><button {BLANK}></button><button {BLANK}></button></span></div>",
    "continue": "<button>Continue</button>",
    "next step": "<button>Next: Payment</button>",
    "steps": "<p>Step 2 of 4</p><button>Previous</button><button>Next</button>",
    "numbered steps": "<div class=steps><b>1</b> <button>2</button> <button>3</button></div><button>Next</button>",
    "named steps": "<div class=ui-steps><p>Plan<p>Pay</div><div><button>Previous</button><button>Next</button></div>",
    "numbered slides": "<div class=slider><p>Offer 1<p>Offer 2<p>Offer 3</p><button>Next</button></div>",
    "wizard with a pager's class": "<ul class='pager wizard'><li class=next><a href=#>Next</a></ul>",
    "step in the address": "<a href=?step=2>Next</a>",
    "checkout in the address": "<a href=/order/shipping>Next</a>",
    "checkout": "<h1>Your cart</h1><button>Next</button>",
    "checkout with a range": "<h1>Kasse</h1><div>Lieferung 3-5 Tage, 12 € <button>Weiter</button></div>",
    "Japanese checkout": "<h1>ご注文内容の確認</h1><button>次へ</button>",
    "Arabic checkout": "<h1>سلة التسوق</h1><button>التالي</button>",
    "review": "<h2>Review the transfers</h2><button>Next</button>",
    "form": "<form><input name=street><button>Next</button></form>",
    "form without fields": "<form method=post action=/pay><button>Next</button></form>",
    "fields without a form": "<label>Street <input></label><button>Next</button>",
    "survey": "<form><input type=radio name=a><p>Page 1 of 3 <button>Next page</button></form>",
    "back and next": "<div><button>Back</button><button>Next</button></div>",
    "another table's": f"<section>{OTHER}<button>Next page</button></section>",
}


def found(tab, *target):
    control = tab.pager(*target)
    return control and tab.eval("e => e.id || e.outerHTML", target=control)


@pytest.mark.slow
@pytest.mark.parametrize("rows", [TABLE, CARDS], ids=["table", "cards"])
@pytest.mark.parametrize("name", PAGERS)
def test_the_way_to_the_next_page_is_found(show, name, rows):
    tab = show(rows + PAGERS[name])
    assert (found(tab), found(tab, "#rows")) == ("yes", "yes")


@pytest.mark.slow
@pytest.mark.parametrize("rows", [TABLE, CARDS], ids=["table", "cards"])
@pytest.mark.parametrize("name", NO_PAGERS)
def test_what_only_looks_like_a_pager_is_none(show, name, rows):
    tab = show(rows + NO_PAGERS[name])
    assert found(tab, "#rows") is None
    assert name == "another table's" or found(tab) is None


@pytest.mark.parametrize(
    "layout",
    [
        "<section>{0}{1}</section><section>{2}{3}</section>",
        pytest.param("{0}{1}{2}{3}", marks=pytest.mark.slow),
        pytest.param("<h2>A</h2>{1}{0}<h2>B</h2>{3}{2}", marks=pytest.mark.slow),
        pytest.param("<div style='display:flex'><div>{0}{1}</div><div>{2}{3}</div></div>", marks=pytest.mark.slow),
    ],
)
def test_each_table_has_its_own_pager(show, layout):
    tab = show(layout.format(TABLE, "<p><button id=a>Next</button></p>", OTHER, "<p><button id=b>Next</button></p>"))
    assert (found(tab, "#rows"), found(tab, "#other")) == ("a", "b")
    tab.eval("a.remove()")
    assert found(tab, "#rows") is None


@pytest.mark.slow
def test_controls_in_rows_are_not_the_pager(show):
    rows = "".join(f"<tr><td><a href=#>{n}</a><td>Kettle<td><button>›</button>" for n in range(1, 5))
    cards = "<li class=card><h3>A kettle</h3><p>It boils water <button>Show more</button>" * 4
    tab = show(f"<table id=rows><tr><th>Id<th>Name<th>{rows}</table><ul id=cards>{cards}</ul>")
    assert (found(tab), found(tab, "#rows"), found(tab, "#cards")) == (None, None, None)


@pytest.mark.slow
def test_a_pager_is_found_in_a_frame_and_in_a_closed_shadow_root(show, site):
    pager = "<div><template shadowrootmode=closed><b>1</b> <button id=yes>2</button></template></div>"
    assert found(show(f"<iframe height=400 src='{site.cross_site(TABLE + pager)}'></iframe>")) == "yes"
