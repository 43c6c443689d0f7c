"""A progress bar that work on the core's thread can drive."""

from typing import Any, Self

from browserlab import context
from browserlab.loop import in_caller


def no_progress_bars() -> context.changed:
    """For work that has a bar of its own around it."""
    return context.changed(shows_progress=False)


class Progress:
    """A bar that the calling thread draws, so that it appears in that thread's cell."""

    def __init__(self, unit: str, total: int | None, *, shown: bool = True) -> None:
        is_shown = shown and context.current().shows_progress
        self._options: dict[str, Any] = {"total": total, "disable": not is_shown, "leave": False}
        # No time or rate: they would make every run's output differ.
        self._options["bar_format"] = f"{{bar}} {{n}}/{{total}} {unit}" if total else f"{{n}} {unit}"
        self._bar: Any = None

    def __enter__(self) -> Self:
        in_caller(self._open)
        return self

    def __exit__(self, *_: object) -> None:
        in_caller(lambda: self._bar.close())

    def show(self, count: int) -> None:
        in_caller(lambda: self._bar.update(count - self._bar.n))

    def _open(self) -> None:
        from tqdm.auto import tqdm

        self._bar = tqdm(**self._options)
