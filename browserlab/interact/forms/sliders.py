"""Moving a slider that the page draws, by its keys or by dragging its handle."""

import math
import re
from dataclasses import dataclass, field

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.deadline import NotYet
from browserlab.errors import InputError, InvalidArgumentError
from browserlab.interact.actionability import aim, run_checked
from browserlab.interact.after_input import wait_after_input
from browserlab.interact.elements import Node
from browserlab.interact.forms.number_parsing import readings
from browserlab.interact.input import Input
from browserlab.interact.keys import named_key
from browserlab.interact.targets import folded

_MOST_PRESSES = 2000
_MOST_DRAGS = 16
# From this many arrow keys on, Page Up and Page Down are tried; from this many presses on, dragging is.
_FAR_FOR_ARROWS = 12
_FAR_FOR_KEYS = 25
# A slider with at most this many positions may number them from 0, and show something else for each.
_MOST_NAMED_POSITIONS = 100
_FRAMES_TO_MOVE = 20


async def fill(inputs: Input, node: Node, handle_id: int, text: str, *, force: bool) -> str:
    """Move the slider to a number, or to the position of that name, and return what it then holds."""
    slider = _Slider(inputs, node, handle_id)
    await slider.read_state()
    await aim(inputs, slider.grip, enabled=True, force=force)
    try:
        return await slider.move_to(text)
    except NotYet as not_yet:  # It may have moved, so the call is not tried again.
        raise not_yet.error from None


async def value_of(inputs: Input, node: Node, handle_id: int) -> str:
    """Its stated value or, if it has none, the position of its handle."""
    state = await run_checked(inputs, node.frame, "examineSlider", handle_id)
    if state["now"] is not None:
        return str(state["text"] or state["now"])
    start = state["ends"][0] if state["ends"] else 0
    return f"{-start:.0f} pixels from its start"


@dataclass
class _Slider:
    inputs: Input
    node: Node
    handle_id: int
    state: Json = field(default_factory=dict)
    display_id: int | None = None
    """For a slider that states no value: the element whose number has changed with it."""
    arrows: list[tuple[str, str]] = field(default_factory=list)
    """The pair of keys that has moved it."""

    async def read_state(self) -> None:
        before = dict(self.state.get("numbers", []))
        self.state = await run_checked(self.inputs, self.node.frame, "examineSlider", self.handle_id)
        if self.display_id is None:
            changed = (id_ for id_, text in self.state["numbers"] if before.get(id_, text) != text and readings(text))
            self.display_id = next(changed, None)

    @property
    def grip(self) -> Node:
        return Node(self.node.frame, self.state["grip"], self.node.element)

    @property
    def value(self) -> float | None:
        """The number that a person sees."""
        stated: float | None = self.state["now"]
        if stated is None:
            shown = dict(self.state["numbers"]).get(self.display_id, "")
        elif self._has_named_positions and not re.search(r"[^\W\d]|%", self.state["text"]):
            shown = self.state["text"]
        else:
            return stated
        numbers = readings(shown, ".") or readings(shown, ",")
        return float(numbers.pop()) if numbers else stated

    @property
    def _has_named_positions(self) -> bool:
        low, high = self.state["min"], self.state["max"]
        return bool(self.state["text"]) and low == 0 and high is not None and high <= _MOST_NAMED_POSITIONS

    async def move_to(self, text: str) -> str:
        wanted = float(min(readings(text, ".") or readings(text, ","), default=math.nan))
        if math.isnan(wanted) and self._has_named_positions:
            return await self._move_to_name(text)
        low = -math.inf if self.state["min"] is None else self.state["min"]
        high = math.inf if self.state["max"] is None else self.state["max"]
        may_show_others = self._has_named_positions and (self.value == 0 or self.value != self.state["now"])
        if math.isnan(wanted) or not (low <= wanted <= high or may_show_others):
            raise InvalidArgumentError(f"it takes a number from {low:g} to {high:g}.")
        if self.value is None:
            await self._find_display()
        await self._press_towards(wanted, most_presses=_FAR_FOR_KEYS)
        if not self._is_at(wanted) and self.state["ends"]:
            await self._drag_towards(wanted)
        await self._press_towards(wanted, most_presses=_MOST_PRESSES)
        await self._read_after_input()
        if not self._is_at(wanted):
            raise InputError(
                f"moving took it to {self.value:g}, and no nearer. Pass a number that is on one of its steps."
            )
        return f"{self.value:.15g}"

    def _is_at(self, wanted: float) -> bool:
        return self.value is not None and math.isclose(self.value, wanted, abs_tol=1e-9)

    async def _read_after_input(self) -> None:
        await wait_after_input(self.inputs.page, self.node.frame)
        await self.read_state()

    async def _press(self, name: str) -> bool:
        """Whether the key moved it."""
        if not await self.node.frame.run("focusSlider", self.handle_id):
            return False
        before = self.state
        deadline.current().next_step()
        await self.inputs.keyboard.press(named_key(name))
        await self.node.frame.run("nextTask")
        for _ in range(_FRAMES_TO_MOVE):
            await self.read_state()
            if (self.state["now"], self.state["numbers"]) != (before["now"], before["numbers"]):
                return True
            await self.node.frame.run("nextFrame")
        return False

    async def _step(self, *, up: bool) -> bool:
        """Some sliders react only to the arrows that point along them."""
        along = ("ArrowUp", "ArrowDown") if self.state["isUpright"] else ("ArrowRight", "ArrowLeft")
        for forward, backward in dict.fromkeys([*self.arrows, ("ArrowUp", "ArrowDown"), along]):
            if await self._press(forward if up else backward):
                self.arrows = [(forward, backward)]
                return True
        return False

    async def _find_display(self) -> None:
        """Move a slider that states no value a little, to see which number changes."""
        for up in (True, False):
            if self.value is None:
                await self._step(up=up)
        for end in self.state["ends"] or ():
            if self.value is None and abs(end) > 1:
                await self._drag(end / 4)
        if self.value is None:
            raise InputError("it was tried, but the page shows no number that changes with it. Use drag.")

    async def _press_towards(self, wanted: float, *, most_presses: int) -> None:
        """It stops at the value, where keys bring it no nearer, or as soon as it would take too many."""
        step, page_step = math.inf, 0.0  # `page_step` is 0 until Page Up is tried, and infinite if that does nothing.
        for _ in range(_MOST_PRESSES):
            assert self.value is not None
            before, distance = self.value, abs(wanted - self.value)
            if self._is_at(wanted):
                return
            if distance > max(_FAR_FOR_ARROWS * step, page_step):
                await self._press("PageUp" if wanted > before else "PageDown")
                page_step = abs(self.value - before) or math.inf
            else:
                await self._step(up=wanted > before)
                step = abs(self.value - before)
                if abs(wanted - self.value) >= distance:
                    return
            longest_step = step if page_step == math.inf else page_step
            if page_step and distance / longest_step > most_presses:
                return

    async def _drag(self, pixels: float) -> None:
        mouse = self.inputs.mouse
        x, y = (await aim(self.inputs, self.grip, force=True)).point
        await mouse.travel((x, y))
        await mouse.down("left")
        try:
            await mouse.travel((x, y + pixels) if self.state["isUpright"] else (x + pixels, y), 2)
        finally:
            released = mouse.up("left")
        await released
        await self._read_after_input()
        await self.node.frame.run("nextFrame")

    async def _drag_towards(self, wanted: float) -> None:
        """Each drag goes where the last one suggests, between the places known to be too low and too high."""
        start, end = self.state["ends"]
        low, high = 0.0, end - start  # In pixels from the track's start, as `place` is.
        rises, slope = not self.state["isUpright"], None
        place = -start
        for _ in range(_MOST_DRAGS):
            assert self.value is not None
            if self._is_at(wanted) or high - low < 1:
                return
            before = self.value
            if (wanted > before) == rises:
                low = place
            else:
                high = place
            goal = place + (wanted - before) / slope if slope else math.nan
            if not low < goal < high:
                goal = (low + high) / 2
            await deadline.current().retry(lambda: aim(self.inputs, self.grip))  # It may still be sliding.
            await self.read_state()
            await self._drag(goal + self.state["ends"][0])
            slope = (self.value - before) / (goal - place)
            if slope and (slope > 0) != rises:
                low, high, rises = 0.0, end - start, not rises
            place = goal

    async def _move_to_name(self, name: str) -> str:
        seen: dict[float, str] = {}
        for up in (True, False):
            while True:
                seen[self.state["now"]] = self.state["text"]
                if folded(self.state["text"]) == folded(name):
                    await self._read_after_input()
                    if folded(self.state["text"]) == folded(name):
                        return str(self.state["text"])
                    raise InputError(
                        f"the page moved it back to {self.state['text']!r}. Look for a message on the page."
                    )
                before = self.state["now"]
                await self._step(up=up)
                if self.state["now"] == before or (self.state["now"] > before) != up:
                    break
        names = [seen[position] for position in sorted(seen)]
        raise InputError(f"it has no position {name!r}, and now holds {self.state['text']!r}. It offers {names[:20]}.")
