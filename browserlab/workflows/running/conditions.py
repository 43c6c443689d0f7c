"""Whether a condition holds, on the page and in the variables."""

import numbers
import re
from typing import Any

from browserlab.controller.tab_calls import Unanswered, deciding
from browserlab.controller.tab_state import TabState
from browserlab.errors import (
    DeadlineError,
    ExpectationError,
    InvalidArgumentError,
    NeverAppearedError,
    NotActionableError,
    NotFoundError,
)
from browserlab.tab.tab import AsyncTab
from browserlab.workflows.format.outline import condition_words
from browserlab.workflows.format.steps import Condition
from browserlab.workflows.format.variables import Variables, as_text, filled, filled_url, look_up, names_in, resolved
from browserlab.workflows.running.finder import Finder
from browserlab.workflows.running.rows import typed_column

UNMET = (ExpectationError, NotFoundError, DeadlineError, NotActionableError)
"""These errors mean that a condition does not hold. Any other means that it could not be checked."""


async def confirm(
    tab: TabState, finder: Finder, condition: Condition, variables: Variables, timeout: float | None
) -> None:
    """Wait for the condition to hold, and raise one of `UNMET` if it does not."""
    aio = AsyncTab(tab)
    if condition.variable:
        _compare(condition, variables)
    if condition.url:
        is_whole = condition.url.startswith(("${", "http"))
        prefix = "" if is_whole else "x/"  # Values in a part of an address are encoded as they are in a path.
        part = filled_url(prefix + condition.url, variables).removeprefix(prefix)
        await aio.wait(url=part, timeout=timeout)
    if condition.text and not condition.target:
        sought = _shown(condition.text, variables)
        try:
            await aio.wait(text=sought, timeout=timeout)
        except NeverAppearedError as error:
            error.args = (error.args[0].replace(repr(sought), repr(filled(condition.text, variables))),)
            raise
    if target := condition.target:
        facts: dict[str, Any] = {"text": condition.text, "value": condition.value, "state": condition.state}
        facts = {name: filled(each, variables) for name, each in facts.items() if each is not None}
        if condition.count is not None:
            await aio.expect(
                finder.first_locator(target), count=int(_number(resolved(condition.count, variables))), timeout=timeout
            )
        elif facts.get("state") == "hidden":
            await aio.expect(finder.first_locator(target), **facts, timeout=timeout)
        elif facts:
            await aio.expect((await finder.one(target, timeout)).node.element, **facts, timeout=timeout)
        else:
            await aio.wait(target=finder.first_locator(target), timeout=timeout)
    if condition.gone:
        await aio.wait(gone=finder.first_locator(condition.gone), timeout=timeout)
    if condition.js:
        await aio.wait(js=condition.js, timeout=timeout)


async def holds(tab: TabState, finder: Finder, condition: Condition, variables: Variables, usual: float) -> bool:
    try:
        with deciding():
            await confirm(tab, finder, condition, variables, usual if condition.timeout is None else condition.timeout)
    except Unanswered:
        raise
    except UNMET:
        return False
    return True


def _shown(template: str, variables: Variables) -> str | re.Pattern[str]:
    """The text to wait for. With a variable in it, it must match whole words: "Team 10" does not show "Team 1"."""
    words = filled(template, variables).split()
    if not words:
        raise InvalidArgumentError(f"{template} is empty, so it would be found on any page. Give it a value.")
    if not names_in(template):
        return " ".join(words)
    start = "(?<![a-z0-9])" if words[0][0].isalnum() else ""
    end = "(?![a-z0-9])" if words[-1][-1].isalnum() else ""
    return re.compile(start + r"\s+".join(map(re.escape, words)) + end, re.I)


def _compare(condition: Condition, variables: Variables) -> None:
    value = look_up((condition.variable or "").strip("${}"), variables)
    verdicts = []
    if condition.equals is not None:
        verdicts.append(as_text(value).strip() == as_text(resolved(condition.equals, variables)).strip())
    if condition.contains is not None:
        part = filled(condition.contains, variables)
        verdicts.append(
            part in map(as_text, value) if isinstance(value, list) else part.casefold() in as_text(value).casefold()
        )
    if condition.above is not None:
        verdicts.append(_number(value) > _number(resolved(condition.above, variables)))
    if condition.below is not None:
        verdicts.append(_number(value) < _number(resolved(condition.below, variables)))
    if not all(verdicts or [value]):
        about = Condition(**{key: each for key, each in condition.to_dict().items() if key in _COMPARING})
        words = filled(condition_words(about), variables)
        raise ExpectationError(f"it is not so that {words}: it is {as_text(value)!r:.200}.")


_BY_LOCALE = 'A step that extracts a table or a list takes that as "locale".'
_COMPARING = ("variable", "equals", "contains", "above", "below")


def _number(value: Any) -> float:
    """A list counts as its length."""
    if isinstance(value, list):
        return len(value)
    number = value if isinstance(value, int | float) else typed_column("value", [as_text(value)], _BY_LOCALE)[0]
    if not isinstance(number, numbers.Real) and not as_text(number).isdecimal():
        raise InvalidArgumentError(f"{as_text(value)!r:.60} is not a number. Extract the number alone.")
    return float(number)
