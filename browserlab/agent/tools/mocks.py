"""Answering and blocking a page's requests."""

import json
from typing import Annotated

import pydantic

from browserlab.agent.definition import Reply, tool
from browserlab.agent.session import ToolCall
from browserlab.controller.lab_state import LabState
from browserlab.tab.routes import Route

Status = Annotated[int, pydantic.Field(ge=200, le=599)]
Body = Annotated[str, pydantic.BeforeValidator(lambda given: given if isinstance(given, str) else json.dumps(given))]
"""Models also write it as JSON itself, and not as text."""

_IN_FORCE = "It holds for the tab's later requests, until browser_unroute. Reload, or repeat the action."


@tool("mocks", "acts", doing="Mocking requests to")
async def mock(call: ToolCall, url: str, body: Body = "", status: Status = 200, method: str | None = None) -> Reply:
    """Answer the open site's fetch and XHR requests with a JSON body, if approved. url: a part of the address."""
    headers = {"content-type": "application/json; charset=utf-8"}
    _keep(call, await call.tab.mock(url, body=body, status=status, headers=headers, method=method))
    return Reply(_IN_FORCE)


@tool("mocks", "acts", doing="Blocking requests to")
async def block(call: ToolCall, url: str = "*", type: str | None = None, method: str | None = None) -> Reply:
    """Make requests fail. url: a part of the address. type: such as image, script or fetch."""
    _keep(call, await call.tab.block(url, type=type, method=method))
    return Reply(_IN_FORCE)


@tool("mocks", "acts", doing="Removing the mocks")
async def unroute(call: ToolCall) -> Reply:
    """Remove the mocks and blocks that these tools put on the tab, and say how many requests each caught."""
    routes = call.lab.feature(_agents_routes)
    lines = []
    for route in [each for each in routes if each._rule in call.state.page.interception.rules]:
        await route.astop()
        routes.remove(route)
        lines.append(f"Removed {route._description}. Requests caught: {route.hits}.")
    return Reply("\n".join(lines) or "There were none.")


def _agents_routes(_: LabState) -> list[Route]:
    """Only these are an agent's to remove. The owner's may be what keeps a test from the real server."""
    return []


def _keep(call: ToolCall, route: Route) -> None:
    routes = call.lab.feature(_agents_routes)
    routes[:] = [*(each for each in routes if each._tab.page.interception.rules), route]
