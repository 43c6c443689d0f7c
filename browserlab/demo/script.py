"""A stand-in for a model, so that the tutorials need no account."""

from typing import TYPE_CHECKING, Any

from browserlab.agent.toolbox import needs_extra

if TYPE_CHECKING:
    from pydantic_ai.models import Model


def script(*lines: str | tuple[str, dict[str, Any]]) -> "Model":
    """Plays fixed lines in a model's place.

    Args:
        *lines: Each is (tool, arguments), or the text that ends a task.

    >>> lab.agent(demo.script(("browser_read", {}), "I have read it.")).run("Read the page")
    """
    with needs_extra():
        from pydantic_ai import ModelResponse, TextPart, ToolCallPart
        from pydantic_ai.models.function import FunctionModel

    left = iter(lines)

    def play(*_: object) -> ModelResponse:
        line = next(left, "I am a script, and have no more lines. Put a real model in my place.")
        return ModelResponse([TextPart(line) if isinstance(line, str) else ToolCallPart(*line)])

    return FunctionModel(play, model_name="script")
