"""The clipboard and select lists, for a person who has taken a tab over."""

import pytest
from playwright.sync_api import expect

from tests.ui.jupyter import RED, at, opening, red_page
from tests.ui.test_takeover import holds

pytestmark = pytest.mark.slow


def clipboard(book):
    return book.page.evaluate("readClipboard()")


def comes_to_hold(book, text):
    book.page.evaluate("window.polling ??= setInterval(async () => window.held = await readClipboard(), 50)")
    book.page.wait_for_function("text => window.held === text", arg=text)
    book.page.evaluate("clearInterval(polling), polling = held = undefined")


def test_copy_and_cut_reach_the_persons_clipboard_except_from_a_password(notebook, site, jupyter):
    framed = site.page("<body style='margin: 0; font-size: 50px'>Framed").replace("127.0.0.1", "localhost")
    html = f"""<div {at(200, 100)}><span style="font-size: 50px">Sencha</span></div>
        <input id=mail type=email value=ada@tea.test {at(200, 200)}><textarea id=notes {at(600, 200)}></textarea>
        <input id=masked type=password value=hunter-two {at(200, 300)}>
        <input id=revealed autocomplete=current-password value=hunter-two {at(600, 300)}>
        <iframe src={framed} {at(200, 400)}></iframe><div id=host {at(600, 400)}></div>
        <div tabindex=0 id=grid {at(1000, 400)}></div>
        <script>
          host.attachShadow({{mode: 'open'}}).innerHTML = '<input value="Shaded 🍵" style="width: 100%; height: 100%">';
          document.body.addEventListener('copy', event => {{
            if (document.activeElement !== grid) return;
            event.clipboardData.setData('text/plain', 'A1\\tB1');
            event.preventDefault();
            event.stopPropagation();
          }});
        </script>"""
    book = notebook(opening(site.page(red_page(html))))
    book.run(0)
    book.shows(RED)
    book.take_over()
    page, keyboard = book.page, book.page.keyboard
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("window.readClipboard = navigator.clipboard.readText.bind(navigator.clipboard); 0")
    page.evaluate("navigator.clipboard.writeText('old')")

    page.mouse.dblclick(*book.point(150, 100))
    for key in ("Control+c", "Tab", "Tab", "Control+v"):  # Faster than the copy comes back.
        keyboard.press(key)
    holds(book, "notes.value")
    assert book.value("tab.eval('notes.value')") == "Sencha"
    comes_to_hold(book, "Sencha")

    for place, key, text in [
        ((200, 200), "Control+x", "ada@tea.test"),
        ((200, 400), "Meta+c", "Framed"),
        ((600, 400), "Control+Insert", "Shaded 🍵"),
    ]:
        book.click(*place)
        keyboard.press("Control+a")
        keyboard.press(key)
        comes_to_hold(book, text)
    holds(book, "mail.value == ''")
    book.click(1000, 400)
    keyboard.press("Control+c")
    comes_to_hold(book, "A1\tB1")

    for place in [(200, 300), (600, 300)]:
        book.click(*place)
        for key in ("Control+a", "Control+c", "Control+x"):
            keyboard.press(key)
    expect(book.output(0).get_by_text("Nothing was copied")).to_be_visible()
    book.click(200, 200)
    keyboard.press("Control+c")  # Nothing is selected.
    keyboard.type("!")
    holds(book, "mail.value == '!' && masked.value.length == 10 && revealed.value.length == 10")
    assert clipboard(book) == "A1\tB1"

    # As on a plain http:// address.
    page.evaluate("Object.defineProperty(navigator, 'clipboard', {value: undefined, configurable: true}); 0")
    keyboard.press("Control+a")
    keyboard.press("Control+c")
    comes_to_hold(book, "!")
    page.evaluate("delete navigator.clipboard")
    keyboard.type("?")
    holds(book, "mail.value == '?'")
    assert "Shaded" not in str([each["arguments"] for each in jupyter.audit()])


def test_a_select_list_is_the_pages_own_and_opens_in_one_view(notebook, site):
    many = "".join(f"<option>Lot {number}" for number in range(1200))
    html = f"""<select id=town aria-label=Town {at(200, 100)}><option disabled selected>Choose<option hidden>Unlisted
        <optgroup label=Illinois><option value=il>Springfield<option disabled>Chicago</optgroup>
        <optgroup label=Oregon><option value=or>Springfield<option value=or>Springfield</optgroup>
        <optgroup label=Ohio disabled><option>Dayton</optgroup></select>
        <select id=lot aria-label=Lot {at(600, 100)}>{many}</select><input type=file {at(200, 300)}>"""
    book = notebook(opening(site.page(red_page(html))), "tab")
    book.run(0)
    book.shows(RED)
    book.take_over()
    book.value("repr(recording := tab.record())")
    prompt = book.page.get_by_role("dialog", name="Choose an option")
    book.click(200, 100)
    expect(prompt.locator("option:enabled")).to_have_text(["Springfield"] * 3)
    expect(prompt.locator("option:disabled")).to_have_text(["Choose", "Chicago", "Dayton"])
    for unchoosable in (prompt.get_by_role("option", name="Chicago"), prompt.get_by_role("group", name="Oregon")):
        unchoosable.click(force=True, position={"x": 30, "y": 5})
    prompt.get_by_role("group", name="Oregon").get_by_role("option").last.click()
    holds(book, "town.selectedIndex == 5")
    assert 'Choose "or" from the list "Town"' in book.value("list(recording.stop().to_frame().words)")

    book.click(200, 100)
    expect(prompt.locator("option:checked")).to_have_count(1)
    book.value("tab.eval('town.options[2].remove()')")
    prompt.get_by_role("group", name="Illinois").get_by_role("option", name="Springfield").click()
    expect(book.output(0).get_by_role("alert").first).to_contain_text("no longer offers 'Springfield'")

    book.button("Dock beside the notebook").click()
    book.run(1)
    expect(book.page.locator(".bl-held")).to_have_count(2)
    docked = book.page.locator(".bl-docked")
    canvas = docked.get_by_role("img", name="Live browser view")
    scale = canvas.bounding_box()["width"] / 1280
    canvas.click(position={"x": 600 * scale, "y": 100 * scale})
    expect(docked.get_by_role("option")).to_have_count(1200)
    expect(prompt).to_have_count(1)
    book.page.keyboard.press("End")
    book.page.keyboard.press("Enter")
    holds(book, "lot.value == 'Lot 1199'")
    canvas.click(position={"x": 200 * scale, "y": 300 * scale})
    expect(docked.get_by_label("Files for the page")).to_be_visible()
    expect(book.page.get_by_role("dialog")).to_have_count(1)
    docked.get_by_role("button", name="Hand back").click()
    expect(book.page.get_by_role("dialog")).to_have_count(0)
    docked.get_by_role("button", name="Dock beside the notebook").click()
