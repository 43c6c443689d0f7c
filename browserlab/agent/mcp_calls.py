"""A tool call over MCP while it runs: its progress, and its questions to the person."""

import asyncio
import contextlib
import itertools
import secrets
from collections.abc import Callable
from typing import Any

import pydantic
from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from browserlab import context
from browserlab.agent.answers import Answer
from browserlab.agent.mcp_elicitation import ClientFrontEnd, can_elicit, form_for, settle_with
from browserlab.agent.toolbox import Tools
from browserlab.controller.questions import Question

Request = ServerRequestContext[Any]

# Clients give up on a request after about 60 s without news.
_PROGRESS_SECONDS = 5
_PAUSED_SECONDS = 3600


class _RunningCall:
    def __init__(self, tools: Tools, params: types.CallToolRequestParams, front_end: ClientFrontEnd) -> None:
        self.params, self.front_end = params, front_end
        self.question: Question | None = None
        """The one that the client was last told to come back with an answer to."""
        own = context.copied(front_end=front_end)
        self.task = asyncio.create_task(tools.aio.call(params.name, params.arguments), context=own)
        self.task.add_done_callback(self._end)

    def _end(self, _: object) -> None:
        self.front_end.can_elicit = False  # For a workflow that outlives the call.
        self.front_end.changed.set()

    async def next_question(self) -> Question | None:
        """None once the call has ended."""
        while not self.task.done():
            self.front_end.changed.clear()
            while self.front_end.to_elicit:
                if (question := self.front_end.to_elicit.pop(0)).verdict is None:
                    return question
            await self.front_end.changed.wait()
        return None


class Calls:
    """Up to the protocol of 2025-11-25, a question is a request to the client.

    From 2026-07-28 it is the call's result, and the client repeats the call with the answer. Meanwhile the call stays
    paused here, so that nothing is done twice.
    """

    def __init__(self, tools: Tools, is_watched: Callable[[], bool]) -> None:
        self._tools, self._is_watched = tools, is_watched
        self._paused: dict[str, _RunningCall] = {}

    async def run(self, request: Request, params: types.CallToolRequestParams) -> Answer | types.InputRequiredResult:
        call = self._resume(params) if params.request_state else self._start(request, params)
        helpers = [asyncio.create_task(_report_progress(request, call))]
        try:
            while question := await call.next_question():
                if request.protocol_version in MODERN_PROTOCOL_VERSIONS:
                    return self._pause(call, question)
                helpers.append(asyncio.create_task(_elicit(request, call, question)))
            return call.task.result()
        except asyncio.CancelledError:
            call.task.cancel()
            raise
        finally:
            for helper in helpers:
                helper.cancel()

    def _start(self, request: Request, params: types.CallToolRequestParams) -> _RunningCall:
        own = self._tools._runner.session.lab.own_front_end
        front_end = ClientFrontEnd(own, self._is_watched, can_elicit=can_elicit(request.session.client_capabilities))
        return _RunningCall(self._tools, params, front_end)

    def _pause(self, call: _RunningCall, question: Question) -> types.InputRequiredResult:
        state = secrets.token_urlsafe()
        call.question, self._paused[state] = question, call
        asyncio.get_running_loop().call_later(_PAUSED_SECONDS, self._paused.pop, state, None)
        asked = types.ElicitRequest(params=form_for(question))
        return types.InputRequiredResult(input_requests={"question": asked}, request_state=state)

    def _resume(self, params: types.CallToolRequestParams) -> _RunningCall:
        call = self._paused.get(state := params.request_state or "")
        if call is None or (call.params.name, call.params.arguments or {}) != (params.name, params.arguments or {}):
            raise MCPError(types.INVALID_PARAMS, "No such call waits for an answer. Look at the page, then call anew.")
        del self._paused[state]
        assert call.question
        if (result := (params.input_responses or {}).get("question")) is None:
            call.front_end.to_elicit.insert(0, call.question)
        else:
            settle_with(call.question, result)
        return call


async def _elicit(request: Request, call: _RunningCall, question: Question) -> None:
    form = form_for(question)
    try:
        result = await request.session.elicit_form(form.message, form.requested_schema, request.request_id)
    except (MCPError, pydantic.ValidationError):
        call.front_end.fail(question)
    else:
        settle_with(question, result)


async def _report_progress(request: Request, call: _RunningCall) -> None:
    """The library sends it only if the client has asked for it."""
    for count in itertools.count(1):
        await asyncio.sleep(1 if count == 1 else _PROGRESS_SECONDS)
        message = "Waiting for the person" if call.front_end.is_waiting else "Working"
        with contextlib.suppress(MCPError):
            await request.session.report_progress(count, message=message)
