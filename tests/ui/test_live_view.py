import base64
import io
import json
import sqlite3
import sys

import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.servers import free_port, start_server
from tests.ui.jupyter import BLUE, GREEN, RED, at, opening, paint, red_page

ANIMATED = "<body style='background:rgb(200,0,0)'><p id=n></p><script>(function f(t) { n.textContent = t; requestAnimationFrame(f) })()</script>"
IS_CAPTURING = "tab._state.page.screencast.is_running"


def painting(colour):
    return f"tab.eval({paint(colour)!r})"


@pytest.fixture
def datasette(tmp_path):
    rows = [(n, f"{'Oolong' if n % 3 else 'Sencha'} no. {n}", n * 1.25, f"{n:05}", n * 7 % 50) for n in range(1, 401)]
    database, port = sqlite3.connect(tmp_path / "shop.db"), free_port()
    with database:
        database.execute("create table teas (id integer primary key, name text, price real, code text, stock integer)")
        database.executemany("insert into teas values (?, ?, ?, ?, ?)", rows)
    url = f"http://127.0.0.1:{port}/shop/teas"
    server = start_server([sys.executable, "-m", "datasette", tmp_path / "shop.db", "--port", str(port)], url)
    yield url, database
    server.terminate()
    server.wait()
    database.close()


def test_the_main_job_on_datasette_gives_the_sql_result(notebook, datasette, jupyter, tmp_path):
    url, database = datasette
    book = notebook(
        opening(url),
        "tab.snapshot()",
        "tab.select('[name=_filter_column]', 'name')\ntab.select('[name=_filter_op]', 'contains')\n"
        "tab.type('[name=_filter_value]', 'Oolong')\ntab.click(bl.by(role='button', name='Apply'))",
        f"frame = tab.table(next=bl.by(role='link', name='Next page'))\nframe.to_pickle({str(tmp_path / 'frame')!r})",
    )
    book.run(0)
    expect(book.output(0).get_by_role("status")).to_contain_text("Live")
    book.run(1, 2, 3)
    expect(book.output(1)).to_contain_text('button "Apply" [e')
    frame = pd.read_pickle(tmp_path / "frame")
    pd.testing.assert_frame_equal(frame, pd.read_sql("select * from teas where name like '%Oolong%'", database))
    assert frame.attrs["pages"] == 3
    assert {record["cell"] for record in jupyter.audit() if record["action"] == "type"} == {"cell-2"}


@pytest.mark.slow
def test_frames_flow_during_busy_cells_and_only_while_somebody_looks(notebook, site, tmp_path):
    wait = f"import os\nwhile not os.path.exists({str(tmp_path / 'go')!r}): time.sleep(0.05)"
    book = notebook(opening(site.page(ANIMATED)), f"{painting(GREEN)}\n{wait}", "\n" * 200 + "pass", painting(BLUE))
    book.run(0)
    book.shows(RED)
    book.start(1)
    book.shows(GREEN)
    (tmp_path / "go").touch()
    book.finish(1)

    book.cell(3).scroll_into_view_if_needed()
    book.until(f"not {IS_CAPTURING}")
    book.run(3)
    book.canvas.scroll_into_view_if_needed()
    book.shows(BLUE)
    book.run(0)
    book.shows(RED)
    assert book.value("len(bl.default_lab().tabs())") == 1
    book.command("notebook:clear-all-cell-outputs")
    book.until(f"not {IS_CAPTURING}")


@pytest.mark.slow
def test_a_view_that_draws_nothing_is_sent_two_frames(notebook, site):
    book = notebook(opening(site.page(ANIMATED)), "tab.wait(js='Number(n.textContent) > 4000')")
    book.page.evaluate(
        "held = []; decode = createImageBitmap.bind(window);"
        "createImageBitmap = blob => held ? new Promise(go => held.push(() => go(decode(blob)))) : decode(blob); 0"
    )
    book.run(0)
    book.page.wait_for_function("held.length >= 2")
    book.run(1)
    assert book.page.evaluate("held.length") == 2
    book.page.evaluate("const all = held; held = null; all.forEach(go => go())")
    book.shows(RED)


@pytest.mark.slow
def test_the_end_of_an_animation_is_shown_without_waiting_for_the_idle_check(notebook, site):
    # The check for a broken stream would bring the frame too, seconds later.
    never_idle = "from browserlab.ui import frame_feed\nframe_feed._QUIET_SECONDS = 600"
    flicker = "for (let n = 0; n < 20; n++) document.body.style.background = `rgb(${n},99,99)`, await new Promise(requestAnimationFrame)"
    endings = [GREEN, BLUE] * 5
    bursts = [f"tab.eval({f'async () => {{ {flicker}; {paint(colour)} }}'!r})" for colour in endings]
    book = notebook(f"{never_idle}\n{opening(site.page(red_page('')))}", *bursts)
    book.run(0)
    book.shows(RED)
    for index, colour in enumerate(endings, 1):
        book.run(index)
        book.shows(colour)


@pytest.mark.slow
def test_a_saved_notebook_shows_a_still_picture_after_a_restart(notebook, site):
    book = notebook(opening(site.page("<title>Red</title><body style='background:rgb(200,0,0)'>")))
    book.run(0)
    book.shows(RED)
    expect(book.output(0).locator(".jp-RenderedImage img")).to_be_hidden()
    still = book.saved().cells[0].outputs[-1].data
    picture = Image.open(io.BytesIO(base64.b64decode(still["image/jpeg"])))
    assert (still["text/plain"], picture.getpixel((9, 9))) == ("<Tab t1 'Red'>", pytest.approx(RED, abs=10))
    book.kernel("restart")
    book.page.reload()
    book.wait_for_kernel()
    expect(book.output(0).locator(".jp-RenderedImage img")).to_be_visible()
    assert "model not found" not in book.output(0).inner_text()


@pytest.mark.slow
def test_the_toolbar_steers_the_tab_and_the_view_follows_the_active_one(notebook, site):
    file = site.add("a,b", headers={"Content-Disposition": "attachment; filename=rows.csv"})
    green = site.page(f"<title>Green</title><body style='background:rgb{GREEN}'><a href={file}>Get</a>")
    blue = site.page(f"<title>Blue</title><body style='background:rgb{BLUE}'>")
    book = notebook(
        opening(site.page(red_page(""))), f"other = lab.open({blue!r})", "tab.click('a', expect='download')"
    )
    view = book.output(0)
    book.run(0)
    book.shows(RED)
    view.get_by_label("Address").fill(green.removeprefix("http://"))
    view.get_by_label("Address").press("Enter")
    book.shows(GREEN)
    for name, colour in [("Back", RED), ("Forward", GREEN)]:
        book.button(name).click()
        book.shows(colour)
    book.value(painting(RED))
    book.shows(RED)
    book.button("Reload").click()
    book.shows(GREEN)

    book.cell(1).locator(".cm-content").click()
    book.run(1)
    book.shows(BLUE)
    expect(book.cell(1).locator(".cm-content")).to_be_focused()
    view.get_by_role("tab", name="Green").click()
    book.shows(GREEN)
    book.button("Close t2").click()
    expect(view.get_by_role("tab")).to_have_text(["Green"])
    expect(view.get_by_role("log")).to_contain_text("person close")

    book.run(2)
    for name, start in [("Fetch rows.csv", b"a,b"), ("Screenshot", b"\x89PNG")]:
        with book.page.expect_download() as download:
            book.button(name).click()
        assert download.value.path().read_bytes().startswith(start)
    book.value("__import__('os').truncate(tab.downloads()[0].wait(), (200 << 20) + 1)")
    book.button("Fetch rows.csv").click()
    expect(view.get_by_role("alert")).to_contain_text("200 MiB")

    view.get_by_label("Address").fill("http://127.0.0.1:1/")
    view.get_by_label("Address").press("Enter")
    expect(view.get_by_role("alert")).to_contain_text("127.0.0.1:1")


@pytest.mark.slow
def test_the_view_docks_fills_the_screen_and_stops_when_collapsed(notebook, site):
    book = notebook(opening(site.page(ANIMATED)), "\n" * 200 + "pass", painting(BLUE))
    book.run(0)
    book.shows(RED)
    book.button("Full screen").click()
    book.page.wait_for_function("document.fullscreenElement?.classList.contains('bl-live')")
    book.button("Full screen").click()
    book.page.wait_for_function("!document.fullscreenElement")
    book.command("notebook:hide-all-cell-outputs")
    book.until(f"not {IS_CAPTURING}")
    book.command("notebook:show-all-cell-outputs")

    book.button("Dock beside the notebook").click()
    book.cell(2).scroll_into_view_if_needed()
    book.run(2)
    book.shows(BLUE)
    notebook_box = book.page.locator(".jp-Notebook").bounding_box()
    assert notebook_box["x"] + notebook_box["width"] <= book.canvas.bounding_box()["x"]
    book.run(0)
    book.shows(RED)
    expect(book.page.locator(".bl-docked")).to_have_count(1)
    expect(book.page.locator(".bl-live")).to_have_count(1)
    book.command("notebook:clear-all-cell-outputs")
    expect(book.page.locator(".bl-docked")).to_have_count(0)


@pytest.mark.slow
def test_the_light_tells_idle_from_stalled_and_dialogs_are_answered(notebook, site):
    book = notebook(opening(site.page(red_page(""))))
    light = book.output(0).get_by_role("status")
    book.run(0)
    expect(light).to_contain_text("Live, idle · last frame")
    expect(light).to_have_attribute("data-colour", "good")
    book.value("tab.eval('void setTimeout(() => { for (;;); }, 100)')")
    expect(light).to_contain_text("Stalled · last frame")
    book.value("tab.cdp('Runtime.terminateExecution')")
    expect(light).to_have_attribute("data-colour", "good")

    book.value("tab.eval('void setTimeout(() => document.title = prompt(`Your town?`), 100)')")
    expect(book.output(0).get_by_role("dialog")).to_contain_text("Your town?")
    book.output(0).get_by_label("Answer").fill("Ghent")
    book.button("OK").click()
    book.until("tab.title == 'Ghent'")
    book.kernel("restart")
    expect(book.output(0).get_by_role("alert")).to_contain_text("Disconnected")
    expect(light).to_be_hidden()


@pytest.mark.slow
def test_an_agent_at_work_glows_unless_that_is_switched_off(notebook, site):
    acting = f"lab.configure(policy=bl.Policy(allow=[{site.url!r}]))\nwith bl.acting_as('agent'): tab.click('button')"
    book = notebook(opening(site.page(red_page(f"<button {at(400, 300)}>Pay</button>"))), acting)
    book.run(0)
    book.shows(RED)
    book.run(1)
    glow = book.page.locator(".bl-glow")
    expect(glow).to_contain_text('Agent: click button "Pay"')
    box = glow.evaluate("glow => (glow.hidden = false, glow.firstChild.getBoundingClientRect().toJSON())")
    assert (box["x"], box["y"]) == pytest.approx(book.point(300, 270), abs=3)
    book.button("View options").click()
    book.output(0).get_by_label("Show when agents act").uncheck()
    glow.evaluate("glow => glow.lastChild.textContent = ''")
    book.run(1)
    expect(glow).to_contain_text("Agent")
    assert glow.is_hidden()


@pytest.mark.slow
def test_the_lab_command_gives_a_writable_copy_of_the_tutorials(jupyter):
    tour = jupyter.folder / "01-tour.ipynb"
    assert "browserlab" in json.loads(tour.read_text())["cells"][0]["source"][0]
    assert tour.stat().st_mode & 0o200


@pytest.mark.slow
def test_views_of_closed_tabs_give_way_to_their_stills_and_free_the_tabs(notebook, site):
    url = site.page(red_page(""))
    pages = "gc.collect() * 0 + sum(type(each).__name__ == 'Page' for each in gc.get_objects())"
    book = notebook(
        opening(url, "import gc\ndisplay(tab)"),
        f"for _ in range(6):\n    tab.close()\n    display(tab := bl.open({url!r}))",
    )
    book.run(0)
    book.shows(RED)
    book.run(1)
    expect(book.output(0).locator(".bl-live")).to_have_count(0)
    expect(book.output(0).locator("img")).to_be_visible()
    book.until(f"{pages} == 4")
