"""Scripts that stand in for browsers, and a look at the processes that a browser has."""

import contextlib
import os
import shlex
import signal
import socket
import subprocess
import time
from pathlib import Path

import psutil

from browserlab.browsers.discovery import discover
from tests.site import LOOPBACK_ONLY

REAL = discover()[0].path
BALLAST = "<script>ballast = new Uint8Array(2 ** 28).fill(1)</script>"
RUN_REAL = f'PATH={shlex.quote(os.environ["PATH"])} exec {shlex.quote(str(REAL))} "$@"'


def script(path, body=RUN_REAL):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n", encoding="utf-8")
    path.chmod(0o755)
    return path


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return result


def family(pid):
    return [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]


def renderers(lab):
    found = []
    for process in family(lab.browser.pid):
        with contextlib.suppress(psutil.NoSuchProcess):
            found += [process] * ("--type=renderer" in " ".join(process.cmdline()))
    return found


def heaviest_renderer(lab):
    """That of the page with BALLAST."""
    return max(renderers(lab), key=lambda each: each.memory_info().rss)


def signal_renderers(lab, number, *, but=None):
    for process in set(renderers(lab)) - {but}:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def kill_renderers(lab, *, but=None):
    signal_renderers(lab, signal.SIGKILL, but=but)


def running(processes):
    alive = []
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.append(process)
    return alive


def profile_of(pid):
    line = " ".join(psutil.Process(pid).cmdline())
    return Path(line.partition("--user-data-dir=")[2].partition(" --")[0])


def pages(tab):
    """The address of every page in the tab's browser, whoever opened it."""
    return [target["url"] for target in tab.cdp("Target.getTargets")["targetInfos"] if target["type"] == "page"]


@contextlib.contextmanager
def dead_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@contextlib.contextmanager
def listening_browser(folder):
    """A browser that someone else started. Yields its process, its port and its websocket's path."""
    flags = ["--headless", "--no-sandbox", "--no-first-run", "--remote-debugging-port=0", LOOPBACK_ONLY]
    command = [REAL, *flags, f"--user-data-dir={folder}", "about:blank"]
    written = folder / "DevToolsActivePort"
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            until(lambda: written.exists() and len(written.read_text().split()) == 2)
            yield process, *written.read_text().split()
        finally:
            process.terminate()
