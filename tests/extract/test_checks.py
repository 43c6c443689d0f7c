"""Rows against the counts that a page states."""

from urllib.parse import parse_qsl, urlsplit

import pytest

import browserlab as bl

NEXT = bl.by(name="Next")
NO_COUNT = "The page states no count to compare the number of rows with."


def table(numbers, attributes="", more=""):
    rows = "".join(f"<tr><td>{number}<td>Tea {number}" for number in numbers)
    return f"<table {attributes}><thead><tr><th>Id<th>Tea<tbody>{rows}{more}</table>"


def cards(numbers):
    items = "".join(f"<li class='card {'sale' if n % 2 else ''}'><h3>Tea {n}</h3>" for n in numbers)
    return f"<ul>{items}</ul>"


def paged(site, caption, *, total=10, ends_at=None, draw=table, address="p"):
    """Pages of four rows. `ends_at` is the page on which the control is missing."""

    def answer(request):
        page, pages = int(dict(parse_qsl(urlsplit(request.path).query)).get(address, 1)), -(-total // 4)
        first, last = 4 * page - 3, min(4 * page, total)
        words = caption.format(first=first, last=last, total=total, page=page, pages=pages)
        back = f"<a href=?{address}={page - 1}>Previous</a>" if page > 1 else ""
        onward = f"<a href=?{address}={page + 1}>Next</a>" if page < (ends_at or pages) else ""
        request.reply(f"<!doctype html>{draw(range(first, last + 1))}<div>{back} <span>{words}</span> {onward}</div>")

    return site.route(answer)


@pytest.mark.parametrize(
    "caption",
    [
        "1–5 of 230",
        "Showing <b>1</b> to <b>5</b> of <b>1,230</b> entries (filtered from 9,000 total entries)",
        "Rows per page: <select><option>5</select> <span>1-5 of 230</span>",
        "Zeige 1 bis 5 von 1.230 Einträgen",
        "1 à 5 sur 1\u202f230",
        "Mostrando 1 a 5 de un total de 230 registros",
        "Записи с 1 до 5 из 230",
        "第 1-5 条/共 230 条",
        "230件中 1～5件",
        "1 - 5 / 230",
        "1-5 items of 230",
    ],
)
@pytest.mark.slow
def test_a_page_with_fewer_rows_than_its_own_range_is_refused(show, caption):
    with pytest.raises(bl.IncompleteError, match=r"the page says .*230.*shows 4 rows") as caught:
        show(f"{table(range(4))}<p>{caption}").table()
    assert caught.value.partial["Id"].tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize(
    "beside",
    [
        "<p>Open 9:00–17:00 of 365 days",
        "<p>March 1–15 of 2026",
        "<p>2026-01-15/2026-02-20",
        "<p>Rated 1-5 of 5 stars",
        "<p>$1–50 of $230",
        "<p>1–50 of about 1,000",
        "<p>About 1,000 results",
        "<p>Total: 1,250",
        "<p>Total 230 €",
        "<p>0 of 230 selected",
        "<p>Step 1 of 5",
        "<p>Show 50 entries",
        "<p>20 items in your cart",
        "<p>20 results per page",
        "<p style='margin-top:900px'>1–50 of 230",
        "<p hidden>1–50 of 230",
        "<aside>1–50 of 230</aside>",
        f"<section><p>1–50 of 230</p>{table(range(2))}</section>",
        f"<h2>Others</h2>{table(range(2))}<p>1–50 of 230",
        f"<section><p>1–50 of 230</p>{cards(range(3))}</section>",
    ],
)
def test_numbers_about_something_else_are_not_counts(show, beside):
    frame = show(table(range(4), "id=ours") + beside).table("#ours", next="#none", progress=False)
    assert (len(frame), frame.attrs["checks"]) == (4, [NO_COUNT])


def test_a_range_in_a_cell_is_data(show):
    frame = show(table(range(4), more="<tr><td>4<td>1–50 of 230")).table()
    assert (len(frame), frame.attrs["checks"]) == (5, [NO_COUNT])


CAPTIONS = ["{first}–{last} of {total}", "Page {page} of {pages}", "{total} results", "Total {total}", "共 {total} 条"]


@pytest.mark.parametrize("caption", CAPTIONS)
def test_the_checks_say_what_the_rows_were_compared_with(lab, site, caption):
    frame = lab.open(paged(site, caption)).table(next=NEXT, progress=False)
    assert len(frame) == 10
    assert frame.attrs["checks"][-1].endswith(('10".', '10 results".', '10 条".', '"Page 3 of 3".'))


@pytest.mark.parametrize("caption", CAPTIONS)
@pytest.mark.slow
def test_paging_that_ends_before_the_stated_total_is_refused(lab, site, caption):
    tab = lab.open(paged(site, caption, ends_at=2))
    with pytest.raises(bl.IncompleteError, match=r"8 of 10 rows|Page 2 of 3") as caught:
        tab.table(next=NEXT, progress=False)
    assert len(caught.value.partial) == len(tab.partial) == 8


@pytest.mark.slow
def test_a_misspelt_next_is_refused_with_a_hint_if_the_page_states_a_total(lab, site):
    with pytest.raises(bl.IncompleteError, match=r'4 of 10 rows.*link "Next"'):
        lab.open(paged(site, CAPTIONS[0])).table(next=bl.by(name="Nextt"), progress=False)


@pytest.mark.parametrize("caption", CAPTIONS[:3])
@pytest.mark.slow
def test_one_page_a_limit_and_a_later_start_are_no_mismatch(lab, site, caption):
    url = paged(site, caption, address="at")
    assert len(lab.open(url).table()) == 4
    assert len(lab.open(url).table(next=NEXT, limit=5, progress=False)) == 5
    assert lab.open(url + "?at=2").table(next=NEXT, progress=False)["Id"].tolist() == [5, 6, 7, 8, 9, 10]


@pytest.mark.parametrize("caption", CAPTIONS[:3])
@pytest.mark.parametrize(("item", "count"), [(".card", 10), (".sale", 5), (".sale h3", 5)])
def test_a_selector_may_take_only_some_of_the_items(lab, site, caption, item, count):
    assert len(lab.open(paged(site, caption, draw=cards)).scrape(item, next=NEXT, progress=False)) == count


@pytest.mark.slow
def test_a_list_with_fewer_items_than_its_range_is_refused(show):
    with pytest.raises(bl.IncompleteError, match="1–5 of 230"):
        show(f"<p>1–5 of 230 teas</p>{cards(range(4))}").scrape(".card h3")


def test_adverts_and_titles_of_groups_are_no_mismatch(lab, site, show):
    url = paged(site, CAPTIONS[0], draw=lambda numbers: cards([99, *numbers]))
    frame = lab.open(url).scrape(".card", next=NEXT, progress=False)
    assert frame.attrs["checks"][-1] == 'The 13 rows are 3 more than "1–4 of 10" accounts for.'
    assert len(show(table(range(4), more="<tr><td colspan=2>Green") + "1–5 of 5").table()) == 4


def test_rows_that_come_after_the_count_are_read(show, site):
    late = (
        "<script>const channel = new Worker(URL.createObjectURL(new Blob(['setTimeout(() => postMessage(0), 300)'])));"
    )
    late += "channel.onmessage = () => document.querySelector('tbody').insertAdjacentHTML('beforeend', '<tr><td>4<td>Tea')</script>"
    assert len(show(f"{table(range(4))}<p>1–5 of 5</p>{late}").table()) == 5


@pytest.mark.slow
def test_paging_is_compared_with_aria_rowcount(lab, site):
    def draw(numbers):
        return table(numbers, "aria-rowcount=15")

    assert "aria-rowcount" in lab.open(paged(site, "", total=14, draw=draw)).table(next=NEXT).attrs["checks"][-1]
    with pytest.raises(bl.IncompleteError, match="aria-rowcount stands for 14 rows, and 8"):
        lab.open(paged(site, "", total=14, ends_at=2, draw=draw)).table(next=NEXT)


VIRTUAL = """<div role=grid aria-rowcount={stated} style="width:400px">
<div role=row style="display:flex"><b role=columnheader style="width:200px">Id</b><b role=columnheader>Tea</b></div>
<div id=port style="height:200px;overflow:auto"><div id=rows style="height:1200px;position:relative"></div></div></div>
<script>(port.onscroll = () => {{
  const first = Math.min(30, Math.floor(port.scrollTop / 30));
  rows.innerHTML = Array.from({{length: 10}}, (_, at) => `<div role=row style="position:absolute;display:flex;height:30px;top:${{30 * (first + at)}}px">
    <span role=gridcell style="width:200px">${{first + at}}</span><span role=gridcell>Tea</span></div>`).join("");
}})()</script>"""


@pytest.mark.slow
def test_a_swept_grid_is_compared_with_aria_rowcount(show):
    for stated in (40, 41):
        assert "aria-rowcount" in show(VIRTUAL.format(stated=stated)).table().attrs["checks"][-1]
    with pytest.raises(bl.IncompleteError, match="aria-rowcount stands for 100 rows, and 40"):
        show(VIRTUAL.format(stated=101)).table()
    with pytest.warns(bl.BrowserlabWarning, match="Pass next="):
        assert len(show(VIRTUAL.format(stated=101) + "<button>Next</button>").table()) == 40
