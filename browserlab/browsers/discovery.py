"""Finds the Chromium-based browsers on this machine."""

import os
import platform
import plistlib
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from browserlab.errors import LaunchError

_COMMANDS = {
    "chrome": ("google-chrome", "google-chrome-stable", "chrome"),
    "chromium": ("chromium", "chromium-browser"),
    "edge": ("microsoft-edge", "microsoft-edge-stable", "msedge"),
    "brave": ("brave-browser", "brave-browser-stable", "brave"),
}
_LINUX = {
    "chrome": ("/opt/google/chrome/chrome",),
    "chromium": ("/snap/bin/chromium",),
    "edge": ("/opt/microsoft/msedge/msedge",),
    "brave": ("/opt/brave.com/brave/brave-browser", "/snap/bin/brave"),
}
_MACOS = {"chrome": "Google Chrome", "chromium": "Chromium", "edge": "Microsoft Edge", "brave": "Brave Browser"}
_WINDOWS = {
    "chrome": "Google/Chrome/Application/chrome.exe",
    "chromium": "Chromium/Application/chrome.exe",
    "edge": "Microsoft/Edge/Application/msedge.exe",
    "brave": "BraveSoftware/Brave-Browser/Application/brave.exe",
}
_DOWNLOADED = (
    "chromium-*/chrome-*/chrome",
    "chromium-*/chrome-*/chrome.exe",
    "chromium-*/chrome-*/*.app/Contents/MacOS/*",
)
_INSTALL = {
    "Darwin": "`brew install --cask google-chrome`",
    "Windows": "`winget install Google.Chrome`",
    "Linux": "`sudo apt install chromium` or `sudo dnf install chromium`",
}


@dataclass(frozen=True)
class Executable:
    path: Path
    brand: str
    """"chrome", "chromium", "edge", "brave", or "other" when the path does not tell."""


def discover() -> list[Executable]:
    """Every installed browser, in the order to try: Chrome, Chromium, Edge, Brave, then Playwright's download."""
    places = [Executable(path, brand) for brand in _COMMANDS for path in _places(brand)]
    places += [Executable(path, "chromium") for path in _downloaded()]
    found: dict[Path, Executable] = {}
    for place in places:
        if _runnable(place.path):
            # Every snap is a link to the one `snap` command, which goes by the link's name.
            target = place.path.resolve()
            found.setdefault(place.path if target.name == "snap" else target, place)
    return list(found.values())


def locate(executable: str) -> Executable:
    """The browser that the user named: a path, a command on PATH, or a macOS .app."""
    # Windows's "Copy as path" adds the quotes.
    path = Path(os.path.expanduser(executable.strip().strip('"')))  # noqa: PTH111 - Path's raises on an unknown ~user.
    if path.suffix == ".app" and os.path.isdir(path):  # noqa: PTH112
        path = _inside_bundle(path)
    path = Path(shutil.which(executable) or shutil.which(path) or path).absolute()
    if _runnable(path):
        return Executable(path, _brand(path))
    if os.path.isdir(path):  # noqa: PTH112
        problem = "is a folder. Name the browser's program inside it"
    elif os.path.exists(path):  # noqa: PTH110
        problem = "may not be run. Allow it with `chmod +x`"
    else:
        problem = "is neither a file nor a command on PATH. Correct it"
    raise LaunchError(f'the executable "{executable}" {problem}, or leave executable= out to use an installed browser.')


def how_to_install() -> str:
    return (
        f"Install Chrome, Chromium, Edge or Brave ({_INSTALL.get(platform.system(), _INSTALL['Linux'])}; without root, "
        "`pip install playwright` and `playwright install chromium`), or name one with executable= or "
        "BROWSERLAB_EXECUTABLE."
    )


def _places(brand: str) -> Iterator[Path]:
    if platform.system() == "Darwin":
        for folder in (Path("/Applications"), Path.home() / "Applications"):
            yield folder / f"{_MACOS[brand]}.app/Contents/MacOS/{_MACOS[brand]}"
    elif platform.system() == "Windows":
        for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
            if root := os.environ.get(variable):
                yield Path(root, _WINDOWS[brand])
    on_path = [Path(found).absolute() for command in _COMMANDS[brand] if (found := shutil.which(command))]
    yield from on_path
    if platform.system() == "Linux" and not on_path:
        yield from map(Path, _LINUX[brand])


def _downloaded() -> list[Path]:
    cache = {"Darwin": "Library/Caches", "Windows": "AppData/Local"}.get(platform.system(), ".cache")
    folder = Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or Path.home() / cache / "ms-playwright")
    try:
        return sorted((path for pattern in _DOWNLOADED for path in folder.glob(pattern)), reverse=True)[:1]
    except OSError:
        return []


def _runnable(path: Path) -> bool:
    return os.access(path, os.X_OK) and path.is_file()


def _inside_bundle(bundle: Path) -> Path:
    try:
        name = str(plistlib.loads((bundle / "Contents/Info.plist").read_bytes())["CFBundleExecutable"])
    except (OSError, ValueError, KeyError):
        name = bundle.stem
    return bundle / "Contents/MacOS" / name


def _brand(path: Path) -> str:
    for each in (path, path.resolve()):
        brand = next((brand for brand in ("edge", "brave", "chromium", "chrome") if brand in each.name.lower()), None)
        # Chromium's own builds call the program "chrome" too; only a folder above it tells them apart.
        if brand == "chrome" and any(part.lower().startswith("chromium") for part in each.parts[-6:-1]):
            return "chromium"
        if brand:
            return brand
    return "other"
