"""The extension's files, and the copy of them that a browser loads."""

import base64
import functools
import hashlib
import json
from pathlib import Path

from browserlab import assets
from browserlab.cdp.session import Json
from browserlab.files import locked, save_file


@functools.cache
def _manifest() -> Json:
    return dict(json.loads((assets.folder("extension") / "manifest.json").read_bytes()))


def version() -> str:
    return str(_manifest()["version"])


def origin() -> str:
    """A browser makes the id from the manifest's key, and writes its digits with the letters a to p."""
    digest = hashlib.sha256(base64.b64decode(_manifest()["key"])).hexdigest()[:32]
    return "chrome-extension://" + "".join(chr(ord("a") + int(digit, 16)) for digit in digest)


def install(home: Path) -> Path:
    """Bring the copy in the state folder up to date, with the widgets inside. It stays put when a venv is deleted."""
    target, own, widgets = home / "extension", assets.folder("extension"), assets.folder("widgets")
    files = {file.relative_to(own): file for file in own.rglob("*")}
    files |= {"widgets" / file.relative_to(widgets): file for file in widgets.rglob("*")}
    with locked(target):
        for name, file in files.items():
            if file.is_file() and not ((target / name).is_file() and (target / name).read_bytes() == file.read_bytes()):
                save_file(target / name, file.read_bytes())
    return target
