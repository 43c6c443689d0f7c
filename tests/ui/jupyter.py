"""A real JupyterLab, and a person at it, played by Playwright."""

import itertools
import json
import os
import sys
import time

import nbformat
from playwright.sync_api import Error, expect

from tests.servers import free_port, start_server
from tests.site import LOOPBACK_ONLY

TOKEN = "for-tests"
SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
}
RED, GREEN, BLUE = (200, 0, 0), (0, 160, 0), (0, 0, 200)


def opening(url, shown="tab"):
    return f"import browserlab as bl, asyncio, os, time\ntab = bl.open({url!r})\nlab = bl.default_lab()\n{shown}"


def red_page(html):
    """Its elements are placed by `at`."""
    return f"<style>.at {{ position: absolute; width: 200px; height: 60px; box-sizing: border-box }}</style><body style='background:rgb{RED}'>{html}"


def at(x, y):
    """Attributes that put an element's middle at a point."""
    return f"class=at style='left: {x - 100}px; top: {y - 30}px'"


def paint(colour):
    return f'document.body.style.background = "rgb{colour}"'


class JupyterLab:
    """Started by `browserlab lab`, with `variables` for its kernels."""

    def __init__(self, folder, variables=None):
        self.folder, self.home, port = folder / "notebooks", folder / "home", free_port()
        self.url = f"http://127.0.0.1:{port}"
        self._numbers = itertools.count(1)
        for name, values in SETTINGS.items():
            path = folder / f"settings/{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        own = {
            "BROWSERLAB_HOME": self.home,
            "BROWSERLAB_ARGS": json.dumps([LOOPBACK_ONLY]),
            "JUPYTERLAB_SETTINGS_DIR": folder / "settings",
            "JUPYTERLAB_WORKSPACES_DIR": folder / "workspaces",
            "JUPYTER_CONFIG_DIR": folder / "config",
            "JUPYTER_DATA_DIR": folder / "data",
            "IPYTHONDIR": folder / "ipython",
        }
        options = [f"--port={port}", "--ip=127.0.0.1", "--no-browser", f"--IdentityProvider.token={TOKEN}"]
        options += ["--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"]
        self._process = start_server(
            [sys.executable, "-m", "browserlab", "lab", "--folder", self.folder, *options],
            f"{self.url}/api",
            env=os.environ | {name: str(value) for name, value in own.items()} | (variables or {}),
        )

    def write(self, sources):
        cells = [nbformat.v4.new_code_cell(source, id=f"cell-{at}") for at, source in enumerate(sources)]
        path = self.folder / f"test-{next(self._numbers)}.ipynb"
        kernel = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)
        return path

    def audit(self):
        return [json.loads(line) for file in sorted((self.home / "audit").glob("*.jsonl")) for line in file.open()]

    def close(self):
        self._process.terminate()
        self._process.wait()


class Notebook:
    def __init__(self, page, jupyter, path):
        self.page, self.path = page, path
        if page.url.startswith(jupyter.url):
            self.command("docmanager:open", path=path.name)
        else:
            page.goto(f"{jupyter.url}/doc/workspaces/{path.stem}/tree/{path.name}?token={TOKEN}")
        self.wait_for_kernel()

    def close(self):
        """A page that cannot be tidied is left, and the next notebook loads it anew."""
        try:
            self.kernel("shutdown")
            self.page.evaluate("[...jupyterapp.shell.widgets('main')].forEach(each => each.dispose())")
        except Error:
            self.page.goto("about:blank")
            raise

    def wait_for_kernel(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )

    def command(self, name, **args):
        self.page.evaluate("async ([name, args]) => void await jupyterapp.commands.execute(name, args)", [name, args])

    def kernel(self, method):
        self.page.evaluate("name => jupyterapp.shell.currentWidget.sessionContext.session?.kernel[name]()", method)

    def cell(self, index):
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index)

    def output(self, index):
        return self.cell(index).locator(".jp-OutputArea").first

    def start(self, index):
        """Run a cell without waiting for it, and without scrolling to it."""
        self.page.evaluate(
            """index => {
              const panel = jupyterapp.shell.currentWidget, cell = panel.content.widgets[index];
              (window.runs ??= {})[index] = cell.constructor.execute(cell, panel.sessionContext, {});
            }""",
            index,
        )

    def finish(self, index):
        reply = self.page.evaluate("async index => (await runs[index]).content", index)
        assert reply["status"] == "ok", "\n".join(reply.get("traceback", []))

    def run(self, *indices):
        for index in indices:
            self.start(index)
            self.finish(index)

    def value(self, expression):
        """Python's answer, from outside any cell."""
        reply = self.page.evaluate(
            """async code => (await jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute(
                 {code: '', silent: true, user_expressions: {code}}).done).content.user_expressions.code""",
            f"__import__('json').dumps({expression}).encode().hex()",
        )
        assert reply["status"] == "ok", reply
        return json.loads(bytes.fromhex(reply["data"]["text/plain"].strip("'")))

    def until(self, expression):
        give_up = time.monotonic() + 30
        while not self.value(expression):
            assert time.monotonic() < give_up, expression
            self.page.wait_for_timeout(50)

    def saved(self):
        self.page.evaluate("() => jupyterapp.shell.currentWidget.context.save()")
        return nbformat.read(self.path, 4)

    def button(self, name):
        return self.page.locator(".bl-widget").get_by_role("button", name=name, exact=True)

    def take_over(self):
        self.button("Take over").click()
        expect(self.page.locator(".bl-held")).to_be_visible()

    def point(self, x, y, page=(1280, 720)):
        """Where a point of the page is on the person's screen."""
        box = self.canvas.bounding_box()
        return box["x"] + x * box["width"] / page[0], box["y"] + y * box["height"] / page[1]

    def click(self, x, y, page=(1280, 720), **options):
        self.page.mouse.click(*self.point(x, y, page), **options)

    @property
    def canvas(self):
        return self.page.get_by_role("img", name="Live browser view").first

    def shows(self, colour, at=(0.9, 0.9)):
        """Wait until the live view has that colour at a place."""
        expect(self.canvas).to_be_visible()
        self.page.wait_for_function(
            """([canvas, colour, [x, y]]) => {
              const pixel = canvas.getContext('2d').getImageData(canvas.width * x, canvas.height * y, 1, 1).data;
              return pixel[3] && colour.every((each, at) => Math.abs(each - pixel[at]) < 20);
            }""",
            arg=[self.canvas.element_handle(), colour, at],
        )
