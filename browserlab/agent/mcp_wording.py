"""What an MCP client is told: the instructions, each tool's hints, and errors in the command's terms."""

import re

from mcp import types

from browserlab.agent.answers import Answer
from browserlab.agent.definition import Tool

# A tool that is in neither set gets the protocol's defaults: it may change or destroy something.
# `table` and `scrape` press whatever `next` names, `wait` can run a script, and `storage` can clear.
_READ_ONLY = {
    *("snapshot", "find", "inspect", "read", "text", "screenshot", "search", "chart", "crawl", "tabs", "state"),
    *("console", "network", "downloads", "performance", "devices", "device_traffic", "workflows"),
    *("query", "download_table", "download_text"),
}
_NOT_DESTRUCTIVE = {
    *("open", "hover", "scroll", "highlight", "annotations", "data", "emulate", "ask", "tools", "extension_setup"),
    *("continue_in_lab", "explore_ask", "pdf", "block", "unroute"),
}
_CLOSED_WORLD = {"tools", "workflows"}

_WATCH = "The person can start browserlab mcp with --open or --watch."
_IN_COMMAND_TERMS = [
    (r"That takes a notebook, a terminal, (or --watch|--watch, or Lab\(approve=\.\.\.\))\.", _WATCH),
    (r"no live view appeared, so (there is nobody to hand it to\.) Run it in a notebook\.", rf"\1 {_WATCH}"),
    (r"Run it in a notebook or a terminal, or use a parameter\.", _WATCH),
    (r"Policy\((allow|files|confirm)=\.\.\.\)", r"--\1"),
    (r"the policy is read-only\. Only the Lab's owner", "the server was started with --read-only. Only the person"),
    (r"The user can open it, or allow it\.", "The person can list it with --allow."),
    (r"\(answer_timeout\)", "(browserlab settings set answer_timeout SECONDS)"),
    (r"lab\.secrets\.add\b(\(.*?\))?", "browserlab secrets add NAME ORIGIN"),
    (r"pass ignore_https_errors=True to the Lab", "run browserlab settings set ignore_https_errors true"),
    (r"Pass http_auth=\{.*?\} to the Lab", "Set http_auth with browserlab settings set"),
    (r'pass args=\["--no-sandbox"\]', "run browserlab settings set -- args --no-sandbox"),
    (r"headless=False needs", "--window needs"),
    (
        r"Use headless=True and watch the tab in the notebook.*?`xvfb-run`\.",
        'Set one under "env" in the client\'s configuration, or use --watch in place of --window.',
    ),
    (
        r"correct DISPLAY, or use headless=True",
        'set DISPLAY and XAUTHORITY under "env" in the client\'s configuration, or leave --window out',
    ),
    (r"Close the Lab that has it, .*? profile name\.", "Close the program that has it, or choose another --profile."),
    (r"Close the Lab and make a new one\.", "Restart the server."),
    (r"lab\.devices\.list\(\)", "browser_devices"),
    (r"tab\.(data|table|read|chart|responses)s?\(\)", r"browser_\1"),
    (r"tab\.response\(url\)", "browser_network"),
    (r"tab\.scrape\(item, fields\)", "browser_scrape"),
    (r"tab\.read\('embed'\)", 'browser_read(target="embed")'),
    (r"\bnext=True", 'next="auto"'),
    (r"tab\.pdf\(\)", "browser_pdf"),
    (r" Get it again with tab\.fetch\(url\)\.", ""),
]


def instructions(guide: str) -> str:
    """Without the table of errors, since a major client cuts instructions at 2,048 characters."""
    return f"{guide.partition('## Errors')[0]}An error's message says what to do next."


def listed(tool: Tool) -> types.Tool:
    name = tool.name.removeprefix("browser_")
    hints = types.ToolAnnotations(
        title=name.replace("_", " ").capitalize(),
        read_only_hint=name in _READ_ONLY,
        destructive_hint=name not in _READ_ONLY | _NOT_DESTRUCTIVE,
        open_world_hint=name not in _CLOSED_WORLD,
    )
    return types.Tool(name=tool.name, description=tool.description, input_schema=tool.schema, annotations=hints)


def in_command_terms(answer: Answer) -> dict[str, object]:
    """Errors and warnings are worded for Python, which the person at an MCP client does not write."""
    fields = ["message", "note", "events"]
    if "run" in answer and not answer["ok"]:  # A workflow's failure is told in the text.
        fields.append("text")
    return answer | {name: _reworded(answer[name]) for name in fields if name in answer}


def _reworded(text: str) -> str:
    for pattern, words in _IN_COMMAND_TERMS:
        text = re.sub(pattern, words, text)
    return text
