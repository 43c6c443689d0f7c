import shutil
import subprocess
import time
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.site import Site

HERE = Path(__file__).parent


def install_libraries():
    """Once for each version of package.json. The bundles are quick to build, and are built each time."""
    wanted, installed = HERE / "package.json", HERE / "node_modules/.installed.json"
    if not (installed.exists() and installed.read_bytes() == wanted.read_bytes()):
        options = ["--ignore-scripts", "--legacy-peer-deps", "--no-package-lock", "--no-audit", "--no-fund"]
        subprocess.run([shutil.which("npm") or "npm", "install", *options], cwd=HERE, check=True)
        shutil.copyfile(wanted, installed)
    subprocess.run(["node", "bundle.mjs"], cwd=HERE, check=True)


def answer_slowly(request):
    time.sleep(int(parse_qs(urlsplit(request.path).query)["ms"][0]) / 1000)
    request.reply("{}", headers={"Cache-Control": "no-store"})


@pytest.fixture(scope="session")
def grid_site():
    install_libraries()
    site = Site(HERE)
    site.route(answer_slowly, "/slow")
    yield site
    site.close()


@pytest.fixture
def grid_page(lab, grid_site):
    """Opens a page such as "aggrid?setup=paged", and waits until its library has drawn."""

    def load(page):
        name, _, query = page.partition("?")
        tab = lab.open(f"{grid_site.url}/pages/{name}.html?{query}", timeout=60)
        tab.wait(js="window.ready === true", timeout=60)
        return tab

    return load
