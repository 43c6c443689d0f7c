"""Visiting a map's pages on the workers of a dask cluster."""

import asyncio
import concurrent.futures
import contextlib
import functools
import pickle
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from browserlab import context, loop
from browserlab.controller.lab_state import LabState
from browserlab.errors import BrowserGoneError, BrowserlabError, InvalidArgumentError
from browserlab.lab.mapping.runners import Runner, TabRunner, TabSetup
from browserlab.lab.mapping.visits import Visit, Visitor, describe

if TYPE_CHECKING:
    from browserlab.lab.lab import Lab

NO_WORKER_SECONDS = 30
"""This is time enough for a worker that has died to be started again."""
_POLL_SECONDS = 1
_SHARED_SETTINGS = ("args", "proxy", "viewport", "timeout", "humanize", "headers", "http_auth", "ignore_https_errors")
_RESUME = "The rows so far are in lab.partial."


@dataclass(frozen=True)
class _Job:
    """What a worker needs. What is secret stays out of the repr."""

    options: dict[str, Any] = field(repr=False)
    setup: TabSetup = field(repr=False)
    user_origins: frozenset[str]
    pickled_visitor: bytes = field(repr=False)
    id: str = field(default_factory=lambda: secrets.token_hex(8))


class ClusterRunner(Runner):
    def __init__(self, client: Any, lab: LabState, visitor: Visitor, concurrency: int, setup: TabSetup) -> None:
        super().__init__(concurrency)
        if not hasattr(client, "submit") or getattr(client, "asynchronous", False):
            raise InvalidArgumentError("client= takes a dask.distributed Client, and not an asynchronous one.")
        settings = lab.settings.current()
        options = {name: getattr(settings, name) for name in (*_SHARED_SETTINGS, "executable")}
        self._client = client
        self._job = _Job(options | {"policy": lab.policy}, setup, frozenset(lab.user_origins), _pickled(visitor))
        self._futures: set[Any] = set()
        self._is_closed = False

    async def visit(self, url: str) -> Visit:
        return await self._in_thread(self._visit, url)

    async def close(self) -> None:
        self._is_closed = True
        with contextlib.suppress(Exception):  # The cluster may have gone, and its browsers with it.
            await asyncio.wait_for(self._in_thread(self._cancel_on_workers), 15)
        await super().close()

    def _visit(self, url: str) -> Visit:
        from distributed import KilledWorker

        try:
            return self._submit(url)
        except BrowserlabError:
            raise
        except ImportError as error:
            raise InvalidArgumentError(
                f"a worker cannot load browserlab ({describe(error)}). Install this version of it on the workers."
            ) from None
        except (Exception, asyncio.CancelledError) as error:  # noqa: BLE001 - dask's errors share no class.
            is_lost = isinstance(error, OSError | concurrent.futures.CancelledError | asyncio.CancelledError)
            if not isinstance(error, KilledWorker) and (is_lost or self._client.status != "running"):
                words = f"the dask cluster has gone, or has cancelled the work ({describe(error)}). Start it again."
                raise BrowserGoneError(f"{words} {_RESUME}") from None
            return Visit(error=describe(error), may_retry=not isinstance(error, KilledWorker))

    def _submit(self, url: str) -> Visit:
        # A worker dies of a task that dask cannot unpickle, so dask gets only a closure over bytes. It has no
        # arguments either, since dask logs those, and the address and the logins are secret.
        task = _pickled(functools.partial(_visit_on_worker, self._job, url))
        self._futures.add(future := self._client.submit(lambda: pickle.loads(task)(), pure=False))
        result = self._result_of(future)
        self._futures.discard(future)
        return result

    def _result_of(self, future: Any) -> Visit:
        """dask itself would wait for ever for a worker to join."""
        from distributed import wait

        had_worker_at = time.monotonic()
        while not self._is_closed:
            with contextlib.suppress(TimeoutError):
                wait([future], timeout=_POLL_SECONDS)  # type: ignore[no-untyped-call]
                # A short timeout here would cancel a transfer that the results of other pages share.
                return cast(Visit, future.result(timeout=NO_WORKER_SECONDS))
            if future.done():  # The TimeoutError may have been the task's own.
                return cast(Visit, future.result())
            if self._client.nthreads():
                had_worker_at = time.monotonic()
            elif time.monotonic() - had_worker_at > NO_WORKER_SECONDS:
                raise BrowserGoneError(
                    f"the dask cluster has had no worker for {NO_WORKER_SECONDS} s. If they died, their logs say why. "
                    f"If they are yet to start, call client.wait_for_workers(1) first. {_RESUME}"
                )
        return Visit(error="the map has ended")

    def _cancel_on_workers(self) -> None:
        self._client.cancel(list(self._futures))
        self._client.run(_close_on_worker, self._job.id, on_error="ignore")


def _pickled(function: Callable[..., Any]) -> bytes:
    from distributed.protocol.pickle import dumps

    try:
        return bytes(dumps(function))  # type: ignore[no-untyped-call]
    except Exception as error:  # noqa: BLE001 - an object may raise anything when it is pickled.
        raise InvalidArgumentError(
            f"the function cannot be sent to the workers ({describe(error)}). "
            "Let it use only its own tab and plain data, not the Lab, other tabs or open files."
        ) from None


class _Worker(NamedTuple):
    lab: "Lab"
    runner: TabRunner


_workers: dict[str, _Worker | None] = {}
"""By job. None marks a job that has ended, for the tasks that arrive late."""
_worker_lock = threading.Lock()


def _visit_on_worker(job: _Job, url: str) -> Visit:
    # It also holds for a Lab that the function makes, or that its module makes on import.
    with context.changed(fires_schedules=False):
        with _worker_lock:
            if job.id not in _workers:
                _workers[job.id] = _start_on_worker(job)
            worker = _workers[job.id]
        return loop.run(worker.runner.visit(url)) if worker else Visit(error="the map has ended")


def _start_on_worker(job: _Job) -> _Worker:
    from browserlab.lab.lab import Lab

    try:
        visitor = pickle.loads(job.pickled_visitor)
    except (Exception, SystemExit) as error:  # noqa: BLE001 - importing its module may raise anything.
        raise InvalidArgumentError(
            f"a worker cannot load the function ({describe(error)}). "
            "Install its module on the workers, or send it with client.upload_file."
        ) from None
    program = job.options["executable"]
    options: Any = job.options | {"executable": program if program and Path(program).exists() else None}
    lab = Lab(**options, headless=True, profile=None, connect=None)
    lab._state.user_origins |= job.user_origins
    return _Worker(lab, TabRunner(lab._state, visitor, 256, job.setup))


def _close_on_worker(job_id: str) -> None:
    with _worker_lock:
        worker, _workers[job_id] = _workers.get(job_id), None
    if worker:
        loop.run(worker.runner.close())
        worker.lab.close()
