"""Puts the files of an upload where the browser can read them, and confirms that it can."""

import asyncio
import itertools
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from browserlab.cdp.session import Json, Session
from browserlab.errors import InputError, StorageError
from browserlab.page.page import Page

_MOST_TRIED = 100


def intercept_file_chooser(session: Session, *, enabled: bool) -> asyncio.Future[Json]:
    """While it is on, a file chooser is reported to us and does not open."""
    return session.send("Page.setInterceptFileChooserDialog", {"enabled": enabled})


async def readable_by_browser(page: Page, files: Sequence[Path]) -> Sequence[Path]:
    """The paths to give to the browser: the files' own, or those of copies for a confined browser."""
    if page.browser.is_users_browser:  # The extension is sent their bytes.
        return files
    if folder := page.browser.transfer_folder:
        files = await asyncio.to_thread(_copies, files, folder)
    await _confirm_sizes(page, list(itertools.islice(_files_within(files), _MOST_TRIED)))
    return files


def _copies(files: Sequence[Path], folder: Path) -> list[Path]:
    """They stay until the browser closes, since a page may read a file at any later time."""
    copies = []
    try:
        folder.mkdir(exist_ok=True)
        for file in files:
            copy = Path(tempfile.mkdtemp(dir=folder), file.name)
            if file.is_dir():
                shutil.copytree(file, copy, symlinks=True)
            else:
                shutil.copy2(file, copy)
            copies.append(copy)
    except OSError as error:
        raise StorageError(
            f"the files cannot be copied to {folder}, where this browser can read them ({error}). Free some space."
        ) from None
    return copies


def _files_within(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_dir():
            yield from (each for each in path.rglob("*") if each.is_file() and not each.is_symlink())
        else:
            yield path


async def _confirm_sizes(page: Page, files: Sequence[Path]) -> None:
    if not files:
        return
    sizes_before = [file.stat().st_size for file in files]
    frame = page.frames.main
    trial_input = await frame.run("newTrialInput")
    await frame.session.scripts.give_files(frame.id, trial_input, files)
    sizes_in_page = await frame.session.scripts.run_script(frame.id, "trialFileSizes", nodes=[trial_input])
    for file, before, in_page in itertools.zip_longest(files, sizes_before, sizes_in_page):
        # A file that is being written to may have grown meanwhile.
        if in_page is None or not before <= in_page <= file.stat().st_size:
            raise InputError(
                f"the browser cannot read {file} ({before:,} bytes), so nothing was uploaded. It runs in a sandbox "
                "or on another machine: move the file to a folder that it can read, such as ~/Downloads."
            )
