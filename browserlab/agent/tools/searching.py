"""Searching the web, or one site."""

from browserlab.agent import reports
from browserlab.agent.definition import Count, Reply, tool
from browserlab.agent.session import ToolCall
from browserlab.errors import InvalidArgumentError
from browserlab.extract.engines import Engine
from browserlab.tab.search import search_web


@tool("data", "lab", paged=True, advanced=("item", "link", "title", "text"))
async def search(
    call: ToolCall,
    query: str,
    engine: str | None = None,
    limit: Count = 10,
    item: str | None = None,
    link: str = "a",
    title: str = "a",
    text: str | None = None,
) -> Reply:
    """Search the web.

    engine is a name, or an address with {query}. For an address, item is the CSS of one result, and link, title and
    text are CSS inside it.
    """
    choice: str | Engine | None = engine
    if engine and item:
        choice = Engine(url=engine, item=item, link=link, title=title, text=text)
    elif item or "/" in (engine or ""):
        raise InvalidArgumentError(
            'an engine of your own needs both: engine="https://example.com/?q={query}" and item=".result".'
        )
    return await reports.of_frame(call, await search_web(call.lab, query, choice, limit))
