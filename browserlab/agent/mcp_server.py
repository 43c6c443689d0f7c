"""The tools over the Model Context Protocol."""

import base64
import json
from typing import Any

from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from browserlab.agent.toolbox import Tools


async def serve(tools: Tools, version: str) -> None:
    """On standard input and output, until the client goes."""

    async def list_tools(*_: Any) -> types.ListToolsResult:
        listed = [
            types.Tool(name=name, description=each.description, input_schema=each.schema)
            for name, each in tools.records.items()
        ]
        return types.ListToolsResult(tools=listed)

    async def call_tool(_: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        answer = await tools.aio.call(params.name, params.arguments)
        content: list[types.ContentBlock] = [types.TextContent(text=json.dumps(answer, ensure_ascii=False))]
        if answer.image:
            content.append(types.ImageContent(data=base64.b64encode(answer.image).decode(), mime_type="image/png"))
        return types.CallToolResult(content=content, is_error=not answer["ok"])

    async def list_prompts(*_: Any) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[types.Prompt(name="guide", description="How to use the browser")])

    async def get_prompt(*_: Any) -> types.GetPromptResult:
        message = types.PromptMessage(role="user", content=types.TextContent(text=tools.guide))
        return types.GetPromptResult(messages=[message])

    server: Server[Any] = Server(
        "browserlab",
        version=version,
        instructions=tools.guide,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
    )
    async with stdio_server() as (read, write):
        await server.run(read, write, server.create_initialization_options())
