import logging
import os

import pytest

import browserlab as bl
from tests.site import LOOPBACK_ONLY, Site


@pytest.fixture(scope="session", autouse=True)
def _own_state_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("BROWSERLAB_")]:
            patch.delenv(name)
        patch.setenv("BROWSERLAB_HOME", str(tmp_path_factory.mktemp("default-home")))
        yield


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


@pytest.fixture
def lab(shared_lab):
    """A Lab whose browser is shared between tests. Tabs that a test opens are closed after it."""
    yield shared_lab
    for tab in shared_lab.tabs():
        if tab.name != "shown":
            tab.close()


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
def show(lab, site):
    """Loads HTML, or a path under tests/pages, in a tab that is reused between tests, since that is quicker."""

    def load(html):
        return lab.open(site.url + html if html.startswith("/") else site.page(html), name="shown")

    return load
