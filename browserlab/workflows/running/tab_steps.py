"""Does an action step, or an extract step, on a tab."""

import asyncio
import secrets
from pathlib import Path
from typing import TYPE_CHECKING, Any

from browserlab.controller.actions import STEP_FLAGS
from browserlab.controller.tab_state import TabState
from browserlab.errors import DialogOpenError, InvalidArgumentError, NavigationError, NotFoundError
from browserlab.interact.elements import Element
from browserlab.interact.targets import Target
from browserlab.tab.outcome import Outcome, open_dialog
from browserlab.tab.tab import AsyncTab
from browserlab.workflows.format import steps as model
from browserlab.workflows.format.parameters import Parameter
from browserlab.workflows.format.steps import Act, Extract
from browserlab.workflows.format.variables import Variables, as_text, css_escaped, filled, filled_url, resolved
from browserlab.workflows.running.finder import Finder

if TYPE_CHECKING:
    import pandas as pd

DIALOG_ANSWERS = 'The action "dialog" accepts it, or with "options": {"accept": false} dismisses it.'


def arguments_of(step: Act, variables: Variables) -> tuple[list[Any], dict[str, Any]]:
    """The value and the options, as the tab's method takes them."""
    options = resolved(step.options, variables)
    options = {key: tuple(each) if key in ("position", "size") else each for key, each in options.items()}
    # Any text is true to Python, so a cell's "no" would submit.
    options |= {key: _truth(key, options[key]) for key in STEP_FLAGS & options.keys() if options[key] is not None}
    if step.value is None:
        return [], options
    if step.action == "eval":
        return [step.value, *options.pop("args", ())], options
    if step.action == "fetch":
        return [filled_url(str(step.value), variables)], options
    value = resolved(step.value, variables)
    if step.action == "check":
        return [_truth("value", value)], options
    if isinstance(value, list) and step.rules.takes_list:
        return [[as_text(each) for each in value]], options
    return [as_text(value)], options


def _truth(name: str, given: Any) -> bool:
    return bool(Parameter(name=name, type="boolean").taken(given))


async def act(
    tab: TabState, step: Act, targets: list[Target], values: list[Any], options: dict[str, Any], folder: Path
) -> Any:
    """Calls the tab's method that has the action's name, and returns the value for the step's variable."""
    if step.timeout is not None:
        options = options | {"timeout": step.timeout}
    if step.action == "dialog":
        await tab.page.until(lambda: tab.page.dialogs.open, at_most=step.timeout or tab.page.settings.timeout)
        if not (dialog := open_dialog(tab)):
            raise NotFoundError("no dialog is open. Check the step before.")
        if values and dialog.kind != "prompt":
            raise InvalidArgumentError(f"a {dialog.kind} dialog takes no value. {DIALOG_ANSWERS}")
        if options.get("accept", True):
            await dialog.aio.accept(*values)
        else:
            await dialog.aio.dismiss()
        return dialog.message
    if step.rules.target_by_keyword and targets:
        targets, options = [], options | {"target": targets[0]}
    try:
        result = await getattr(AsyncTab(tab), step.action)(*targets, *values, **options)
    except (TypeError, AttributeError) as error:
        raise InvalidArgumentError(f"an option of {step.action} is missing or of the wrong type ({error}).") from error
    if step.rules.file_suffix:
        path = folder / f"{step.action}-{secrets.token_hex(3)}.{step.rules.file_suffix}"
        return str(await asyncio.to_thread(result.save, path))
    if step.action == "fetch":
        result._refuse_failure()
        return result.json() if "json" in result.headers.get("content-type", "") else result.text
    if not isinstance(result, Outcome):
        return result if step.action == "eval" else None
    check_status(result, "the input was sent, but ")
    return str(await result.download.aio.wait(timeout=step.timeout)) if result.download else result.value


def open_dialog_error(tab: TabState) -> DialogOpenError | None:
    """If a dialog is open, the error in a workflow's terms."""
    if not (dialog := open_dialog(tab)):
        return None
    return DialogOpenError(f"no step answers the {dialog.kind} dialog {dialog.message!r:.200}. {DIALOG_ANSWERS}")


def check_status(outcome: Outcome, opening: str = "") -> None:
    if outcome.status and outcome.status >= 400:
        raise NavigationError(f"{opening}the server answered {outcome.status}.", outcome.status)


async def extract(tab: TabState, step: Extract, finder: Finder, element: Element | None, variables: Variables) -> Any:
    aio, timeout = AsyncTab(tab), step.timeout
    if step.gives_rows:
        return await _extract_rows(aio, step, finder, element, variables)
    match step.what:
        case "value":
            assert element
            return (await aio.inspect(element, timeout=timeout)).value
        case "article":
            return (await aio.read(element, timeout=timeout)).markdown
        case "text":
            return await aio.text(element, timeout=timeout)
    await aio.state(timeout=timeout)  # The policy must allow the page before its address or title is read.
    return tab.page.url if step.what == "url" else await tab.page.read_title()


async def _extract_rows(
    aio: AsyncTab, step: Extract, finder: Finder, element: Element | None, variables: Variables
) -> "pd.DataFrame":
    typing: dict[str, Any] = {"raw": step.raw, "locale": step.locale}
    pager = finder.first_locator(step.next) if isinstance(step.next, model.Target) else step.next
    paging: dict[str, Any] = typing | {"next": pager, "scroll": step.scroll, "limit": step.limit}
    paging |= {"progress": False, "timeout": step.timeout}
    match step.what:
        case "table":
            target = finder.first_locator(step.target) if step.target and step.next else element
            return await aio.table(target, **paging)
        case "list":
            item: Any = step.target and finder.first_locator(step.target)
            return await aio.scrape(item, _fields(step, variables), quiet=True, **paging)
        case "responses":
            return await aio.responses(filled_url(step.url or "", variables), key=step.key, **paging)
        case "chart":
            frame = await aio.chart(element, timeout=step.timeout)
        case "embedded":
            script = filled(step.target.css or "", variables, css_escaped) if step.target else None
            frame = await aio.embedded(script, key=step.key, timeout=step.timeout, **typing)
        case _:
            response = await aio.fetch(filled_url(step.url or "", variables), timeout=step.timeout)
            frame = await asyncio.to_thread(response.to_frame, key=step.key, **typing)
    return frame.iloc[: step.limit]


def _fields(step: Extract, variables: Variables) -> dict[str, str | list[str]] | None:
    fields: dict[str, str | list[str]] = {}
    for name, spec in (step.fields or {}).items():
        if isinstance(spec, list):
            fields[name] = [filled(each, variables, css_escaped) for each in spec]
        else:
            fields[name] = filled(spec, variables, css_escaped)
    return fields or None
