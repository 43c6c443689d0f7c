"""`browserlab doctor`: what is missing, and how to get it."""

import asyncio
import importlib.metadata
import importlib.util
import tempfile
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer

from browserlab import loop
from browserlab.browsers.browser import acquire, run_blank_page
from browserlab.browsers.options import LaunchOptions
from browserlab.devices import hidapi
from browserlab.errors import BrowserlabError, LaunchError, NavigationError, SettingsError, StorageError
from browserlab.files import save_file
from browserlab.lab.lab import Lab
from browserlab.settings import SettingsStore, resolve_home

_PAGE_DEADLINE = 20
_TRIAL_PAGE = "data:text/html,<input type=file><a download=trial.txt href=data:text/plain,trial>Download</a>"


class _Missing(BrowserlabError):
    """A library is not installed."""


def doctor() -> None:
    """Check that a browser starts, uploads and downloads, and that all else is in place; say how to get what is not."""
    required = [_report("State folder", _state_folder), _report("Settings", _settings), _report("Browser", _browser)]
    if all(required):
        required += _report_transfers()
    required.append(_report("JupyterLab", _jupyterlab))
    _report("Agents", _agents, failure="optional")
    _report("libhidapi", _hidapi, failure="optional")
    if not all(required):
        raise typer.Exit(1)


def _report(subject: str, check: Callable[[], str], *, failure: str = "PROBLEM") -> bool:
    try:
        verdict, text = "ok", check()
    except BrowserlabError as error:
        verdict, text = failure, str(error)
    typer.echo(f"{verdict:<9} {subject}: {textwrap.indent(text, ' ' * 10).lstrip()}")
    return verdict == "ok"


def _state_folder() -> str:
    return str(resolve_home(None))


def _settings() -> str:
    SettingsStore(resolve_home(None), {}).current()
    return "valid"


def _browser() -> str:
    try:
        home = resolve_home(None)
        now = SettingsStore(home, {}).current()
    except (SettingsError, StorageError):
        return loop.run(_try(LaunchOptions(Path()))) + " (with default settings)"
    # On a temporary profile, since a notebook may be holding the named one.
    return loop.run(_try(LaunchOptions(home, now.headless, now.executable, now.args, now.proxy, None, now.connect)))


async def _try(options: LaunchOptions) -> str:
    browser = await acquire(options)
    try:
        if not browser.launched:
            return f"{browser.brand} {browser.version} answers at the connect address"
        await asyncio.wait_for(run_blank_page(browser), _PAGE_DEADLINE)
        return f"{browser.brand} {browser.version} starts and runs a page"
    except TimeoutError:
        raise LaunchError("it starts but runs no page. Free some memory, or set BROWSERLAB_EXECUTABLE.") from None
    finally:
        await browser.release()


def _report_transfers() -> list[bool]:
    home = resolve_home(None)
    settings = SettingsStore(home, {}).current()
    if settings.connect:  # A running browser's download folder is not ours to fill.
        return []
    options: dict[str, Any] = dict(settings) | {"profile": None, "timeout": _PAGE_DEADLINE}
    with tempfile.TemporaryDirectory(prefix="doctor-", dir=home) as folder, Lab(folder, **options) as lab:
        return [_report("Uploads", lambda: _upload(lab)), _report("Downloads", lambda: _download(lab))]


def _upload(lab: Lab) -> str:
    tab = lab.open(_TRIAL_PAGE)
    with tempfile.TemporaryDirectory() as folder:
        tab.upload("input", save_file(Path(folder, "trial.txt"), b"trial"))
    return "a file reaches a page whole"


def _download(lab: Lab) -> str:
    download = lab.open(_TRIAL_PAGE).click("a", expect="download").download
    assert download
    try:
        download.wait()
    except NavigationError:
        raise StorageError(
            f"the browser cannot write to {lab.home.parent}. Free some space there or, if the browser runs in a "
            "sandbox, set BROWSERLAB_HOME to a folder that it may use."
        ) from None
    return "a file arrives in the state folder"


def _jupyterlab() -> str:
    try:
        return importlib.metadata.version("jupyterlab")
    except importlib.metadata.PackageNotFoundError:
        raise _Missing("it is not installed. Run `pip install jupyterlab`.") from None


def _agents() -> str:
    if not all(map(importlib.util.find_spec, ("pydantic_ai", "mcp"))):
        raise _Missing('the extra for agents, the chat and MCP is missing. Run `pip install "browserlab[agent]"`.')
    return "the extra is installed"


def _hidapi() -> str:
    return "version " + ".".join(map(str, hidapi.library().version))
