"""The panel of workflows in JupyterLab."""

import json

import pytest
from playwright.sync_api import expect

from tests.ui.jupyter import opening
from tests.workflows.steps import Ledger, do, flow, go, read

HOSTILE = "<img src=x onerror=window.owned=1>"
SENTINEL = "Zq7-sentinel-Xv9"


def saving(workflow):
    return f"lab.workflows.save({workflow.to_dict()!r})"


def past_run(book, name):
    return book.page.get_by_role("list", name="History").get_by_role("listitem").filter(has_text=name)


@pytest.mark.slow
def test_a_person_fills_the_form_answers_and_reads_the_result(notebook, site, jupyter):
    page = site.page("<input id=all><input id=key type=password><p id=said></p>")
    parameters = [
        {"name": "count", "type": "integer"},
        {"name": "day", "type": "date", "default": "2026-12-31"},
        {"name": "gift", "type": "boolean", "default": "no"},
        {"name": "size", "choices": ["S", HOSTILE], "default": "S"},
        {"name": "toppings", "type": "list", "default": []},
        "password",
    ]
    order = flow(
        go(page),
        {"kind": "ask", "question": f"Which code? {HOSTILE}", "name": "code", "masked": True},
        do("type", "#key", "${password} ${code}"),
        do("type", "#all", "${count} ${day} ${gift} ${size} ${toppings}"),
        read("typed", "#all", what="value"),
        name="order",
        description=HOSTILE,
        parameters=parameters,
    )
    book = notebook(opening(page, f"{saving(order)}\nlab.workflows"))
    book.run(0)
    sheet, problem = book.page.get_by_role("region", name="order"), book.output(0).get_by_role("alert")
    expect(sheet).to_contain_text(HOSTILE)
    expect(sheet.get_by_role("listitem").first).to_contain_text(f"Go to {page}")

    book.button("Run").click()
    expect(problem).to_have_text("Fill in count and password, or give a file of rows.")
    book.page.keyboard.type("1e\n")
    expect(problem).to_have_text("Correct count.")
    expect(sheet.get_by_label("password")).to_have_attribute("type", "password")
    sheet.get_by_label("password").fill(f"{SENTINEL}1")
    sheet.get_by_label("count").fill("1.5")
    book.page.keyboard.press("Enter")
    expect(problem).to_contain_text("count must be a whole number")
    sheet.get_by_label("count").fill("2")
    sheet.get_by_label("gift").select_option(label="Yes")
    sheet.get_by_label("size").select_option(label=HOSTILE)
    sheet.get_by_label("toppings").fill("ham\negg")
    book.button("Run").dblclick()

    answer = book.output(0).get_by_label("Answer")
    expect(answer).to_have_attribute("type", "password")
    expect(book.output(0).locator(".bl-runs")).to_contain_text("2. Ask")
    answer.fill(f"{SENTINEL}2")
    answer.press("Enter")
    past_run(book, "order").get_by_role("button", name="done").click()
    expect(past_run(book, "order")).to_contain_text(f'typed: 2 2026-12-31 true {HOSTILE} ["ham", "egg"]')
    assert book.value("[len(lab.workflows.runs()), lab.tabs()[-1].eval('key.value.length')]") == [1, 35]

    state = book.value("__import__('ipywidgets.embed').embed.embed_data(lab.workflows.view())")
    files = [each.read_text() for each in (jupyter.home / "runs").glob("*.jsonl")]
    assert SENTINEL not in json.dumps([book.saved(), state, files, jupyter.audit(), book.page.content()])
    assert book.page.evaluate("window.owned") is None


@pytest.mark.slow
def test_a_background_run_shows_its_progress_and_is_stopped_and_resumed(notebook, site):
    ledger = Ledger(site)
    steps = ledger.workflow().to_dict()["steps"]
    asking = {"kind": "approve", "reason": "Add ${name}?"}
    adding = flow(asking, *steps, name="add", parameters=["name", "token"])
    start = (
        f"run = lab.run('add', {{'token': {SENTINEL!r}}}, rows=[{{'name': 'Ann'}}, {{'name': 'Bea'}}], background=True)"
    )
    book = notebook(opening(ledger.url, f"{saving(adding)}\ndisplay(lab.workflows)\n{start}"))
    book.run(0)
    panel = book.output(0)
    book.button("Approve").click()
    expect(panel.get_by_role("heading", name="Add Bea?")).to_be_visible()
    expect(panel.locator(".bl-runs")).to_contain_text("Row 2 of 2")
    expect(panel.get_by_role("progressbar")).to_have_attribute("value", "1")
    book.button("Stop add").click()
    expect(past_run(book, "stopped")).to_contain_text("1 of 2 rows done")
    expect(book.button("Approve")).to_be_hidden()

    book.button("Resume add").press("Enter")
    book.page.keyboard.type(f"{SENTINEL}\n")
    book.button("Approve").click()
    expect(past_run(book, "add")).to_contain_text("2 of 2 rows done")
    assert ledger.names == ["Ann", "Bea"]


@pytest.mark.slow
def test_templates_are_copied_and_the_banner_follows_recording_and_exploring(notebook, site):
    explore = f"lab.tools(groups='all').call('browser_explore_start', {{'name': 'look', 'goal': {HOSTILE!r}}})"
    book = notebook(
        opening(site.page("<button>Go</button>"), "lab.workflows"),
        "recording = tab.record()\ntab.click('button');",
        f"recording.stop()\nanswer = {explore}\nassert answer['ok'], answer",
    )
    book.run(0)
    saved, templates = (book.page.get_by_role("group", name=name, exact=True) for name in ("Saved", "Templates"))
    expect(templates.get_by_role("button")).to_have_count(6)
    for name in ("collect-data", "collect-data-2"):
        templates.get_by_role("button", name="collect-data").press("Enter")
        expect(templates.get_by_role("button", name="collect-data")).to_be_focused()
        book.button("Save a copy").press("Enter")
        expect(saved.get_by_role("button", name=name, exact=True)).to_have_attribute("aria-current", "true")
    book.button("Delete").click()
    book.button("Really delete").click()
    expect(saved.get_by_role("button", name="collect-data")).to_have_text(["collect-data"])

    banner = book.output(0).get_by_role("status")
    book.run(1)
    expect(banner).to_have_text("Recording · 2 steps so far")
    book.run(2)
    expect(banner).to_contain_text(f"An agent is exploring: {HOSTILE}")
    book.button("Abandon").click()
    expect(banner).to_be_hidden()


@pytest.mark.slow
def test_the_panel_names_an_unused_column_and_offers_choices_as_buttons(notebook, site, tmp_path):
    (rows := tmp_path / "rows.csv").write_text("name,colour\nAnn,red\n")
    missing = flow(go(site.add("no", status=404), on_error="ask"), parameters=[{"name": "name", "example": "Bea"}])
    book = notebook(opening(site.page(""), f"{saving(missing)}\nlab.workflows"))
    book.run(0)
    panel = book.output(0)
    book.button("chore").click()
    expect(panel.get_by_label("name", exact=True)).to_have_attribute("placeholder", "Such as Bea")
    panel.get_by_label("File of rows").fill(str(rows))
    book.button("Run").click()
    expect(panel.get_by_role("alert")).to_contain_text("no effect: colour")
    expect(panel.locator(".bl-question").get_by_role("button")).to_have_text(["Retry", "Skip", "Stop", "Cancel"])
    book.button("Skip").click()
    expect(past_run(book, "chore").first).to_contain_text("done")


@pytest.mark.slow
def test_a_wide_run_keeps_its_error_column_and_says_what_is_cut(notebook, site):
    names = [f"field{number}" for number in range(20)]
    wide = flow(go(site.add("no", status=404)), parameters=names, name="wide")
    running = f"run = lab.run('wide', rows={[dict.fromkeys(names, 'a'), dict.fromkeys(names, 'b')]!r})"
    book = notebook(opening(site.page(""), f"{saving(wide)}\n{running}\nlab.workflows"), "run")
    book.run(0, 1)
    past_run(book, "wide").get_by_role("button", expanded=False).click()
    for table in (book.output(0).get_by_role("table", name="Rows"), book.output(1).get_by_role("table").last):
        expect(table.locator("th").nth(2)).to_have_text("error")
        expect(table.locator("td").nth(2)).to_contain_text("404")
    expect(past_run(book, "wide")).to_contain_text("12 of 23 columns")
