"""What is sent to a model as a task or a chat grows, and what happens when the model refuses or repeats itself."""

import itertools
import json

import pydantic_ai
import pytest
from pydantic_ai.models.function import FunctionModel

import browserlab as bl

OVERFLOWS = {
    "openai": (400, {"code": "context_length_exceeded", "message": "Too long."}),
    "llama.cpp": (400, {"type": "exceed_context_size_error", "message": "It exceeds the available context size."}),
    "proxy": (413, {"message": "Request Entity Too Large"}),
}


def history(request):
    return [each for each in request["messages"] if each["role"] != "system"]


def size(request):
    return len(json.dumps(history(request)))


def answers(request):
    """Checks too that each call has its answer and each answer its call, as providers demand."""
    messages = history(request)
    results = [each for each in messages if each["role"] == "tool"]
    calls = [call["id"] for each in messages for call in each.get("tool_calls", [])]
    assert (messages[0]["role"], calls) == ("user", [each["tool_call_id"] for each in results])
    return [json.loads(each["content"]) for each in results]


def edits(requests):
    """How many requests do not begin with the one before them."""
    pairs = itertools.pairwise(map(history, requests))
    return sum(1 for earlier, later in pairs if later[: len(earlier)] != earlier)


@pytest.fixture
def reads(lab, site):
    """Steps that each give a different answer of nearly 20,000 characters."""
    lab.open(site.page("".join(f"<p id=p{number}>Part {number}. {'word ' * 3900}" for number in range(40))))
    return [("browser_text", {"target": f"#p{number}"}) for number in range(40)]


@pytest.mark.slow
def test_forty_full_steps_stay_in_the_budget_and_the_saved_chat_stays_whole(lab, reads, scripted):
    script = scripted(*reads, "Read.")
    chat = lab.chat("script", base_url=script.url)
    assert chat.send("Read every part") == "Read."
    assert max(map(size, script.requests)) <= 120_000
    assert 0 < edits(script.requests) <= 12
    for request in script.requests[1:]:
        assert history(request)[0]["content"] == "Read every part"
        assert len(answers(request)[-1]["text"]) > 19_000
    oldest = answers(script.requests[-1])[0]
    assert (oldest["text"][:7], oldest["left_out"][:9]) == ("Part 0.", "Shortened")
    saved = json.loads((lab.home / "chats" / f"{chat.id}.json").read_text())["entries"]
    assert [len(each["answer"]["text"]) > 19_000 for each in saved if each["kind"] == "step"] == [True] * 40


@pytest.mark.slow
def test_stale_snapshots_go_long_before_the_budget_and_other_answers_stay(lab, site, scripted):
    buttons = "".join(f"<button style='font-size: 4px'>Button number {number}</button>" for number in range(300))
    urls = [site.page(f"<p>{number} {'word ' * 300}</p>{buttons}") for number in range(8)]
    visits = [("browser_navigate", {"url": url}) for url in urls]
    whole = ("browser_snapshot", {"whole": True})
    steps = [step for visit in visits[1:5] for step in (visit, whole)]
    script = scripted(("browser_open", {"url": urls[0]}), ("browser_text", {"target": "p"}), *steps, "Seen.")
    lab.agent("script", base_url=script.url).run("Look")
    first, text, *_, last = answers(script.requests[-1])
    assert "Shortened" in first["left_out"]
    assert (text["text"].count("word"), last["text"].count("Button number")) == (300, 300)
    assert max(map(size, script.requests)) < 70_000
    assert edits(script.requests) <= 2


@pytest.mark.slow
def test_a_small_budget_drops_steps_and_pictures_before_what_the_person_said(lab, reads, scripted):
    picture = ("browser_screenshot", {})
    script = scripted("Agreed.", picture, *reads[:20], reads[20:24], picture, "Read.")
    chat = lab.chat("script", base_url=script.url, max_history=12_000)
    chat.send("Never buy anything")
    chat.send("Read on")
    *_, together, last = script.requests
    assert size(together) <= 12_000
    assert [each["text"][:8] for each in answers(together)[-4:]] == ["Part 20.", "Part 21.", "Part 22.", "Part 23."]
    said = [each["content"] for each in history(together) if each["role"] == "user"]
    assert ("left out" in said[0], said[1:]) == (True, ["Never buy anything", "Read on"])
    assert json.dumps(last).count("data:image/png") == 1
    assert answers(last)[-1]["ok"]


@pytest.mark.slow
@pytest.mark.parametrize("refusal", OVERFLOWS.values(), ids=OVERFLOWS)
def test_a_chat_that_has_overflowed_goes_on_with_a_smaller_model(lab, reads, scripted, refusal):
    chat = lab.chat("script", base_url=scripted(*reads[:12], 400).url)
    with pytest.raises(bl.AgentError):
        chat.send("Read every part")
    script = scripted(*[lambda request: refusal if size(request) > 9000 else "Here."] * 20)
    resumed = lab.chat("script", base_url=script.url, resume=chat.id)
    assert resumed.send("Go on") == "Here."
    assert (history(script.requests[-1])[-1]["content"], len(resumed.steps)) == ("Go on", 12)
    assert answers(script.requests[-1])[-1]["text"].startswith("Part 11.")


def test_a_message_that_cannot_fit_is_named_and_does_not_break_the_chat(lab, scripted):
    script = scripted(*[lambda request: OVERFLOWS["openai"] if size(request) > 9000 else "Here."] * 9)
    chat = lab.chat("script", base_url=script.url)
    with pytest.raises(bl.AgentError, match=r"do not fit.*Shorten the task"):
        chat.send("word " * 50_000)
    assert len(script.requests) == 1
    assert chat.send("Hello?") == "Here."
    with pytest.raises(bl.InvalidArgumentError, match="max_history=0"):
        lab.agent("script", base_url=script.url, max_history=0)


@pytest.mark.slow
def test_a_long_talk_keeps_its_prefix_from_message_to_message(lab, scripted):
    script = scripted(*["Noted."] * 40)
    chat = lab.chat("script", base_url=script.url, max_history=10_000)
    for number in range(40):
        chat.send(f"Note {number}: {'word ' * 80}")
    assert max(map(size, script.requests)) <= 10_500
    assert 0 < edits(script.requests) <= 5


@pytest.mark.slow
@pytest.mark.parametrize("length", [1, 2])
def test_a_model_in_a_loop_is_warned_and_then_stopped(lab, site, scripted, length):
    lab.open(site.page("<p>Nothing</p>"))
    cycle = [("browser_find", {"query": "Pay"}), ("browser_screenshot", {})][:length]
    script = scripted(*cycle * 6, cycle[0], "Free.")
    chat = lab.chat("script", base_url=script.url)
    with pytest.raises(bl.AgentError, match="in a loop"):
        chat.send("Pay")
    assert len(chat.steps) == 6 * length
    assert ["loop" in each for each in answers(script.requests[-1])].index(True) == 3 * length - 1
    assert chat.send("Once more") == "Free."


@pytest.mark.slow
def test_steps_that_get_somewhere_or_wait_or_come_at_once_are_not_stopped(lab, site, scripted):
    lab.open(site.page("<button onclick='this.textContent++'>0</button>"))
    clicks, waits = [("browser_click", {"target": "button"})] * 7, [("browser_wait", {"seconds": 0.01})] * 7
    script = scripted(*clicks, *waits, [("browser_tabs", {})] * 7, "Done.")
    assert lab.agent("script", base_url=script.url).run("Count") == "Done."
    assert not any("loop" in each for each in answers(script.requests[-1])[:7])


def test_a_busy_server_is_asked_again_without_repeating_a_step(lab, scripted):
    script = scripted(429, 503, ("browser_tabs", {}), 503, 429, 503, 429, "Done.", *[503] * 5)
    agent = lab.agent("script", base_url=script.url)
    assert (agent.run("Look"), agent.usage.steps, agent.usage.requests) == ("Done.", 1, 2)
    with pytest.raises(bl.AgentError, match="503"):
        agent.run("Again")
    script.script = [(429, {"code": "insufficient_quota", "message": "Pay first."}), "Not asked for."]
    with pytest.raises(bl.AgentError, match="Pay first"):
        agent.run("Again")


@pytest.mark.slow
@pytest.mark.parametrize(("settings", "cache"), [(None, True), ({"cache": False}, False)])
def test_a_provider_without_retries_of_its_own_is_retried_and_asked_to_cache(lab, settings, cache):
    statuses, seen = [429, 503], []

    class Provider(FunctionModel):
        async def request(self, messages, model_settings, parameters):
            seen.append(model_settings["cache"])
            if statuses:
                raise pydantic_ai.ModelHTTPError(statuses.pop(), "busy", retry_after=0)
            return await super().request(messages, model_settings, parameters)

    model = Provider(lambda *_: pydantic_ai.ModelResponse([pydantic_ai.TextPart("Done.")]), settings=settings)
    assert (lab.agent(model).run("Look"), seen) == ("Done.", [cache] * 3)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["openai-responses:script", "openai:gpt-6.2-sol", "gpt-6.2-sol"])
def test_a_server_is_spoken_to_through_responses_by_name_or_by_need(lab, reads, scripted, monkeypatch, name):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai-alone")
    script = scripted(*reads[:3], "Read.", "Yes.")
    chat = lab.chat(name, base_url=script.url, max_history=30_000)
    assert (chat.send("Read"), chat.send("Sure?")) == ("Read.", "Yes.")
    request = script.requests[3]
    assert (request["path"].rpartition("/")[2], request["key"]) == ("responses", "Bearer none")
    assert request["model"] == name.rpartition(":")[2]
    outputs = [each["output"] for each in request["input"] if each.get("type") == "function_call_output"]
    assert ["Shortened" in json.dumps(each) for each in outputs] == [True, True, False]


def test_the_schemas_come_in_the_form_of_responses_too(tools):
    flat = [{"type": "function", "strict": False} | each["function"] for each in tools.openai()]
    assert tools.openai(responses=True) == flat
