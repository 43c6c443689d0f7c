"""A widget that waits for a person has the keyboard, or says that it has not."""

import pytest
from playwright.sync_api import expect

from tests.ui.jupyter import RED, at, opening, red_page
from tests.workflows.steps import do, flow, go

pytestmark = pytest.mark.slow

# As commands, these keys delete a cell, cut one, add two and make one Markdown.
PASSWORD = "ddxab m7Q"
LOGIN = red_page(f"<input id=pass type=password autofocus {at(200, 100)}>")
TALL = "\n".join(["pass"] * 30)
WARNING = "Your keys do not reach this page"


def sources(book):
    return [cell.source for cell in book.saved().cells if cell.source]


def run_by_keys(book, index):
    book.cell(index).get_by_role("textbox").click()
    book.page.keyboard.press("Shift+Enter")


def run_all(book, _):
    book.page.get_by_role("menuitem", name="Run", exact=True).click()
    book.page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()


@pytest.mark.parametrize(
    ("run", "below"), [(run_by_keys, []), (run_by_keys, ["1", "2"]), (run_all, [TALL] * 6)], ids=["last", "next", "all"]
)
def test_a_hand_over_and_then_each_question_get_the_keys(notebook, site, run, below):
    asking = f"""tab.hand_over('Log in')
code = lab.ask('The code?')
lab.secrets.add('shop', origin={site.url!r}, persist=False)"""
    cells = [opening(site.page(LOGIN), "tab.click('#pass')\ntab"), asking, *below]
    book = notebook(*cells)
    keyboard = book.page.keyboard
    if run is run_by_keys:
        book.run(0)
        book.shows(RED)
    run(book, 1)
    expect(book.output(1)).to_contain_text("Log in")
    keyboard.type(PASSWORD, delay=100)
    expect(book.output(1).get_by_role("button", name="Hand back")).to_be_in_viewport()
    expect(book.page.get_by_text(WARNING).filter(visible=True)).to_have_count(0)
    keyboard.press("Shift+Escape")
    for question in ("The code?", "The password for shop"):
        expect(book.output(1).get_by_role("heading", name=question)).to_be_in_viewport()
        keyboard.press("Enter")
        keyboard.type(f"{PASSWORD}\n\ndd")
    assert book.value(f"[tab.eval('pass.value'), code] == [{PASSWORD!r}] * 2 and list(lab.secrets)") == ["shop"]
    assert sources(book) == cells
    assert PASSWORD not in str(book.saved())


@pytest.mark.parametrize("windowing", ["contentVisibility", "full"])
def test_a_question_in_the_middle_of_a_long_notebook_gets_the_keys_after_run_all(notebook, windowing):
    cells = [*[TALL] * 8, "import browserlab as bl\ncode = bl.default_lab().ask('The code?')", *[TALL] * 8]
    book = notebook(*cells)
    book.page.evaluate(
        """windowingMode => {
          const notebook = jupyterapp.shell.currentWidget.content;
          notebook.notebookConfig = {...notebook.notebookConfig, windowingMode};
        }""",
        windowing,
    )
    run_all(book, 0)
    if windowing == "full":  # JupyterLab hides a distant cell until the person scrolls there.
        expect(book.page.locator(".bl-question")).to_be_attached()
        book.page.evaluate("() => jupyterapp.shell.currentWidget.content.scrollToItem(8)")
        expect(book.page.get_by_label("Answer")).to_be_focused()
    expect(book.page.get_by_role("heading", name="The code?")).to_be_in_viewport()
    book.page.keyboard.type(f"{PASSWORD}\n")
    assert book.value("code") == PASSWORD
    assert sources(book) == cells


def test_a_held_page_says_when_keys_miss_it_and_they_run_no_command(notebook, site):
    cells = [opening(site.page(LOGIN), "tab.hand_over('Log in')"), "1", "2"]
    book = notebook(*cells)
    warning, keyboard = book.page.get_by_text(WARNING), book.page.keyboard
    run_by_keys(book, 0)
    book.shows(RED)
    for elsewhere in (book.cell(1).locator(".jp-InputPrompt"), book.button("View options")):
        expect(warning).to_be_hidden()
        elsewhere.click()
        expect(warning).to_be_visible()
        keyboard.type("ddxab")
        book.canvas.scroll_into_view_if_needed()
        book.click(200, 100)
    keyboard.type("right")
    book.cell(1).get_by_role("textbox").click()
    expect(warning).to_be_visible()
    keyboard.type("0", delay=300)
    book.button("Hand back").click()
    expect(warning).to_be_hidden()
    assert book.value("tab.eval('pass.value')") == "right"
    assert sources(book) == [cells[0], "10", "2"]


@pytest.mark.parametrize(
    ("asking", "warning"),
    [
        ("lab.ask('The code?')", "Your keys do not reach this question. Click its field"),
        ("lab.confirm('Send it?')", "Your keys do not reach this question. Click a button"),
        ("tab.hand_over('Log in')", WARNING),
    ],
)
def test_a_person_who_is_editing_keeps_the_keyboard(notebook, site, tmp_path, asking, warning):
    go_on = tmp_path / "go"
    waiting = f"import os, time\nwhile not os.path.exists({str(go_on)!r}): time.sleep(0.05)\n{asking}"
    cells = [opening(site.page(LOGIN), "None"), waiting, "1"]
    book = notebook(*cells)
    book.run(0)
    run_by_keys(book, 1)
    book.cell(2).get_by_role("textbox").click()
    book.page.keyboard.type(" # before")
    go_on.touch()
    expect(book.page.get_by_text(warning)).to_be_visible()
    book.page.keyboard.type(" and after\n2", delay=50)
    expect(book.page.get_by_text(warning)).to_be_visible()
    book.kernel("interrupt")
    assert sources(book) == [*cells[:2], "1 # before and after\n2"]


@pytest.mark.parametrize("then", ["nothing", "a click in the next editor"])
def test_typing_the_cell_itself_is_no_editing_since(notebook, tmp_path, then):
    go_on = tmp_path / "go"
    waiting = f"import os, time, browserlab as bl\nwhile not os.path.exists({str(go_on)!r}): time.sleep(0.05)"
    book = notebook(f"{waiting}\ncode = bl.default_lab().ask('The code?')", "1")
    book.cell(0).get_by_role("textbox").click()
    book.page.keyboard.press("Control+End")
    book.page.keyboard.type(" # typed")
    book.page.keyboard.press("Shift+Enter")
    if then != "nothing":
        book.cell(1).get_by_role("textbox").click()
    go_on.touch()
    expect(book.page.get_by_label("Answer")).to_be_focused()
    expect(book.page.get_by_text("Your keys do not reach")).to_be_hidden()
    book.page.keyboard.type("right\n")
    assert book.value("code") == "right"


def test_no_stray_key_approves_but_tab_and_enter_do(notebook):
    cells = ["import browserlab as bl\nanswers = [bl.default_lab().confirm(f'Send {n}?') for n in (1, 2)]", "1"]
    book = notebook(*cells)
    keyboard = book.page.keyboard
    book.cell(0).get_by_role("textbox").click()
    keyboard.down("Shift")
    keyboard.down("Enter")
    keyboard.up("Shift")
    expect(book.button("Approve")).to_be_visible()
    keyboard.down("Enter")
    keyboard.up("Enter")
    keyboard.type("\n y\ndd")
    keyboard.press("Tab")
    keyboard.type("password\n ")
    book.button("Deny").click()
    expect(book.page.get_by_role("heading", name="Send 2?")).to_be_visible()
    keyboard.press("Tab")
    keyboard.press("Enter")
    assert book.value("answers") == [False, True]
    assert sources(book) == cells


def test_keys_that_come_after_the_time_is_up_go_nowhere(notebook):
    cells = ["import browserlab as bl\nbl.default_lab().ask('The code?', timeout=4)", "1"]
    book = notebook(*cells)
    run_by_keys(book, 0)
    expect(book.output(0)).to_contain_text("Timed out")
    book.page.keyboard.type(f"{PASSWORD}\n{PASSWORD}")
    assert sources(book) == cells


def test_a_workflows_question_in_the_panel_gets_the_keys(notebook, site):
    page = site.page("<input id=code>")
    asking = flow(go(page), {"kind": "ask", "question": "Which?", "name": "code"}, do("type", "#code", "${code}"))
    start = "run = lab.run('chore', background=True)"
    cells = [opening(page, f"lab.workflows.save({asking.to_dict()!r})\nlab.workflows"), start]
    book = notebook(*cells)
    book.run(0)
    expect(book.button("Run")).to_be_visible()
    run_by_keys(book, 1)
    expect(book.page.get_by_role("heading", name="Which?")).to_be_visible()
    book.page.keyboard.type(f"{PASSWORD}\ndd")
    book.until(f"lab.tabs()[-1].eval('code.value') == {PASSWORD!r}")
    assert sources(book) == cells
