"""Tells a model of a better way than reading on, at the moment when it helps."""

import re

from browserlab.agent.answers import Answer
from browserlab.agent.definition import TOOLS, Tool
from browserlab.agent.session import ToolSession

_PARTS = "outline=true for the sections, section for one of them, or query for the best passages."
_DOWNLOAD_EVENT = re.compile(r"^download: ", re.M)


def hint_for(answer: Answer, tool: Tool, session: ToolSession) -> str | None:
    lists_downloads = tool.name == "browser_downloads" and answer["text"] != "No downloads."
    if lists_downloads or "download" in answer or _DOWNLOAD_EVENT.search(answer.get("events", "")):
        words = "browser_download_table reads a download, and browser_query filters and sums it."
        return _if_available("browser_download_table", words, session)
    if "left_out" not in answer:
        return None
    if "table" in answer:
        words = f'browser_query(table="{answer["table"]}") filters, groups, sums and sorts all of its rows.'
        return _if_available("browser_query", words, session)
    if tool.name in ("browser_read", "browser_download_text"):
        return f"To read less, pass {_PARTS}"
    if tool.name == "browser_text":
        return _if_available("browser_read", f"To read less, call browser_read with {_PARTS}", session)
    return None


def _if_available(name: str, words: str, session: ToolSession) -> str | None:
    if name in session.tools:
        return words
    return (
        f'{words} Call browser_tools(group="{TOOLS[name].group}") first.' if "browser_tools" in session.tools else None
    )
