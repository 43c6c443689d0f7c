"""Runs a model through pydantic-ai, which is slow to import and runs on a thread of its own, never on the core's."""

import os
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pydantic_ai as ai
from pydantic_ai.capabilities import RetryOnModelErrors
from pydantic_ai.capabilities.retry_on_model_errors import TRANSIENT_MODEL_ERRORS
from pydantic_ai.exceptions import AgentRunError, ModelHTTPError, ModelQuotaExceededError, UserError
from pydantic_ai.models import Model, infer_model
from pydantic_ai.toolsets import FunctionToolset

from browserlab.agent import budget
from browserlab.agent.answers import Answer
from browserlab.agent.definition import Tool
from browserlab.agent.local_server import ServerFacts, server_facts
from browserlab.agent.request_budget import RequestBudget, default_limit
from browserlab.agent.rows import Result, Rows
from browserlab.agent.short_guide import NO_PAGE, short_guide
from browserlab.agent.text_calls import TextCalls
from browserlab.cdp.session import Json
from browserlab.errors import AgentError, BrowserlabError, InvalidArgumentError

Caller = Callable[[str, Json], Awaitable[Answer]]

# Answers from earlier messages are cut to this length: their refs are stale, and their pages can be read again.
_HISTORY_TEXT_LENGTH = 2000
_ATTEMPTS = 5
_LONGEST_RETRY_DELAY = 60
# Without a GPU, a first request can take longer than the usual ten minutes.
_SERVED_TIMEOUT = 3600
# In tokens. The whole guide and the default tools would take more than half of such a context.
_SMALL_CONTEXT = 8192

# Its banner would land in the notebook, and comes with a request to its makers for the latest version.
os.environ.setdefault("PYDANTIC_AI_NO_BANNER", "1")


@dataclass(frozen=True)
class Job:
    model: Model
    is_served: bool
    """The user gave the address of its server."""
    guide: str
    """A model with a small context gets a shorter one."""
    instructions: str
    history: list[Json]
    prompt: str
    picture: bytes | None
    has_open_page: bool
    tools: Callable[[], Iterable[Tool]]
    call: Caller
    on_text: Callable[[str], object]
    """Gets what the model says between its steps."""
    on_usage: Callable[[int, int], object]
    """Gets each request's tokens, in and out."""
    max_steps: int
    max_history: int | None
    result: Result | None
    """Set if the result is to be rows, and not text."""


def model_of(model: object, base_url: str | None, api_key: str | None) -> Model:
    if isinstance(model, Model) and not (base_url or api_key):
        return model
    if not isinstance(model, str) or (api_key and not base_url):
        raise InvalidArgumentError(
            'pass a name such as "openai:gpt-6.2-sol", a pydantic-ai model, or a name with base_url=.'
        )
    try:
        return infer_model(model) if base_url is None else _served_model(model, base_url, api_key)
    except (UserError, ImportError, ValueError) as error:
        raise AgentError(f"the model {model!r} cannot be used: {error}") from None


def _served_model(name: str, base_url: str, api_key: str | None) -> Model:
    """Chat Completions, which every such server has, unless the name asks for Responses or its model needs that."""
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
    from pydantic_ai.providers.openai import OpenAIProvider

    # Never OPENAI_API_KEY, which is not meant for another server.
    provider = OpenAIProvider(base_url=base_url, api_key=api_key or "none")
    settings = ai.ModelSettings(timeout=_SERVED_TIMEOUT)
    if name.startswith("openai-responses:"):
        return OpenAIResponsesModel(name.removeprefix("openai-responses:"), provider=provider, settings=settings)
    chat = OpenAIChatModel(name.removeprefix("openai:"), provider=provider, settings=settings)
    reasons = chat.profile.get("thinking_enabled_by_default")
    if reasons and chat.profile.get("openai_chat_function_tools_require_reasoning_off"):
        return OpenAIResponsesModel(chat.model_name, provider=provider, settings=settings)
    return chat


def toolset(tools: Callable[[], Iterable[Tool]], call: Caller) -> FunctionToolset[Any]:
    """`tools` is called before each request, since a step may switch a group on or save a workflow."""

    def adapted(tool: Tool) -> ai.Tool[Any]:
        async def run(**arguments: Any) -> Any:
            answer = await call(tool.name, arguments)
            if answer.image is None:
                return dict(answer)
            return ai.ToolReturn(dict(answer), content=[ai.BinaryContent(answer.image, media_type="image/png")])

        return ai.Tool.from_schema(run, tool.name, tool.description, tool.schema, sequential=True)

    class GrowingToolset(FunctionToolset[Any]):
        async def get_tools(self, ctx: ai.RunContext[Any]) -> dict[str, ai.ToolsetTool[Any]]:
            for tool in tools():
                if tool.name not in self.tools:
                    self.add_tool(adapted(tool))
            return await super().get_tools(ctx)

    return GrowingToolset([adapted(tool) for tool in tools()], max_retries=5)


async def run(job: Job) -> str | Rows:
    server = await server_facts(job.model) if job.is_served else ServerFacts()
    context_window = server.context_window or job.model.context_window
    first_step: list[ai.ModelMessage] = []
    if context_window and context_window <= _SMALL_CONTEXT:
        job, first_step = await _for_small_model(job)
    prompt: Sequence[Any] = (
        [job.prompt, ai.BinaryContent(job.picture, media_type="image/png")] if job.picture else job.prompt
    )
    messages = [*_messages(job.history), ai.ModelRequest([ai.UserPromptPart(prompt)]), *first_step]
    steps_left = job.max_steps - 1 if first_step else job.max_steps
    agent: ai.Agent[Any, Any] = ai.Agent(
        job.model,
        instructions=f"{job.guide}\n\n{job.instructions}".strip(),
        toolsets=[toolset(job.tools, job.call)],
        output_type=job.result.output_type if job.result else str,
        retries=3,
        model_settings={"cache": (job.model.settings or {}).get("cache", True)},
        capabilities=[
            RequestBudget(prompt, job.max_history or default_limit(context_window)),
            RetryOnModelErrors(retry_on=_is_transient, max_attempts=_ATTEMPTS, max_delay=_LONGEST_RETRY_DELAY),
            TextCalls(in_prompt=not server.takes_tools),
        ],
    )
    reason = ""
    if result := job.result:

        @agent.output_validator
        def validate(rows: Rows) -> Rows:
            nonlocal reason
            if problem := result.problem_with(rows):
                reason = f" It was told: {problem}"
                raise ai.ModelRetry(problem)
            return rows

    limits = ai.UsageLimits(request_limit=steps_left + 1, tool_calls_limit=steps_left)
    try:
        async with agent.iter(message_history=messages, usage_limits=limits) as running:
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


async def _for_small_model(job: Job) -> tuple[Job, list[ai.ModelMessage]]:
    """The job with a short guide, and a step taken for the model, which makes up a page rather than look at it."""
    names = [each.name for each in job.tools()]
    job = replace(job, guide=short_guide(names))
    if not job.has_open_page and "browser_open" in names:
        return replace(job, prompt=f"{job.prompt}\n\n{NO_PAGE}"), []
    if job.has_open_page and "browser_snapshot" in names and job.max_steps > 1:
        answer = await job.call("browser_snapshot", {})
        return job, _step_messages("browser_snapshot", {}, dict(answer), "firstlook")
    return job, []


def _is_transient(error: Exception) -> bool:
    """Not every model class puts its HTTP errors in one of pydantic-ai's categories."""
    if isinstance(error, ModelQuotaExceededError):
        return False
    is_busy = isinstance(error, ModelHTTPError) and error.status_code in (429, 503)
    return is_busy or isinstance(error, TRANSIENT_MODEL_ERRORS)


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
            messages += _step_messages(entry["tool"], entry["arguments"], answer, f"call{number:05}")
    return messages


def _step_messages(name: str, arguments: Json, answer: Json, call_id: str) -> list[ai.ModelMessage]:
    return [
        ai.ModelResponse([ai.ToolCallPart(name, arguments, call_id)]),
        ai.ModelRequest([ai.ToolReturnPart(name, answer, call_id)]),
    ]
