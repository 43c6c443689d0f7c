"""Making, listing and running workflows. Their package is loaded on first use."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from browserlab.agent import reports
from browserlab.agent.definition import Count, Reply, Target, tool
from browserlab.agent.masking import masked_csv
from browserlab.agent.session import ToolCall
from browserlab.controller.actions import STEPS
from browserlab.controller.asking import ask_for_text
from browserlab.errors import InvalidArgumentError

if TYPE_CHECKING:
    from browserlab.workflows.recording.exploration import Exploration
    from browserlab.workflows.state import WorkflowState
    from browserlab.workflows.workflow import Workflow

_GUIDE = """Exploring. Each action that works is kept as a step, from any tool. Before you finish:
1. Ask the person, with browser_explore_ask, what changes from run to run, and how they know that it has worked.
2. Do the task once, with real values.
3. Prove it with browser_explore_check.
4. Call browser_explore_finish with the task in your own words."""


def _state(call: ToolCall) -> "WorkflowState":
    from browserlab.workflows.state import WorkflowState

    return call.lab.feature(WorkflowState)


def _exploration(call: ToolCall) -> "Exploration":
    if exploration := _state(call).exploration:
        return exploration
    raise InvalidArgumentError("nothing is being explored. Call browser_explore_start.")


def _outlined(workflow: "Workflow") -> str:
    return "\n".join(f"{number}. {words}" for number, _, words in workflow.outline())


@tool("workflows", "lab", paged=True, doing="Looking at the workflows")
async def workflows(call: ToolCall, name: str | None = None) -> Reply:
    """List the saved workflows, or show one's steps."""
    store = _state(call).store
    if name:
        return Reply(_outlined(await asyncio.to_thread(store.get, name)))
    every = await asyncio.to_thread(lambda: [each for each, _ in store.all()])
    lines = [f"{each.name}({', '.join(own.name for own in each.parameters)}): {each.description}" for each in every]
    return Reply("\n".join(lines) or "There are none.")


@tool("workflows", "lab", doing="Running a workflow")
async def workflow_run(
    call: ToolCall, name: str, params: dict[str, Any] | None = None, rows: list[dict[str, Any]] | None = None
) -> Reply:
    """Run a saved workflow, once or for each row."""
    from browserlab.workflows.lab_workflows import AsyncWorkflows
    from browserlab.workflows.running.runner import Options

    workflow = await asyncio.to_thread(_state(call).store.get, name)
    browser = call.browser or (call.chosen.browser_name if call.chosen else "lab")
    run = await AsyncWorkflows(call.lab).run(workflow, params, rows, None, browser, Options())
    lines = [repr(run)[1:-1], *run.notes]
    place = f"Step {run.step}: " if run.step else ""
    if not run.ok:
        lines.append(f"{place}{run.error} Do not run it again: tell the person.")
    for output, value in (await asyncio.to_thread(lambda: run.outputs)).items():
        if hasattr(value, "columns"):
            lines.append(f"{output} ({call.session.keep(value)}):\n{masked_csv(value.head(20))}")
        else:
            lines.append(f"{output}: {value}")
    return Reply("\n".join(lines), {"ok": run.ok, "run": run.id} | ({} if run.ok else {"error": run.status}))


@tool("workflows", "lab", doing="Writing a workflow")
async def workflow_generate(call: ToolCall, workflow: dict[str, Any]) -> Reply:
    """Save a workflow that you write, after approval: {"name", "description", "parameters": [{"name"}], "steps":
    [{"kind": "navigate", "url"}, {"kind": "action", "action": "type", "target": {"role", "name"}, "value": "${x}"}],
    "success": [{"text"}]}. Exploring is surer."""
    from browserlab.workflows.recording.exploration import highlight, save_approved
    from browserlab.workflows.workflow import Workflow

    own = Workflow.from_dict(workflow)
    tab = call.chosen if call.chosen and not call.chosen.page.is_closed else None
    if tab:
        await highlight(tab, own)
    revision = await save_approved(_state(call), own, tab)
    return Reply(f"{own.name} is saved as revision {revision}, and has not been run.")


@tool("workflows", "acts", doing="Asking you to show it")
async def workflow_record(call: ToolCall, name: str, summary: str) -> Reply:
    """Have the person show a task on the tab, and save that after approval."""
    from browserlab.workflows.recording.exploration import save_approved
    from browserlab.workflows.recording.recorder import Recorder
    from browserlab.workflows.workflow import Workflow

    Workflow.check_name(name)
    await call.tab.state()  # The policy must allow the page before it is recorded.
    await (recorder := Recorder(_state(call), call.state)).start()
    try:
        await call.tab.hand_over(f"Show the task once, then hand back: {summary[:500]}")
    finally:
        await recorder.stop()
    workflow = recorder.draft.workflow(name, description=summary).parameterize()
    await save_approved(_state(call), workflow, recorder.tab)
    parameters = ", ".join(each.name for each in workflow.parameters) or "none"
    return Reply(f"{name} is saved, with the parameters: {parameters}.")


@tool("workflows", doing="Beginning to explore")
async def explore_start(call: ToolCall, name: str, goal: str) -> Reply:
    """Begin to work out a task on the tab, to be saved as a workflow."""
    from browserlab.workflows.recording.exploration import Exploration

    await call.tab.state()
    await Exploration(_state(call), call.state, name, goal[:500]).start()
    return Reply(_GUIDE)


@tool("workflows", "acts", doing="Trying a step")
async def explore_act(
    call: ToolCall,
    action: Literal["navigate", "click", "type", "select", "check", "uncheck", "press", "hover", "login"],
    target: Target | None = None,
    value: str = "",
) -> Reply:
    """Do one step. value is the url, text, option, keys or login's name."""
    exploration, tab = _exploration(call), call.tab
    if action == "navigate":
        act = partial(tab.goto, value)
    elif action == "login":
        act = partial(tab.login, value, submit=True)
    elif action == "press":
        act = partial(tab.press, value, target=target)
    elif target is None:
        raise InvalidArgumentError(f"{action} needs a target.")
    elif action == "uncheck":
        act = partial(tab.check, target, False)
    else:
        values = [value] if STEPS[action].value == "needed" else []
        act = partial(getattr(tab, action), target, *values)
    reply = await reports.of_action(call, act)
    reply.facts["step"] = len(exploration.recorder.draft.recorded)
    return reply


@tool("workflows", paged=True, doing="Reading the page")
async def explore_extract(
    call: ToolCall,
    name: str,
    target: Target | None = None,
    what: Literal["text", "table", "list"] = "text",
    fields: dict[str, str] | None = None,
) -> Reply:
    """Read something as an output of the workflow. A list takes CSS for its items, and for each field."""
    value = await _exploration(call).extract(call.state, name, target, what, fields)
    return Reply(value if isinstance(value, str) else masked_csv(value.head(20)))


@tool("workflows", "lab", doing="Asking you")
async def explore_ask(call: ToolCall, question: str) -> Reply:
    """Ask the person a guiding question about the task."""
    _exploration(call).has_asked = True
    answer = await ask_for_text(call.lab, f"The agent asks: {question[:2000]}")
    return Reply(f"The person says: {answer}")


@tool("workflows", doing="Checking the result")
async def explore_check(
    call: ToolCall, text: str | None = None, target: Target | None = None, url: str | None = None
) -> Reply:
    """Check on the page that the task has worked. It becomes the workflow's success condition."""
    await (exploration := _exploration(call)).check(call.state, text, target, url)
    return Reply(f"It passed. The steps so far:\n{exploration.listed()}")


@tool("workflows", "lab", doing="Saving the workflow")
async def explore_finish(
    call: ToolCall,
    summary: str,
    parameters: dict[str, str] | None = None,
    drop: list[Count] | None = None,
    abandon: bool = False,
) -> Reply:
    """Save it, after approval. summary restates the task; parameters maps names to values that you entered; drop has
    the numbers of steps that were detours."""
    if abandon:
        await _exploration(call).abandon()
        return Reply("Nothing was saved.")
    workflow, revision = await _exploration(call).finish(summary[:1000], parameters or {}, drop or ())
    return Reply(f"{workflow.name} is saved as revision {revision}:\n{_outlined(workflow)}")
