"""What the kernel holds, and what goes wrong in it where no caller sees."""

import asyncio
import faulthandler
import gc
import logging
import re
import signal
import sys
import threading
import traceback
import warnings
from pathlib import Path
from typing import Any

import psutil
import zmq
from IPython import get_ipython

import browserlab as bl
from browserlab import loop
from browserlab.guard.day_files import read_lines
from browserlab.page.page import Page
from tests.soak.journal import Writer


def report_strays(folder: Path, journal: Writer) -> None:
    """Also, SIGUSR1 writes every thread's stack, for a hang."""

    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            journal.add("stray", text=self.format(record))

    def unhandled(event: Any) -> None:
        journal.add("stray", text="".join(traceback.format_exception(event.exc_value)))

    for name in ("browserlab", "asyncio", "py.warnings"):
        logging.getLogger(name).addHandler(Handler(logging.WARNING))
    logging.captureWarnings(True)
    # Twenty tabs and a popup earn this advice.
    warnings.filterwarnings("ignore", r"\d+ tabs are open", bl.BrowserlabWarning)
    # The error of each of those pages is judged.
    warnings.filterwarnings("ignore", r"\d+ of \d+ pages failed", bl.BrowserlabWarning)
    sys.unraisablehook = threading.excepthook = unhandled
    faulthandler.register(signal.SIGUSR1, (folder / "stacks").open("w"))


def open_channel() -> None:
    """ipykernel keeps a socket for each thread that has sent anything, for as long as that thread lives."""
    loop.call(lambda: get_ipython().kernel.iopub_thread.schedule(lambda: None))


def start_zmq_collector() -> None:
    """pyzmq starts one thread and its sockets, for good, with the first message that is too large to copy."""
    zmq.Frame(bytes(zmq.COPY_THRESHOLD), copy=False)


def holdings() -> dict[str, Any]:
    gc.collect()
    kernel, tasks = psutil.Process(), loop.call(lambda: asyncio.all_tasks() - {asyncio.current_task()})
    return {
        "memory": kernel.memory_info().rss / 2**20,
        "blocks": sys.getallocatedblocks(),
        "descriptors": _descriptors(),
        "tasks": sorted(task.get_coro().__qualname__ for task in tasks),
        "threads": sorted(thread.name for thread in threading.enumerate()),
        "closed_tabs": sum(type(each) is Page and each.is_closed for each in gc.get_objects()),
    }


def _descriptors() -> list[str]:
    """What each is open to, with no number for a socket or a pipe."""
    links = [str(each.readlink()) for each in Path("/proc/self/fd").iterdir() if each.exists()]
    return sorted(re.sub(r":\[\d+]", "", link) for link in links)


async def _contexts(lab: bl.Lab) -> int:
    return len((await lab.browser.connection.root.send("Target.getBrowserContexts"))["browserContextIds"])


def of_running(lab: bl.Lab) -> dict[str, Any]:
    tabs = lab.tabs()
    windows = [each["url"] for each in tabs[0].cdp("Target.getTargets")["targetInfos"] if each["type"] == "page"]
    records = sum(1 for _ in read_lines(lab.audit.folder))
    strangers = sorted(set(windows) - {tab.url for tab in tabs})
    counts = {"tabs": len(tabs), "windows": len(windows), "sessions": loop.run(_contexts(lab)), "records": records}
    return holdings() | counts | {"strangers": strangers, "head": lab.audit.head}
