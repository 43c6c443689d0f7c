"""A person's input gets through while a cell runs, on ipykernel 6 as on 7."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.ui.jupyter import BLUE, GREEN, RED, JupyterLab, at, opening, paint, red_page


@pytest.fixture(scope="module", params=[6, 7])
def major(request):
    return request.param


@pytest.fixture(scope="module")
def jupyter(major, jupyter, tmp_path_factory):
    if major == 7:
        yield jupyter
        return
    folder = tmp_path_factory.mktemp("jupyter")
    options = ["--quiet", "--no-deps", "--target", folder / "packages"]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, "ipykernel<7", "nest-asyncio"], check=True)
    older = JupyterLab(folder, {"PYTHONPATH": str(folder / "packages")})
    yield older
    older.close()


@pytest.mark.slow
def test_clicks_get_through_sleeping_awaiting_and_computing_cells_with_more_queued(notebook, site, tmp_path, major):
    page = red_page(f"""<script>clicks = 0</script><button {at(200, 100)} onclick='clicks++, {paint(GREEN)}'>A</button>
        <button {at(500, 100)} onclick='clicks++, {paint(BLUE)}'>B</button>""")
    going = f"while not os.path.exists({str(tmp_path / 'go')!r}): "
    busy = ["time.sleep(600)", "await asyncio.sleep(600)", "while True: sum(range(1000))", going + "time.sleep(0.05)"]
    book = notebook(opening(site.page(page)), *(f"print('began', flush=True)\n{each}" for each in busy), "1")
    book.run(0)
    book.shows(RED)
    assert book.value("__import__('ipykernel').version_info[0]") == major
    for index in range(1, 5):
        book.start(index)
        book.start(5)
        expect(book.output(index)).to_contain_text("began")
        book.take_over()
        book.click(*[(500, 100), (200, 100)][index % 2])
        book.shows([BLUE, GREEN][index % 2])
        book.button("Hand back").click()
        if index < 4:
            book.kernel("interrupt")
            book.page.evaluate("Promise.allSettled(Object.values(runs)).then(() => 0)")
    (tmp_path / "go").touch()
    book.finish(5)
    assert book.value("tab.eval('clicks')") == 4


@pytest.mark.slow
def test_approvals_answers_and_hand_over_work_inside_a_call(notebook, site):
    page = red_page(
        f"<script>sent = 0</script><button {at(200, 100)} onclick='sent++, {paint(GREEN)}'>Publish</button>"
    )
    policy = f"lab.configure(policy=bl.Policy(allow=[{site.url!r}], confirm=['Publish']), max_screenshots=1)"
    publish = "try:\n    with bl.acting_as('agent'): tab.click('button', timeout=5)\nexcept bl.DeniedError as error:\n    print(error)"
    book = notebook(
        opening(site.page(page), policy),
        publish,
        "code = await lab.aio.ask('The code?')",
        "tab.hand_over('Press it, then hand back')",
        "1",
    )
    book.run(0)
    for choice, sent in [("Deny", 0), ("Approve", 1)]:
        book.start(1)
        book.start(4)
        card = book.output(1).locator(".bl-question")
        expect(book.button(choice)).to_be_visible()
        expect(card).to_contain_text('button "Publish"')
        expect(card).to_contain_text(site.url)
        expect(card.get_by_role("img")).to_be_visible()
        book.button(choice).click()
        book.finish(4)
        assert book.value("tab.eval('sent')") == sent
    assert book.value("int(lab.stored()['count'][0])") == 1

    book.start(2)
    book.output(2).get_by_label("Answer").press_sequentially("aa7351\n")
    book.finish(2)
    assert book.value("code") == "aa7351"

    book.start(3)
    expect(book.output(3)).to_contain_text("Press it, then hand back")
    book.shows(GREEN)
    book.canvas.scroll_into_view_if_needed()
    book.click(200, 100)
    book.button("Hand back").click()
    book.finish(3)
    assert book.value("tab.eval('sent')") == 2
    saved = book.saved()
    assert "approved" in saved.cells[1].outputs[-1].data["text/html"]
    assert "aa7351" not in str(saved) + book.value("lab.audit.to_frame().to_csv()")


@pytest.mark.slow
def test_silence_denies_and_input_is_the_fallback(notebook):
    deaf = "from browserlab.ui import kernel_tap\nkernel_tap.can_receive = lambda: False\nprint(lab.confirm('Send?'))"
    book = notebook("import browserlab as bl\nlab = bl.default_lab()\nprint(lab.confirm('Send?', timeout=3))", deaf)
    book.run(0)
    expect(book.output(0)).to_contain_text("Timed out")
    expect(book.output(0)).to_contain_text("False")
    book.start(1)
    book.output(1).locator(".jp-Stdin-input").press_sequentially("y\n")
    book.finish(1)
    expect(book.output(1)).to_contain_text("True")


@pytest.mark.slow
def test_a_long_cell_hears_more_messages_than_the_kernel_can_keep_waiting(notebook, site):
    page = red_page(f"<button {at(200, 100)} onclick='{paint(GREEN)}'>A</button>")
    book = notebook(opening(site.page(page)), "print('began', flush=True)\ntime.sleep(600)")
    book.run(0)
    book.shows(RED)
    [comm] = book.value("list(bl.ui.kernel_tap.listeners)")
    book.start(1)
    expect(book.output(1)).to_contain_text("began")
    book.page.evaluate(
        """id => {
          const comm = jupyterapp.shell.currentWidget.sessionContext.session.kernel._comms.get(id);
          for (let serial = 1; serial <= 2500; serial++)
            comm.send({method: "custom", content: {type: "drawn", view: "other", serial, number: 0}});
        }""",
        comm,
    )
    book.take_over()
    book.click(200, 100)
    book.shows(GREEN)
    book.kernel("interrupt")
    assert book.page.evaluate("async () => (await runs[1]).content.ename") == "KeyboardInterrupt"
