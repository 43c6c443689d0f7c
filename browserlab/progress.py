"""A progress bar that work on the core's thread can drive."""

import functools
from typing import Any, Self

from browserlab import context
from browserlab.loop import in_caller


def no_progress_bars() -> context.changed:
    """For work that has a bar of its own around it."""
    return context.changed(shows_progress=False)


@functools.cache
def _bar_class() -> Any:
    from tqdm.auto import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        # The monitor is a thread that never ends. It only redraws bars that skip updates, which `miniters` rules out.
        monitor_interval = 0

    return Bar


class Progress:
    """A bar that the calling thread draws, so that it appears in that thread's cell."""

    def __init__(self, unit: str, total: int | None, *, shown: bool = True) -> None:
        is_shown = shown and context.current().shows_progress
        self._options: dict[str, Any] = {"total": total, "disable": not is_shown, "leave": False, "miniters": 1}
        # No time or rate: they would make every run's output differ.
        self._options["bar_format"] = f"{{bar}} {{n}}/{{total}} {unit}" if total else f"{{n}} {unit}"
        self._bar: Any = None
        self._output: Any = None

    def __enter__(self) -> Self:
        in_caller(self._open)
        return self

    def __exit__(self, *_: object) -> None:
        in_caller(self._close)

    def show(self, count: int) -> None:
        in_caller(lambda: self._bar.update(count - self._bar.n))

    def _open(self) -> None:
        tqdm = _bar_class()
        is_widget = any(each.__module__ == "tqdm.notebook" for each in tqdm.__mro__)
        if self._options["disable"] or not is_widget:
            self._bar = tqdm(**self._options)
            return
        from IPython.display import display

        self._bar = tqdm(display=False, **self._options)
        self._bar.displayed = True
        self._output = display(self._bar.container, display_id=True)  # type: ignore[no-untyped-call]

    def _close(self) -> None:
        self._bar.close()
        # Otherwise the output goes on naming a closed widget, which Voilà and a reopened notebook show as an error.
        if self._output:
            self._output.update({"text/plain": ""}, raw=True)
