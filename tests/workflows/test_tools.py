from concurrent.futures import ThreadPoolExecutor

import pytest

import browserlab as bl
from tests.agent.conftest import call, restrict  # noqa: F401
from tests.everyday import until
from tests.workflows.steps import flow, go, read
from tests.workflows.test_recorder import PersonInput


@pytest.fixture
def tools(lab):
    return lab.tools(["default", "workflows"])


@pytest.mark.slow
def test_what_worked_in_exploring_is_saved_and_becomes_a_tool(lab, tools, call, person, ledger):  # noqa: F811
    asked = person("The name changes.", True).asked
    call("open", url=ledger.url)
    call("explore_start", name="Add entry", goal="Add an entry")
    call("explore_act", action="hover", target="button")
    call("explore_act", action="click", target="e999999", error="not_found")
    call("explore_act", action="type", target="input", value="Ada")
    call("click", target="button")
    assert "No check has passed" in call("explore_finish", summary="x", error="invalid_argument")["message"]
    assert call("explore_extract", name="said", target="p")["text"] == "It is saved."
    assert "4. Click the button" in call("explore_check", text="saved")["text"]
    assert "Ask the person" in call("explore_finish", summary="x", error="invalid_argument")["message"]
    assert "The name changes." in call("explore_ask", question="What changes?")["text"]
    call("explore_finish", summary="Adds one entry.", parameters={"name": "Ada"}, drop=[2])
    assert "Save the workflow Add entry? Adds one entry." in str(vars(asked[-1]))
    assert lab.workflows["Add entry"].to_frame()["words"].tolist()[1:] == [
        'Type "${name}" into the field "Name"',
        'Click the button "Save"',
        'Read the text of the element "p" as said',
        'Check that the page shows "saved"',
    ]
    assert call("workflows")["text"] == "Add entry(name): Adds one entry."
    assert "workflow_add_entry" in tools.names
    assert "said: It is saved." in tools.call("workflow_add_entry", {"name": "Bo"})["text"]
    assert tools.call("workflow_add_entry", {})["error"] == "invalid_argument"
    call("workflow_run", name="Add entry", rows=[{"name": "Cy"}])
    assert ledger.names == ["Ada", "Bo", "Cy"]


@pytest.mark.slow
def test_a_check_must_really_pass_after_the_last_action(new_lab, ledger):
    lab = new_lab(approve=lambda request: True)
    tools = lab.tools("all")
    lab.open(ledger.url)
    lab.configure(timeout=3)
    steps = [
        ("start", {"name": "a", "goal": "b"}, True), ("check", {"text": "never"}, False), ("check", {"url": "/"}, False),
        ("finish", {"summary": "c"}, False), ("check", {"text": "Name"}, True),
        ("act", {"action": "click", "target": "button"}, True), ("finish", {"summary": "c"}, False),
        ("finish", {"summary": "c", "abandon": True}, True), ("check", {"text": "saved"}, False),
    ]  # fmt: skip
    assert [tools.call(f"browser_explore_{name}", given)["ok"] for name, given, _ in steps] == [ok for *_, ok in steps]
    assert list(lab.workflows) == []


def test_a_written_workflow_is_saved_only_after_approval_with_its_targets_shown(lab, call, restrict, ledger):  # noqa: F811
    call("open", url=ledger.url)
    restrict(False)
    content = ledger.workflow().to_dict()
    assert (
        "step 1" in call("workflow_generate", workflow=content | {"steps": [{}]}, error="invalid_argument")["message"]
    )
    call("workflow_generate", workflow=content, error="denied")
    assert list(lab.workflows) == []
    asked = restrict(True)
    call("workflow_generate", workflow=content)
    assert (list(lab.workflows), '3. Click the button "Save"' in asked[0].text) == (["chore"], True)
    assert lab.audit.to_frame().query("action == 'highlight'")["element"].iloc[-1].startswith('button "Save"')


def test_an_agent_has_the_person_show_a_task(lab, call, person, ledger):  # noqa: F811
    person(True)
    call("open", url=ledger.url)
    tab = lab.active
    with ThreadPoolExecutor() as pool:
        recorded = pool.submit(call, "workflow_record", name="shown", summary="Add one")
        until(lambda: tab._state.takeover.is_taken)
        PersonInput(tab).click("input")
        PersonInput(tab).keys(*"Ada", "Enter")
        until(lambda: ledger.names)
        bl.loop.call(tab._state.takeover.release)
        assert recorded.result()["text"] == "shown is saved, with the parameters: name."


def test_a_failed_run_is_an_answer_and_an_agent_names_no_file(lab, call, site, tmp_path):  # noqa: F811
    lab.workflows.save(flow(go(site.add("no", status=500)), read("a")))
    assert "The server answered 500" in call("workflow_run", name="chore", error="failed")["text"]
    call("workflow_run", name=str(flow(go("about:blank")).save(tmp_path / "a.json")), error="not_found")


def test_a_saved_workflow_s_tool_says_what_each_argument_is(new_lab):
    parameters = ["Größe", "名前", {"name": "code", "description": "As on the box"}]
    (lab := new_lab()).workflows.save(flow(go("a"), name="Prüfen", parameters=parameters))
    (tool,) = (each for each in lab.tools(["workflows"]).anthropic() if each["name"] == "workflow_prufen")
    assert tool["input_schema"]["required"] == ["grosse", "value", "code"]
    assert tool["description"].endswith("grosse: Größe. value: 名前. code: As on the box.")


def test_a_step_that_is_not_there_cannot_be_dropped(new_lab, ledger):
    tools = (lab := new_lab(approve=lambda request: True)).tools("all")
    lab.open(ledger.url)
    tools.call("browser_explore_start", {"name": "a", "goal": "b"})
    tools.call("browser_explore_check", {"text": "Name"})
    assert "no step 9 to drop" in tools.call("browser_explore_finish", {"summary": "c", "drop": [9]})["message"]
    assert list(lab.workflows) == []
