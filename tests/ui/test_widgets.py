"""The annotation list, the inspector and the audit table."""

import functools
import html

import pytest
from playwright.sync_api import expect

from browserlab.guard.audit import AuditLog
from tests.ui.jupyter import GREEN, RED, at, opening, paint, red_page

HOSTILE = "<img src=x onerror=window.owned=1></pre><script>window.owned=1</script>"
CARDS = "".join(
    f"<li class=card><h3>{name}</h3><span class=price>{price}</span> <button>Buy</button>"
    for name, price in [("Kettle", "19.90"), ("Mug", "4.50"), ("Tray", "12.00")]
)


@pytest.mark.slow
def test_a_person_annotates_two_tabs_and_works_through_the_list(notebook, site):
    second = site.page(
        red_page(f"<title>Second</title><a href=/x {at(600, 300)}>Help</a><script>{paint(GREEN)}</script>")
    )
    book = notebook(
        opening(site.page(red_page(f"<button id=pay {at(200, 100)}>Pay</button>"))),
        "lab.annotations.clear()\nlab.annotations",
        f"other = lab.open({second!r})",
    )
    book.run(0, 1)
    book.shows(RED)
    book.button("Annotate").click()
    items = book.output(1).get_by_role("listitem")
    for number, point, note in [(1, (200, 100), "Too pale"), (2, (600, 300), "Dead link")]:
        expect(book.button("Annotate")).to_have_attribute("aria-pressed", "true")
        book.click(*point)
        book.page.keyboard.type(f"{note}\n")
        expect(book.output(1).get_by_label(f"Note {number}")).to_have_value(note)
        if number == 1:
            book.run(2)
            book.shows(GREEN)
    book.button("Annotate").click()
    expect(book.button("Annotate")).to_have_attribute("aria-pressed", "false")
    expect(book.button("Take over")).to_be_visible()
    expect(book.output(0).get_by_role("tab")).to_have_text(["t1", "Second"])
    assert book.value("[[each.tab, each.name] for each in lab.annotations]") == [["t1", "Pay"], ["t2", "Help"]]

    book.output(1).get_by_label("Note 1").fill("Too dark")
    book.button("Submit all").click()
    book.button("Retract 2").click()
    book.button("Resolve 1").click()
    expect(items.first.get_by_role("img", name="After 1")).to_be_visible()
    book.until(
        "[(each.status, each.note) for each in lab.annotations] == [('resolved', 'Too dark'), ('draft', 'Dead link')]"
    )
    book.button("Delete 2").click()
    expect(items).to_have_count(1)
    assert "Too dark" in book.saved().cells[1].outputs[-1].data["text/html"]
    book.button("Clear all").click()
    book.button("Really clear all").click()
    expect(items).to_have_count(0)


@pytest.mark.slow
def test_the_inspector_gives_lines_that_run(notebook, site):
    page = f"<html lang=en><label>Town <input></label><ul>{CARDS}</ul><button onclick='document.title = 1'>It's paid</button>"
    book = notebook(opening(site.page(page), "inspector = tab.inspector()\ninspector"))
    book.run(0)
    view = book.output(0)
    code, rows = view.get_by_label("Python"), view.get_by_role("listitem")
    view.get_by_label("Filter elements").fill("paid")
    expect(rows).to_have_count(1)
    view.locator(".bl-box").hover()
    expect(rows.locator(".bl-lit")).to_be_visible()
    view.locator(".bl-box").click()
    expect(code).to_have_text("""tab.click(bl.by(role="button", name="It's paid"))""")
    assert book.value(f"[{code.inner_text()}, tab.title][1]") == "1"
    view.get_by_label("Filter elements").fill("Buy")
    rows.nth(1).get_by_role("button").press("Enter")
    expect(code).to_contain_text("nth=1")

    view.get_by_label("Filter elements").fill("")
    view.get_by_label("What to pick").select_option("fields")
    for text in ("Mug", "4.50"):
        rows.get_by_text(text).click()
    expect(view.get_by_label("Preview").get_by_role("cell")).to_have_text(
        ["Kettle", "19.9", "Mug", "4.5", "Tray", "12.0"]
    )
    assert book.value(f"{code.inner_text()}.equals(inspector.frame)")
    assert "image/jpeg" in book.saved().cells[0].outputs[-1].data


@pytest.mark.slow
def test_the_inspectors_code_includes_the_pager(notebook):
    book = notebook("import browserlab as bl, browserlab.demo\ntab = bl.open(bl.demo.shop().url)\ntab.inspector()")
    book.run(0)
    view = book.output(0)
    view.get_by_label("What to pick").select_option("fields")
    view.get_by_role("listitem").get_by_text("€24.50").click()
    code = view.get_by_label("Python")
    expect(code).to_contain_text("next=True")
    assert book.value(f"len({code.inner_text()})") == 24


@pytest.mark.slow
def test_hostile_titles_names_and_notes_stay_text(notebook, site):
    text = html.escape(HOSTILE)
    url = site.page(
        red_page(
            f"<title>{text}</title><ul>{f'<li><a href=#>{text}</a>' * 3}</ul><select {at(600, 400)}><option>{text}</select>"
        )
    )
    book = notebook(
        opening(url),
        f"lab.annotations.clear()\nnote = lab.annotations.add(tab, bl.by(role='link', nth=0), {HOSTILE!r})\nlab.annotations",
        "tab.inspector()",
        "lab.audit.view()",
        f"lab.confirm({HOSTILE!r}, timeout=2)",
        "display(note, tab.state(), tab.snapshot(), tab.inspect('select'), tab.read(), lab.annotations.to_frame())",
    )
    for index in range(6):
        book.run(index)
        book.output(index).scroll_into_view_if_needed()
        expect(book.output(index).get_by_text(HOSTILE[:24]).first).to_be_visible()
    book.take_over()
    book.canvas.scroll_into_view_if_needed()
    book.click(600, 400)
    expect(book.output(0).get_by_role("option", name=HOSTILE)).to_be_visible()
    book.value("tab.eval('void setTimeout(() => confirm(document.title), 100)')")
    expect(book.output(0).get_by_role("dialog", name="The page asks")).to_contain_text(HOSTILE)
    assert book.page.evaluate("[window.owned, document.querySelector('img[src=x]')]") == [None, None]
    assert not [
        each
        for cell in book.saved().cells
        for each in cell.outputs
        if "<img src=x" in each.get("data", {}).get("text/html", "")
    ]


@pytest.mark.slow
def test_the_audit_table_filters_100_000_records_follows_new_ones_and_shows_a_break(notebook, tmp_path):
    log = AuditLog(tmp_path)
    blank = dict.fromkeys(["cell", "tab", "url_before", "url_after"])
    append = functools.partial(log.append, browser="lab", arguments={}, duration=0, **blank)
    for number in range(100_000):
        actor, outcome = "agent" if number % 10 else "code", "ok" if number % 1000 else "denied"
        append(actor=actor, action="click", element=f"button item{number}x", outcome=outcome)
    book = notebook(f"import browserlab as bl\nlab = bl.Lab({str(tmp_path)!r})\nlab.audit.view()")
    book.run(0)
    view = book.output(0).locator(".bl-audit")
    expect(view).to_contain_text("1–50 of 100,000")
    book.button("Older").click()
    expect(view.locator("tbody tr").first).to_contain_text("item99949x")
    view.get_by_label("Actor").select_option("code")
    expect(view).to_contain_text("1–50 of 10,000")
    view.get_by_label("Outcome").select_option("denied")
    expect(view).to_contain_text("1–50 of 100 (")
    view.get_by_label("Filter records").fill("ITEM7000x")
    expect(view.locator("tbody tr")).to_have_count(1)
    view.locator("tbody tr").click()
    expect(view.get_by_label("Record", exact=True)).to_contain_text("Elementbutton item7000x")
    expect(view.get_by_role("status")).to_have_attribute("data-colour", "good")
    expect(view.get_by_title("Head hash")).to_have_text(log.head)

    append(actor="code", action="type", element="item7000x again", outcome="denied")
    expect(view.locator("tbody tr")).to_have_count(2)
    path = min((tmp_path / "audit").glob("*.jsonl"))
    path.write_bytes(path.read_bytes().replace(b"item5x", b"item6x"))
    book.button("Verify").click()
    expect(view.get_by_role("status")).to_have_attribute("data-colour", "bad")
    expect(view.get_by_role("status")).to_contain_text("line 6")
