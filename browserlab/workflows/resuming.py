"""Makes a stored run's plan whole again, from what is given to `resume` and from the saved workflows."""

import contextlib
from collections.abc import Mapping
from typing import Any

from browserlab.errors import BrowserlabError, InvalidArgumentError
from browserlab.workflows.journal import FINISHED, Journal, Json
from browserlab.workflows.masking import has_mask, is_masked_form
from browserlab.workflows.store import Store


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


def restored_values(journal: Journal, params: Json, rows: list[Json]) -> tuple[Json, list[Json]]:
    """The run's parameters and rows, with those that its file lacks or masks taken from the ones given again."""
    plan = journal.plan
    if len(rows) != len(plan["rows"]) or not all(map(_agrees, plan["rows"], rows)):
        raise InvalidArgumentError(
            "those are not the rows that the run began with. Pass the same. Give corrected rows to a new run. "
            "It repeats every row that it gets, so leave out those in run.to_frame() that are done, were skipped, "
            "or may have been saved before they failed."
        )
    if missing := [name for name in plan["withheld"] if name not in params | rows[0]]:
        raise InvalidArgumentError(f"a run's file does not keep {missing[0]}. Give it again, in params= or rows=.")
    if journal.is_masked:
        _require_masked(plan["params"], params, "params=")
        for state, stored, given in zip(journal.rows, plan["rows"], rows, strict=True):
            if state.status not in FINISHED:
                _require_masked(stored, given, "rows=, with all the rows that the run began with")
    return plan["params"] | params, [stored | given for stored, given in zip(plan["rows"], rows, strict=True)]


def _agrees(stored: Json, given: Json) -> bool:
    return all(is_masked_form(value, given[name]) for name, value in stored.items() if name in given)


def _require_masked(stored: Json, given: Mapping[str, Any], where: str) -> None:
    if masked := [name for name, value in stored.items() if has_mask(value) and name not in given]:
        raise InvalidArgumentError(
            f"{masked[0]} holds a secret, which a run's file does not keep. Give it again, in {where}."
        )
