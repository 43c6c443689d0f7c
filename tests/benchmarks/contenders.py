"""browserlab, Playwright and bare CDP, each with a browser of its own."""

import contextlib
import tempfile

import psutil
from playwright.sync_api import sync_playwright

import browserlab as bl
from tests.benchmarks.bare import Bare
from tests.site import LOOPBACK_ONLY, Site


class Contenders:
    """Called with HTML, it loads that in each tool, and returns our tab and Playwright's page."""

    def __init__(self, lab, playwright):
        self.site, self.lab, self._tab = Site(), lab, lab.open()
        self.executable = psutil.Process(lab.browser.pid).exe()
        self.peer = playwright.chromium.launch(executable_path=self.executable, args=[LOOPBACK_ONLY])
        self._page, self.bare = self.peer.new_page(), Bare(self.executable)

    def __call__(self, html, alone=False):
        url = self.site.page(html)
        if alone:
            return self.lab.open(url), None
        self._tab.goto(url)
        self._page.goto(url, timeout=120_000)
        self.bare.goto(url)
        return self._tab, self._page

    def in_each(self, script):
        return [self._tab.eval(script), self._page.evaluate(script), self.bare.eval(script)]

    def close(self):
        self.bare.close()
        self.site.close()


@contextlib.contextmanager
def contenders():
    with (
        tempfile.TemporaryDirectory() as home,
        bl.Lab(home, args=[LOOPBACK_ONLY], timeout=120) as lab,
        sync_playwright() as playwright,
        contextlib.closing(Contenders(lab, playwright)) as load,
    ):
        yield load
        assert lab.audit.verify().ok
