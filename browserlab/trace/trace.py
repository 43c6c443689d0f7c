"""What `lab.trace()` returns."""

from pathlib import Path
from typing import TYPE_CHECKING, Self

from browserlab import loop, marimo_cells
from browserlab.controller.call import Call
from browserlab.controller.lab_state import LabState
from browserlab.controller.permission import check_access
from browserlab.errors import InvalidArgumentError
from browserlab.files import FilePath, save_file
from browserlab.trace.animation import as_animation
from browserlab.trace.contents import Contents, contents_of
from browserlab.trace.html_file import as_html
from browserlab.trace.recorder import Limits, Recorder

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = (
    *("step", "time", "tab", "actor", "action", "target", "element", "arguments", "url"),
    *("duration", "outcome", "error", "console", "requests", "reports", "words"),
)


class Trace:
    """The calls of a `with` block, with the page before and after each. As a cell's value it is a viewer.

    >>> with lab.trace() as trace:
    ...     tab.click("#pay")
    >>> trace
    """

    def __init__(self, lab: LabState, limits: Limits, title: str = "Trace") -> None:
        check_access(lab, Call("trace"))
        self._lab, self._limits, self._title = lab, limits, title
        self._recorder: Recorder | None = None
        self._error: str | None = None
        self._has_ended = False
        self._final: Contents | None = None

    def to_frame(self) -> "pd.DataFrame":
        """A row for each step, with the audit log's `action`, and the counts of its messages, requests and reports.

        `.attrs["dropped"]` says what was dropped for the size limit.

        >>> trace.to_frame().query("outcome != 'ok'")
        """
        import pandas as pd

        data = self._contents().data
        rows = [
            step | step["counts"] | {"words": "\n".join(step["words"] + step["later_words"]) or None}
            for step in data["steps"]
        ]
        frame = pd.DataFrame(rows, columns=list(_COLUMNS))
        frame["time"] = pd.to_datetime(frame["time"].astype("float64"), unit="s", utc=True).dt.round("ms")
        frame.attrs["dropped"] = list(data["dropped"])
        return frame

    def save(self, path: FilePath) -> Path:
        """Write it as one file.

        Args:
            path: An .html file has the viewer, and needs no kernel and no network. A .gif or a .webp file is a
                moving picture of the last 100 steps.

        Raises:
            InvalidArgumentError: The name has another ending.
            StorageError: The file cannot be written.

        >>> trace.save("run.html")
        """
        kind = Path(path).suffix.lower().removeprefix(".")
        if kind not in ("html", "gif", "webp"):
            raise InvalidArgumentError(f"a trace cannot be saved as {Path(path).name!r}. Use .html, .gif or .webp.")
        contents = self._contents()
        return save_file(path, as_html(contents) if kind == "html" else as_animation(contents, kind))

    def __enter__(self) -> Self:
        loop.run(self._start())
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        loop.run(self._end(error))

    async def __aenter__(self) -> Self:
        await self._start()
        return self

    async def __aexit__(self, _: object, error: BaseException | None, __: object) -> None:
        await self._end(error)

    def __repr__(self) -> str:
        if self._recorder is None:
            return "<Trace that has not begun: use it in a with block>"
        count = len(self._recorder.calls)
        return f"<Trace of {count} step{'' if count == 1 else 's'}>"

    def _ipython_display_(self) -> None:
        if self._recorder is None:
            print(repr(self))
        else:
            self._lab.panels("trace", self._contents()).show()

    _display_ = marimo_cells.output_of

    @loop.on_core
    async def _start(self) -> None:
        if self._recorder:
            raise InvalidArgumentError("a trace records one block. Make another with lab.trace().")
        self._recorder = Recorder(self._lab, self._limits)
        for tab in self._lab.tabs.values():
            self._recorder.follow(tab)

    @loop.on_core
    async def _end(self, error: BaseException | None) -> None:
        assert self._recorder
        self._error = f"{type(error).__name__}: {error}".removesuffix(": ") if error else None
        try:
            await self._recorder.catch_up()
        finally:
            self._recorder.stop()
            self._has_ended = True

    def _contents(self) -> Contents:
        check_access(self._lab, Call("trace"))
        if self._recorder is None:
            raise InvalidArgumentError("the trace has not begun. Record with `with lab.trace() as trace:`.")
        if not self._has_ended:
            return loop.run(self._so_far(self._recorder))
        self._final = self._final or contents_of(self._recorder, self._title, self._error)
        return self._final

    async def _so_far(self, recorder: Recorder) -> Contents:
        await recorder.catch_up()
        return contents_of(recorder, self._title, None)
