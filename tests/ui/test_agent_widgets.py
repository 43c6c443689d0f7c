"""The chat, a task in a cell and the stored logins, in JupyterLab. A script plays the model."""

import json
import threading

import pytest
from playwright.sync_api import expect

from tests.agent.scripted import ScriptedServer
from tests.ui.jupyter import GREEN, RED, at, opening, paint, red_page

HOSTILE = "<img src=x onerror=window.owned=1>"
PAGE = red_page(f"<button id=go {at(200, 100)} onclick='{paint(GREEN)}'>Publish</button>")
CLICK = ("browser_click", {"target": "#go"})
POLICY = "lab.configure(policy=bl.Policy(confirm=['Publish']))"
SENTINEL = "Zq7-sentinel-Xv9"


@pytest.mark.slow
def test_a_person_chats_approves_attaches_stops_and_resumes(notebook, site):
    thinking = threading.Event()
    script = ScriptedServer(
        site, [CLICK, f"Published {HOSTILE}", "I see it.", lambda _: thinking.wait(30) and "Late", "Again."]
    )
    note = "lab.annotations.submit(lab.annotations.add(tab, '#go', 'Too pale').number)"
    book = notebook(opening(site.page(PAGE), f"{POLICY}\n{note}\nlab.chat('script', base_url={script.url!r})"))
    book.run(0)
    book.shows(RED)
    log = book.page.get_by_role("log", name="Conversation")

    def say(words, answer):
        expect(book.button("Send message")).to_be_enabled()
        book.page.get_by_label("Message", exact=True).fill(words)
        book.page.keyboard.press("Enter")
        expect(log).to_contain_text(answer)

    say("Publish it", "Clicking")
    book.button("Approve").click()
    expect(log.get_by_role("listitem")).to_have_text(
        ["Publish it", 'Clicking button "Publish"', f"Published {HOSTILE}"]
    )
    book.shows(GREEN)
    book.button("Attach screenshot").click()
    book.button("Attach notes").click()
    say("Look", "I see it.")
    assert all(each in json.dumps(script.requests[-1]) for each in ("Too pale", "data:image/png", "Publish it"))
    say("Think", "Think")
    while len(script.requests) < 4:
        book.page.wait_for_timeout(20)
    book.button("Stop").click()
    expect(log).to_contain_text("Stopped.")
    thinking.set()
    book.button("New chat").click()
    expect(log).to_be_empty()
    book.page.get_by_label("Saved chats").select_option(label="Publish it")
    expect(log).to_contain_text("I see it.")
    say("More", "Again.")
    assert "Look" in json.dumps(script.requests[-1])
    assert book.page.evaluate("window.owned") is None


@pytest.mark.slow
def test_a_task_streams_in_a_busy_cell_and_stops_on_interrupt(notebook, site):
    script = ScriptedServer(site, [CLICK, "Done.", ("browser_wait", {"seconds": 100})])
    setup = f"{POLICY}\nagent = lab.agent('script', base_url={script.url!r})"
    book = notebook(opening(site.page(PAGE), setup), "agent.run('Publish it')", "agent.run('Wait')")
    book.run(0)
    book.start(1)
    book.shows(RED)
    book.button("Approve").click()
    book.finish(1)
    book.shows(GREEN)
    expect(book.output(1)).to_contain_text("1 step · 200 tokens in, 20 out")
    book.start(2)
    expect(book.output(2)).to_contain_text("Waiting")
    book.kernel("interrupt")
    expect(book.output(2)).to_contain_text("KeyboardInterrupt")
    expect(book.output(2)).to_contain_text("Stopped.")
    assert book.value("tab.eval('1 + 1')") == 2
    assert "Clicking button" in json.dumps(book.saved().cells[1].outputs)


@pytest.mark.slow
def test_passwords_are_typed_masked_and_stay_out_of_the_saved_notebook(notebook, site, jupyter):
    page = site.page("<input name=username><input type=password id=p oninput='document.title = this.value'>")
    book = notebook(
        opening(page, "lab.secrets"),
        f"lab.secrets.add('asked', origin={site.url!r}, persist=False)",
        "display(tab.login('shop'), tab.snapshot(), tab.state(), tab.inspector(), lab.audit.view(), tab)",
    )
    book.run(0)
    form = book.output(0)
    for label, text in {"Name": "shop", "Site": site.url, "Username": "ann", "Password": f"{SENTINEL}1"}.items():
        form.get_by_label(label, exact=True).fill(text)
    expect(form.get_by_label("Password")).to_have_attribute("type", "password")
    form.get_by_label("Keep in the keyring").uncheck()
    book.button("Save").click()
    book.button("Change shop").click()
    form.get_by_label("Username").fill("bea")
    book.button("Save").click()
    expect(form.get_by_role("table")).to_contain_text("bea")
    book.start(1)
    expect(book.output(1).get_by_label("Answer")).to_have_attribute("type", "password")
    book.output(1).get_by_label("Answer").fill(f"{SENTINEL}2")
    book.button("Send").click()
    book.finish(1)
    book.run(2)
    assert book.value("tab.eval('p.value')") == f"{SENTINEL}1"
    book.button("Delete asked").click()
    book.button("Delete asked").click()
    book.until("list(lab.secrets) == ['shop']")
    expect(book.canvas).to_be_visible()
    assert SENTINEL not in json.dumps([book.saved(), jupyter.audit(), book.page.content()])
