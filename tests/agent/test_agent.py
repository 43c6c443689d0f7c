"""The real pydantic-ai path, with a script in the model's place."""

import asyncio
import json
import re
import signal
import threading

import pydantic_ai
import pytest
from pydantic_ai.models.function import FunctionModel

import browserlab as bl

TABLE = "<table><tr><th>Tea<th>Price<tr><td>Green<td>4.50<tr><td>Black<td>3.00</table><button onclick='this.remove()'>Buy</button>"


def clicking(name):
    return lambda request: (
        "browser_click",
        {"target": re.search(rf'{name}\\+" \[(e\d+)', request["messages"][-1]["content"])[1]},
    )


@pytest.mark.slow
def test_it_works_through_a_task_and_reports_its_steps_and_usage(lab, site, scripted, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai-alone")
    url = site.page(TABLE, "/teas")
    script = scripted(
        ("browser_open", {"url": url}), clicking("Buy"), ("browser_click", {}), ("browser_screenshot", {}), "Bought."
    )
    agent = lab.agent("script", base_url=script.url, instructions="Be thrifty.")
    assert agent.run("Buy tea") == "Bought."
    assert agent.steps == ["Opening 127.0.0.1/teas", 'Clicking button "Buy"', "Clicking an element", "Taking a picture"]
    assert vars(agent.usage) == {"steps": 4, "requests": 5, "input_tokens": 500, "output_tokens": 50}
    first, *_, last = script.requests
    assert re.search("Observe, act, verify.*Be thrifty", first["messages"][0]["content"], re.S)
    assert (len(first["tools"]), first["key"]) == (39, "Bearer none")
    assert all(each in json.dumps(last) for each in ("Field required", "data:image/png;base64"))
    assert lab.audit.to_frame().query("action == 'click'").iloc[-1]["actor"] == "agent"


@pytest.mark.slow
def test_it_returns_a_table_that_it_read_or_rows_that_it_wrote(lab, site, scripted):
    lab.open(site.page(TABLE))
    results = [
        ("final_result", each)
        for each in (
            {"table": "table9"},
            {"table": "table1"},
            {"rows": [{"tea": "Green"}]},
            {"rows": [{"name": "Green"}]},
        )
    ]
    agent = lab.agent("script", base_url=scripted(("browser_table", {}), *results).url)
    assert agent.run("List them", frame=True).to_dict("list") == {"Tea": ["Green", "Black"], "Price": [4.5, 3.0]}
    assert asyncio.run(agent.aio.run("The dearest", columns=["name"])).to_dict("list") == {"name": ["Green"]}


def test_the_step_limit_a_failing_model_and_a_wrong_name_are_named(lab, scripted):
    agent = lab.agent("script", base_url=scripted(*[("browser_tabs", {})] * 3, 401).url, max_steps=2)
    with pytest.raises(bl.AgentError, match="its 2 steps"):
        agent.run("Loop")
    assert agent.usage.steps == 2
    with pytest.raises(bl.AgentError, match=r"401.*The script says no"):
        agent.run("Again")
    with pytest.raises(bl.AgentError, match="cannot be used"):
        lab.agent("no-such-model")


def test_interrupt_stops_it_in_the_middle_of_a_step_and_the_chat_goes_on(lab, site, scripted):
    tab = lab.open(site.page(TABLE))

    def interrupt_soon(_):
        threading.Timer(0.5, signal.pthread_kill, [threading.main_thread().ident, signal.SIGINT]).start()
        return "browser_wait", {"seconds": 100}

    script = scripted(interrupt_soon, "Here again.")
    chat = lab.chat("script", base_url=script.url)
    with pytest.raises(KeyboardInterrupt):
        chat.send("Wait")
    tab.wait(seconds=0.3)
    assert lab.audit.to_frame().query("actor == 'agent'").iloc[-1]["error"] == "Interrupted"
    assert chat.send("Hello?") == "Here again."
    assert "It was stopped" in json.dumps(script.requests[-1])


@pytest.mark.slow
def test_a_chat_is_saved_listed_and_resumed_without_a_typed_password(new_lab, site, scripted):
    lab = new_lab()
    tab = lab.open(site.page("<input type=password><button>Pay</button>"))
    for note in ("Too pale", "Still a draft"):
        lab.annotations.add(tab, "button", note)
    lab.annotations.submit(1)
    script = scripted(("browser_type", {"target": "input", "text": "hunter-two"}), "Typed.", "I remember.")
    lab.chat("script", base_url=script.url).send("Fix this", screenshot=True, annotations=True)
    first = json.dumps(script.requests[0])
    assert [each in first for each in ("Too pale", "data:image/png", "may not program", "Still a draft")] == [
        True
    ] * 3 + [False]
    later = new_lab()
    saved = later.chats().iloc[0]
    assert (saved.title, later.chat("script", base_url=script.url, resume=saved.id).send("And?")) == (
        "Fix this",
        "I remember.",
    )
    assert [each["role"] for each in script.requests[-1]["messages"]] == [
        "system",
        "user",
        "assistant",
        "tool",
        "assistant",
        "user",
    ]
    path = lab.home / "chats" / f"{saved.id}.json"
    assert "hunter" not in path.read_text()
    path.write_text('{"format": 2}')
    with pytest.raises(bl.StorageError, match="newer"):
        later.chat("script", base_url=script.url, resume=saved.id)


def test_the_toolset_serves_an_agent_of_your_own(lab, site):
    lab.open(site.page("Fresh tea"))

    def script(messages, _):
        last = messages[-1].parts[-1]
        part = (
            pydantic_ai.TextPart(last.content["text"])
            if len(messages) > 1
            else pydantic_ai.ToolCallPart("browser_text")
        )
        return pydantic_ai.ModelResponse([part])

    agent = pydantic_ai.Agent(FunctionModel(script), toolsets=[lab.tools().pydantic_ai()])
    assert asyncio.run(agent.run("Read")).output == "Fresh tea"
    assert lab.agent(FunctionModel(script)).run("Read") == "Fresh tea"
