"""The tools over the Model Context Protocol."""

import base64
import contextlib
import json
import sys
from collections.abc import Callable
from typing import Any, TextIO

import anyio
from mcp import MCPError, types
from mcp.server import NotificationOptions, Server
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ResourcesListChanged, ToolsListChanged
from mcp.types.version import is_version_at_least

from browserlab.agent import mcp_wording
from browserlab.agent.mcp_calls import Calls, Request
from browserlab.agent.mcp_tables import CsvWriter, Tables
from browserlab.agent.toolbox import Tools

_FIRST_WITH_LINKS = "2025-06-18"


def stdio(output: TextIO) -> contextlib.AbstractAsyncContextManager[tuple[Any, Any]]:
    """The streams of a client that writes to standard input and reads `output`."""
    return stdio_server(stdout=anyio.wrap_file(output))


class BrowserServer:
    def __init__(self, tools: Tools, version: str, as_csv: CsvWriter) -> None:
        self.is_watched: Callable[[], bool] = lambda: False
        """Whether somebody has the watch page open."""
        self._tools, self._version = tools, version
        self._calls = Calls(tools, lambda: self.is_watched())
        self._tables = Tables(tools.frames, tools._runner.session.lab.home, as_csv)
        self._subscriptions = InMemorySubscriptionBus()
        self._listed = self._descriptions()
        self._notices: list[str] = []

    def tell_person(self, text: str) -> None:
        """In the log, and with the next answer, since few people see a server's log."""
        sys.stderr.write(f"{text}\n")
        self._notices.append(f"Tell the person: {text}")

    async def run(self, read: Any, write: Any) -> None:
        """Until the client goes."""
        server: Server[Any] = Server(
            "browserlab",
            version=self._version,
            instructions=mcp_wording.instructions(self._tools.guide),
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_resources=self._list_resources,
            on_list_resource_templates=self._list_resource_templates,
            on_read_resource=self._read_resource,
            on_list_prompts=self._list_prompts,
            on_get_prompt=self._get_prompt,
            on_subscriptions_listen=ListenHandler(self._subscriptions),
        )
        changes = NotificationOptions(tools_changed=True, resources_changed=True)
        await server.run(read, write, server.create_initialization_options(changes))

    async def _list_tools(self, *_: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[mcp_wording.listed(each) for each in self._tools.records.values()])

    async def _call_tool(
        self, request: Request, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        answer = await self._calls.run(request, params)
        if isinstance(answer, types.InputRequiredResult):
            return answer
        text = json.dumps(mcp_wording.in_command_terms(answer), ensure_ascii=False)
        content: list[types.ContentBlock] = [types.TextContent(text=text)]
        if answer.image:
            content.append(types.ImageContent(data=base64.b64encode(answer.image).decode(), mime_type="image/png"))
        content += await self._publish_tables(request)
        await self._announce_tools(request)
        notices, self._notices = self._notices, []
        content += [types.TextContent(text=each) for each in notices]
        return types.CallToolResult(content=content, is_error=not answer["ok"])

    async def _publish_tables(self, request: Request) -> list[types.ContentBlock]:
        content: list[types.ContentBlock] = []
        for name in self._tables.take_new():
            content.append(types.TextContent(text=await self._tables.save(name)))
            if is_version_at_least(request.protocol_version, _FIRST_WITH_LINKS):
                content.append(self._tables.link(name))
        if content:
            await request.session.send_resource_list_changed()
            await self._subscriptions.publish(ResourcesListChanged())
        return content

    async def _announce_tools(self, request: Request) -> None:
        """Clients from 2026-07-28 on hear of it only by a subscription, and earlier ones only by the notification."""
        earlier, self._listed = self._listed, self._descriptions()
        if self._listed != earlier:
            await request.session.send_tool_list_changed()
            await self._subscriptions.publish(ToolsListChanged())

    def _descriptions(self) -> dict[str, object]:
        return {name: (each.description, each.parameters, each.unlisted) for name, each in self._tools.records.items()}

    async def _list_resources(self, *_: Any) -> types.ListResourcesResult:
        return types.ListResourcesResult(resources=self._tables.resources())

    async def _list_resource_templates(self, *_: Any) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def _read_resource(self, _: Request, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        return types.ReadResourceResult(contents=[await self._tables.read(params.uri)])

    async def _list_prompts(self, *_: Any) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[types.Prompt(name="guide", description="How to use the browser")])

    async def _get_prompt(self, _: Request, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        if params.name != "guide":
            raise MCPError(types.INVALID_PARAMS, 'The only prompt is "guide".')
        message = types.PromptMessage(role="user", content=types.TextContent(text=self._tools.guide))
        return types.GetPromptResult(messages=[message])
