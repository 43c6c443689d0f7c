import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from browserlab.browsers.discovery import discover
from tests.site import LOOPBACK_ONLY, NO_PRELOADING
from tests.ui.jupyter import Notebook

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def jupyter(shared_jupyter):
    """Each file of tests starts with an empty state folder."""
    shutil.rmtree(shared_jupyter.home, ignore_errors=True)
    return shared_jupyter


# Not for the whole session: Playwright runs an event loop in this thread, which other tests need free.
@pytest.fixture(scope="package")
def person():
    """The page that JupyterLab is looked at in. Tests share it, since JupyterLab is slow to load."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=discover()[0].path, args=[LOOPBACK_ONLY, NO_PRELOADING])
        page = browser.new_page(viewport={"width": 1200, "height": 1000})
        page.set_default_timeout(60_000)
        yield page


@pytest.fixture
def notebook(jupyter, person):
    """Opens a new notebook with the given cells."""
    opened = []

    def open_notebook(*sources):
        opened.append(Notebook(person, jupyter, jupyter.write(sources)))
        return opened[-1]

    yield open_notebook
    for each in opened:
        each.close()
