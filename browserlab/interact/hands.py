"""What acting on one tab takes."""

from browserlab.interact.keyboard import Keyboard
from browserlab.interact.mouse import Mouse
from browserlab.interact.refs import Refs
from browserlab.page.page import Page


class Hands:
    def __init__(self, page: Page, refs: Refs) -> None:
        self.page = page
        self.refs = refs
        self.keyboard = Keyboard(page)
        self.mouse = Mouse(page, self.keyboard)
