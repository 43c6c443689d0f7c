"""Giving files to a page: through a file input, the chooser that a button opens, or a drop zone."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.errors import InputError, InvalidArgumentError
from browserlab.interact import pointing
from browserlab.interact.actionability import aim, run_checked
from browserlab.interact.elements import Node
from browserlab.interact.input import Input
from browserlab.interact.outcome_watcher import PAGE_MOVED_ON
from browserlab.page.frames import Frame
from browserlab.page.upload_files import intercept_file_chooser, readable_by_browser

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

# A page may open a chooser only while the click is fresh, which is for five seconds.
_CHOOSER_SECONDS = 5.0
_COPY = 1  # The protocol's bit for a drag that copies.


def resolved(paths: Paths) -> tuple[Path, ...]:
    try:
        return tuple(
            Path(each).expanduser().resolve() for each in ([paths] if isinstance(paths, str | os.PathLike) else paths)
        )
    except (ValueError, RuntimeError, TypeError):
        raise InvalidArgumentError("that is not a file's path. Pass one, or a list of them.") from None


def check_existing(files: Sequence[Path]) -> None:
    """The browser would take a path that does not exist, and hand the page an empty file."""
    for file in files:
        if not os.access(file, os.R_OK):
            raise InvalidArgumentError(f"{file} does not exist or cannot be read. Check the path.")


async def upload(inputs: Input, node: Node, files: Sequence[Path], *, force: bool) -> None:
    found = await run_checked(inputs, node.frame, "examineUpload", node.id)
    deadline.current().next_step()
    files = await readable_by_browser(inputs.page, files)
    if "id" in found:
        await _give(node.frame, await node.frame.run("nodeOfId", found["id"]), files, found)
        return
    first, second = (_through_chooser, _by_dropping) if found["clickable"] else (_by_dropping, _through_chooser)
    if await first(inputs, node, files, force):
        return
    with contextlib.suppress(deadline.NotYet):  # Input has been sent, so the call must not start over.
        if await second(inputs, node, files, force):
            return
    raise InputError("it opens no file chooser and accepts no dropped file. Name the file input or its button.")


async def _give(frame: Frame, input_node: int, files: Sequence[Path], file_input: Json) -> None:
    if len(files) > 1 and not file_input["multiple"]:
        raise InvalidArgumentError(f"it takes one file, not {len(files)}.")
    if file_input.get("folder") is False and any(file.is_dir() for file in files):
        raise InvalidArgumentError("it takes files, not a folder. List the files.")
    with contextlib.suppress(*PAGE_MOVED_ON):
        await frame.session.scripts.give_files(frame.id, input_node, files)


async def _through_chooser(inputs: Input, node: Node, files: Sequence[Path], force: bool) -> bool:
    page, session = inputs.page, node.frame.session
    opened: list[Json] = []

    def on_opened(event: Json) -> None:
        opened.append(event)
        page.notify()

    stop = session.on("Page.fileChooserOpened", on_opened)
    try:
        await intercept_file_chooser(session, enabled=True)
        await pointing.click(inputs, node, force=force)
        await page.until(lambda: opened, at_most=min(_CHOOSER_SECONDS, deadline.current().step_remaining / 2))
    finally:
        stop()
        intercept_file_chooser(session, enabled=False)
    if not opened or "backendNodeId" not in opened[0]:
        return False
    await _give(node.frame, opened[0]["backendNodeId"], files, {"multiple": opened[0]["mode"] == "selectMultiple"})
    return True


async def _by_dropping(inputs: Input, node: Node, files: Sequence[Path], force: bool) -> bool:
    mouse = inputs.mouse
    point = (await aim(inputs, node, enabled=True, force=force)).point
    data = {"items": [], "files": list(map(str, files)), "dragOperationsMask": _COPY}
    await mouse.travel(point)
    await node.frame.run("watchDrag")
    for kind in ("dragEnter", "dragOver", "dragOver"):  # A zone may show an overlay that takes the drop.
        await mouse.drag(kind, data)
        is_accepted: bool = (await node.frame.run("dragProgress"))["welcome"]
    # The browser would open a file that the page does not want, in place of the page.
    with contextlib.suppress(*PAGE_MOVED_ON):
        await mouse.drag("drop" if is_accepted else "dragCancel", data)
    return is_accepted
