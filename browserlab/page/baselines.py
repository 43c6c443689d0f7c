"""A baseline picture on disk, and the files beside it that show how a failed comparison differed."""

from dataclasses import dataclass
from pathlib import Path

from browserlab import display
from browserlab.errors import InvalidArgumentError
from browserlab.files import FilePath, load_file
from browserlab.page.pictures import Screenshot
from browserlab.page.screenshot_diff import ScreenshotDiff

_LARGEST = 1 << 28


class Baseline:
    def __init__(self, path: FilePath) -> None:
        try:
            self.path = Path(path).expanduser().absolute()
        except TypeError:
            raise InvalidArgumentError(f'{path!r} is not a path. Name the baseline, such as "cart.png".') from None
        if self.path.is_dir() or self.path.suffix.lower() not in (".png", ""):
            raise InvalidArgumentError(f"{self.path} is not the name of a PNG file. Pass one that ends in .png.")
        if not self.path.suffix:
            self.path = self.path.with_suffix(".png")
        self.actual_path = self.path.with_suffix(".actual.png")
        self.diff_path = self.path.with_suffix(".diff.png")

    def read(self) -> Screenshot | None:
        if not self.path.exists():
            return None
        picture = Screenshot(load_file(self.path, limit=_LARGEST))
        try:
            picture.to_image()
        except (OSError, SyntaxError, ValueError):  # Pillow raises each of these for a damaged file.
            raise InvalidArgumentError(
                f"{self.path} is not a PNG picture. Restore it, or pass update=True to replace it."
            ) from None
        return picture

    def save(self, picture: Screenshot) -> None:
        picture.save(self.path)
        self.clear_failure()

    def save_failure(self, actual: Screenshot, diff: ScreenshotDiff) -> None:
        actual.save(self.actual_path)
        diff.picture.save(self.diff_path)

    def clear_failure(self) -> None:
        for path in (self.actual_path, self.diff_path):
            path.unlink(missing_ok=True)


@dataclass(frozen=True, repr=False)
class Comparison:
    """Pictures under their captions, as a notebook shows a failed assertion."""

    pictures: dict[str, Screenshot]

    def __repr__(self) -> str:
        return f"<Pictures: {', '.join(self.pictures)}>"

    def _repr_html_(self) -> str:
        figures = (
            f'<figure style="margin:0;flex:0 1 32%"><figcaption>{display.escape(caption)}</figcaption>'
            f"{display.image(picture.data)}</figure>"
            for caption, picture in self.pictures.items()
        )
        return f'<div style="display:flex;gap:1%">{"".join(figures)}</div>'
