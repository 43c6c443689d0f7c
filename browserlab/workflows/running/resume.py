"""Makes a stored run's plan whole again, from what is given to `resume` and from the saved workflows."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from browserlab.errors import BrowserlabError, InvalidArgumentError
from browserlab.workflows.running.rows import Table
from browserlab.workflows.storage.journal import FINISHED, Journal, Json
from browserlab.workflows.storage.masking import has_mask, is_masked_form
from browserlab.workflows.storage.store import Store


def restored_workflow(journal: Journal, stored: Json, store: Store) -> Json:
    """The run's workflow or one of its subflows. If a secret was masked in it, a saved revision may have it."""
    steps = {key: value for key, value in stored.items() if key not in ("name", "description")}
    if not (journal.is_masked and has_mask(steps)):
        return stored
    with contextlib.suppress(BrowserlabError):
        for revision in reversed(store.revisions(stored["name"])):
            if is_masked_form(stored, saved := store.get(stored["name"], revision)._unmasked()):
                return saved
    raise InvalidArgumentError(
        f"{stored['name']} holds a secret, which a run's file does not keep. Make it a parameter, "
        "and give the rows that are left in run.to_frame() to a new run."
    )


@dataclass(frozen=True)
class Restored:
    params: Json
    rows: list[Json]
    corrected: list[int]
    """The indexes of the rows that now have other values."""


def restored_values(journal: Journal, params: Json, table: Table | None) -> Restored:
    """The run's parameters and rows, with those that are given again: secrets that its file lacks, and corrections."""
    plan, rows, corrected = journal.plan, [], []
    given_rows = _by_index(table, len(plan["rows"])) if table else {}
    if journal.is_masked:
        _require_masked(plan["params"], params, "params=")
    for at, (state, stored) in enumerate(zip(journal.rows, plan["rows"], strict=True)):
        given, own, is_over = given_rows.get(at, {}), stored, state.status in FINISHED
        if table and at in given_rows:
            own = {name: value for name, value in stored.items() if name not in table.columns} | given
        if _differs(stored, own, plan["withheld"]):
            if is_over:
                raise InvalidArgumentError(
                    f"row {at + 1} is {state.status}, but is given with other values. Keep the rows in their order, "
                    "and give a changed one to a new run."
                )
            corrected.append(at)
        if missing := [name for name in plan["withheld"] if name not in params | own and not is_over]:
            raise InvalidArgumentError(f"a run's file does not keep {missing[0]}. Give it again, in params= or rows=.")
        if journal.is_masked and not is_over:
            _require_masked(stored, given, "rows=, with all the rows that the run began with")
        rows.append(dict.fromkeys(plan["withheld"], "") | own if is_over else own)
    return Restored(plan["params"] | params, rows, corrected)


def _by_index(table: Table, count: int) -> dict[int, Json]:
    if table.run_rows is None:
        if len(table.rows) != count:
            raise InvalidArgumentError(
                f"the run has {count:,} rows, not {len(table.rows):,}. Pass them all in their order, "
                'or some of run.to_frame() with its column "row".'
            )
        return dict(enumerate(table.rows))
    indexes = [int(each) - 1 if each.isdecimal() else -1 for each in table.run_rows]
    if len(set(indexes)) < len(indexes) or not all(0 <= each < count for each in indexes):
        raise InvalidArgumentError(f'the column "row" must have numbers from 1 to {count:,}, each once at most.')
    return dict(zip(indexes, table.rows, strict=True))


def _differs(stored: Json, own: Json, withheld: list[str]) -> bool:
    names = (stored.keys() | own.keys()) - set(withheld)
    return not all(is_masked_form(stored.get(name), own.get(name)) for name in names)


def _require_masked(stored: Json, given: Mapping[str, Any], where: str) -> None:
    if masked := [name for name, value in stored.items() if has_mask(value) and name not in given]:
        raise InvalidArgumentError(
            f"{masked[0]} holds a secret, which a run's file does not keep. Give it again, in {where}."
        )
