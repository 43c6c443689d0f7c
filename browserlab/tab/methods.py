"""The base of the classes that each hold one subject's methods of a tab."""

from browserlab.controller.tab_state import TabState


class TabMethods:
    """It holds no state of its own, so one is made wherever it is needed: `PointerMethods(tab).click(...)`."""

    def __init__(self, tab: TabState) -> None:
        self._tab = tab
