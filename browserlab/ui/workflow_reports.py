"""Workflows and their runs as the panel's views take them."""

import functools
from typing import Any

from browserlab import display
from browserlab.cdp.session import Json
from browserlab.known_secrets import scrub_json
from browserlab.workflows.format.variables import as_text
from browserlab.workflows.lab_workflows import history
from browserlab.workflows.state import WorkflowState
from browserlab.workflows.workflow import Workflow, template_names

_HISTORY = 12
_ROWS, _COLUMNS, _CHARACTERS = 20, 12, 300


def listing(state: WorkflowState) -> Json:
    """It reads files, so call it off the core's loop."""
    past = [each._asdict() | {"name": each.workflow} for each in history(state.lab, _HISTORY)]
    listed = {
        "saved": [_summary(each) for each, _ in state.store.all()],
        "templates": _templates(),
        "history": [each | _resuming(state, each) for each in past if each["id"] not in state.running],
    }
    return dict(scrub_json(listed))


def progress(state: WorkflowState) -> Json:
    runs = [
        {
            "id": run_id,
            "name": each.journal.plan["workflow"]["name"],
            "step": each.progress and each.progress.step,
            "rows": len(each.journal.rows),
            "ended": sum(row.status not in ("pending", "running") for row in each.journal.rows),
        }
        for run_id, each in state.running.items()
    ]
    banner, exploration = None, state.exploration
    if state.recorders:
        count = len((exploration.recorder if exploration else state.recorders[-1]).draft.recorded)
        doing = f"An agent is exploring: {exploration.goal}" if exploration else "Recording"
        banner = f"{doing} · {count} step{'' if count == 1 else 's'} so far"
    return dict(scrub_json({"runs": runs, "banner": banner, "exploring": bool(exploration)}))


def details(state: WorkflowState, run_id: str) -> Json:
    """It reads files, so call it off the core's loop."""
    run = state.run_of(run_id)
    outputs, rows = run._outputs(), run.to_frame()
    tables = {name: each for name, each in outputs.items() if hasattr(each, "columns")}
    facts = {"Failed at": run.step, "Notes": " ".join(run.notes[:_ROWS])}
    if len(rows) > 1:
        # Those that need attention are the ones to fit in.
        rows = rows.sort_values("status", key=lambda each: each.isin(("done", "pending")), kind="stable")
        first = ["row", "status", "error"]
        rows = rows[[*first, *rows.columns.drop([*first, "step", "notes"])]]
        tables = {"Rows": rows.dropna(axis="columns", how="all")} | tables
    else:
        facts |= {name: _cell(each) for name, each in outputs.items() if name not in tables}
    shown = {
        "facts": [(name, each) for name, each in facts.items() if each],
        "tables": [_table(name, each) for name, each in tables.items()],
    }
    shot = run.screenshot
    return dict(scrub_json(shown)) | {"id": run_id, "picture": shot and display.data_url(shot.data)}


def _resuming(state: WorkflowState, past: Json) -> Json:
    if past["status"] in ("done", "running", "unreadable"):
        return {"resumable": False}
    run = state.run_of(past["id"])
    is_unfinished = bool(run.counts().keys() - {"done", "skipped", "denied"})
    return {"resumable": is_unfinished, "withheld": run._journal.plan["withheld"]}


@functools.cache
def _templates() -> list[Json]:
    return [_summary(Workflow.template(name)) for name in template_names()]


def _summary(workflow: Workflow) -> Json:
    parameters = [
        {
            "name": each.name,
            "type": each.type,
            "masked": each.is_confidential,
            "required": each.default is None,
            "choices": each.choices,
            "value": as_text(each.default if each.default is None else each.taken(each.default)),
            "hint": each.description or (as_text(each.example) and f"Such as {as_text(each.example)}"),
        }
        for each in workflow.parameters
    ]
    steps = workflow.outline()
    return {"name": workflow.name, "description": workflow.description, "parameters": parameters, "steps": steps}


def _table(name: str, frame: Any) -> Json:
    shown = frame.iloc[:_ROWS, :_COLUMNS]
    cells = [[_cell(each) for each in row] for row in shown.itertuples(index=False)]
    size = {"count": len(frame), "width": len(frame.columns)}
    return size | {"name": name, "columns": [*map(str, shown.columns)], "cells": cells}


def _cell(value: Any) -> str:
    text = as_text(value)
    return text if len(text) <= _CHARACTERS else f"{text[:_CHARACTERS]}…"
