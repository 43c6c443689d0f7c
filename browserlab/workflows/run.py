"""What running a workflow gives."""

import collections
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from browserlab import display, loop, stored
from browserlab.errors import NotFoundError
from browserlab.known_secrets import REDACTED
from browserlab.page.pictures import Screenshot
from browserlab.workflows.format.variables import as_text
from browserlab.workflows.storage.journal import MASKED_OUTPUTS, Journal, RowState, decode_output, is_table
from browserlab.workflows.storage.masking import NOT_KEPT, replaced

if TYPE_CHECKING:
    import pandas as pd

    from browserlab.workflows.running.runner import Runner

_SHOWN_ROWS = 20
_OWN_COLUMNS = ("row", "status", "step", "error", "notes")


class Run:
    """A run, which may still be going on. Failure is not raised: see `ok`, `step`, `error`, `screenshot` and `traces`.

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
            is_used_by_owner = journal.is_used_by_owner
            journal.catch_up()
            if journal.end is None and not is_used_by_owner:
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
        end = self._journal.end or {}
        return " ".join(filter(None, (self._failure.error or end.get("error"), end.get("early_stop")))) or None

    @property
    def screenshot(self) -> Screenshot | None:
        """The page when that row failed, without its secret fields.

        >>> run.screenshot.save("failed.png")
        """
        path = self._failure.screenshot and self._journal.folder / self._failure.screenshot
        return Screenshot(path.read_bytes()) if isinstance(path, Path) and path.exists() else None

    @property
    def traces(self) -> dict[int, Path]:
        """The trace of each row that failed, by the row's number: an HTML file with its last steps.

        >>> for row, path in run.traces.items(): print(row, path)
        """
        journal, home = self._journal, self._journal.path.parents[1]
        failed = [at for at, row in enumerate(journal.rows) if row.error]
        paths = {at + 1: stored.trace_path(home, journal.trace_name(at)) for at in failed}
        return {number: path for number, path in paths.items() if path.exists()}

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
        if MASKED_OUTPUTS in self.notes:
            loop.warn(MASKED_OUTPUTS)
        return self._outputs()

    def _outputs(self) -> dict[str, Any]:
        rows, outputs = self._journal.rows, {}
        for name in dict.fromkeys(name for row in rows for name in row.outputs):
            values = [decode_output(row.outputs.get(name)) for row in rows]
            outputs[name] = values[0] if len(rows) == 1 else _joined(values)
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
        return dict(collections.Counter(self._statuses()))

    def wait(self, *, timeout: float | None = None) -> "Run":
        """Wait for a run in the background to end.

        Args:
            timeout: Seconds to wait; by default until it ends.

        Raises:
            DeadlineError: It has not ended in time.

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
        return next((row for row in self._journal.rows if row.error and row.status != "skipped"), RowState())

    def _statuses(self) -> list[str]:
        """A row that was running when its run was killed is in doubt if it may have written, and else pending."""
        is_running = self.status == "running"

        def status_of(row: RowState) -> str:
            if row.status != "running" or is_running:
                return row.status
            return "in doubt" if row.wrote else "pending"

        return [status_of(row) for row in self._journal.rows]

    def _records(self) -> list[dict[str, Any]]:
        journal, statuses = self._journal, self._statuses()
        given = journal.plan["rows"]
        if journal.is_masked:
            given = replaced(given, REDACTED, NOT_KEPT)
        read = [{name: each for name, each in row.outputs.items() if not is_table(each)} for row in journal.rows]
        given_columns = _column_names((name for each in given for name in each), _OWN_COLUMNS)
        read_columns = _column_names((name for each in read for name in each), (*_OWN_COLUMNS, *given_columns.values()))
        return [
            {"row": at + 1, "status": statuses[at]}
            | {given_columns[name]: value for name, value in given[at].items()}
            | {read_columns[name]: value for name, value in read[at].items()}
            | {"step": row.step, "error": row.error, "notes": " ".join(row.notes) or None}
            for at, row in enumerate(journal.rows)
        ]

    def __repr__(self) -> str:
        counts = ", ".join(f"{count} {status}" for status, count in self.counts().items())
        status = f"{self.status} ({counts})" if len(self._journal.rows) > 1 else self.status
        return f"<Run of {self.name}: {status}>"

    def _repr_html_(self) -> str:
        facts = {"Step": self.step, "Cause": self.error, "Notes": " ".join(self.notes)}
        facts["Trace"] = next(map(str, self.traces.values()), None)
        html = display.fact_table(repr(self)[1:-1], facts)
        if len(records := self._records()) > 1:
            shown = sorted(records, key=lambda each: each["status"] in ("done", "pending"))[:_SHOWN_ROWS]
            names = [name for name in records[0] if name not in ("step", "error", "notes")]
            if any(each["error"] for each in shown):
                names.insert(2, "error")
            html += display.table(
                names,
                [[as_text(each.get(name)) for name in names] for each in sorted(shown, key=lambda each: each["row"])],
            )
        return html + (display.image(shot.data) if (shot := self.screenshot) else "")


def _joined(values: list[Any]) -> Any:
    """One output of several rows. Tables become one, with a column for the number of the run's row."""
    import pandas as pd

    tables = {at: each for at, each in enumerate(values, 1) if isinstance(each, pd.DataFrame)}
    if not tables:
        return values
    column = _free_name("row", {name for table in tables.values() for name in table.columns})
    return pd.concat([table.assign(**{column: at}) for at, table in tables.items()], ignore_index=True)


def _column_names(names: Iterable[str], taken: Collection[str]) -> dict[str, str]:
    """A column for each name: the name itself, unless that is taken."""
    columns = {name: name for name in names}
    for name in columns:
        if name in taken:
            columns[name] = _free_name(name, {*taken, *columns.values()})
    return columns


def _free_name(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "_"
    return name
