"""The user's own name for a tab, for the code that they are shown."""

import re
import sys

from browserlab.controller.tab_state import TabState
from browserlab.tab.outcome import public_tab

_STRING_OR_TAB = re.compile(r""" "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' | (?P<tab>(?<![\w.])tab(?=\.)) """, re.VERBOSE)


def variable_name(tab: TabState) -> str:
    """The first variable of the notebook that holds the tab. It is "tab" if that one does, or if none does."""
    public = public_tab(tab)
    # IPython and marimo both run cells in __main__. Names such as _ and _3 are IPython's, for earlier results.
    variables = vars(sys.modules["__main__"]).copy()
    names = [name for name, value in variables.items() if value is public and not name.startswith("_")]
    return names[0] if names and "tab" not in names else "tab"


def with_variable_name(code: str, tab: TabState) -> str:
    """Code that was written for `tab`, with the user's name for it. Its strings stay as they are."""
    name = variable_name(tab)
    return _STRING_OR_TAB.sub(lambda found: name if found["tab"] else found[0], code)
