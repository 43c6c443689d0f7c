"""The package as users get it: outside the checkout, and without Node."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.site import LOOPBACK_ONLY

ROOT = Path(__file__).parent.parent
SNIPPET = """
import json, sys
import browserlab as bl
from browserlab import assets

tab = bl.open(sys.argv[1])
view = tab.view()
outline = tab.snapshot().text
tab.type(bl.by(label="Filter"), "tea")
tab.click(bl.by(role="button", name="Apply"))
frame = tab.table(next=bl.by(role="link", name="Next page"))
tour = assets.folder("notebooks") / "01-tour.ipynb"
print(json.dumps([bl.__file__, tour.exists(), "Apply" in outline, frame.values.tolist()]))
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as one commit."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("browserlab", "widgets", "extension", "notebooks"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
        run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *command, cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_main_job_runs_from_an_install(source, repository, site, tmp_path):
    if source == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, repository)  # By way of the sdist.
    package = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{repository.as_uri()}"
    # The new environment borrows this one's libraries, but not the .pth file that leads to the checkout.
    environment = tmp_path / "new env é"
    venv.create(environment, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": environment, "platbase": environment})
    Path(paths["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))
    python = Path(paths["scripts"], "python")
    run(python, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--ignore-installed", package)

    table = "<table><tr><th>Item<th>Tins<tr><td>{}<td>{}</table>"
    last = site.page(table.format("Green tea", 7))
    first = site.page(table.format("Black tea", 3) + f"<a href={last}>Next page</a>")
    url = site.page(f"<form action={first}><label>Filter <input name=q></label><button>Apply</button></form>")
    variables = os.environ | {"BROWSERLAB_ARGS": json.dumps([LOOPBACK_ONLY])}
    location, *results = json.loads(run(python, "-c", SNIPPET, url, cwd=tmp_path, env=variables))
    assert Path(location).is_relative_to(environment)
    assert results == [True, True, [["Black tea", 3], ["Green tea", 7]]]
    assert "0." in run(Path(paths["scripts"], "browserlab"), "--version", cwd=tmp_path)
