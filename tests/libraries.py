"""Serves pages that use other people's components, which npm installs beside them."""

import shutil
import subprocess
import threading
import time
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from filelock import FileLock

from tests.site import Site

BUNDLER = Path(__file__).with_name("bundle.mjs")


def install_libraries(folder):
    """Once for each version of the folder's package.json."""
    wanted, installed = folder / "package.json", folder / "node_modules/.installed.json"
    installed.parent.mkdir(exist_ok=True)
    with FileLock(installed.with_name(".installing")):
        if not (installed.exists() and installed.read_bytes() == wanted.read_bytes()):
            options = ["--ignore-scripts", "--legacy-peer-deps", "--no-package-lock", "--no-audit", "--no-fund"]
            subprocess.run([shutil.which("npm") or "npm", "install", *options], cwd=folder, check=True)
            shutil.copyfile(wanted, installed)


def answer_slowly(request):
    time.sleep(int(parse_qs(urlsplit(request.path).query)["ms"][0]) / 1000)
    request.reply("{}", headers={"Cache-Control": "no-store"})


class LibrarySite(Site):
    """Serves a folder. /bundles/NAME.js and .css are built from its bundles/NAME.* when first asked for."""

    def __init__(self, folder, built):
        install_libraries(folder)
        super().__init__(folder)
        self._folder, self._built = folder, built
        self._building = threading.Lock()
        self.route(answer_slowly, "/slow")
        for source in (folder / "bundles").iterdir():
            self._serve_bundle(source, ".js", "text/javascript")
            self._serve_bundle(source, ".css", "text/css")

    def _serve_bundle(self, source, suffix, content_type):
        def answer(request):
            bundle = self._built / f"{source.stem}{suffix}"
            with self._building:
                if not bundle.exists():
                    subprocess.run(["node", BUNDLER, source, self._built], cwd=self._folder, check=True)
            request.reply(bundle.read_bytes(), headers={"Content-Type": f"{content_type}; charset=utf-8"})

        self.route(answer, f"/bundles/{source.stem}{suffix}")

    def open(self, lab, page):
        """Opens a page such as "aggrid?setup=paged", and waits until its library has drawn."""
        name, _, query = page.partition("?")
        tab = lab.open(f"{self.url}/pages/{name}.html?{query}", timeout=60)
        tab.wait(js="window.ready === true", timeout=60)
        return tab
