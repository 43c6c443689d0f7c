"""The tools' page of the manual: python -m browserlab.agent.reference > docs/tools.md"""

from browserlab.agent.toolbox import chosen

_HEAD = """# Agent tools

<!-- Made by: python -m browserlab.agent.reference > docs/tools.md -->

Each also takes `tab` and `browser`. An argument is text unless its type is given, and `?` marks an optional one.
[Agents and MCP](guides/agents.md) describes groups, answers and budgets."""


def reference() -> str:
    groups: dict[str, list[str]] = {}
    for tool in chosen("all").values():
        row = f"`{tool.usage}`".replace("|", r"\|"), tool.description
        groups.setdefault(tool.group, []).append(f"| {' | '.join(row)} |")
    ordered = sorted(groups.items(), key=lambda each: (each[0] != "core", each[0]))
    tables = ("\n".join([f"## {name}\n", "| Tool | What it does |", "|---|---|", *rows]) for name, rows in ordered)
    return "\n\n".join([_HEAD, *tables])


if __name__ == "__main__":
    print(reference())
