"""The package as users get it: outside the checkout, and without Node."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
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


def checkout_files():
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0")
    return [name for name in listed if name and os.path.lexists(ROOT / name)]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as one commit. Links stay links, as in a clone."""
    folder = tmp_path_factory.mktemp("repository")
    for name in checkout_files():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name, follow_symlinks=False)
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
        run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *command, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    """Built by way of the sdist."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, repository)
    return next(folder.glob("*.whl"))


def test_the_checkout_has_no_link_which_windows_would_turn_into_a_text_file():
    assert [name for name in checkout_files() if (ROOT / name).is_symlink()] == []


def test_the_wheel_holds_every_file_of_the_package_the_widgets_the_extension_and_the_tutorials(wheel):
    shipped = [
        name for name in checkout_files() if name.startswith(("browserlab/", "widgets/", "extension/", "notebooks/"))
    ]
    with zipfile.ZipFile(wheel) as archive:
        held = [name.removeprefix("browserlab/_assets/") for name in archive.namelist() if ".dist-info/" not in name]
    assert sorted(held) == sorted(shipped)


@pytest.mark.slow
def test_the_readmes_example_runs_as_a_plain_script(tmp_path):
    example = (ROOT / "README.md").read_text(encoding="utf-8").partition("```python\n")[2].partition("```")[0]
    variables = os.environ | {"BROWSERLAB_ARGS": json.dumps([LOOPBACK_ONLY])}
    assert "tab.table(next=True)" in run(sys.executable, "-c", example, cwd=tmp_path, env=variables)


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.slow)])
def test_the_main_job_runs_from_an_install(source, repository, wheel, site, tmp_path):
    package = wheel if source == "wheel" else f"git+{repository.as_uri()}"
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
