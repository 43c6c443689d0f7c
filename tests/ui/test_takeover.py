import pytest
from playwright.sync_api import expect

from tests.ui.jupyter import BLUE, GREEN, RED, at, opening, paint, red_page


@pytest.fixture
def taken(notebook, site):
    def take(html, *cells):
        book = notebook(opening(site.page(red_page(html))), *cells)
        book.run(0)
        book.shows(RED)
        book.take_over()
        return book

    return take


def holds(book, expression):
    book.value(f"tab.wait(js={expression!r})")


@pytest.mark.slow
def test_keys_paste_and_an_input_method_reach_the_page_and_not_jupyterlab(taken, jupyter):
    book = taken(f"<textarea id=notes {at(200, 100)}></textarea><input id=pass type=password {at(200, 300)}>", "2", "3")
    keyboard, window = book.page.keyboard, book.page.context.new_cdp_session(book.page)
    book.click(200, 100)
    keyboard.type("junk")
    keyboard.press("Control+a")
    for key in ("Escape", "d", "d", "Shift+Enter", "B", "x", "Backspace", "Control+b"):
        keyboard.press(key)
    window.send("Input.imeSetComposition", {"text": "cha", "selectionStart": 3, "selectionEnd": 3})
    holds(book, "notes.value == 'dd\\nBcha'")
    window.send("Input.insertText", {"text": "茶"})
    book.page.context.grant_permissions(["clipboard-write"])
    book.page.evaluate("navigator.clipboard.writeText(' pasted 🍵')")
    keyboard.press("Control+v")
    keyboard.press("Tab")
    keyboard.type("hunter-two")
    holds(book, "btoa(pass.value) == 'aHVudGVyLXR3bw=='")
    assert book.value("tab.eval('notes.value')") == "dd\nB茶 pasted 🍵"
    expect(book.page.locator(".jp-Notebook .jp-Cell")).to_have_count(3)
    keyboard.press("Shift+Escape")
    expect(book.button("Take over")).to_be_focused()
    own = [record for record in jupyter.audit() if record["actor"] == "person"]
    assert [str(each["arguments"]) for each in own[-2:]] == ["{'keys': 'Tab'}", "{'text': '[redacted]'}"]
    assert "hunter" not in str(jupyter.audit()) + str(book.saved())


@pytest.mark.slow
def test_the_pointer_lands_right_at_every_scale(taken):
    book = taken("""<meta name=viewport content="width=device-width">
        <script>onmousedown = event => window.pressed = [event.clientX, event.clientY, event.button]</script>""")
    view = book.output(0)
    book.button("View options").click()
    for name, value, width in [("Size", "1:1", 1280), ("Zoom", "200%", 640), ("Size", "Fit", 640), ("Zoom", "50%", 2560), ("Zoom", "100%", 1280), ("Device", "iPhone 15 Pro", 393)]:  # fmt: skip
        view.get_by_label(name, exact=True).select_option(label=value)
        holds(book, f"innerWidth == {width}")
        for colour in (GREEN, BLUE):
            book.value(f"tab.eval({'window.pressed = null,' + paint(colour)!r})")
            book.shows(colour)
        size = book.value("tab.eval('[innerWidth, innerHeight]')")
        book.click(size[0] / 4, size[1] / 4, size, button="right")
        holds(book, "pressed")
        assert book.value("tab.eval('pressed')") == pytest.approx([size[0] / 4, size[1] / 4, 2], abs=width / 300), value


@pytest.mark.slow
def test_wheel_drags_lists_and_file_choosers(taken, tmp_path):
    book = taken(f"""<div {at(200, 100)} draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
        <div {at(600, 100)} id=bin ondragover="event.preventDefault()" ondrop="bin.title = event.dataTransfer.getData('text')">Bin</div>
        <input {at(200, 250)} id=slider type=range value=0><input {at(600, 250)} id=file type=file>
        <select {at(200, 400)} id=tea aria-label=Tea><option>Green<option>Black</select><p style="height: 3000px">""")
    mouse = book.page.mouse
    for start, end in [((200, 100), (600, 100)), ((110, 250), (500, 250))]:
        mouse.move(*book.point(*start))
        mouse.down()
        mouse.move(*book.point(*end), steps=12)
        mouse.up()
    holds(book, "bin.title == 'card' && slider.value == 100")

    book.click(200, 400)
    book.output(0).get_by_role("option", name="Black").click()
    holds(book, "tea.value == 'Black'")

    (tmp_path / "résumé.txt").write_text("tea" * 400_000)
    with (tmp_path / "large").open("wb") as large:
        large.truncate((100 << 20) + 1)
    book.click(600, 250)
    book.output(0).get_by_label("Files for the page").set_input_files(tmp_path / "large")
    expect(book.output(0)).to_contain_text("limit of 100 MiB")
    book.output(0).get_by_label("Files for the page").set_input_files(tmp_path / "résumé.txt")
    holds(book, "file.files[0]?.name == 'résumé.txt'")
    assert book.value("tab.eval('file.files[0].text()') == 'tea' * 400_000")

    top = book.canvas.bounding_box()["y"]
    mouse.move(*book.point(900, 300))
    mouse.wheel(0, 240)
    holds(book, "scrollY == 240")
    assert book.canvas.bounding_box()["y"] == top


@pytest.mark.slow
def test_an_agent_waits_for_the_person_and_a_watcher_sends_nothing(taken, site):
    acting = f"lab.configure(policy=bl.Policy(allow=[{site.url!r}]))\nprint('began')\nwith bl.acting_as('agent'): tab.click('#b', timeout=2)"
    book = taken(
        f"<script>order = ''</script><button {at(200, 100)} onclick='order += `person `'>A</button>"
        f"<button id=b {at(600, 100)} onclick='order += `agent`'>B</button>",
        acting,
    )
    book.start(1)
    expect(book.output(1)).to_contain_text("began")
    book.page.wait_for_timeout(2500)  # Past the agent's own deadline.
    book.click(200, 100)
    book.button("Hand back").click()
    book.finish(1)
    book.click(200, 100)
    assert book.value("tab.eval('order')") == "person agent"


@pytest.mark.slow
def test_what_a_person_does_in_the_live_view_is_recorded(taken):
    book = taken(f"""<input aria-label=Town {at(200, 100)}><button {at(600, 100)} onclick="window.sent = 1">Send</button>
        <select {at(200, 400)} id=tea aria-label=Tea><option>Green<option>Black</select>""")
    book.value("repr(recording := tab.record())")
    book.click(200, 100)
    book.page.keyboard.type("Graz")
    book.click(200, 400)
    book.page.get_by_role("option", name="Black").click()
    holds(book, "tea.value == 'Black'")
    book.click(600, 100)
    holds(book, "window.sent")
    assert [each for each in book.value("list(recording.stop().to_frame().words)")[1:] if "Wait" not in each] == [
        'Type "Graz" into the field "Town"',
        'Choose "Black" from the list "Tea"',
        'Click the button "Send"',
    ]


@pytest.mark.slow
def test_a_hand_over_shows_its_button_though_the_notebook_has_moved_on(notebook, site):
    tall = "\n".join(["pass"] * 25)
    book = notebook(opening(site.page(red_page("")), tall), tall, "tab.hand_over('Your turn')", "1", tall, tall)
    book.run(0)
    book.cell(2).evaluate("cell => cell.scrollIntoView({block: 'center'})")
    book.cell(2).get_by_role("textbox").click()
    book.page.keyboard.press("Shift+Enter")
    expect(book.output(2)).to_contain_text("Your turn")
    book.shows(RED)
    book.page.wait_for_timeout(1500)  # JupyterLab goes on following its active cell for a while.
    expect(book.button("Hand back")).to_be_in_viewport()
    book.button("Hand back").click()
