"""The traces that workflow rows and agents' tasks keep unasked, and write only if they fail."""

import asyncio
import contextlib
import datetime as dt
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from browserlab import context, stored
from browserlab.controller.lab_state import LabState
from browserlab.controller.tab_state import TabState
from browserlab.errors import BrowserlabError, StorageError
from browserlab.events import log
from browserlab.trace.contents import contents_of
from browserlab.trace.html_file import as_html
from browserlab.trace.recorder import AgentWords, Limits, Recorder

LAST_STEPS = Limits(steps=50, picture_bytes=5 << 20, text_bytes=1 << 20, first_waits=0, new_page_waits=0)


class FailureTrace:
    def __init__(self, lab: LabState, recorder: Recorder) -> None:
        self._lab, self._recorder = lab, recorder

    @property
    def has_steps(self) -> bool:
        return bool(self._recorder.calls)

    async def keep(self, name: str, title: str, error: str) -> Path | None:
        """End the trace and store it. A trace that cannot be written must not hide the failure, so that gives None."""
        await self._recorder.catch_up()
        self._recorder.stop()

        def write() -> Path:
            return stored.keep_trace(self._lab.home, name, as_html(contents_of(self._recorder, title, error)))

        try:
            return await asyncio.to_thread(write)
        except StorageError as cause:
            log.warning("The trace of a failure was not kept: %s", cause)
            return None


@contextlib.contextmanager
def tracing_failure(lab: LabState, tab: TabState | None = None) -> Iterator[FailureTrace]:
    """Record the last calls that the block makes. `tab` is pictured from the start."""
    recorder = Recorder(lab, LAST_STEPS, automatic=True)
    try:
        if tab:
            recorder.follow(tab)
        with context.changed(recorders=(*context.current().recorders, recorder)):
            yield FailureTrace(lab, recorder)
    finally:
        recorder.stop()


@contextlib.asynccontextmanager
async def tracing_task(lab: LabState, task: str) -> AsyncIterator[None]:
    """For an agent's task. Its error says where the trace is, unless it failed before it had made any call."""
    lab.feature(AgentWords).task_began.emit(None)
    with tracing_failure(lab) as trace:
        try:
            yield
        except Exception as error:
            name = f"{dt.datetime.now(dt.UTC):%Y%m%d-%H%M%S-%f}-task"
            if trace.has_steps and (path := await trace.keep(name, task, f"{type(error).__name__}: {error}")):
                if isinstance(error, BrowserlabError):
                    error.args = (f"{error.args[0]} Its trace is in {path}",)
                else:
                    error.add_note(f"The task's trace is in {path}")
            raise
