import pydantic_ai
from pydantic_ai.models.function import FunctionModel


def test_an_agent_switches_a_group_on_for_its_own_tools_only(lab, tools, call):
    before = tools.names
    assert 'group="sites" adds browser_crawl' in call("tools")["text"]
    assert 'browser_tools(group="sites")' in call("crawl", error="invalid_argument", url="")["message"]
    assert "browser_crawl(url" in call("tools", group="sites")["text"]
    assert [each["name"] for each in tools.anthropic()] == [*before, "browser_crawl"]
    assert call("tools", group="sites")["text"] == "Those tools are on already."
    assert "The groups are" in call("tools", error="invalid_argument", group="browser_eval")["message"]
    call("tools", group="all")
    assert call("tools")["text"] == "Every group is on."
    assert lab.tools().names == before


def test_groups_that_were_named_cannot_be_added_to_unless_that_is_named_too(lab):
    assert lab.tools("core").call("browser_tools", {"group": "debug"})["error"] == "invalid_argument"
    assert lab.tools(["core", "groups"]).call("browser_tools", {"group": "debug"})["ok"]


def test_a_model_is_offered_the_new_tools_at_its_next_step(lab):
    def script(messages, info):
        offered.append("browser_workflows" in [each.name for each in info.function_tools])
        steps = [
            pydantic_ai.ToolCallPart("browser_tools", {"group": "workflows"}),
            pydantic_ai.ToolCallPart("browser_workflows", {}),
            pydantic_ai.TextPart("Done."),
        ]
        return pydantic_ai.ModelResponse([steps[len(messages) // 2]])

    offered = []
    agent = lab.agent(FunctionModel(script))
    assert (agent.run("List the workflows"), agent.usage.steps) == ("Done.", 2)
    assert offered == [False, True, True]
