"""What an action step can do. Most are the tab's method of the same name."""

from dataclasses import dataclass
from typing import Literal

Need = Literal["needed", "optional", "none"]


@dataclass(frozen=True)
class Action:
    words: str
    target: Need = "none"
    value: Need = "none"
    options: str = ""
    writes: bool = False
    """Whether doing it twice may do twice as much. Setting a field to a value does not."""
    target_by_keyword: bool = False

    def takes(self, option: str) -> bool:
        return option in self.options.split()


_SCREEN = "size pixel_ratio touch mobile landscape zoom color_scheme locale timezone user_agent reset"
FLAGS = frozenset(
    ("accept", "background", "clear", "force", "full_page", "hard", "landscape", "mobile", "reset", "submit", "touch")
)
"""The options that are yes or no."""

ACTIONS = {
    "click": Action("Click {target}", "needed", options="button count modifiers position force expect", writes=True),
    "hover": Action("Point at {target}", "needed", options="position force"),
    "drag": Action("Drag {target} to {destination}", "needed", options="place force expect", writes=True),
    "scroll": Action("Scroll {target}", "optional", options="dx dy to"),
    "mouse_move": Action("Move the pointer to {target}", "needed", options="steps"),
    "mouse_down": Action("Press the mouse button", options="button", writes=True),
    "mouse_up": Action("Let the mouse button go", options="button", writes=True),
    "type": Action("Type {value} into {target}", "needed", "needed", "clear submit force expect"),
    "press": Action("Press {value} in {target}", "optional", "needed", "expect", writes=True, target_by_keyword=True),
    "check": Action("Set {target} to {value}", "needed", "optional", "force expect"),
    "select": Action("Choose {value} from {target}", "needed", "needed", "force expect"),
    "upload": Action("Attach {value} to {target}", "needed", "needed", "force expect", writes=True),
    "login": Action("Fill in the stored login {value}", "optional", "needed", "submit", target_by_keyword=True),
    "dialog": Action("Answer the page's dialog", value="optional", options="accept", writes=True),
    "eval": Action("Run the script {value}", "optional", "needed", "args", writes=True, target_by_keyword=True),
    "fetch": Action("Fetch {value}", value="needed", options="method headers json data"),
    "back": Action("Go back"),
    "forward": Action("Go forward"),
    "reload": Action("Reload", options="hard"),
    "emulate": Action("Change the screen {value}", value="optional", options=_SCREEN),
    "resize_window": Action("Resize the window", options="width height"),
    "screenshot": Action("Take a picture of {target}", "optional", options="full_page"),
    "pdf": Action("Print the page", options="paper landscape background"),
    "highlight": Action("Point out {target}", "needed", options="label seconds"),
    "hand_over": Action("Hand over to the person: {value}", value="needed"),
    "switch_tab": Action("Go to tab {value}", value="needed"),
    "activate": Action("Bring the tab to the front"),
    "close": Action("Close the tab"),
}
