"""What llama.cpp's server tells of its model. It drops a request's tools without an error if the model has none."""

import asyncio
from dataclasses import dataclass
from typing import Any

import openai
from pydantic_ai.models import Model
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel

_TIMEOUT = 10
_LOADING_POLL = 0.5


@dataclass(frozen=True)
class ServerFacts:
    """The defaults are what is assumed of any other server."""

    takes_tools: bool = True
    context_window: int | None = None


async def server_facts(model: Model) -> ServerFacts:
    """It waits while the server loads its model."""
    assert isinstance(model, OpenAIChatModel | OpenAIResponsesModel)
    match await _properties(model.client):
        case {"chat_template_caps": {"supports_tools": bool(tools)}, "default_generation_settings": {"n_ctx": int(n)}}:
            return ServerFacts(takes_tools=tools, context_window=n or None)
        case _:
            return ServerFacts()


async def _properties(client: openai.AsyncOpenAI) -> Any:
    url = str(client.base_url).rstrip("/").removesuffix("/v1") + "/props"
    while True:
        try:
            return await client.get(url, cast_to=object, options={"timeout": _TIMEOUT, "max_retries": 0})
        except (openai.APIError, ValueError) as error:
            if "Loading model" not in str(error):
                return None
        await asyncio.sleep(_LOADING_POLL)
