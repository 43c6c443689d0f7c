"""What running a workflow gives."""

import collections
import io
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from browserlab import display, loop
from browserlab.errors import NotFoundError
from browserlab.page.pictures import Screenshot
from browserlab.workflows.journal import Journal, RowState

if TYPE_CHECKING:
    import pandas as pd

    from browserlab.workflows.runner import Runner

TABLE = "$table"
"""The key under which a run's file has a DataFrame."""
_SHOWN_ROWS = 20


class Run:
    """A run, which may still be going on. Failure is not raised: see `ok`, `step`, `error` and `screenshot`.

    >>> run = lab.run(workflow, rows="customers.csv")
    >>> run.to_frame()
    """

    def __init__(self, journal: Journal, runner: "Runner | None" = None) -> None:
        self._journal, self._runner = journal, runner

    @property
    def id(self) -> str:
        """For `lab.resume`.

        >>> lab.resume(run.id)
        """
        return self._journal.id

    @property
    def name(self) -> str:
        """The workflow's name.

        >>> lab.workflows.get(run.name)
        """
        return str(self._journal.plan["workflow"]["name"])

    @property
    def status(self) -> str:
        """ "running", "done", "failed", "denied", "stopped", or "interrupted" if it was killed.

        >>> run.status
        """
        journal = self._journal
        if journal.end is None and not self._runner:
            is_claimed = journal.is_claimed
            journal.catch_up()
            if journal.end is None and not is_claimed:
                return "interrupted"
        return str(journal.end["status"]) if journal.end else "running"

    @property
    def ok(self) -> bool:
        """Whether it has ended with every row done, or skipped on request.

        >>> assert run.ok, run.error
        """
        return self.status == "done"

    @property
    def step(self) -> str | None:
        """The step at which the first row failed, by its number and in words.

        >>> print(run.step, run.error)
        """
        return self._failure.step

    @property
    def error(self) -> str | None:
        """Why that row failed, or why the run did not go on.

        >>> assert run.ok, run.error
        """
        return self._failure.error or (self._journal.end or {}).get("error")

    @property
    def screenshot(self) -> Screenshot | None:
        """The page when that row failed, without its secret fields.

        >>> run.screenshot.save("failed.png")
        """
        path = self._failure.screenshot and self._journal.folder / self._failure.screenshot
        return Screenshot(path.read_bytes()) if isinstance(path, Path) and path.exists() else None

    @property
    def notes(self) -> list[str]:
        """What is worth knowing, such as that an element was found another way.

        >>> run.notes
        """
        return list(dict.fromkeys(note for row in self._journal.rows for note in row.notes))

    @property
    def outputs(self) -> dict[str, Any]:
        """What was extracted and answered, by name. Of several rows, tables are joined and other values listed.

        >>> run.outputs["total"]
        """
        import pandas as pd

        rows, outputs = self._journal.rows, {}
        for name in dict.fromkeys(name for row in rows for name in row.outputs):
            values = [_restored(row.outputs.get(name)) for row in rows]
            tables = [each.assign(row=at) for at, each in enumerate(values, 1) if isinstance(each, pd.DataFrame)]
            outputs[name] = values[0] if len(rows) == 1 else pd.concat(tables, ignore_index=True) if tables else values
        return outputs

    def __getitem__(self, name: str) -> Any:
        if name not in (outputs := self.outputs):
            raise NotFoundError(
                f"the run has no output {name!r}. It has: {', '.join(outputs) or 'none'}. {self.error or ''}".strip()
            )
        return outputs[name]

    def to_frame(self) -> "pd.DataFrame":
        """A row for each row: its status, its values, what it read, and its step, error and notes.

        >>> run.to_frame().query("status != 'done'")
        """
        import pandas as pd

        return pd.DataFrame(self._records())

    def counts(self) -> dict[str, int]:
        """How many rows have each status.

        >>> run.counts()["done"]
        """
        return dict(collections.Counter(map(self._status_of(), self._journal.rows)))

    def wait(self, *, timeout: float | None = None) -> "Run":
        """Wait for a run in the background to end.

        >>> lab.run(workflow, background=True).wait().ok
        """
        if self._runner:
            loop.run(self._runner.ended(timeout))
        return self

    def stop(self) -> "Run":
        """End it once a step that may write is over, or else at once. `lab.resume` goes on from there.

        >>> run.stop()
        """
        if self._runner:
            loop.call(self._runner.stop)
        return self.wait()

    @property
    def _failure(self) -> RowState:
        return next((row for row in self._journal.rows if row.error), RowState())

    def _status_of(self) -> Callable[[RowState], str]:
        is_running = self.status == "running"
        return lambda row: (
            row.status if row.status != "running" or is_running else "in doubt" if row.wrote else "pending"
        )

    def _records(self) -> list[dict[str, Any]]:
        records, status_of = [], self._status_of()
        for at, (values, row) in enumerate(zip(self._journal.plan["rows"], self._journal.rows, strict=True), 1):
            own = {"row": at, "status": status_of(row)}
            last = {"step": row.step, "error": row.error, "notes": " ".join(row.notes) or None}
            read = {name: each for name, each in row.outputs.items() if not (isinstance(each, dict) and TABLE in each)}
            records.append(own | {f"{k}_" if k in own | last else k: v for k, v in (values | read).items()} | last)
        return records

    def __repr__(self) -> str:
        counts = ", ".join(f"{count} {status}" for status, count in self.counts().items())
        return f"<Run of {self.name}: {self.status}{f' ({counts})' * (len(self._journal.rows) > 1)}>"

    def _repr_html_(self) -> str:
        facts = {"Step": self.step, "Cause": self.error, "Notes": " ".join(self.notes)}
        html = display.fact_table(repr(self)[1:-1], facts)
        if len(records := self._records()) > 1:
            shown = sorted(records, key=lambda each: each["status"] == "done")[:_SHOWN_ROWS]
            names = [name for name in records[0] if name not in ("step", "error", "notes")]
            html += display.table(
                names,
                [[str(each.get(name, "")) for name in names] for each in sorted(shown, key=lambda each: each["row"])],
            )
        return html + (display.image(shot.data) if (shot := self.screenshot) else "")


def stored(value: Any) -> Any:
    return (
        {TABLE: value.rename(columns=str).to_json(orient="table", index=False, double_precision=15)}
        if hasattr(value, "columns")
        else value
    )


def _restored(value: Any) -> Any:
    import pandas as pd

    return (
        pd.read_json(io.StringIO(value[TABLE]), orient="table") if isinstance(value, dict) and TABLE in value else value
    )
