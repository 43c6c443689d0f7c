"""Switching on more tools."""

from browserlab.agent.definition import ADVANCED, TOOLS, Reply, Tool, tool
from browserlab.agent.session import ToolCall
from browserlab.errors import InvalidArgumentError


@tool("groups", "lab", doing="Getting more tools")
async def tools(call: ToolCall, group: str | None = None) -> Reply:
    """List or add groups."""
    if group is None:
        return Reply(_groups_that_are_off(call) or "Every group is on.")
    groups = sorted({each.group for each in TOOLS.values()})
    if group not in (*groups, "all"):
        raise InvalidArgumentError(f"{group!r:.60} is no group. The groups are {', '.join(groups)}.")
    added = [each for name, each in TOOLS.items() if group in (each.group, "all") and name not in call.session.tools]
    call.session.tools = [*call.session.tools, *(each.name for each in added)]
    if group in (ADVANCED, "all"):
        added += [each for each in _with_unlisted_parameters(call) if each not in added]
        call.session.shows_advanced = True
    if call.session.shows_advanced:
        added = [each.with_advanced for each in added]
    lines = [f"{each.usage}: {each.description}" for each in added]
    return Reply("\n".join(["You now also have:", *lines]) if added else "Those tools are on already.")


def _with_unlisted_parameters(call: ToolCall) -> list[Tool]:
    if call.session.shows_advanced:
        return []
    return [TOOLS[name] for name in call.session.tools if TOOLS[name].advanced]


def _groups_that_are_off(call: ToolCall) -> str:
    names: dict[str, list[str]] = {}
    for name, each in TOOLS.items():
        if name not in call.session.tools:
            names.setdefault(each.group, []).append(name)
    for each in _with_unlisted_parameters(call):
        names.setdefault(ADVANCED, []).append(f"{each.name}({', '.join(each.advanced)})")
    return "\n".join(f'group="{group}" adds {", ".join(each)}' for group, each in names.items())
