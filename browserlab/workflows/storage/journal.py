"""A run's file: a line that says what is to be done, then a line for each thing that happens to a row."""

import dataclasses
import datetime as dt
import io
import json
import os
import re
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import filelock

from browserlab.errors import NotFoundError, StorageError
from browserlab.files import load_file, save_file
from browserlab.known_secrets import REDACTED, any_known, scrub, scrub_json
from browserlab.workflows.storage.masking import has_mask

Json = dict[str, Any]

FORMAT = 1
FINISHED = ("done", "skipped", "denied")
"""The statuses of rows that are never run again."""
MASKED_OUTPUTS = f"Its outputs have {REDACTED} where what was read equals a secret."
"""A row's note."""
_MAX_BYTES = 1 << 30
_TABLE = "$table"
"""The key under which a run's file has a DataFrame."""


@dataclass
class RowState:
    status: str = "pending"
    """Or "running", "done", "failed", "denied", "skipped" or "in doubt"."""
    wrote: bool = False
    """Whether a step that may write has begun."""
    step: str | None = None
    error: str | None = None
    screenshot: str | None = None
    notes: list[str] = field(default_factory=list)
    outputs: Json = field(default_factory=dict)


class JournalWriteError(StorageError):
    """The run cannot go on, since what it does would not be recorded."""


class Journal:
    """The file of one run. The process that runs it holds its lock, which the system releases if it is killed."""

    def __init__(self, path: Path, plan: Json) -> None:
        self.path, self.plan = path, plan
        self.id, self.folder = path.stem, path.with_suffix("")
        self.rows = [RowState() for _ in plan["rows"]]
        self.end: Json | None = None
        self._lock = filelock.FileLock(path.with_suffix(".lock"), thread_local=False)

    @classmethod
    def create(cls, home: Path, plan: Json, stored: Json) -> "Journal":
        """`stored` is the plan as the file is to have it."""
        now = dt.datetime.now(dt.UTC)
        path = home / "runs" / f"{now:%Y%m%d-%H%M%S}-{now.microsecond // 1000:03}{secrets.token_hex(2)}.jsonl"
        header = {"format": FORMAT, "started": now.isoformat(timespec="seconds")}
        journal = cls(path, header | plan | {"masked": False})
        journal.claim()
        save_file(path, _line(header | stored | {"masked": stored != plan}), private=True)
        return journal

    @classmethod
    def load(cls, home: Path, run_id: str) -> "Journal":
        path = home / "runs" / f"{run_id}.jsonl"
        if not (re.fullmatch(r"[\w-]+", str(run_id)) and path.exists()):
            raise NotFoundError(f"no run has the id {run_id!r:.60}. lab.workflows.runs() lists them.")
        try:
            plan = json.loads(load_file(path, limit=_MAX_BYTES).partition(b"\n")[0])
            if plan["format"] > FORMAT:
                raise StorageError(f"{path} was written by a newer browserlab. Upgrade to use it.")
            journal = cls(path, plan)
        except (ValueError, KeyError, TypeError):
            raise StorageError(f"{path} is damaged. Restore it, or move it away.") from None
        journal.catch_up()
        return journal

    @property
    def is_masked(self) -> bool:
        """Whether "[redacted]" in its plan may stand for a secret. The files of version 0.1 do not say."""
        return bool(self.plan.get("masked", True))

    def catch_up(self) -> None:
        # After the last line end there is nothing, or a line that a kill has cut short.
        for line in load_file(self.path, limit=_MAX_BYTES).split(b"\n")[1:-1]:
            try:
                self._apply(json.loads(line))
            except (ValueError, KeyError, TypeError, IndexError):
                raise StorageError(f"{self.path} is damaged, so which rows are done is unknown. Restore it.") from None

    def claim(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if self._lock.is_locked:
                raise filelock.Timeout(self.id)
            self._lock.acquire(blocking=False)
            if self.path.exists():
                os.truncate(self.path, self.path.read_bytes().rindex(b"\n") + 1)
        except filelock.Timeout:
            raise StorageError(f"the run {self.id} is still going on. Wait for it, or stop it.") from None
        except OSError as error:
            raise StorageError(f"{self.path} cannot be written ({error.strerror}). Check its folder.") from None

    def release(self) -> None:
        self._lock.release()

    @property
    def is_used_by_owner(self) -> bool:
        try:
            with filelock.FileLock(self._lock.lock_file, blocking=False):
                return False
        except filelock.Timeout:
            return True

    def write(self, event: Json) -> None:
        """Append an event. It is on the disk when this returns."""
        try:
            with self.path.open("ab") as file:
                file.write(line := _line(event))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise JournalWriteError(f"{self.path} cannot be written ({error.strerror}). Free some space.") from None
        self._apply(json.loads(line))

    def correct(self, rows: dict[int, Json]) -> None:
        """Give rows other values, by index. The plan's "corrected" lists those that may have been saved before."""
        first, _, events = load_file(self.path, limit=_MAX_BYTES).partition(b"\n")
        stored = json.loads(first)
        for at, values in rows.items():
            stored["rows"][at] = scrub_json(values)
        doubtful = {at for at in rows if self.rows[at].wrote}
        facts = {
            "corrected": sorted(doubtful.union(stored.get("corrected", ()))),
            "masked": stored.get("masked", True) or stored["rows"] != self.plan["rows"],
        }
        save_file(self.path, _line(stored | facts) + events, private=True)
        self.plan |= facts

    def trace_name(self, index: int) -> str:
        """The name under which the trace of a row's failure is stored."""
        return f"{self.id}-row-{index + 1}"

    def set_row(self, index: int, state: RowState) -> None:
        """The file gets no secret. In memory, an output stays unmasked if it only equals a secret that was typed."""
        outputs = json.loads(json.dumps(state.outputs, default=str))
        stored = _with_outputs(state, {name: without_secrets(each) for name, each in outputs.items()})
        self.write({"row": index} | {key: value for key, value in dataclasses.asdict(stored).items() if value})
        if scrub_json(outputs, typed_too=False) == outputs:
            written = dataclasses.replace(self.rows[index], notes=scrub_json(state.notes))
            self.rows[index] = _with_outputs(written, outputs)

    def _apply(self, event: Json) -> None:
        if "row" in event:
            self.rows[event["row"]] = RowState(**{key: value for key, value in event.items() if key != "row"})
        else:
            self.end = event["end"]


def _with_outputs(state: RowState, outputs: Json) -> RowState:
    is_masked = any_known() and has_mask(outputs)
    notes = [*state.notes, MASKED_OUTPUTS] if is_masked else state.notes
    return dataclasses.replace(state, outputs=outputs, notes=notes)


def _line(content: Json) -> bytes:
    return json.dumps(scrub_json(content), default=str).encode() + b"\n"


def run_ids(home: Path) -> list[str]:
    """Newest first."""
    return sorted((each.stem for each in (home / "runs").glob("*.jsonl")), reverse=True)


def encode_output(value: Any) -> Any:
    if not hasattr(value, "columns"):
        return value
    return {_TABLE: value.rename(columns=str).to_json(orient="table", index=False, double_precision=15)}


def decode_output(value: Any) -> Any:
    import pandas as pd

    return pd.read_json(io.StringIO(value[_TABLE]), orient="table") if is_table(value) else value


def is_table(value: Any) -> bool:
    return isinstance(value, dict) and _TABLE in value


def without_secrets(value: Any) -> Any:
    """A table's column becomes text if a cell equals a secret, since a mask is no number or date."""
    if not is_table(value) or scrub(value[_TABLE]) == value[_TABLE]:
        return scrub_json(value)
    table = json.loads(value[_TABLE])
    fields = table["schema"]["fields"]
    for at, column in enumerate(fields):
        name = column["name"]
        rows = [row for row in table["data"] if row[name] is not None]
        if any(scrub(str(row[name])) != str(row[name]) for row in rows):
            fields[at] = {"name": name, "type": "string"}
            for row in rows:
                row[name] = str(row[name])
    return {_TABLE: json.dumps(scrub_json(table))}
