import functools
import logging
import os
import signal

import keyring
import pytest

import browserlab as bl
from browserlab import known_secrets
from browserlab.webhid.device_state import DeviceState
from tests.everyday import paired_lab
from tests.keyrings import KeyringInMemory
from tests.site import LOOPBACK_ONLY, Site
from tests.ui.jupyter import JupyterLab

# docs/guides/extension.md lists why.
NOT_OVER_THE_EXTENSION = (
    "test_files_reach_the_page[relayed-drop zone]",
    "test_an_upload_that_cannot_work_says_why",
    "test_a_fetch_that_fails_says_why",
    "test_fetch_reaches_another_origin",
)

# A shell ignores Interrupt in its background jobs, and the processes that tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def _own_state_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("BROWSERLAB_")]:
            patch.delenv(name)
        patch.setenv("BROWSERLAB_HOME", str(tmp_path_factory.mktemp("default-home")))
        # A Lab reads its stored secrets as it starts, and must not find the developer's own keyring.
        patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
        patch.setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
        yield


@pytest.fixture(autouse=True)
def _no_secret_is_remembered(monkeypatch):
    monkeypatch.setattr(known_secrets, "_known", known_secrets._Known())


@pytest.fixture(autouse=True)
def _no_background_failure(caplog):
    yield
    failures = [
        record
        for record in caplog.get_records("call")
        if record.name in ("browserlab", "asyncio") and record.levelno >= logging.ERROR
    ]
    assert not failures


@pytest.fixture(scope="session")
def site():
    site = Site()
    yield site
    site.close()


@pytest.fixture(scope="session")
def shared_lab(tmp_path_factory):
    with bl.Lab(tmp_path_factory.mktemp("home"), args=[LOOPBACK_ONLY], timeout=20) as lab:
        yield lab


@pytest.fixture(scope="session")
def relayed_lab(tmp_path_factory):
    """Its tabs open in a user's browser, where all is allowed."""
    folder = tmp_path_factory.mktemp("relayed")
    with paired_lab(folder) as (lab, user):
        user.switch("Allow all sites")
        user.switch("Allow input")
        lab.open = functools.partial(lab.open, browser="user")
        yield lab


@pytest.fixture(scope="session")
def shared_jupyter(tmp_path_factory):
    jupyter = JupyterLab(tmp_path_factory.mktemp("jupyter"))
    yield jupyter
    jupyter.close()


def pytest_generate_tests(metafunc):
    """The action, extraction and device bridge tests run over the extension too."""
    path = metafunc.definition.path
    if "lab" in metafunc.fixturenames and (path.parent.name in ("interact", "extract") or path.name == "test_page.py"):
        metafunc.parametrize("lab", ["shared_lab", "relayed_lab"], indirect=True, ids=["own", "relayed"])


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        # One worker runs a whole file, and one all of tests/ui, so that their fixtures start once.
        item.add_marker(pytest.mark.xdist_group("ui" if item.path.parent.name == "ui" else item.path.stem))
        if "[relayed" in item.name and item.path.name != "test_cases.py":
            item.add_marker(pytest.mark.slow)
        if "[relayed" in item.name and item.name.startswith(NOT_OVER_THE_EXTENSION):
            item.add_marker(pytest.mark.xfail(raises=bl.UnsupportedError, strict=True))


@pytest.fixture
def lab(request):
    """A Lab whose browser is shared between tests. The tabs and devices that a test adds go after it."""
    shared_lab = request.getfixturevalue(getattr(request, "param", "shared_lab"))
    yield shared_lab
    for tab in shared_lab.tabs():
        if tab.name != "shown":
            tab.close()
    for device in list(shared_lab._state.feature(DeviceState).virtual):
        shared_lab.devices.remove(device)


@pytest.fixture
def new_lab(tmp_path):
    """Makes Labs with browsers of their own, on one empty state folder."""
    labs = []

    def make(args=(), **options):
        labs.append(bl.Lab(**{"home": tmp_path / "home", "args": [LOOPBACK_ONLY, *args], "timeout": 20} | options))
        return labs[-1]

    yield make
    for lab in labs:
        lab.close()


@pytest.fixture
def system_keyring(monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", KeyringInMemory())
    return keyring.get_keyring()


@pytest.fixture
def show(lab, site):
    """Loads HTML, or a path under tests/pages, in a tab that is reused between tests, since that is quicker."""

    def load(html):
        return lab.open(site.url + html if html.startswith("/") else site.page(html), name="shown")

    return load
