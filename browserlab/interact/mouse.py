"""Trusted mouse events."""

import asyncio
import random
from typing import Literal

from browserlab import context, deadline
from browserlab.cdp.session import Json
from browserlab.errors import InvalidArgumentError
from browserlab.events import Signal
from browserlab.interact import mouse_paths
from browserlab.interact.keyboard import Keyboard
from browserlab.interact.targets import Point
from browserlab.page.page import Page

Button = Literal["left", "right", "middle"]

_BUTTON_BITS = {"left": 1, "right": 2, "middle": 4}


def check_button(button: str) -> None:
    if button not in _BUTTON_BITS:
        raise InvalidArgumentError(f'button={button!r} is unknown. Use "left", "right" or "middle".')


class Mouse:
    """Methods that are not coroutines send at once and return the acknowledgement, so that events can be sent ahead."""

    def __init__(self, page: Page, keyboard: Keyboard) -> None:
        self.position: Point = (0, 0)
        self.moved: Signal[Point] = Signal()
        self._page = page
        self._keyboard = keyboard
        self._held: list[Button] = []

    def move(self, point: Point) -> asyncio.Future[Json]:
        self.position = point
        self.moved.emit(point)
        return self._send("mouseMoved", button=self._held[0] if self._held else "none")

    def path_to(self, point: Point, steps: int = 1) -> list[Point]:
        """A curved path if the setting `humanize` is on, and otherwise a straight one."""
        if speed := float(self._page.settings.humanize):
            return mouse_paths.human(self.position, point, speed, random.Random())
        return mouse_paths.straight(self.position, point, steps)

    async def travel(self, point: Point, steps: int = 1) -> None:
        # The browser delivers one move for each frame, which sets the pace.
        for each in self.path_to(point, steps):
            deadline.current().next_step()
            await self.move(each)

    def is_held(self, button: Button) -> bool:
        return button in self._held

    def down(self, button: Button, count: int = 1) -> asyncio.Future[Json]:
        self._held = [*self._held, button]
        context.note_input_sent()
        return self._send("mousePressed", button=button, clickCount=count)

    def up(self, button: Button, count: int = 1) -> asyncio.Future[Json]:
        self._held = [held for held in self._held if held != button]
        return self._send("mouseReleased", button=button, clickCount=count)

    def wheel(self, dx: float, dy: float) -> asyncio.Future[Json]:
        return self._send("mouseWheel", deltaX=dx, deltaY=dy)

    def drag(self, kind: str, data: Json) -> asyncio.Future[Json]:
        """One event of a native drag, at the pointer."""
        return self._page.session.send("Input.dispatchDragEvent", {"type": kind, "data": data, **self._where()})

    def intercept_drags(self, *, enabled: bool) -> None:
        """While it is on, a native drag is reported to us and is not handed to the system."""
        self._page.session.send("Input.setInterceptDrags", {"enabled": enabled}, urgent=True)

    def _where(self) -> Json:
        return {"x": self.position[0], "y": self.position[1], "modifiers": self._keyboard.modifiers}

    def _send(self, kind: str, **extra: object) -> asyncio.Future[Json]:
        buttons = sum(_BUTTON_BITS[button] for button in set(self._held))
        event = {"type": kind, "buttons": buttons, "force": 0.5 if buttons else 0, **self._where(), **extra}
        return self._page.session.send("Input.dispatchMouseEvent", event)
