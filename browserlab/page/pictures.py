"""Pictures of a page, as values."""

import io
import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from browserlab.errors import InvalidArgumentError
from browserlab.files import FilePath, load_file, save_file

if TYPE_CHECKING:
    from PIL.Image import Image

    from browserlab.page.screenshot_diff import ScreenshotDiff

Rectangle = tuple[float, float, float, float]
"""x, y, width, height."""

_LABEL_COLOURS = ("#d7263d", "#1b6ca8", "#2e7d32", "#7b2cbf", "#b45309")


@dataclass(frozen=True, repr=False)
class Screenshot:
    """A picture of a page. It shows itself in a notebook.

    >>> tab.screenshot(full_page=True).save("page.png")
    """

    data: bytes
    """A PNG file's bytes."""
    scale: float = 1.0
    """Its pixels for each CSS pixel."""
    origin: tuple[float, float] = (0, 0)
    """Where its corner was in the viewport, in CSS pixels."""

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in pixels.

        >>> width, height = tab.screenshot().size
        """
        return struct.unpack(">II", self.data[16:24])

    def to_image(self) -> "Image":
        """As a Pillow image.

        >>> tab.screenshot().to_image().convert("L")
        """
        from PIL import PngImagePlugin

        # Not Image.open, which takes a long page for an attack.
        return PngImagePlugin.PngImageFile(io.BytesIO(self.data)).convert("RGB")

    def save(self, path: FilePath) -> Path:
        """Write it in the format that the name ends in: .png, .jpg or .webp.

        Args:
            path: The file to write.

        Raises:
            InvalidArgumentError: The name ends in another format.
            StorageError: The file cannot be written.

        >>> tab.screenshot("#chart").save("chart.png")
        """
        suffix = Path(path).suffix.lower()
        if suffix in (".png", ""):
            return save_file(path, self.data)
        if suffix not in (".jpg", ".jpeg", ".webp"):
            raise InvalidArgumentError(f"a screenshot cannot be saved as {suffix}. Use .png, .jpg or .webp.")
        return save_file(path, encode(self.to_image(), "webp" if suffix == ".webp" else "jpeg", quality=90))

    def diff(
        self, other: "Screenshot | FilePath", *, masks: Iterable[Any] = (), tolerance: int = 0
    ) -> "ScreenshotDiff":
        """How it differs from another picture.

        Args:
            other: A screenshot, or the path of a saved one.
            masks: Elements to ignore, or boxes: (x, y, width, height) from the picture's corner.
            tolerance: By how much, from 0 to 255, a colour channel may differ in a pixel that counts as unchanged.

        >>> assert not tab.screenshot().diff("baseline.png", masks=[tab.inspect("#clock")], tolerance=16)
        """
        from PIL import Image

        from browserlab.page.screenshot_diff import compare

        masks = masks if isinstance(masks, Iterable) else [masks]
        boxes = [self._placed(each.box) if getattr(each, "box", None) else each for each in masks]
        if tolerance not in range(256) or not all(isinstance(box, tuple | list) and len(box) == 4 for box in boxes):
            raise InvalidArgumentError("tolerance= is 0 to 255, and masks= a list of shown elements or (x, y, w, h).")
        if isinstance(other, Screenshot):
            return compare(self, other.to_image(), boxes, tolerance)
        try:
            return compare(
                self, Image.open(io.BytesIO(load_file(other, limit=1 << 28))).convert("RGB"), boxes, tolerance
            )
        except (OSError, TypeError):
            raise InvalidArgumentError(
                f"{other!s:.300} is not a picture. Pass a screenshot, or the path of one."
            ) from None

    def _placed(self, box: Rectangle) -> Rectangle:
        return box[0] - self.origin[0], box[1] - self.origin[1], box[2], box[3]

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.data, {"width": round(self.size[0] / self.scale)}

    def __repr__(self) -> str:
        return f"<Screenshot {self.size[0]}×{self.size[1]}>"


@dataclass(frozen=True, repr=False)
class Pdf:
    """A page printed to PDF.

    >>> tab.pdf().save("page.pdf")
    """

    data: bytes

    def save(self, path: FilePath) -> Path:
        """Write it to a file.

        Args:
            path: The file to write.

        Raises:
            StorageError: The file cannot be written.

        >>> tab.pdf().save("page.pdf")
        """
        return save_file(path, self.data)

    def __repr__(self) -> str:
        return "<Pdf>"


def encode(image: "Image", kind: str, **options: int) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def cropped(picture: Screenshot, area: Rectangle, blanked: Iterable[Rectangle], framed: Rectangle | None) -> Screenshot:
    """All boxes are in CSS pixels from the picture's corner."""
    from PIL import ImageDraw

    image, scale = picture.to_image(), picture.scale

    def edges(box: Rectangle) -> tuple[int, int, int, int]:
        x, y, width, height = (round(each * scale) for each in box)
        left, top = min(max(0, x), image.width - 1), min(max(0, y), image.height - 1)
        return left, top, max(left + 1, min(x + width, image.width)), max(top + 1, min(y + height, image.height))

    draw = ImageDraw.Draw(image)
    for box in blanked:
        draw.rectangle(edges(box), fill="#9e9e9e")
    if framed:
        draw.rectangle(edges(framed), outline="#e65100", width=max(2, round(3 * scale)))
    return Screenshot(encode(image.crop(edges(area)), "png", compress_level=3), scale)


def with_blanks(picture: Screenshot, boxes: Sequence[Rectangle]) -> Screenshot:
    """Grey out boxes, given in the viewport's CSS pixels."""
    if not boxes:
        return picture
    whole = (0, 0, picture.size[0] / picture.scale, picture.size[1] / picture.scale)
    return Screenshot(cropped(picture, whole, map(picture._placed, boxes), None).data, picture.scale, picture.origin)


def with_labels(picture: Screenshot, labels: Iterable[tuple[str, Rectangle]]) -> Screenshot:
    """Draw boxes, given in the viewport's CSS pixels, each with a label."""
    from PIL import ImageDraw, ImageFont

    image, scale = picture.to_image(), picture.scale
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(round(12 * scale))
    for number, (label, box) in enumerate(labels):
        x, y, width, height = (each * scale for each in picture._placed(box))
        if x < image.width and y < image.height and x + width > 0 and y + height > 0:
            colour = _LABEL_COLOURS[number % len(_LABEL_COLOURS)]
            draw.rectangle((x, y, x + width, y + height), outline=colour, width=max(1, round(1.5 * scale)))
            left, top = max(0, x), max(0, y - 14 * scale)
            draw.rectangle((left, top, left + draw.textlength(label, font) + 4 * scale, top + 14 * scale), fill=colour)
            draw.text((left + 2 * scale, top), label, "white", font)
    return Screenshot(encode(image, "png", compress_level=3), scale, picture.origin)
