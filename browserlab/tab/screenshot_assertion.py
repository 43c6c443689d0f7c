"""Asserts that a page looks as its baseline picture does."""

import asyncio
import numbers
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from browserlab import loop, marimo_cells
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import deciding, on_tab
from browserlab.deadline import NotYet
from browserlab.errors import ExpectationError, InvalidArgumentError
from browserlab.files import FilePath
from browserlab.interact.frame_owners import in_shown_frames
from browserlab.interact.locate import locate_all
from browserlab.interact.targets import Target
from browserlab.loop import on_core
from browserlab.page.baselines import Baseline, Comparison
from browserlab.page.pictures import Rectangle, Screenshot
from browserlab.page.screenshot_diff import ScreenshotDiff
from browserlab.tab.screenshots import ScreenshotMethods

_STILL_SECONDS = 0.2
_HOW_TO_UPDATE = "pass update=True, run pytest with --browserlab-update-screenshots, or set update_screenshots"


class ScreenshotAssertion(ScreenshotMethods):
    @on_core
    async def expect_screenshot(
        self,
        baseline: FilePath,
        target: Target | None = None,
        *,
        full_page: bool = False,
        masks: Sequence[Target | Rectangle] = (),
        tolerance: int = 0,
        max_share: float = 0,
        update: bool | None = None,
        timeout: float | None = None,
    ) -> None:
        """Assert that the page comes to rest, and looks as in a baseline picture.

        A failure leaves NAME.actual.png and NAME.diff.png beside the baseline, and a notebook shows all three.

        Args:
            baseline: A PNG file. If there is none, it is written, and the assertion fails so that you look at it.
            target: The element to picture, in place of the viewport.
            full_page: Picture the whole page.
            masks: Targets, all of whose matches are ignored, or boxes: (x, y, width, height) from the picture's corner.
            tolerance: By how much, from 0 to 255, a colour channel may differ in a pixel that counts as unchanged.
            max_share: The share of pixels, from 0 to 1, that may have changed.
            update: Make the picture the new baseline, and pass. By default, the setting `update_screenshots`.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            ExpectationError: It differs, it keeps changing, or there was no baseline.

        >>> tab.expect_screenshot("baselines/cart.png", masks=["#clock"])
        """
        updates = self._tab.lab.settings.current().update_screenshots if update is None else update
        failure: _Failure | None = None

        async def act(call: Call) -> None:
            nonlocal failure
            failure = None
            if not isinstance(max_share, numbers.Real) or not 0 <= max_share < 1:
                raise InvalidArgumentError(f"max_share={max_share!r} is out of range. Pass 0.01 for 1% of the pixels.")
            file = Baseline(baseline)
            await self._require_drawn()
            first = await self._picture(call, full_page)
            boxes = await self._boxes(masks, first)
            await asyncio.sleep(_STILL_SECONDS)
            actual = await self._picture(call, full_page)
            boxes += await self._boxes(masks, actual)

            def changes_from(other: Screenshot) -> ScreenshotDiff | None:
                diff = actual.diff(other, masks=boxes, tolerance=tolerance)
                return diff if diff.share > max_share else None

            if diff := await asyncio.to_thread(changes_from, first):
                failure = _Failure(file, "Just before", first, actual, diff)
                raise NotYet(ExpectationError(f"it keeps changing ({diff!r}). See {file.diff_path}, and mask that."))
            expected = None if updates else await asyncio.to_thread(file.read)
            if expected is None:
                await asyncio.to_thread(file.save, actual)
                if not updates:
                    _show(Comparison({"New baseline": actual}))
                    raise ExpectationError(f"there was no baseline, so {file.path} was written. Look at it, and rerun.")
            elif diff := await asyncio.to_thread(changes_from, expected):
                failure = _Failure(file, "Baseline", expected, actual, diff)
                raise NotYet(failure.mismatch())
            file.clear_failure()

        arguments = {"baseline": str(baseline), "full_page": full_page, "update": updates}
        call = Call("expect_screenshot", arguments, timeout, target)
        try:
            with deciding():  # However short the timeout, one comparison is finished.
                await on_tab(self._tab, call if target is None else call.but(verb="confirm the look of"), act)
        except ExpectationError:
            if failure:
                await failure.report()
            raise

    async def _require_drawn(self) -> None:
        page = self._tab.page
        inner = await in_shown_frames(page, lambda frame: frame.run("prepareForBaseline"))
        for cause in (await page.frames.main.run("prepareForBaseline"), *(cause for _, cause in inner)):
            if cause:
                raise NotYet(ExpectationError(f"the page did not come to rest: {cause}. Pass a longer timeout=."))

    async def _boxes(self, masks: Any, picture: Screenshot) -> list[Rectangle]:
        """From the picture's corner."""
        boxes = []
        for mask in masks if isinstance(masks, list | tuple) and not _is_box(masks) else [masks]:
            if _is_box(mask):
                boxes.append(mask)
            else:
                nodes = await locate_all(self._tab.page, self._tab.refs, mask)
                boxes += [picture._placed(node.element.box) for node in nodes if node.element.box]
        return boxes


@dataclass(frozen=True)
class _Failure:
    file: Baseline
    caption: str
    expected: Screenshot
    actual: Screenshot
    diff: ScreenshotDiff

    def mismatch(self) -> ExpectationError:
        how = repr(self.diff)
        if self.actual.size != self.expected.size:
            how = "it is {}×{}, not {}×{}".format(*self.actual.size, *self.expected.size)
        return ExpectationError(
            f"it differs from {self.file.path}: {how}. See {self.file.diff_path.name} and "
            f"{self.file.actual_path.name} beside it. To accept it, {_HOW_TO_UPDATE}."
        )

    async def report(self) -> None:
        await asyncio.to_thread(self.file.save_failure, self.actual, self.diff)
        _show(Comparison({self.caption: self.expected, "Now": self.actual, repr(self.diff): self.diff.picture}))


def _is_box(mask: object) -> bool:
    return isinstance(mask, list | tuple) and len(mask) == 4 and all(isinstance(each, numbers.Real) for each in mask)


def _show(comparison: Comparison) -> None:
    """In the caller's cell, if it runs in a notebook."""

    def show() -> None:
        ipython = sys.modules.get("IPython")
        if marimo_cells.is_running():
            marimo_cells.show(comparison)
        elif ipython and hasattr(ipython.get_ipython(), "kernel"):
            ipython.display.display(comparison)

    loop.in_caller(show)
