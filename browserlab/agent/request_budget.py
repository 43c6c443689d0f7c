"""Keeps each request to a model within a budget, and lowers that budget when the model says that it is too high."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

import pydantic_ai as ai
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.exceptions import ModelContextWindowExceededError, ModelHTTPError
from pydantic_ai.models import ModelRequestContext

from browserlab.agent.trimming import size_of, trimmed
from browserlab.errors import AgentError

_USUAL_LIMIT = 120_000
_LOWEST_LIMIT = 1500
# Snapshots take about three characters a token. The rest is left for the tools, the task and the reply.
_CHARACTERS_PER_TOKEN = 2
# pydantic-ai does not know how local servers, such as llama.cpp's, word an overflow.
_OVERFLOW = re.compile(r"context[ _](size|length|window)", re.IGNORECASE)


def default_limit(context_window: int | None) -> int:
    if context_window is None:
        return _USUAL_LIMIT
    return min(_USUAL_LIMIT, context_window * _CHARACTERS_PER_TOKEN)


@dataclass
class RequestBudget(AbstractCapability[Any]):
    """For one run. `task` is the content of its prompt, which is always sent whole."""

    task: object
    limit: int
    _whole: list[ai.ModelMessage] = field(default_factory=list)

    async def prepare_model_request(
        self, ctx: ai.RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        self._whole = list(request_context.messages)
        return replace(request_context, messages=self._trimmed())

    async def on_model_request_error(
        self, ctx: ai.RunContext[Any], *, request_context: ModelRequestContext, error: Exception
    ) -> ai.ModelResponse:
        if not _is_overflow(error):
            raise error
        refused = size_of(self._trimmed())
        while self.limit // 2 >= _LOWEST_LIMIT:
            self.limit //= 2
            if size_of(self._trimmed()) < refused:
                raise ai.RetryModelRequest
        raise AgentError(
            "the task and the tools do not fit in the model's context. Shorten the task, pass fewer groups=, "
            f"or use a model with a larger context. It said: {str(error)[:1000]}"
        )

    def _trimmed(self) -> list[ai.ModelMessage]:
        return trimmed(self._whole, self.task, self.limit)


def _is_overflow(error: Exception) -> bool:
    if isinstance(error, ModelContextWindowExceededError):
        return True
    if not isinstance(error, ModelHTTPError):
        return False
    return error.status_code == 413 or (error.status_code == 400 and bool(_OVERFLOW.search(str(error.body))))
