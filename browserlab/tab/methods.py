"""The base of the classes that each hold one subject's methods of a tab."""

from browserlab.controller.tab_state import TabState


class TabMethods:
    """Methods of one tab. They keep no state, so other code can call `PointerMethods(tab).click(...)` directly."""

    def __init__(self, tab: TabState) -> None:
        self._tab = tab
