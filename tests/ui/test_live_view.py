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

RED, GREEN, BLUE = (200, 0, 0), (0, 160, 0), (0, 0, 200)
ANIMATED = "<body style='background:rgb(200,0,0)'><p id=n></p><script>(function f(t) { n.textContent = t; requestAnimationFrame(f) })()</script>"
IS_CAPTURING = "tab._state.page.screencast.is_running"


def opening(url):
    return f"import browserlab as bl, time\ntab = bl.open({url!r})\ntab"


def painting(colour):
    return f"tab.eval('document.body.style.background = \"rgb{colour}\"')"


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
    records = [json.loads(line) for file in (jupyter.home / "audit").glob("*.jsonl") for line in file.open()]
    assert {record["cell"] for record in records if record["action"] == "type"} == {"cell-2"}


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


def test_the_lab_command_gives_a_writable_copy_of_the_tutorials(jupyter):
    tour = jupyter.folder / "01-tour.ipynb"
    assert "browserlab" in json.loads(tour.read_text())["cells"][0]["source"][0]
    assert tour.stat().st_mode & 0o200
