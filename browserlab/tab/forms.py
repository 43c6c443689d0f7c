"""Filling a whole form."""

import asyncio
import contextlib
import dataclasses
from collections.abc import Awaitable, Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from browserlab.controller.call import Call
from browserlab.controller.gate import checking
from browserlab.controller.tab_calls import on_tab
from browserlab.errors import BrowserlabError, InputError, InvalidArgumentError, NotFoundError
from browserlab.interact.after_input import wait_after_input
from browserlab.interact.forms import filling
from browserlab.interact.forms.filling import Control
from browserlab.interact.frame_owners import focused
from browserlab.interact.outcome_watcher import PAGE_MOVED_ON
from browserlab.interact.targets import By, Target, folded
from browserlab.loop import on_core
from browserlab.tab.controls import ControlMethods
from browserlab.tab.input import send_input
from browserlab.tab.outcome import Outcome
from browserlab.tab.pointer import PointerMethods

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")


class FormMethods(ControlMethods):
    @on_core
    async def fill(
        self,
        values: "Mapping[Any, Any] | pd.Series",
        *,
        within: Target | None = None,
        timeout: float | None = None,
    ) -> Outcome:
        """Fill a form by the labels of its controls. It submits nothing.

        Each control gets the action that suits it, in the order given, and all are read again at the end.

        Args:
            values: A dict or a DataFrame's row, from labels to values. A missing value leaves its control as it is.
            within: The form, if the page has several.
            timeout: Seconds to wait for each control.

        Raises:
            NotFoundError: No control has a label, or a list has no such option.
            InputError: The page did not keep a value.

        >>> tab.fill({"Name": "Ada", "Country": "Peru", "Gift": True})
        >>> tab.fill(people.iloc[0], within="#billing")
        """
        inputs = self._tab.inputs
        call = Call("fill", {}, timeout)
        filled: dict[Any, tuple[Control, Any]] = {}
        navigation = None
        with checking(self._tab, call):
            values = await asyncio.to_thread(filling.values_of, values)  # It loads pandas.
            call.arguments["labels"] = [str(label) for label in values]
            for label, value in values.items():
                try:
                    control = await self._query(timeout, filling.find_control, inputs, label, value, within)
                    outcome = await self._set(control, value, timeout)
                    held = await self._query(timeout, filling.held_by, inputs, control)
                except BrowserlabError as error:
                    error.attempt = f"fill {label!r}"
                    raise
                if outcome.navigated:
                    navigation = outcome
                if held is not None:
                    filled[label] = control, held
        outcome = await send_input(self._tab, call, lambda _: self._check_all(filled))
        if navigation and not outcome.navigated:
            return dataclasses.replace(outcome, navigated=True, status=navigation.status)
        return outcome

    async def _query(self, timeout: float | None, query: Callable[..., Awaitable[T]], *arguments: Any) -> T:
        """Ask the page about its form, under the policy and a deadline but with no audit record."""
        return await on_tab(self._tab, Call("find", timeout=timeout, recorded=False), lambda _: query(*arguments))

    async def _set(self, control: Control, value: Any, timeout: float | None) -> Outcome:
        target = control.target
        if control.kind == "checkbox":
            return await self.check(target, filling.as_yes_or_no(value), timeout=timeout)
        if control.kind == "checkboxes":
            return await self._check_only(target, value, timeout)
        if control.kind == "file":
            return await self.upload(target, value, timeout=timeout)
        if control.kind == "list":
            return await self.select(target, [] if value == "" else value, timeout=timeout)
        if isinstance(value, bool | list | tuple | set):
            raise InvalidArgumentError(f"it is a text field, and {value!r} is no text, number or date.")
        outcome = await self.type(target, value, timeout=timeout)
        if control.kind == "suggesting field" and value != "":
            option = await self._query(timeout, filling.suggestion_for, self._tab.inputs, str(value))
            if option:
                return await PointerMethods(self._tab).click(option.element, timeout=timeout)
        return outcome

    async def _check_only(self, group: Target, value: Any, timeout: float | None) -> Outcome:
        """Check the group's boxes that are named, and uncheck its others."""
        boxes = await self._query(timeout, filling.checkboxes_in, self._tab.inputs, group)
        names = [box.element.name for box in boxes]
        wanted = {folded(str(each)) for each in (value if isinstance(value, list | tuple | set) else [value])}
        if unknown := wanted - {"", *map(folded, names)}:
            raise NotFoundError(f"it has no checkbox {min(unknown)!r}. Pass a list of some of {names}.")
        for position, name in enumerate(names):
            box = By(role="checkbox", within=group, nth=position)
            outcome = await self.check(box, folded(name) in wanted, timeout=timeout)
        return outcome

    async def _check_all(self, filled: dict[Any, tuple[Control, Any]]) -> None:
        """Read every control again. The focus leaves the last field meanwhile, so that the page commits it."""
        inputs = self._tab.inputs
        with contextlib.suppress(*PAGE_MOVED_ON):
            frame, active = await focused(inputs.page)
            is_in_field = bool(active and (await frame.run("examineField", active["id"])).get("plain"))
            if active:
                await frame.run("leaveField", active["id"])
            await wait_after_input(inputs.page, frame)
            changes = []
            for label, (control, before) in filled.items():
                now = await filling.held_by(inputs, control)
                if not filling.still_holds(before, now):
                    changes.append(
                        f"{label!r} is no longer shown" if now is None else f"{label!r} now holds {now!r:.200}"
                    )
            if changes:
                raise InputError(
                    f"the page changed what was filled in: {'; '.join(changes)}. "
                    "Check what it accepts there. If a later value resets it, give that value first."
                )
            if active and is_in_field:
                await frame.run("returnToField", active["id"])
