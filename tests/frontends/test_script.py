"""A plain script, in a terminal and without one."""

import os
import pty
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.frontends.person import ANSWERS, ASKING, PAGE, Person
from tests.ui.jupyter import opening

pytestmark = pytest.mark.slow


@pytest.fixture
def script(environment, site):
    """Starts one whose input is a terminal and whose output is a log. It returns the process and the terminal."""
    keyboard, terminal = pty.openpty()
    processes = []

    def start(source, stdin=terminal):
        command = [sys.executable, "-c", opening(site.page(PAGE), source)]
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        processes.append(subprocess.Popen(command, stdin=stdin, env=environment, **output))
        return processes[-1], keyboard

    yield start
    for process in processes:
        process.kill()
        process.wait()
        process.stdout.close()
    os.close(keyboard)
    os.close(terminal)


def address_on(terminal):
    shown = ""
    while not (found := re.search(r"(http://127\S+/)\s", shown)):
        shown += os.read(terminal, 4096).decode()
    return found[1]


def test_the_watch_page_answers_and_its_address_is_on_the_terminal_alone(script, browser, tmp_path):
    process, terminal = script(ASKING + "print(said)")
    address, page = address_on(terminal), browser.new_page()
    os.write(terminal, b"y")  # Never entered, and so no part of any answer.
    page.goto(address)
    Person(page).answer_everything()
    log, token = process.communicate()[0], address.split("/")[-2]
    assert ANSWERS in log
    assert token not in log + "".join(each.read_text() for each in tmp_path.rglob("*.jsonl"))


def test_the_watch_pages_widgets_are_off_while_its_connection_is_lost(script, browser):
    process, terminal = script("lab.confirm('Send it?')")
    page = browser.new_page()
    page.add_init_script("""window.WebSocket = class extends WebSocket {
      constructor(url) { super(window.isCut ? new URL("nothing", url) : url); window.lastSocket = this; }
    }""")
    page.goto(address_on(terminal))
    approve, notices = page.get_by_role("button", name="Approve"), page.get_by_text("Disconnected")
    expect(approve).to_be_enabled()
    page.evaluate("window.isCut = true, lastSocket.close()")
    expect(notices).to_have_count(2)
    expect(approve).to_be_disabled()
    expect(page.get_by_text("left to answer")).to_have_count(0)
    page.evaluate("window.isCut = false")
    expect(approve).to_be_enabled()
    expect(notices).to_have_count(0)
    process.terminate()
    expect(approve).to_be_disabled()


def test_the_prompt_answers_too_and_ends_when_the_time_is_up(script):
    process, terminal = script("print('answers:', [lab.confirm('Send it?'), lab.confirm('Again?', timeout=1)])")
    address_on(terminal)
    os.write(terminal, b"y\n")
    assert "answers: [True, False]" in process.communicate()[0]


@pytest.mark.parametrize("has_terminal", [False, True])
def test_a_batch_run_is_refused_and_serves_nothing(script, environment, has_terminal):
    source = "try: tab.hand_over()\nexcept bl.DeniedError as e: print(e, 'browserlab.ui.watch' in os.sys.modules)"
    if has_terminal:
        environment["CI"] = "true"
        process, _ = script(source)
    else:
        process, _ = script(source, stdin=subprocess.DEVNULL)
    assert re.search("nobody to hand it to.* False", process.communicate()[0])
