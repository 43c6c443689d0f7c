import ast
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from playwright.sync_api import expect

import browserlab as bl
from tests.frontends.person import ANSWERS, ASKING, PAGE, Person
from tests.ui.jupyter import BLUE, GREEN, RED, paint


def write_marimo(path, *sources):
    cells = [f"@app.cell\ndef _():\n{textwrap.indent(each.strip(), '    ')}\n    return\n" for each in sources]
    path.write_text("import marimo\napp = marimo.App()\n\n" + "\n".join(cells))


def opening(url):
    return f"import browserlab as bl, marimo as mo, os, time\ntab = bl.open({url!r})\nlab = bl.default_lab()"


def on_press(name, source):
    """Two cells: a button, and the code that it runs."""
    return f"{name} = mo.ui.run_button(label={name!r})\n{name}", f"mo.stop(not {name}.value)\n{source}"


@pytest.fixture
def marimo(serve, browser, tmp_path):
    def start(mode, *sources):
        write_marimo(tmp_path / "book.py", *sources)
        (tmp_path / ".marimo.toml").write_text("[runtime]\nauto_instantiate = true\n")
        page = browser.new_page()
        page.goto(serve("marimo", mode, "book.py", "--headless", "--no-token", "--host=127.0.0.1", ready="/health"))
        return Person(page)

    return start


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["edit", "run"])
def test_questions_and_a_hand_over_are_answered_while_the_cell_runs(marimo, site, mode):
    person = marimo(mode, opening(site.page(PAGE)), ASKING + "mo.plain_text(said)")
    if mode == "edit":  # Under `marimo run` a reload starts a new session.
        expect(person.card("Send it?")).to_be_visible()
        person.page.reload()
    person.answer_everything()
    expect(person.page.get_by_text(ANSWERS)).to_be_visible()


@pytest.mark.slow
def test_the_live_view_works_during_a_cell_and_after_its_own_has_run_again(marimo, site, tmp_path):
    busy = "mo.output.append('cell ' + 'began')\nwhile not os.path.exists('done'): time.sleep(0.1)"
    again = "again = mo.ui.button(label='again')\nagain"
    person = marimo("edit", opening(site.page(PAGE)), "again\ntab", again, *on_press("busy", busy))
    page, light = person.page, person.page.locator(".bl-health")
    person.shows(RED)
    expect(person.button("Dock beside the notebook")).to_have_count(0)
    first = person.canvas.element_handle()
    page.get_by_role("button", name="again", exact=True).click()
    page.wait_for_function("canvas => !canvas.isConnected", arg=first)

    page.get_by_role("button", name="busy", exact=True).click()
    expect(page.get_by_text("cell began")).to_be_visible()
    person.canvas.scroll_into_view_if_needed()
    person.shows(RED)
    # By then a view that was not heard would have lost its stream.
    expect(light).to_contain_text("Live, idle · last frame 12 s ago")
    person.take_over()
    person.click(200, 100)
    person.shows(GREEN)
    address = page.get_by_role("textbox", name="Address")
    address.clear()
    address.press_sequentially(site.page(f"<body onload='{paint(BLUE)}'>"), delay=80)
    address.press("Enter")
    person.shows(BLUE)
    (tmp_path / "done").touch()


@pytest.mark.slow
def test_every_kind_of_widget_is_drawn_and_says_when_the_server_has_gone(marimo, site):
    chat = "from pydantic_ai.models.test import TestModel\n"
    chat += "lab.chat(TestModel(call_tools=[], custom_output_text='Hi there'))"
    shown = ["tab.data()", "lab.annotations", "mo.vstack([lab.audit.view(), lab.devices])", "lab.workflows"]
    shown += ["tab.logs()", "with lab.trace() as trace: tab.click('button')\ntab.reload()\ntrace", chat]
    person = marimo("run", opening(site.page(PAGE)), *shown)
    page = person.page
    expect(page.locator(".bl-relay")).to_have_count(8)
    for relay in page.locator(".bl-relay").all():
        expect(relay.locator(".bl-widget").first).to_be_visible()
    expect(page.locator(".bl-relay").first).to_contain_text("Kettle")
    page.locator(".bl-chat").get_by_role("textbox").fill("Hello")
    page.locator(".bl-chat").get_by_role("textbox").press("Enter")
    expect(page.locator(".bl-chat")).to_contain_text("Hi there")
    person.shows(RED)
    page.context.set_offline(True)
    expect(page.locator(".bl-relay").first).to_contain_text("Disconnected")


@pytest.mark.slow
def test_an_export_has_stills_and_nobody_to_ask(environment, site, tmp_path):
    asking = "lab.confirm('Send?')\nprint(lab.audit.to_frame().to_csv(), file=open('audit.csv', 'w'), flush=True)"
    write_marimo(tmp_path / "book.py", opening(site.page(PAGE)), "tab", asking)
    command = [sys.executable, "-m", "marimo", "export", "html", "book.py"]
    page = subprocess.check_output(command, env=environment, cwd=tmp_path, stdin=subprocess.DEVNULL, text=True)
    assert "nobody to ask" in (tmp_path / "audit.csv").read_text()
    assert "data:image/jpeg" in page


@pytest.mark.slow
def test_whatever_shows_a_widget_in_jupyter_does_so_in_marimo():
    trees = [ast.parse(path.read_text()) for path in Path(bl.__file__).parent.rglob("*.py")]
    for kind in (node for tree in trees for node in tree.body if isinstance(node, ast.ClassDef)):
        if any(getattr(each, "name", None) == "_ipython_display_" for each in kind.body):
            assigned = [ast.unparse(each.targets[0]) for each in kind.body if isinstance(each, ast.Assign)]
            assert "_display_" in assigned, f"{kind.name} needs `_display_ = marimo_cells.output_of`"
