"""Tool calls that a model writes as text, and requests for a server that passes no tools to its model.

The form is that of Hermes, with <tools>, <tool_call> and <tool_response>, on which many open models are trained.
"""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pydantic_ai as ai
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.messages import InstructionPart
from pydantic_ai.models import ModelRequestContext, ModelRequestParameters

_HOW_TO_CALL = """To call a tool, reply in this form and with nothing else:
<tool_call>[{"name": "tool_name", "arguments": {"argument": "value"}}]</tool_call>
Leave out optional arguments. Make one call, and wait for its result. When the task is done, answer in plain words."""

_TAGGED = re.compile(r"<tool_call>(.*?)(?:</tool_call>|\Z)", re.DOTALL)
# Models also put a call in a code fence, or in a tag of their own choice.
_WRAPPING = re.compile(r"\A\s*(```\w*|<\w+>)|(```|</\w+>)\s*\Z")
# As Ollama, vLLM and llama.cpp word it.
_TOOLS_REFUSED = re.compile(r"does not support tools|enable-auto-tool-choice|requires --jinja")


@dataclass
class TextCalls(AbstractCapability[Any]):
    """For one run. Calls in a reply's text are always read. With `in_prompt`, the request too is all text."""

    in_prompt: bool

    async def prepare_model_request(
        self, ctx: ai.RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        if not self.in_prompt:
            return request_context
        parameters = request_context.model_request_parameters
        # As one part, since many chat templates take only one system message.
        sections = [*(each.content for each in parameters.instruction_parts or []), _tools_as_text(parameters)]
        instructions = [InstructionPart("\n\n".join(sections))]
        return replace(
            request_context,
            messages=[_message_as_text(each) for each in request_context.messages],
            model_request_parameters=ModelRequestParameters(instruction_parts=instructions),
        )

    async def on_model_request_error(
        self, ctx: ai.RunContext[Any], *, request_context: ModelRequestContext, error: Exception
    ) -> ai.ModelResponse:
        if self.in_prompt or not (isinstance(error, ModelHTTPError) and _TOOLS_REFUSED.search(str(error.body))):
            raise error
        self.in_prompt = True
        raise ai.RetryModelRequest

    async def after_model_request(
        self, ctx: ai.RunContext[Any], *, request_context: ModelRequestContext, response: ai.ModelResponse
    ) -> ai.ModelResponse:
        text = response.text
        if response.tool_calls or not text:
            return response
        tagged = _TAGGED.findall(text)
        if _quotes_a_tool(tagged or [_WRAPPING.sub("", text)], ctx.messages):
            return response
        if not tagged:
            calls = [each for each in _calls_in(text) if each.tool_name.startswith(("browser_", "final_result"))]
            return replace(response, parts=calls) if calls else response
        calls = [call for each in tagged for call in _calls_in(each)]
        if not calls:
            raise ai.ModelRetry(f"That is no valid call. {_HOW_TO_CALL}")
        words = text.partition("<tool_call>")[0].strip()
        return replace(response, parts=[ai.TextPart(words), *calls] if words else calls)


def _calls_in(text: str) -> list[ai.ToolCallPart]:
    """Empty unless the whole text is one call or a list of calls."""
    try:
        written = json.loads(_WRAPPING.sub("", text))
    except (ValueError, RecursionError):
        return []
    calls = []
    for each in written if isinstance(written, list) else [written]:
        match each:
            case {"name": str(name), "arguments": dict() | str() as arguments}:
                calls.append(ai.ToolCallPart(name, arguments))
            case {"name": str(name), "parameters": dict() | str() as arguments}:
                calls.append(ai.ToolCallPart(name, arguments))
            case {"name": str(name)} if len(each) == 1:
                calls.append(ai.ToolCallPart(name, {}))
            case _:
                return []
    return calls


def _quotes_a_tool(passages: Collection[str], messages: Sequence[ai.ModelMessage]) -> bool:
    """A call that the model has copied from a page is text. Only letters and digits count, since escapes differ."""
    answers = [part.content for each in messages for part in each.parts if isinstance(part, ai.ToolReturnPart)]
    read = _letters(" ".join(str(value) for each in answers if isinstance(each, dict) for value in each.values()))
    return any(_letters(each) and _letters(each) in read for each in passages)


def _letters(text: str) -> str:
    return re.sub(r"\\[nt]|[\W_]", "", text)


def _tools_as_text(parameters: ModelRequestParameters) -> str:
    tools = [
        {"name": each.name, "description": each.description, "parameters": _plain_schema(each.parameters_json_schema)}
        for each in [*parameters.function_tools, *parameters.output_tools]
    ]
    functions = [{"type": "function", "function": each} for each in tools]
    return f"You have access to the following tools:\n<tools>{json.dumps(functions)}</tools>\n\n{_HOW_TO_CALL}"


def _plain_schema(schema: dict[str, Any]) -> dict[str, Any]:
    """Without the two parameters that every tool has, as in `Tool.usage`."""
    own = {name: each for name, each in schema["properties"].items() if name not in ("tab", "browser")}
    return schema | {"properties": own}


def _message_as_text(message: ai.ModelMessage) -> ai.ModelMessage:
    if isinstance(message, ai.ModelRequest):
        return replace(message, parts=[_answer_as_text(each) for each in message.parts])
    if not message.tool_calls:
        return message
    calls = [{"name": each.tool_name, "arguments": each.args_as_dict()} for each in message.tool_calls]
    written = f"<tool_call>{json.dumps(calls, ensure_ascii=False)}</tool_call>"
    return replace(message, parts=[ai.TextPart(f"{message.text or ''}\n{written}".strip())])


def _answer_as_text(part: Any) -> Any:
    if isinstance(part, ai.ToolReturnPart):
        answer = part.model_response_str()
    elif isinstance(part, ai.RetryPromptPart) and part.tool_name:
        answer = part.model_response()
    else:
        return part
    # A page must not be able to close the tag, and so pass for the person. JSON reads \/ as /.
    escaped = answer.replace("</", r"<\/")
    return ai.UserPromptPart(f"<tool_response>{escaped}</tool_response>")
