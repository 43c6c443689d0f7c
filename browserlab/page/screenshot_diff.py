"""How two screenshots differ."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from browserlab import display
from browserlab.page.pictures import Rectangle, Screenshot, encode

if TYPE_CHECKING:
    import pandas as pd
    from PIL.Image import Image

# Changes that lie in touching squares of this many pixels are one region.
_SQUARE = 16
_MARK = (216, 27, 96)


@dataclass(frozen=True, repr=False)
class ScreenshotDiff:
    """How two screenshots differ. It is false if nothing has changed.

    >>> assert tab.screenshot().diff("baseline.png").share < 0.001
    """

    share: float
    """Of the pixels that were compared, from 0 to 1."""
    regions: list[Rectangle]
    """Where they are, in CSS pixels: x, y, width, height."""
    picture: Screenshot

    def to_frame(self) -> "pd.DataFrame":
        """A row for each region that has changed.

        >>> tab.screenshot().diff("baseline.png").to_frame()
        """
        import pandas as pd

        return pd.DataFrame(self.regions, columns=["x", "y", "width", "height"])

    def __bool__(self) -> bool:
        return bool(self.regions)

    def __repr__(self) -> str:
        count = len(self.regions)
        regions = "region" if count == 1 else "regions"
        return f"{self.share:.2%} changed, in {count} {regions}" if count else "No change"

    def _repr_html_(self) -> str:
        return display.pictures({repr(self): self.picture.data})


def compare(now: Screenshot, before: "Image", masks: Iterable[Rectangle], tolerance: int) -> ScreenshotDiff:
    import numpy as np
    from PIL import Image, ImageDraw

    ours, theirs, scale = np.asarray(now.to_image()), np.asarray(before), now.scale
    height, width = map(max, ours.shape[:2], theirs.shape[:2])
    tall, wide = map(min, ours.shape[:2], theirs.shape[:2])
    changed = np.ones((height, width), bool)  # What only one of them covers has changed.
    a, b = ours[:tall, :wide], theirs[:tall, :wide]
    changed[:tall, :wide] = (np.maximum(a, b) - np.minimum(a, b)).max(axis=2) > tolerance
    compared = np.ones_like(changed)
    for x, y, across, down in masks:
        left, top, right, bottom = (
            max(0, round(each * scale)) for each in (x - 1, y - 1, x + across + 1, y + down + 1)
        )
        compared[top:bottom, left:right] = False
    changed &= compared

    padded = np.pad(changed, ((0, -height % _SQUARE), (0, -width % _SQUARE)))
    squares = padded.reshape(-1, _SQUARE, padded.shape[1] // _SQUARE, _SQUARE).any(axis=(1, 3))
    canvas = np.full((height, width, 3), 255, np.uint8)
    canvas[: ours.shape[0], : ours.shape[1]] = ours // 3 + 170
    canvas[~compared], canvas[changed] = 200, _MARK
    picture, regions = Image.fromarray(canvas), []
    for left, top, right, bottom in _groups({(int(x), int(y)) for y, x in np.argwhere(squares)}):
        x0, y0, x1, y1 = Image.fromarray(changed[top:bottom, left:right]).getbbox() or (0, 0, 0, 0)
        ImageDraw.Draw(picture).rectangle((left + x0 - 3, top + y0 - 3, left + x1 + 2, top + y1 + 2), outline=_MARK)
        regions.append(((left + x0) / scale, (top + y0) / scale, (x1 - x0) / scale, (y1 - y0) / scale))
    share = int(changed.sum()) / max(1, int(compared.sum()))
    regions.sort(key=lambda region: (region[1], region[0]))
    return ScreenshotDiff(share, regions, Screenshot(encode(picture, "png", compress_level=3), scale))


def _groups(squares: set[tuple[int, int]]) -> Iterable[tuple[int, int, int, int]]:
    """The edges, in pixels, of each group of touching squares."""
    while squares:
        group = [squares.pop()]
        for x, y in group:
            touching = squares.intersection((x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1))
            squares -= touching
            group.extend(touching)
        xs, ys = zip(*group, strict=True)
        yield min(xs) * _SQUARE, min(ys) * _SQUARE, (max(xs) + 1) * _SQUARE, (max(ys) + 1) * _SQUARE
