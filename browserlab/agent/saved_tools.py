"""Each saved workflow as a tool of its own."""

import inspect
import keyword
from typing import Any, Literal

from browserlab.agent.record import Reply, Tool
from browserlab.agent.saved_tool_names import in_ascii, tool_names
from browserlab.agent.session import ToolCall
from browserlab.agent.tools.workflows import workflow_run
from browserlab.controller.lab_state import LabState
from browserlab.workflows.names import digest
from browserlab.workflows.state import WorkflowState
from browserlab.workflows.workflow import Workflow

_TYPES: dict[str, Any] = {"number": float, "integer": int, "boolean": bool, "list": list[Any]}
_RESERVED = ("tab", "browser", "offset", "turn", "schema", "json", "copy", "dict")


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


def _free(name: str, taken: Any) -> str:
    name = f"value_{name}" if name[0].isdigit() or name.startswith("model_") else name
    while name in taken or name in _RESERVED or keyword.iskeyword(name):
        name += "_"
    return name


def _work(workflow: Workflow) -> Any:
    names: dict[str, str] = {}
    parameters = [inspect.Parameter("turn", inspect.Parameter.POSITIONAL_ONLY)]
    for each in workflow.parameters:
        names[own := _free(_argument_name(each.name, workflow), names)] = each.name
        kind: Any = Literal[tuple(each.choices)] if each.choices else _TYPES.get(each.type, str)
        optional = {} if each.default is None else {"default": None}
        parameters.append(
            inspect.Parameter(
                own, inspect.Parameter.KEYWORD_ONLY, annotation=kind | None if optional else kind, **optional
            )
        )

    async def work(turn: ToolCall, **given: Any) -> Reply:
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
