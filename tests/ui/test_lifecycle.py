"""What widgets show, and what a person can still do, when the kernel or the notebook's page has gone."""

import os
import signal

import pytest
from playwright.sync_api import expect

from tests.ui.jupyter import GREEN, RED, at, opening, paint, red_page

pytestmark = pytest.mark.slow

PAGE = red_page(f"<title>Till</title><button id=pay {at(200, 100)} onclick='{paint(GREEN)}'>Pay</button>")
NOTES = "lab.annotations.clear()\nlab.annotations.add(tab, '#pay', 'Too pale')\nlab.annotations"
KERNEL = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"


def notices(place):
    return place.get_by_role("alert").filter(has_text="Disconnected")


def reload(book):
    book.page.reload()
    book.page.wait_for_function(f"window.jupyterapp?.shell.currentWidget?.sessionContext?.session && {KERNEL}")


@pytest.mark.parametrize("end", ["restart", "shutdown", "kill"])
def test_every_widget_says_that_its_kernel_has_gone_and_takes_no_input(notebook, site, end):
    shown = [NOTES, "lab.audit.view()", "lab.secrets", "lab.workflows", "lab.devices", "tab.inspector()"]
    book = notebook(opening(site.page(PAGE)), *shown, "lab.confirm('Send?')")
    book.run(*range(7))
    pid, note = book.value("os.getpid()"), book.page.get_by_label("Note 1")
    book.start(7)
    expect(book.output(7)).to_contain_text("left to answer")
    expect(note).to_be_editable()
    expect(notices(book.page)).to_have_count(0)
    book.page.evaluate("void runs[7].catch(() => {})")
    if end == "kill":
        os.kill(pid, signal.SIGKILL)
    else:
        book.kernel(end)
    for index in range(8):
        expect(notices(book.output(index))).to_contain_text("stopped or restarted")
    expect(book.output(7)).not_to_contain_text("left to answer")
    expect(note).not_to_be_editable()
    expect(book.page.locator(".bl-widget :is(button, select):enabled")).to_have_count(0)
    if end == "kill":
        book.page.locator(".jp-Dialog").get_by_role("button").last.click()


def test_a_widget_comes_back_with_its_connection_and_a_busy_kernel_is_not_a_dead_one(notebook, site):
    holds_the_lock = "import ctypes\nprint('began', flush=True)\ntime.sleep(1)\nctypes.PyDLL(None).sleep(14)"
    book = notebook(opening(site.page(PAGE)), NOTES, holds_the_lock)
    book.run(0, 1)
    note = book.page.get_by_label("Note 1")
    note.fill("Half writ")
    book.page.evaluate(f"{KERNEL}._clearSocket(), {KERNEL}._updateConnectionStatus('connecting')")
    expect(notices(book.output(1))).to_contain_text("connection to the kernel is lost")
    expect(note).not_to_be_editable()
    note.blur()
    book.page.evaluate(f"{KERNEL}.reconnect()")
    expect(notices(book.page)).to_have_count(0)
    expect(note).to_be_editable()
    book.until("lab.annotations[1].note == 'Half writ'")
    expect(note).to_have_value("Half writ")

    book.page.evaluate("""() => {
      window.wasDisconnected = false;
      setInterval(() => (wasDisconnected ||= !!document.querySelector('.bl-disconnected')), 100);
    }""")
    book.start(2)
    expect(book.output(2)).to_contain_text("began")
    book.page.wait_for_timeout(1500)
    book.button("Submit all").click()
    book.finish(2)
    book.until("lab.annotations[1].status == 'submitted'")
    assert not book.page.evaluate("wasDisconnected")

    pid = book.value("os.getpid()")
    book.wait_for_kernel()
    os.kill(pid, signal.SIGSTOP)
    try:
        book.button("Retract all").click()
        expect(notices(book.output(1))).to_contain_text("does not answer")
    finally:
        os.kill(pid, signal.SIGCONT)
    expect(notices(book.page)).to_have_count(0)


def test_a_still_follows_edits_after_a_reload_and_says_that_it_is_one(notebook, site):
    book = notebook(opening(site.page(PAGE), ""), NOTES)
    book.run(0, 1)
    note, caption = book.page.get_by_label("Note 1"), book.output(1).get_by_text("A still, not the live widget")
    expect(note).to_be_visible()
    expect(caption).to_be_hidden()
    book.saved()
    reload(book)
    note.fill("Too dark")
    note.blur()
    expect(book.output(1).locator("table")).to_contain_text("Too dark")
    outputs = book.saved().cells[1].outputs
    assert len(outputs) == 3
    assert "Too dark" in outputs[-1].data["text/html"]
    book.kernel("restart")
    book.saved()
    reload(book)
    expect(caption).to_be_visible()
    expect(book.output(1).get_by_role("cell", name="Too dark")).to_be_visible()


def test_questions_and_hand_overs_can_be_answered_after_a_reload(notebook, site):
    asking = "answers = [lab.confirm('Send?'), lab.ask('The code?')]\ntab.hand_over('Press Pay')"
    book = notebook(opening(site.page(PAGE), ""), asking)
    book.run(0)
    book.start(1)
    expect(book.button("Approve")).to_be_visible()
    book.saved()
    reload(book)
    expect(book.button("Approve")).to_be_visible()
    book.button("Approve").click()
    book.page.get_by_label("Answer").press_sequentially("aa7351\n")
    expect(book.page.locator(".bl-live")).to_contain_text("Press Pay")
    book.saved()
    reload(book)
    book.shows(RED)
    book.click(200, 100)
    book.shows(GREEN)
    book.button("Hand back").click()
    assert book.value("answers") == [True, "aa7351"]
    expect(book.page.locator(".bl-floating")).to_have_count(0)
    assert "aa7351" not in str(book.saved())


def test_closing_the_tab_ends_a_hand_over_with_an_error_and_leaves_other_tabs_free(notebook, site):
    book = notebook(opening(site.page(PAGE), "other = lab.open()"), "tab.hand_over()")
    book.run(0)
    book.start(1)
    book.button("Close t1").click()
    assert book.page.evaluate("async () => (await runs[1]).content.ename") == "TabClosedError"
    expect(book.output(1)).to_contain_text("closed before it was handed back")
    assert not book.value("other._state.takeover.is_taken")


def test_a_note_on_the_demo_shop_leads_to_its_element_after_a_restart(notebook):
    start = "import browserlab as bl\nfrom browserlab import demo\nshop, lab = demo.shop(), bl.default_lab()"
    pin = (
        "lab.annotations.clear()\nlab.annotations.add(lab.open(shop.url), bl.by(role='button', name='Search'), 'Pale')"
    )
    book = notebook(start, pin, "lab.annotations")
    book.run(0, 1)
    url = book.value("shop.url")
    book.kernel("restart")
    book.wait_for_kernel()
    book.run(0, 2)
    assert book.value("shop.url") == url
    expect(book.output(2).get_by_role("listitem")).to_contain_text(url)
    highlighted = "[each for each in lab.audit.to_frame().query('action == \"highlight\"').element]"
    for count in (1, 2):
        book.button("Show 1 on its page").click()
        book.until(f"len({highlighted}) == {count}")
    assert all('button "Search"' in each for each in book.value(highlighted))
    assert book.value("len(lab.tabs())") == 1
    book.value("bool(lab.open(shop.url).eval('document.body.replaceChildren()') or lab.tabs()[0].close())")
    book.button("Show 1 on its page").click()
    expect(book.output(2).get_by_role("alert")).to_contain_text("is not on the page")
