"""Sharing a tab with a person."""

import asyncio
import math

from browserlab import deadline
from browserlab.annotations.pins import Pins
from browserlab.controller.call import Call
from browserlab.controller.questions import Question
from browserlab.controller.tab_calls import on_tab
from browserlab.errors import DeadlineError, DeniedError, InvalidArgumentError, TabClosedError
from browserlab.interact.actionability import run_checked
from browserlab.interact.targets import Target
from browserlab.loop import on_core
from browserlab.tab.methods import TabMethods


class SharingMethods(TabMethods):
    @on_core
    async def hand_over(self, reason: str = "Take over, then hand back", *, timeout: float = 900) -> None:
        """Give the tab to the person at the notebook, and wait until they press Hand back.

        Args:
            reason: What the person is asked to do.
            timeout: Seconds to wait for them.

        Raises:
            DeniedError: There is nobody to hand it to.
            DeadlineError: It was not handed back in time.
            TabClosedError: The tab was closed instead.

        >>> tab.hand_over("Solve the check, then hand back")
        """
        tab, waiting = self._tab, Question(str(reason), hands_over=True)

        async def act(_: Call) -> None:
            if not tab.lab.front_end.is_present():
                raise DeniedError("there is nobody to hand it to. That takes a notebook, a terminal, or --watch.")
            tab.takeover.take(waiting.text)
            tab.lab.activate(tab)
            waiting.settled.connect(lambda _: tab.takeover.release())
            try:
                tab.lab.front_end.offer(tab, waiting)
                with deadline.current().stopped():
                    await asyncio.wait_for(tab.takeover.until_free(), timeout)
            except TimeoutError:
                raise DeadlineError(f"it was not handed back within {timeout:g} s. Pass a longer timeout=.") from None
            finally:
                waiting.settle("withdrawn")
            if tab.page.is_closed:
                raise TabClosedError("the tab was closed before it was handed back. Open the page again.")
            if waiting.verdict == "declined":
                raise DeniedError("the person declined to take the tab.")
            if waiting.verdict == "nobody to ask":
                raise DeniedError("no live view appeared, so there is nobody to hand it to. Run it in a notebook.")

        await on_tab(tab, Call("hand_over", {"reason": reason}, timeout), act)

    @on_core
    async def annotate(self, on: bool = True, *, timeout: float | None = None) -> None:
        """Turn annotate mode on or off. In it, a click in the live view or the window pins a note to an element.

        Args:
            on: False turns it off.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.annotate()
        >>> lab.annotations
        """
        tab = self._tab
        await on_tab(
            tab, Call("annotate_mode", {"on": on}, timeout), lambda _: tab.feature(Pins).set_annotating(bool(on))
        )

    @on_core
    async def highlight(
        self, target: Target, *, label: str = "", seconds: float = 3, timeout: float | None = None
    ) -> None:
        """Scroll to an element and draw a frame around it for a while, to point it out to a person.

        Args:
            target: A ref, a CSS selector, `bl.by(...)` or an `Element`.
            label: Text to show with the frame.
            seconds: How long the frame stays.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.highlight("#total", label="Is this right?")
        """

        async def act(call: Call) -> None:
            if not (isinstance(seconds, int | float) and 0 < seconds < math.inf):
                raise InvalidArgumentError(f"seconds={seconds!r} is not a number of seconds.")
            node = call.node
            await run_checked(self._tab.inputs, node.frame, "bringIntoView", {"id": node.id, "ifNeeded": True})
            await node.frame.run("highlightElement", {"id": node.id, "label": str(label)[:200], "seconds": seconds})

        await on_tab(self._tab, Call("highlight", {"label": label}, timeout, target), act)
