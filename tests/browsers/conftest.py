import shutil
import tempfile
from pathlib import Path

import pytest

from browserlab.browsers import discovery


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """A folder that is the only place where browsers are installed."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path / "downloads"))
    monkeypatch.setattr("platform.system", lambda: "Linux")
    monkeypatch.setattr(discovery, "_LINUX", dict.fromkeys(discovery._LINUX, ()))
    return folder


@pytest.fixture
def scratch(monkeypatch):
    """The temporary folder of this test and its kernels. Not tmp_path, which is too long for the browser's socket."""
    folder = tempfile.mkdtemp()
    monkeypatch.setenv("TMPDIR", folder)
    monkeypatch.setattr(tempfile, "tempdir", folder)
    yield Path(folder)
    shutil.rmtree(folder, ignore_errors=True)
