"""The pointer."""

import contextlib
from typing import Literal

from browserlab import deadline
from browserlab.controller.call import Call
from browserlab.controller.gate import checking
from browserlab.controller.permission import permit_at
from browserlab.errors import BrowserlabError, InvalidArgumentError
from browserlab.interact import dragging, pointing
from browserlab.interact.actionability import aim, run_checked
from browserlab.interact.keys import modifier_keys
from browserlab.interact.locate import locate
from browserlab.interact.mouse import Button, check_button
from browserlab.interact.outcome_watcher import PAGE_MOVED_ON, Expected
from browserlab.interact.sorting import Place
from browserlab.interact.targets import Point, Target, describe_target
from browserlab.loop import on_core
from browserlab.tab.input import send_input
from browserlab.tab.methods import TabMethods
from browserlab.tab.outcome import Outcome


class PointerMethods(TabMethods):
    @on_core
    async def click(
        self,
        target: Target,
        *,
        button: Button = "left",
        count: int = 1,
        modifiers: str | list[str] | tuple[str, ...] = (),
        position: Point | None = None,
        force: bool = False,
        expect: Expected | None = None,
        timeout: float | None = None,
    ) -> Outcome:
        """Click an element, once it is visible, still, enabled and really under the pointer.

        Args:
            target: A ref, a CSS selector, `bl.by(...)`, an `Element` or a point.
            button: "left", "middle" or "right".
            count: How many clicks; 2 is a double click.
            modifiers: Keys to hold, such as "Shift".
            position: A point from the element's top left corner, in place of its middle.
            force: Skip the checks that a person could do it.
            expect: "navigation", "popup" or "download", to wait for one that the page starts late.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NotFoundError: Nothing matches the target.
            AmbiguousTargetError: Several elements match it.
            StaleRefError: The ref's element has left the page.
            NotActionableError: It is hidden, disabled, covered or moving.

        >>> tab.click(bl.by(role="button", name="Sign in"))
        >>> tab.click("e12", count=2, modifiers=["Shift"])
        """
        options = {"modifiers": modifiers, "position": position, "force": force, "expect": expect}
        arguments = {"button": button, "count": count} | {name: value for name, value in options.items() if value}
        call = Call("click", arguments, timeout, target)
        with checking(self._tab, call):
            check_button(button)
            if count not in range(1, 101):
                raise InvalidArgumentError(f"count={count!r} is not a number of clicks. Pass one from 1 to 100.")
            clicks = pointing.Clicks(button, count, modifier_keys(modifiers))

        async def send(call: Call) -> None:
            await pointing.click(self._tab.inputs, call.node, clicks, force=force, offset=position)

        return await send_input(self._tab, call, send, expect, task_passed=True)

    @on_core
    async def hover(
        self, target: Target, *, position: Point | None = None, force: bool = False, timeout: float | None = None
    ) -> Outcome:
        """Move the pointer over an element and leave it there.

        Args:
            target: A ref, a CSS selector, `bl.by(...)` or an `Element`.
            position: A point from the element's top left corner, in place of its middle.
            force: Skip the checks that a person could do it.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NotFoundError: Nothing matches the target.
            NotActionableError: It is hidden, covered or moving.

        >>> tab.hover(bl.by(name="Account"))
        """
        return await send_input(
            self._tab,
            Call("hover", {}, timeout, target),
            lambda call: pointing.hover(self._tab.inputs, call.node, force=force, offset=position),
        )

    @on_core
    async def drag(
        self,
        source: Target,
        destination: Target,
        *,
        place: Place | None = None,
        force: bool = False,
        expect: Expected | None = None,
        timeout: float | None = None,
    ) -> Outcome:
        """Drag an element onto another, or to a point. It works for native drag and drop and for sliders alike.

        In a sortable list the item takes the destination's place, and the order is read back.

        Args:
            source: What to drag.
            destination: The element or the point to drop it on.
            place: "before" or "after", to put an item of a list beside the destination.
            force: Skip the checks that a person could do it.
            expect: "navigation", "popup" or "download", to wait for one that the page starts late.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NotFoundError: Nothing matches the source or the destination.
            InputError: The item of a list ended up elsewhere.

        >>> tab.drag("#card", "#done")
        >>> tab.drag(bl.by(text="Wash"), bl.by(text="Boil"), place="after")
        """
        tab = self._tab

        async def send(call: Call) -> None:
            try:
                goal = await locate(tab.page, tab.refs, destination)
            except (deadline.NotYet, BrowserlabError) as failure:
                error = failure.error if isinstance(failure, deadline.NotYet) else failure
                error.attempt = f"drag to {describe_target(destination)}"
                raise
            await permit_at(tab, call.at(goal))
            with contextlib.suppress(*PAGE_MOVED_ON):
                await dragging.drag(tab.inputs, call.node, goal, place=place, force=force)

        return await send_input(
            self._tab,
            Call(
                "drag",
                {"destination": describe_target(destination)} | ({"place": place} if place else {}),
                timeout,
                source,
                given={"destination": destination},
            ),
            send,
            expect,
        )

    @on_core
    async def scroll(
        self,
        target: Target | None = None,
        *,
        dx: float = 0,
        dy: float = 0,
        to: Literal["top", "bottom"] | None = None,
        timeout: float | None = None,
    ) -> Outcome:
        """Scroll an element into view, turn the wheel, or go to an end.

        The wheel and `to` act on whatever scrolls at the target, or in the middle of the page.

        Args:
            target: A ref, a CSS selector, `bl.by(...)` or an `Element`.
            dx: Pixels to the right.
            dy: Pixels down.
            to: "top" or "bottom".
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.scroll(bl.by(name="Reviews"))
        >>> tab.scroll(dy=600)
        >>> tab.scroll("#messages", to="bottom")
        """
        inputs = self._tab.inputs

        async def send(call: Call) -> None:
            node = call.found
            frame = node.frame if node else inputs.page.frames.main
            if to not in (None, "top", "bottom") or (to and (dx or dy)) or not (node or to or dx or dy):
                raise InvalidArgumentError('say how: a target to reveal, or dx= and dy=, or to="top" or "bottom".')
            if to:
                await frame.run("scrollToEdge", {"id": node and node.id, "edge": to})
            elif dx or dy:
                point = (
                    (await aim(inputs, node, force=True)).point if node else tuple(await frame.run("viewportMiddle"))
                )
                await inputs.mouse.travel(point)
                await inputs.mouse.wheel(dx, dy)
            else:
                await run_checked(inputs, frame, "bringIntoView", {"id": call.node.id})
            with contextlib.suppress(*PAGE_MOVED_ON):
                await frame.run("scrollingSettled")

        arguments = {name: value for name, value in {"dx": dx, "dy": dy, "to": to}.items() if value}
        return await send_input(self._tab, Call("scroll", arguments, timeout, target), send, task_passed=True)

    @on_core
    async def mouse_move(self, target: Target, *, steps: int = 1, timeout: float | None = None) -> Outcome:
        """Move the pointer to a point or an element, without checks, with any button still held.

        Args:
            target: A point (x, y) in the viewport, or an element.
            steps: In how many moves it gets there.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.mouse_move((100, 80)); tab.mouse_down(); tab.mouse_move((300, 80), steps=10); tab.mouse_up()
        """
        inputs = self._tab.inputs

        async def send(call: Call) -> None:
            point = (await aim(inputs, call.node, force=True)).point
            with contextlib.suppress(*PAGE_MOVED_ON):
                await inputs.mouse.travel(point, steps)

        return await send_input(self._tab, Call("mouse_move", {"steps": steps}, timeout, target), send)

    @on_core
    async def mouse_down(self, *, button: Button = "left", timeout: float | None = None) -> Outcome:
        """Press a mouse button where the pointer is, and hold it.

        Args:
            button: "left", "middle" or "right".
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.mouse_down()
        """
        return await self._button("mouse_down", button, timeout)

    @on_core
    async def mouse_up(self, *, button: Button = "left", timeout: float | None = None) -> Outcome:
        """Let a mouse button go.

        Args:
            button: "left", "middle" or "right".
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.mouse_up()
        """
        return await self._button("mouse_up", button, timeout)

    async def _button(self, action: str, button: Button, timeout: float | None) -> Outcome:
        mouse = self._tab.inputs.mouse

        async def send(_: Call) -> None:
            check_button(button)
            with contextlib.suppress(*PAGE_MOVED_ON):
                await (mouse.down if action == "mouse_down" else mouse.up)(button)

        # The target is whatever is under the pointer, so that the policy and the audit log see it.
        return await send_input(self._tab, Call(action, {"button": button}, timeout, mouse.position), send)
