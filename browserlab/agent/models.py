"""All that touches pydantic-ai. It is slow to import, and its code runs on a thread of its own, never on the core's."""

import json
import os
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pydantic
import pydantic_ai as ai
from pydantic_ai.exceptions import AgentRunError, UserError
from pydantic_ai.models import Model, infer_model
from pydantic_ai.toolsets import FunctionToolset

from browserlab.agent import budget
from browserlab.agent.answers import Answer
from browserlab.agent.definition import Tool
from browserlab.cdp.session import Json
from browserlab.errors import AgentError, BrowserlabError, InvalidArgumentError

Caller = Callable[[str, Json], Awaitable[Answer]]

# Answers from earlier messages are cut to this length: their refs are stale, and their pages can be read again.
_HISTORY_TEXT_LENGTH = 2000

# Its banner would land in the notebook, and comes with a request to its makers for the latest version.
os.environ.setdefault("PYDANTIC_AI_NO_BANNER", "1")


class Rows(pydantic.BaseModel):
    """The result: either the name of a table that a tool has read, or rows that you write out."""

    table: str | None = None
    rows: list[dict[str, str | int | float | bool | None]] | None = None


@dataclass(frozen=True)
class Job:
    model: Model
    instructions: str
    history: list[Json]
    prompt: str
    picture: bytes | None
    tools: Iterable[Tool]
    call: Caller
    on_text: Callable[[str], object]
    """Gets what the model says between its steps."""
    on_usage: Callable[[int, int], object]
    """Gets each request's tokens, in and out."""
    max_steps: int
    check_rows: Callable[[Rows], str | None] | None
    """Set if the result is to be a table. It returns what is wrong with the rows, or None."""


def model_of(model: object, base_url: str | None, api_key: str | None) -> Model:
    if isinstance(model, Model) and not (base_url or api_key):
        return model
    if not isinstance(model, str) or (api_key and not base_url):
        raise InvalidArgumentError(
            'pass a name such as "openai:gpt-6.2-sol", a pydantic-ai model, or a name with base_url=.'
        )
    try:
        if base_url is None:
            return infer_model(model)
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.providers.openai import OpenAIProvider

        # Never OPENAI_API_KEY, which is not meant for another server.
        provider = OpenAIProvider(base_url=base_url, api_key=api_key or "none")
        return OpenAIChatModel(model.removeprefix("openai:"), provider=provider)
    except (UserError, ImportError, ValueError) as error:
        raise AgentError(f"the model {model!r} cannot be used: {error}") from None


def toolset(tools: Iterable[Tool], call: Caller) -> FunctionToolset[Any]:
    def adapted(tool: Tool) -> ai.Tool[Any]:
        async def run(**arguments: Any) -> Any:
            answer = await call(tool.name, arguments)
            if answer.image is None:
                return dict(answer)
            return ai.ToolReturn(dict(answer), content=[ai.BinaryContent(answer.image, media_type="image/png")])

        return ai.Tool.from_schema(run, tool.name, tool.description, tool.schema, sequential=True)

    return FunctionToolset([adapted(tool) for tool in tools], max_retries=5)


async def run(job: Job) -> str | Rows:
    agent: ai.Agent[Any, Any] = ai.Agent(
        job.model,
        instructions=job.instructions,
        toolsets=[toolset(job.tools, job.call)],
        output_type=Rows if job.check_rows else str,
        retries=3,
    )
    reason = ""
    if check := job.check_rows:

        @agent.output_validator
        def validate(rows: Rows) -> Rows:
            nonlocal reason
            if problem := check(rows):
                reason = f" It was told: {problem}"
                raise ai.ModelRetry(problem)
            return rows

    prompt: Sequence[Any] = (
        [job.prompt, ai.BinaryContent(job.picture, media_type="image/png")] if job.picture else job.prompt
    )
    limits = ai.UsageLimits(request_limit=job.max_steps + 1, tool_calls_limit=job.max_steps)
    try:
        async with agent.iter(prompt, message_history=_messages(job.history), usage_limits=limits) as running:
            async for node in running:
                if ai.Agent.is_call_tools_node(node):
                    response = node.model_response
                    job.on_usage(response.usage.input_tokens, response.usage.output_tokens)
                    if response.tool_calls and response.text:
                        job.on_text(response.text)
                    elif response.text and not reason:
                        reason = f" It gave no table, and said: {response.text[:1000]}"
    except ai.UsageLimitExceeded:
        raise AgentError(
            f"the agent has used up its {job.max_steps} steps. Raise max_steps=, or ask for less."
        ) from None
    except (AgentRunError, UserError) as error:
        raise AgentError(f"the model failed: {str(error)[:1000]}{reason}") from None
    except BrowserlabError:
        raise
    except Exception as error:  # A provider's library, or a model of the user's own, may raise anything.
        raise AgentError(f"the model failed: {type(error).__name__}: {str(error)[:1000]}") from error
    assert running.result
    return running.result.output  # type: ignore[no-any-return]


def _messages(entries: list[Json]) -> list[ai.ModelMessage]:
    """From our own record, so that a saved chat does not depend on pydantic-ai's format."""
    messages: list[ai.ModelMessage] = []
    for number, entry in enumerate(entries):
        if entry["kind"] == "person":
            messages.append(ai.ModelRequest([ai.UserPromptPart(entry["text"] + entry.get("attached", ""))]))
        elif entry["kind"] == "agent":
            messages.append(ai.ModelResponse([ai.TextPart(entry["text"])]))
        elif entry["kind"] == "step":
            stopped: Json = {"ok": False, "message": "It was stopped, and may or may not have happened."}
            if entry.get("sent"):
                stopped = {"ok": True, "message": "It was sent, and then stopped. Look before you repeat it."}
            answer = entry.get("answer") or stopped
            if len(answer.get("text", "")) > _HISTORY_TEXT_LENGTH:
                answer = answer | {"text": budget.clipped(answer["text"], _HISTORY_TEXT_LENGTH), "next_offset": None}
            name, call_id = entry["tool"], f"call{number:05}"
            messages.append(ai.ModelResponse([ai.ToolCallPart(name, entry["arguments"], call_id)]))
            messages.append(ai.ModelRequest([ai.ToolReturnPart(name, json.dumps(answer, ensure_ascii=False), call_id)]))
    return messages
