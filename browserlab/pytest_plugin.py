"""The `lab` and `tab` fixtures. A test that fails leaves a trace, a screenshot of each tab, and the timeline."""

import contextlib
import itertools
import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

import browserlab as bl

if TYPE_CHECKING:
    from browserlab.trace.trace import Trace

_TRACED_LAB = pytest.StashKey[tuple[bl.Lab, "Trace"]]()
_test_numbers = itertools.count(1)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("browserlab")
    group.addoption("--browserlab-output", default="browserlab-failures", help="The folder for what failures leave.")
    group.addoption("--browserlab-window", action="store_true", help="Show the browser's window.")
    group.addoption("--browserlab-update-screenshots", action="store_true", help="Replace the baseline screenshots.")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("browserlab_update_screenshots"):
        # A variable also reaches the Labs that tests make themselves, and the kernels of nbval.
        patch = pytest.MonkeyPatch()
        patch.setenv("BROWSERLAB_UPDATE_SCREENSHOTS", "1")
        config.add_cleanup(patch.undo)


@pytest.fixture
def lab_options() -> dict[str, Any]:
    """The arguments of `bl.Lab`. Override this fixture to change them."""
    return {}


@pytest.fixture
def lab(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory, lab_options: dict[str, Any]
) -> Iterator[bl.Lab]:
    """A Lab with a browser and a state folder of the test's own."""
    own: dict[str, Any] = {"home": tmp_path_factory.mktemp("browserlab")}
    own |= {"headless": False} if request.config.getoption("browserlab_window") else {}
    with bl.Lab(**own | lab_options) as own_lab, _traced(request, own_lab):
        yield own_lab


@pytest.fixture
def tab(request: pytest.FixtureRequest, lab: bl.Lab) -> Iterator[bl.Tab]:
    """A blank tab of `lab`, with no cookies or storage of another test, unless `lab` has a named profile."""
    settings = lab.settings.current()
    is_own_lab = _TRACED_LAB in request.node.stash
    needs_session = settings.profile is None and (settings.connect or not is_own_lab)
    with contextlib.ExitStack() as stack:
        if needs_session:
            stack.enter_context(_in_new_session(lab))
        if not is_own_lab:
            stack.enter_context(_traced(request, lab))
        fresh = lab.open()
        if needs_session and fresh.aio._tab.page.browser.headless:  # With a window, the clipboard is the person's.
            fresh.clipboard.write("")
        yield fresh


@contextlib.contextmanager
def _traced(request: pytest.FixtureRequest, traced: bl.Lab) -> Iterator[None]:
    with traced.trace() as trace:
        request.node.stash[_TRACED_LAB] = traced, trace
        yield
        del request.node.stash[_TRACED_LAB]  # pytest keeps each test to the end, and would keep its pictures too.


@contextlib.contextmanager
def _in_new_session(shared: bl.Lab) -> Iterator[None]:
    """All tabs that are opened meanwhile without `session=` are in it, so they share the login of `tab`."""
    sessions, earlier = shared._state.sessions, shared.sessions()
    sessions.default = f"test-{next(_test_numbers)}"
    try:
        yield
    finally:
        sessions.default = None
        for name in shared.sessions():
            if name not in earlier:
                shared.close_session(name)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.failed and report.when != "teardown" and (own := item.stash.get(_TRACED_LAB, None)):
        output = item.config.invocation_params.dir / item.config.getoption("browserlab_output")
        folder = output / re.sub(r"[^\w-]+", "-", item.nodeid).strip("-")[-150:]
        report.sections.append(("browserlab", "\n".join(map(str, _keep_evidence(*own, folder)))))
    return report


def _keep_evidence(own: bl.Lab, trace: "Trace", folder: Path) -> Iterator[Path]:
    from browserlab.cli.output import Format, render
    from browserlab.files import save_file

    yield trace.save(folder / "trace.html")
    yield save_file(folder / "timeline.csv", render(own.timeline(), Format.csv).encode(errors="replace"))
    for each in own.tabs():
        with contextlib.suppress(bl.BrowserlabError):
            yield each.screenshot().save(folder / f"{each.id}.png")
