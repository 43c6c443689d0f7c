"""Each saved workflow as a tool. A tool's name never passes to another workflow, since a model may remember it."""

import inspect
import keyword
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from browserlab.agent.definition import Reply, Tool
from browserlab.agent.session import ToolCall
from browserlab.agent.tools.workflows import workflow_run
from browserlab.controller.lab_state import LabState
from browserlab.errors import StorageError
from browserlab.events import log
from browserlab.files import load_versioned, locked, save_versioned
from browserlab.workflows.state import WorkflowState
from browserlab.workflows.storage.names import digest, name_key
from browserlab.workflows.workflow import Workflow

_TYPES: dict[str, Any] = {"number": float, "integer": int, "boolean": bool, "list": list[Any]}
_RESERVED = ("tab", "browser", "offset", "turn", "schema", "json", "copy", "dict")
FORMAT = 1
_LONGEST = 60


def saved_tools(lab: LabState) -> dict[str, Tool]:
    workflows = [each for each, _ in lab.feature(WorkflowState).store.all()]
    names = tool_names(lab.home, [each.name for each in workflows])
    return {
        name: Tool(name, "workflows", _work(workflow), "lab", False)
        for name, workflow in zip(names, workflows, strict=True)
    }


def _argument_name(parameter: str, workflow: Workflow) -> str:
    """Parameters that look alike in ASCII are told apart by their own names, since their order may change."""
    alike = [each for each in workflow.parameters if in_ascii(each.name) == in_ascii(parameter)]
    name = in_ascii(parameter) or "value"
    return name if len(alike) == 1 else f"{name}_{digest(parameter, 6)}"


def _free_name(name: str, taken: Any) -> str:
    name = f"value_{name}" if name[0].isdigit() or name.startswith("model_") else name
    while name in taken or name in _RESERVED or keyword.iskeyword(name):
        name += "_"
    return name


def _work(workflow: Workflow) -> Any:
    names: dict[str, str] = {}
    parameters = [inspect.Parameter("_call", inspect.Parameter.POSITIONAL_ONLY)]
    for each in workflow.parameters:
        names[own := _free_name(_argument_name(each.name, workflow), names)] = each.name
        kind: Any = Literal[tuple(each.choices)] if each.choices else _TYPES.get(each.type, str)
        parameter = inspect.Parameter(own, inspect.Parameter.KEYWORD_ONLY, annotation=kind)
        if each.default is not None:
            parameter = parameter.replace(annotation=kind | None, default=None)
        parameters.append(parameter)

    async def work(call: ToolCall, /, **given: Any) -> Reply:
        params = {names[key]: each for key, each in given.items() if each is not None}
        return await workflow_run(call, workflow.name, params)

    described = [
        f"{own}: {each.description or each.name}."
        for own, each in zip(names, workflow.parameters, strict=True)
        if each.description or not each.name.isascii()
    ]
    about = f"Run the saved workflow {workflow.name}. {workflow.description}"[:500]
    work.__doc__ = " ".join([about.strip(), *described])[:1000]
    work.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return work


def tool_names(home: Path, workflows: Sequence[str]) -> list[str]:
    """One for each workflow's name. Those that have been given out are on record, also for deleted workflows."""
    path, keys = home / "workflow-tools.json", [name_key(each) for each in workflows]
    try:
        given = _load(path)
        if not all(key in given for key in keys):
            with locked(path):
                given = _load(path)
                for key in keys:
                    if key not in given:
                        given[key] = _new_name(key, set(given.values()))
                save_versioned(path, FORMAT, {"tools": given})
    except StorageError as error:
        log.warning("%s", error)
        return [_name_with_digest(key) for key in keys]
    return [given[key] for key in keys]


def in_ascii(name: str) -> str:
    """Models take names in ASCII only. It is empty for a name in another script."""
    return re.sub(r"[^a-z0-9]+", "_", _without_accents(name)).strip("_")


def _load(path: Path) -> dict[str, str]:
    given = load_versioned(path, FORMAT).get("tools") if path.exists() else {}
    if not isinstance(given, dict):
        raise StorageError(f"{path} is damaged. Restore it, or move it away.")
    return given


def _new_name(key: str, taken: set[str]) -> str:
    name = f"workflow_{in_ascii(key)}"
    loses_letters = any(each.isalnum() and not each.isascii() for each in _without_accents(key))
    if loses_letters or not in_ascii(key) or len(name) > _LONGEST or name in taken:
        return _name_with_digest(key)
    return name


def _name_with_digest(key: str) -> str:
    """No other name has two underscores in a row."""
    return f"workflow_{in_ascii(key)[:36]}".rstrip("_") + f"__{digest(key, 12)}"


def _without_accents(name: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(each))
