"""What the chat says of steps that fail or are stopped, and of a model that raises."""

import json
import threading

import pytest
from playwright.sync_api import expect

from tests.agent.scripted import ScriptedServer
from tests.ui.jupyter import opening

BROKEN_MODEL = """from pydantic_ai.models.function import FunctionModel
def broken(messages, info):
    raise RuntimeError("out of <b>tea</b>")
lab.chat(FunctionModel(broken))"""


def say(chat, words):
    expect(chat.get_by_role("button", name="Send message")).to_be_enabled()
    chat.get_by_label("Message", exact=True).fill(words)
    chat.get_by_label("Message", exact=True).press("Enter")


@pytest.mark.slow
def test_the_chat_tells_what_was_sent_what_failed_and_why(notebook, site):
    arrived, may_answer = threading.Event(), threading.Event()

    def order(request):
        arrived.set()
        may_answer.wait(60)
        request.reply("Ordered")

    page = site.page(
        f"<form action={site.route(order)}><button id=pay>Pay</button></form><button disabled>Off</button>"
    )
    lines = [("browser_click", {"target": each}) for each in ("#missing", "[disabled]")]
    lines += ["No luck.", ("browser_wait", {"seconds": 100}), ("browser_click", {"target": "#pay"}), "Paid."]
    script = ScriptedServer(site, lines)
    start = opening(page, f"lab.configure(timeout=2)\nlab.chat('script', base_url={script.url!r})")
    book = notebook(start, "lab.configure(timeout=60)", BROKEN_MODEL)
    book.run(0)
    chat = book.output(0)
    steps = chat.locator("[data-kind=step]")
    say(chat, "Try")
    expect(chat).to_contain_text("No luck.")
    expect(steps).to_contain_text(["Clicking #missing", 'Clicking button "Off"'])
    expect(steps.locator("small")).to_contain_text(["nothing matches", "disabled"])

    book.run(1)
    say(chat, "Wait")
    expect(steps.nth(2)).to_have_attribute("data-state", "running")
    book.button("Stop").click()
    say(chat, "Pay")
    assert arrived.wait(60)
    expect(steps.nth(2)).to_have_attribute("data-state", "stopped")
    book.button("Stop").click()
    expect(steps.nth(3)).to_have_attribute("data-state", "sent")
    expect(steps.nth(3)).to_contain_text('Clicking button "Pay"')
    may_answer.set()
    say(chat, "Well?")
    expect(chat).to_contain_text("Paid.")
    assert "It was sent, and then stopped" in json.dumps(script.requests[-1])

    book.run(2)
    say(book.output(2), "Hello")
    expect(book.output(2).get_by_label("Conversation")).to_contain_text("RuntimeError: out of <b>tea</b>")
    assert "It was sent before the stop." in json.dumps(book.saved().cells[0].outputs)
