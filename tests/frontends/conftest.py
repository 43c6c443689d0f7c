import json
import os
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from browserlab.browsers.discovery import discover
from tests.servers import free_port, start_server
from tests.site import LOOPBACK_ONLY, NO_PRELOADING

expect.set_options(timeout=30_000)


@pytest.fixture
def browser():
    """The person's own."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=discover()[0].path, args=[LOOPBACK_ONLY, NO_PRELOADING])
        context = browser.new_context(viewport={"width": 1200, "height": 1000})
        context.set_default_timeout(60_000)
        yield context


@pytest.fixture
def environment(tmp_path):
    """For a program that keeps all its state in the test's folder, and has no desktop to open a browser on."""
    folders = ("BROWSERLAB_HOME", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR", "XDG_CONFIG_HOME")
    folders += ("XDG_STATE_HOME", "XDG_CACHE_HOME", "JUPYTERLAB_WORKSPACES_DIR")
    left_out = ("CI", "DISPLAY", "WAYLAND_DISPLAY", "BROWSER", "PYTEST_CURRENT_TEST")
    own = {name: str(tmp_path / name.lower()) for name in folders}
    own |= {"BROWSERLAB_ARGS": json.dumps([LOOPBACK_ONLY]), "MARIMO_SKIP_UPDATE_CHECK": "1"}
    return {name: value for name, value in os.environ.items() if name not in left_out} | own


@pytest.fixture
def serve(environment, tmp_path):
    """Starts `python -m` with some arguments and a port, and returns its address."""
    processes = []

    def start(*arguments, ready="/"):
        port = free_port()
        command, url = [sys.executable, "-m", *arguments, f"--port={port}"], f"http://127.0.0.1:{port}"
        processes.append(start_server(command, url + ready, env=environment, cwd=tmp_path))
        return url

    yield start
    for process in processes:
        process.terminate()
        process.wait()
