"""What a tab can do, one subject to a module. Each method is written once, here, and passes the gate."""

from browserlab.controller.tab_state import TabState


class Operations:
    def __init__(self, tab: TabState) -> None:
        self._tab = tab
