"""Who makes the current call, and all else that goes with a call from layer to layer."""

import collections
import contextvars
from collections.abc import Awaitable, Callable
from typing import Any, Literal, NamedTuple

Actor = Literal["code", "person", "agent", "workflow"]
Callback = Callable[[], object]


class CallContext(NamedTuple):
    """This file lies below the packages whose values it carries, so some fields have the type Any."""

    actor: Actor = "code"
    serves_agent: bool = False
    """Whether an agent makes the call, or a workflow that an agent has started."""
    session: str | None = None
    """The session in which the call opens tabs. An agent that has one reaches no tab outside it."""
    cell_id: str | None = None
    callbacks: collections.deque[Callback] | None = None
    """What the waiting thread is to do, such as draw in its cell. None if no thread waits."""
    is_muted: bool = False
    """Whether the core makes the call for itself, so that its warnings and progress bars are dropped."""
    warnings: list[str] | None = None
    """Where warnings go in place of the caller."""
    shows_progress: bool = True
    deadline: Any = None
    needs_answer: bool = False
    """Whether a failure is taken as "no". A page that is slow to answer has not said no."""
    is_inner: bool = False
    """Whether the call is a part of another, such as turning a table's page, and so no step of a recording."""
    shows_frame: Callable[[Any], bool] | None = None
    """Which frames the actor may see. None for all."""
    shows_request: Callable[[str, str], bool] | None = None
    """Which requests the actor may see, by their address and that of their document. None for all."""
    permit_input: Callable[[tuple[float, float] | None], Awaitable[None]] | None = None
    """The policy's check on input that may miss its target: at a point, or with None at the focus."""
    front_end: Any = None
    """Whom the call asks, if not the Lab's own person: a chat shows its questions itself."""
    chat_step: object = None
    """The entry of a chat's transcript that the call serves."""
    on_input_sent: Callback | None = None
    """Called as input leaves for the page, after which stopping the call no longer undoes it."""
    recorders: tuple[object, ...] = ()
    """Those of the workflow rows and agents' tasks that the call is a part of, for their traces."""
    fires_schedules: bool = True
    """Whether a new Lab fires schedules. Those on a dask worker must not."""


_context = contextvars.ContextVar("browserlab", default=CallContext())  # noqa: B039 - it is immutable.
current = _context.get


class changed:
    """Change some fields of the context for a `with` block."""

    def __init__(self, **fields: Any) -> None:
        self._fields = fields

    def __enter__(self) -> None:
        self._token = _context.set(current()._replace(**self._fields))

    def __exit__(self, *_: object) -> None:
        _context.reset(self._token)


def note_input_sent() -> None:
    if listener := current().on_input_sent:
        listener()


async def permit_input(point: tuple[float, float] | None) -> None:
    if check := current().permit_input:
        await check(point)


def copied(**fields: Any) -> contextvars.Context:
    """The caller's context with some fields changed, for a task to run in."""
    copy = contextvars.copy_context()
    copy.run(_context.set, current()._replace(**fields))
    return copy


def of_actor() -> contextvars.Context:
    """For work that outlives the call. It keeps the call's actor, and so its restrictions."""
    call, own = current(), contextvars.Context()
    own.run(_context.set, CallContext(actor=call.actor, serves_agent=call.serves_agent, session=call.session))
    return own


def of_lab() -> contextvars.Context:
    """For work that serves every caller, whoever happens to start it: reading a connection, refreshing a widget."""
    return contextvars.Context()
