"""The keyboard, the mouse and the refs of one tab."""

from typing import get_args

from browserlab.interact.keyboard import Keyboard
from browserlab.interact.mouse import Button, Mouse
from browserlab.interact.refs import Refs
from browserlab.page.page import Page


class Input:
    def __init__(self, page: Page, refs: Refs) -> None:
        self.page = page
        self.refs = refs
        self.keyboard = Keyboard(page)
        self.mouse = Mouse(page, self.keyboard)

    def release_all(self) -> None:
        """Release whatever a person left held."""
        self.keyboard.modifiers = 0
        for button in filter(self.mouse.is_held, get_args(Button)):
            self.mouse.up(button)
