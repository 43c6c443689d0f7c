"""Each saved workflow as a tool of its own."""

import inspect
import keyword
import re
import unicodedata
from typing import Any, Literal

from browserlab.agent.desk import Turn
from browserlab.agent.record import Reply, Tool
from browserlab.agent.tools.workflows import workflow_run
from browserlab.controller.lab_state import LabState
from browserlab.workflows.state import state_of
from browserlab.workflows.workflow import Workflow

_TYPES: dict[str, Any] = {"number": float, "integer": int, "boolean": bool, "list": list[Any]}
_RESERVED = ("tab", "browser", "offset", "turn", "schema", "json", "copy", "dict")


def saved_tools(lab: LabState) -> dict[str, Tool]:
    tools: dict[str, Tool] = {}
    for workflow, _ in state_of(lab).store.all():
        name = _free(f"workflow_{_plain(workflow.name)}"[:60], tools)
        tools[name] = Tool(name, "workflows", _work(workflow), "lab", False)
    return tools


def _plain(name: str) -> str:
    """Models take names in ASCII only."""
    letters = "".join(
        each for each in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(each)
    )
    return re.sub(r"[^a-z0-9]+", "_", letters).strip("_") or "value"


def _free(name: str, taken: Any) -> str:
    name = f"value_{name}" if name[0].isdigit() or name.startswith("model_") else name
    while name in taken or name in _RESERVED or keyword.iskeyword(name):
        name += "_"
    return name


def _work(workflow: Workflow) -> Any:
    names: dict[str, str] = {}
    parameters = [inspect.Parameter("turn", inspect.Parameter.POSITIONAL_ONLY)]
    for each in workflow.parameters:
        names[own := _free(_plain(each.name), names)] = each.name
        kind: Any = Literal[tuple(each.choices)] if each.choices else _TYPES.get(each.type, str)
        optional = {} if each.default is None else {"default": None}
        parameters.append(
            inspect.Parameter(
                own, inspect.Parameter.KEYWORD_ONLY, annotation=kind | None if optional else kind, **optional
            )
        )

    async def work(turn: Turn, **given: Any) -> Reply:
        return await workflow_run(
            turn, workflow.name, {names[key]: each for key, each in given.items() if each is not None}
        )

    told = [
        f"{own}: {each.description or each.name}."
        for own, each in zip(names, workflow.parameters, strict=True)
        if each.description or not each.name.isascii()
    ]
    about = f"Run the saved workflow {workflow.name}. {workflow.description}"[:500]
    work.__doc__ = " ".join([about.strip(), *told])[:1000]
    work.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return work
