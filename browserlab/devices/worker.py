"""A device's own thread. An executor costs more for each job, and a handler that hangs would hold up the exit."""

import queue
import threading
from collections.abc import Callable

from browserlab.events import log

_IDLE_SECONDS, _BRIEF_SECONDS = 5, 0.0005


class Worker:
    """Does jobs in order. The thread ends when it has been idle for a while."""

    def __init__(self) -> None:
        self._jobs: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._running = threading.Lock()

    def submit(self, job: Callable[[], object]) -> None:
        self._jobs.put(job)
        if self._running.acquire(blocking=False):
            threading.Thread(target=self._work, name="browserlab-device", daemon=True).start()

    def submit_and_wait_briefly(self, job: Callable[[], object]) -> None:
        finished = threading.Lock()
        finished.acquire()

        def do() -> None:
            try:
                job()
            finally:
                finished.release()

        self.submit(do)
        finished.acquire(timeout=_BRIEF_SECONDS)

    def _work(self) -> None:
        while True:
            try:
                job = self._jobs.get(timeout=_IDLE_SECONDS)
            except queue.Empty:
                self._running.release()
                if self._jobs.empty() or not self._running.acquire(blocking=False):
                    return
                continue
            try:
                job()
            except Exception:  # noqa: BLE001 - the root of a thread.
                log.exception("A device's job failed")
