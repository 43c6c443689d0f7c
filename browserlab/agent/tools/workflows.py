"""Making, listing and running workflows. Their package is loaded on first use."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from browserlab.agent import reports
from browserlab.agent.definition import Count, Reply, Target, tool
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


def _state(turn: ToolCall) -> "WorkflowState":
    from browserlab.workflows.state import WorkflowState

    return turn.lab.feature(WorkflowState)


def _exploration(turn: ToolCall) -> "Exploration":
    if exploration := _state(turn).exploration:
        return exploration
    raise InvalidArgumentError("nothing is being explored. Call browser_explore_start.")


def _outlined(workflow: "Workflow") -> str:
    return "\n".join(f"{number}. {words}" for number, _, words in workflow.outline())


@tool("workflows", "lab", paged=True, doing="Looking at the workflows")
async def workflows(turn: ToolCall, name: str | None = None) -> Reply:
    """List the saved workflows, or show one's steps."""
    store = _state(turn).store
    if name:
        return Reply(_outlined(await asyncio.to_thread(store.get, name)))
    every = await asyncio.to_thread(lambda: [each for each, _ in store.all()])
    lines = [f"{each.name}({', '.join(own.name for own in each.parameters)}): {each.description}" for each in every]
    return Reply("\n".join(lines) or "There are none.")


@tool("workflows", "lab", doing="Running a workflow")
async def workflow_run(
    turn: ToolCall, name: str, params: dict[str, Any] | None = None, rows: list[dict[str, Any]] | None = None
) -> Reply:
    """Run a saved workflow, once or for each row."""
    from browserlab.workflows.lab_workflows import AsyncWorkflows
    from browserlab.workflows.running.runner import Options

    workflow = await asyncio.to_thread(_state(turn).store.get, name)
    browser = turn.browser or (turn.chosen.browser_name if turn.chosen else "lab")
    run = await AsyncWorkflows(turn.lab).run(workflow, params, rows, None, browser, Options())
    lines = [repr(run)[1:-1], *run.notes]
    place = f"Step {run.step}: " if run.step else ""
    lines += [f"{place}{run.error} Do not run it again: tell the person."] * (not run.ok)
    for output, value in (await asyncio.to_thread(lambda: run.outputs)).items():
        is_table = hasattr(value, "columns")
        lines.append(
            f"{output} ({turn.desk.keep(value)}):\n{value.head(20).to_csv(index=False)}"
            if is_table
            else f"{output}: {value}"
        )
    return Reply("\n".join(lines), {"ok": run.ok, "run": run.id} | ({} if run.ok else {"error": run.status}))


@tool("workflows", "lab", doing="Writing a workflow")
async def workflow_generate(turn: ToolCall, workflow: dict[str, Any]) -> Reply:
    """Save a workflow that you write, after approval: {"name", "description", "parameters": [{"name"}], "steps":
    [{"kind": "navigate", "url"}, {"kind": "action", "action": "type", "target": {"role", "name"}, "value": "${x}"}],
    "success": [{"text"}]}. Exploring is surer."""
    from browserlab.workflows.recording.exploration import highlight, save_approved
    from browserlab.workflows.workflow import Workflow

    own = Workflow.from_dict(workflow)
    tab = turn.chosen if turn.chosen and not turn.chosen.page.is_closed else None
    if tab:
        await highlight(tab, own)
    return Reply(
        f"{own.name} is saved as revision {await save_approved(_state(turn), own, tab)}, and has not been run."
    )


@tool("workflows", "acts", doing="Asking you to show it")
async def workflow_record(turn: ToolCall, name: str, summary: str) -> Reply:
    """Have the person show a task on the tab, and save that after approval."""
    from browserlab.workflows.recording.exploration import save_approved
    from browserlab.workflows.recording.recorder import Recorder
    from browserlab.workflows.workflow import Workflow

    Workflow.check_name(name)
    await turn.tab.state()  # It passes the policy.
    await (recorder := Recorder(_state(turn), turn.state)).start()
    try:
        await turn.tab.hand_over(f"Show the task once, then hand back: {summary[:500]}")
    finally:
        await recorder.stop()
    workflow = recorder.draft.workflow(name, description=summary).parameterize()
    await save_approved(_state(turn), workflow, recorder.tab)
    return Reply(
        f"{name} is saved, with the parameters: {', '.join(each.name for each in workflow.parameters) or 'none'}."
    )


@tool("workflows", doing="Beginning to explore")
async def explore_start(turn: ToolCall, name: str, goal: str) -> Reply:
    """Begin to work out a task on the tab, to be saved as a workflow."""
    from browserlab.workflows.recording.exploration import Exploration

    await turn.tab.state()
    await Exploration(_state(turn), turn.state, name, goal[:500]).start()
    return Reply(_GUIDE)


@tool("workflows", "acts", doing="Trying a step")
async def explore_act(
    turn: ToolCall,
    action: Literal["navigate", "click", "type", "select", "check", "uncheck", "press", "hover", "login"],
    target: Target | None = None,
    value: str = "",
) -> Reply:
    """Do one step. value is the url, text, option, keys or login's name."""
    exploration, tab = _exploration(turn), turn.tab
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
    reply = await reports.acted(turn, act)
    reply.facts["step"] = len(exploration.recorder.draft.takes)
    return reply


@tool("workflows", paged=True, doing="Reading the page")
async def explore_extract(
    turn: ToolCall,
    name: str,
    target: Target | None = None,
    what: Literal["text", "table", "list"] = "text",
    fields: dict[str, str] | None = None,
) -> Reply:
    """Read something as an output of the workflow. A list takes CSS for its items, and for each field."""
    value = await _exploration(turn).extract(turn.state, name, target, what, fields)
    return Reply(value if isinstance(value, str) else value.head(20).to_csv(index=False))


@tool("workflows", "lab", doing="Asking you")
async def explore_ask(turn: ToolCall, question: str) -> Reply:
    """Ask the person a guiding question about the task."""
    _exploration(turn).has_asked = True
    return Reply(f"The person says: {await ask_for_text(turn.lab, f'The agent asks: {question[:2000]}')}")


@tool("workflows", doing="Checking the result")
async def explore_check(
    turn: ToolCall, text: str | None = None, target: Target | None = None, url: str | None = None
) -> Reply:
    """Check on the page that the task has worked. It becomes the workflow's success condition."""
    await (exploration := _exploration(turn)).check(turn.state, text, target, url)
    return Reply(f"It passed. The steps so far:\n{exploration.listed()}")


@tool("workflows", "lab", doing="Saving the workflow")
async def explore_finish(
    turn: ToolCall,
    summary: str,
    parameters: dict[str, str] | None = None,
    drop: list[Count] | None = None,
    abandon: bool = False,
) -> Reply:
    """Save it, after approval. summary restates the task; parameters maps names to values that you entered; drop has
    the numbers of steps that were detours."""
    if abandon:
        await _exploration(turn).abandon()
        return Reply("Nothing was saved.")
    workflow, revision = await _exploration(turn).finish(summary[:1000], parameters or {}, drop or ())
    return Reply(f"{workflow.name} is saved as revision {revision}:\n{_outlined(workflow)}")
