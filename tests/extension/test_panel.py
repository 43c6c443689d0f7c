"""The side panel, opened as a page. A script plays the model."""

import json
import os
import re
import subprocess
import sys

import pytest

import browserlab as bl
from browserlab.browsers import extension_folder
from tests.agent.scripted import ScriptedServer
from tests.everyday import until
from tests.workflows.steps import Ledger, flow, read


def open_panel(user):
    return user.hands.open(f"{extension_folder.origin()}/panel.html")


def say(panel, words):
    panel.expect(bl.by(name="Send message"), state="enabled")
    panel.type(bl.by(label="Message"), words, submit=True)


@pytest.mark.slow
def test_a_person_chats_about_their_tab_approves_annotates_and_moves_on(lab, user, site):
    panel = open_panel(user)
    panel.wait(text="No agent is listening")
    lines = [("browser_text", {}), ("browser_click", {"target": "button"}), "Pressed.", ("browser_ask", {"message": "Which?", "reply": True}), "Noted."]  # fmt: skip
    script = ScriptedServer(site, lines)
    lab.configure(policy=bl.Policy(confirm=["Go"]))
    lab.extension.serve("script", base_url=script.url)
    user.switch("Allow input")
    say(panel, "Press it")
    panel.click(bl.by(name="Approve"))
    panel.wait(text="Pressed.")
    own = user.hands.tab("own")
    assert ("Own tab" in json.dumps(script.requests), own.text("button")) == (True, "Go1")

    panel.click(bl.by(name="Annotate"))
    panel.expect(bl.by(name="Annotate"), state="pressed")
    own.click("h1", force=True)
    until(lambda: list(lab.annotations))
    panel.click(bl.by(name="Annotate"))
    until(lambda: next(iter(lab.annotations)).status == "submitted")
    panel.click(bl.by(name="Attach notes"))
    say(panel, "See my note")
    panel.type(bl.by(label="Answer"), "The first", submit=True)
    panel.wait(text="Noted.")
    assert all(each in json.dumps(script.requests[-1]) for each in ("The first", "submitted"))
    assert lab.chats().site.tolist() == [site.url]

    panel.click(bl.by(name="Continue in the lab's browser"))
    panel.wait(text="Share login")
    user.switch(f"Share login of {site.url}")
    panel.click(bl.by(name="Continue in the lab's browser"))
    panel.wait(text="now works in the lab's browser")

    own.goto(site.cross_site("Elsewhere"))
    panel.wait(text="cannot see this tab")
    panel.click(bl.by(name="Allow this site"))
    panel.wait(target=bl.by(label="Message"))
    assert "Press it" not in panel.text() + str(panel.inspect(bl.by(name="Saved chats")).options)


@pytest.mark.slow
def test_workflows_run_in_the_users_browser_without_a_model_and_from_the_chat(lab, user, site):
    ledger = Ledger(site)
    lab.workflows.save(ledger.workflow({"kind": "approve", "reason": "Is ${name} right?"}, name="add"))
    lab.workflows.save(flow(read("heading", "h1"), name="look"))
    lab.extension.serve()
    user.switch("Allow input")
    panel = open_panel(user)
    panel.type(bl.by(role="textbox", name="name"), "Ann", submit=True)
    panel.wait(text="Is Ann right?")
    assert (ledger.names, [each._state.browser_name for each in lab.tabs()]) == (["Ann"], ["user:chrome"])
    panel.reload()
    panel.click(bl.by(name="Approve"))
    panel.expect(".bl-health", text="done")

    script = ScriptedServer(site, [])
    lab.extension.serve("script", base_url=script.url)
    lab.tabs()[0].close()
    lab.open(site.page("<h1>The lab's last tab</h1>"))
    panel.reload()
    say(panel, "/run missing")
    panel.wait(text="no saved workflow is named 'missing'")
    panel.press("ArrowLeft")
    say(panel, "/run Look")
    panel.click(bl.by(role="button", name=re.compile("done.*look")))
    panel.wait(text="heading: Own tab")
    panel.click(bl.by(role="tab", name="Chat"))
    say(panel, "/workflows")
    panel.click(bl.by(name="Delete"))
    panel.click(bl.by(name="Really delete"))
    until(lambda: list(lab.workflows) == ["add"])
    assert not script.requests


@pytest.mark.slow
def test_the_command_serves_the_panel_without_a_notebook(lab, user, site):
    script = ScriptedServer(site, [("browser_text", {}), "It is your own tab."])
    variables = {"BROWSERLAB_HOME": str(lab.home), "BROWSERLAB_BRIDGE_PORT": str(lab.settings.current().bridge_port)}
    command = [sys.executable, "-m", "browserlab", "serve", "--model", "script", "--base-url", script.url]
    lab.extension.aio.bridge.on_panel = lambda *_: None  # An earlier test's agent would answer first.
    with subprocess.Popen(command, env=os.environ | variables, stdout=subprocess.PIPE, text=True) as process:
        try:
            next(line for line in process.stdout if line.startswith("Connected"))
            held = lab.extension.use()
            say(panel := open_panel(user), "What is this?")
            panel.wait(text="another kernel is using")
            panel.wait(js="document.querySelector('textarea').value === 'What is this?'")
            user.press("Let go of all tabs")
            until(lambda: held.closed)
            panel.click(bl.by(name="Send message"))
            panel.wait(text="It is your own tab.")
        finally:
            process.terminate()
    assert "Own tab" in json.dumps(script.requests)
