"""Every action that passes the gate, a record each.

The policy, the audit log, the timeline, the recorder, the workflow format and a chat's transcript read this table.
"""

import enum
from dataclasses import dataclass
from typing import Literal

Need = Literal["needed", "optional", "none"]


@dataclass(frozen=True)
class Effect:
    writes: bool
    """It may change something at the site, so it is never repeated once begun, and a read-only policy refuses it."""
    locks: bool
    """It needs the tab to itself."""


READ = Effect(writes=False, locks=False)
STEER = Effect(writes=False, locks=True)  # Navigating, scrolling, taking pictures.
INPUT = Effect(writes=True, locks=True)
WRITE = Effect(writes=True, locks=False)  # Scripts and dialog answers, on which a locked call may be waiting.


class Access(enum.Enum):
    """When agents and workflows may make a call. Code and people always may."""

    NEVER = enum.auto()
    WITH_APPROVAL = enum.auto()
    UNLESS_READ_ONLY = enum.auto()
    """For what changes the Lab's own data and not a site."""
    BY_POLICY = enum.auto()


NEVER, WITH_APPROVAL, UNLESS_READ_ONLY, BY_POLICY = Access


@dataclass(frozen=True)
class Step:
    """An action as a step of a workflow, which calls the tab's method of the same name."""

    words: str
    target: Need = "none"
    value: Need = "none"
    options: str = ""
    value_argument: str = "value"
    """The name under which the call's arguments, and so the audit log, have the step's value."""
    writes: bool = False
    """Whether doing it twice may do twice as much. Setting a field to a value does not."""
    target_by_keyword: bool = False
    takes_list: bool = False
    """Its value may be several texts."""
    recorded: bool = True
    """Whether the recorder and `from_audit` make this step. If not, they warn of each call that writes."""
    enters: Literal["text", "path"] | None = None
    """What its value is, if that is data which may differ from row to row and so can become a parameter."""
    sets_field: bool = False
    """It gives a form's control a value, which the page may save by itself."""
    may_submit: bool = False
    """It may send a form without the option `submit`."""
    may_sign_in: bool = False
    leaves_page: bool = False
    """A run first waits for what the page is saving."""
    file_suffix: str | None = None
    """Its result is saved in the run's folder, in a file with this suffix."""

    @property
    def needs_destination(self) -> bool:
        return "{destination}" in self.words

    def takes(self, option: str) -> bool:
        return option in self.options.split()


@dataclass(frozen=True)
class Action:
    verb: str
    """How an error names it: "Cannot type into ..."."""
    effect: Effect = READ
    access: Access = NEVER
    doing: str | None = None
    """How a chat's transcript names the tool of the same name."""
    asks_to: str | None = None
    """How a request for approval names it, if not by its name."""
    step: Step | None = None
    recorded_as: Literal["navigate", "extract", "wait", "assert", "parts"] | None = None
    """Without a `step`: the kind of step that a recording makes of it, or "parts" if it is made of other calls."""
    only_looks: bool = False
    """Nothing in the timeline follows from it."""
    presses: bool = False
    """It may set off a control around its target, whose name the policy checks too."""
    chooses: bool = False
    """The policy checks the texts that it chooses or agrees to, as it does the names of controls."""
    only_points: bool = False
    """It sets off no control, so it needs no approval."""
    finds_hidden: bool = False
    """Its target may be an element that the snapshot leaves out."""
    outlives_tab: bool = False
    needs_no_log: bool = False
    """It ends some access or frees some space, so it is made even while the audit log cannot be written."""


_SCREEN = "size pixel_ratio touch mobile landscape zoom color_scheme locale timezone user_agent reset"
_CONDITIONS = "time offline network cpu"

STEP_FLAGS = frozenset(
    {"accept", "background", "clear", "force", "full_page", "hard", "landscape", "mobile", "reset", "submit", "touch"}
    | {"offline"}
)
"""The options of steps that are yes or no."""

# fmt: off
ACTIONS = {
    # The pointer
    "click": Action("click", INPUT, BY_POLICY, "Clicking", presses=True,
        step=Step("Click {target}", "needed", options="button count modifiers position force expect", writes=True,
            may_submit=True)),
    "hover": Action("hover over", INPUT, BY_POLICY, "Pointing at", only_points=True,
        step=Step("Point at {target}", "needed", options="position force")),
    "drag": Action("drag", INPUT, BY_POLICY, "Dragging", presses=True,
        step=Step("Drag {target} to {destination}", "needed", options="place force expect", writes=True)),
    "scroll": Action("scroll", STEER, BY_POLICY, "Scrolling",
        step=Step("Scroll {target}", "optional", options="dx dy to")),
    "mouse_move": Action("move to", INPUT, BY_POLICY, only_points=True,
        step=Step("Move the pointer to {target}", "needed", options="steps")),
    "mouse_down": Action("press", INPUT, BY_POLICY, presses=True,
        step=Step("Press the mouse button", options="button", writes=True)),
    "mouse_up": Action("release over", INPUT, BY_POLICY, presses=True,
        step=Step("Let the mouse button go", options="button", writes=True)),

    # Keys and forms
    "type": Action("type into", INPUT, BY_POLICY, "Typing into",
        step=Step("Type {value} into {target}", "needed", "needed", "clear submit force expect", "text",
            enters="text", sets_field=True)),
    "press": Action("press a key in", INPUT, BY_POLICY, "Pressing a key", "press a key",
        step=Step("Press {value} in {target}", "optional", "needed", "expect", "keys", writes=True,
            target_by_keyword=True, may_submit=True)),
    "check": Action("set", INPUT, BY_POLICY, "Setting", presses=True,
        step=Step("Set {target} to {value}", "needed", "optional", "force expect", "checked", sets_field=True)),
    "select": Action("select from", INPUT, BY_POLICY, "Choosing from", presses=True, chooses=True,
        step=Step("Choose {value} from {target}", "needed", "needed", "force expect", "option", takes_list=True,
            enters="text", sets_field=True)),
    "upload": Action("upload to", INPUT, BY_POLICY, "Attaching a file to", presses=True, finds_hidden=True,
        step=Step("Attach {value} to {target}", "needed", "needed", "force expect", "path", writes=True,
            takes_list=True, enters="path")),
    "login": Action("log in", INPUT, BY_POLICY, "Signing in",
        step=Step("Fill in the stored login {value}", "optional", "needed", "submit", "name", target_by_keyword=True,
            sets_field=True, may_sign_in=True)),
    "dialog": Action("answer the dialog", WRITE, BY_POLICY, "Answering the page's question", "accept a dialog",
        chooses=True,
        step=Step("Answer the page's dialog", "none", "optional", "accept", "text", writes=True, enters="text")),
    "fill": Action("fill the form", INPUT, BY_POLICY, recorded_as="parts"),
    "clipboard_read": Action("read the clipboard", only_looks=True),
    "clipboard_write": Action("write to the clipboard"),
    "input": Action("pass on the input", INPUT),

    # Scripts and requests
    "eval": Action("run the script", WRITE, BY_POLICY, "Running a script", "run a script", finds_hidden=True,
        step=Step("Run the script {value}", "optional", "needed", "args", writes=True, target_by_keyword=True,
            recorded=False)),
    "add_init_script": Action("add the script", WRITE, BY_POLICY, asks_to="run a script before each page of this site"),
    "remove_init_script": Action("remove the script", READ, UNLESS_READ_ONLY),
    "cdp": Action("send the command", WRITE, BY_POLICY),
    "fetch": Action("fetch the address", READ, BY_POLICY,
        step=Step("Fetch {value}", value="needed", options="method headers json data", recorded=False)),

    # Navigation and the screen
    "goto": Action("go to the page", STEER, BY_POLICY, recorded_as="navigate"),
    "back": Action("go back", STEER, BY_POLICY, step=Step("Go back", leaves_page=True)),
    "forward": Action("go forward", STEER, BY_POLICY, step=Step("Go forward", leaves_page=True)),
    "reload": Action("reload", STEER, BY_POLICY, step=Step("Reload", options="hard", leaves_page=True)),
    "emulate": Action("emulate", STEER, BY_POLICY, "Changing the screen",
        step=Step("Change the screen {value}", value="optional", options=f"{_SCREEN} {_CONDITIONS}",
            value_argument="device")),
    "resize_window": Action("resize the window", STEER, BY_POLICY,
        step=Step("Resize the window", options="width height")),

    # Looking
    "screenshot": Action("take a screenshot", STEER, BY_POLICY, "Taking a picture", only_looks=True,
        step=Step("Take a picture of {target}", "optional", options="full_page", recorded=False, file_suffix="png")),
    "pdf": Action("print the page", STEER, BY_POLICY, only_looks=True,
        step=Step("Print the page", options="paper landscape background", recorded=False, file_suffix="pdf")),
    "snapshot": Action("take a snapshot", READ, BY_POLICY, "Looking at the page", only_looks=True),
    "find": Action("find", READ, BY_POLICY, "Looking for", only_looks=True),
    "inspect": Action("inspect", READ, BY_POLICY, "Looking at an element", only_looks=True, finds_hidden=True),
    "inspector": Action("inspect the page", STEER),
    "state": Action("read the tab's state", READ, BY_POLICY, "Checking the page", only_looks=True),
    "read": Action("read", READ, BY_POLICY, "Reading the page", only_looks=True),
    "text": Action("read the text", READ, BY_POLICY, "Reading the page", only_looks=True),
    "table": Action("read the table", READ, BY_POLICY, "Reading the table", only_looks=True, recorded_as="extract"),
    "data": Action("list the page's data", READ, BY_POLICY, "Looking at the page's data", only_looks=True),
    "chart": Action("read the chart", READ, BY_POLICY, "Reading the chart", only_looks=True,
        recorded_as="extract"),
    "tables": Action("read the tables", READ, BY_POLICY, only_looks=True),
    "scrape": Action("scrape", READ, BY_POLICY, "Collecting the list", only_looks=True, recorded_as="extract"),
    "responses": Action("join the responses", READ, BY_POLICY, "Collecting the page's JSON", only_looks=True,
        recorded_as="extract"),
    "embedded": Action("read the embedded JSON", READ, BY_POLICY, "Reading the page's JSON", only_looks=True,
        recorded_as="extract"),
    "scrape_like": Action("scrape by example", READ, BY_POLICY, only_looks=True),
    "pager": Action("find the pager", READ, BY_POLICY, "Looking for the next page", only_looks=True),
    "next_page": Action("read the next page", READ, BY_POLICY),
    "wait": Action("finish waiting", READ, BY_POLICY, "Waiting", "run a script", only_looks=True, recorded_as="wait"),
    "expect": Action("confirm", READ, BY_POLICY, only_looks=True, recorded_as="assert"),
    "expect_screenshot": Action("confirm the page's look", STEER, only_looks=True),

    # Logs, downloads and routes
    "console": Action("read the console", READ, BY_POLICY, "Reading the page's messages", only_looks=True),
    "network": Action("read the network log", READ, BY_POLICY, "Looking at the page's requests", only_looks=True),
    "performance": Action("measure the page", READ, BY_POLICY, "Measuring the page's speed", only_looks=True),
    "record_performance": Action("record a performance trace"),
    "save_performance": Action("save the performance trace"),
    "response": Action("get the response", READ, BY_POLICY, only_looks=True),
    "downloads": Action("list the downloads", READ, BY_POLICY, "Looking at the downloads", only_looks=True),
    "download": Action("finish the download", READ, BY_POLICY, outlives_tab=True),
    "save_download": Action("save the download", READ, UNLESS_READ_ONLY),
    "block": Action("block requests", WRITE, BY_POLICY),
    "mock": Action("mock requests", WRITE, BY_POLICY),
    "unroute": Action("remove the routes", WRITE, BY_POLICY),
    "record_har": Action("record the traffic", READ, UNLESS_READ_ONLY),
    "save_har": Action("save the recording", READ, UNLESS_READ_ONLY),
    "replay_har": Action("replay the traffic", WRITE, BY_POLICY),

    # What the browser keeps for a site
    "storage_get": Action("read the storage", READ, BY_POLICY, only_looks=True),
    "storage_set": Action("change the storage", WRITE, BY_POLICY),
    "storage_remove": Action("change the storage", WRITE, BY_POLICY),
    "storage_clear": Action("change the storage", WRITE, BY_POLICY),
    "cookies_get": Action("read cookies", READ, BY_POLICY, only_looks=True),
    "cookies_set": Action("set the cookie", WRITE, BY_POLICY),
    "cookies_remove": Action("remove cookies", WRITE, BY_POLICY),
    "cookies_clear": Action("remove cookies", WRITE, BY_POLICY),
    "save_login": Action("save the login"),
    "restore_login": Action("restore the login", INPUT),
    "continue_in_lab": Action("continue in the lab's browser", READ, BY_POLICY, "Moving to the lab's browser"),

    # The person
    "highlight": Action("highlight", STEER, BY_POLICY, "Pointing out",
        step=Step("Point out {target}", "needed", options="label seconds", recorded=False)),
    "hand_over": Action("hand the tab over", READ, BY_POLICY,
        step=Step("Hand over to the person: {value}", value="needed", recorded=False, may_sign_in=True,
            leaves_page=True)),
    "ask": Action("get an answer", READ, BY_POLICY, "Asking you"),
    "confirm": Action("get an answer", READ, BY_POLICY),
    "approve": Action("go on", READ, BY_POLICY),

    # Tabs
    "open": Action("open a tab", STEER, BY_POLICY, "Opening"),
    "switch_tab": Action("switch tabs", READ, BY_POLICY,
        step=Step("Go to tab {value}", value="needed", recorded=False)),
    "activate": Action("activate the tab", READ, BY_POLICY, step=Step("Bring the tab to the front", recorded=False)),
    "close": Action("close the tab", WRITE, BY_POLICY, "Closing the tab", needs_no_log=True,
        step=Step("Close the tab", leaves_page=True)),
    "detach": Action("detach", READ, BY_POLICY, needs_no_log=True),

    # The user's own browser
    "extension_setup": Action("set up the extension", READ, BY_POLICY, "Asking for your own browser"),
    "serve_panel": Action("serve the side panel"),
    "list_tabs": Action("list the tabs", READ, BY_POLICY),
    "use_tab": Action("use the tab", READ, BY_POLICY),
    "unpair": Action("revoke the pairing", needs_no_log=True),

    # Annotations
    "annotate": Action("annotate", STEER, UNLESS_READ_ONLY),
    "annotate_mode": Action("change the annotate mode", READ, UNLESS_READ_ONLY),
    "annotation_compare": Action("picture it", STEER, UNLESS_READ_ONLY),
    "annotation_status": Action("change the annotation's status", READ, UNLESS_READ_ONLY),
    "annotation_edit": Action("edit the annotation"),
    "annotation_delete": Action("delete annotations"),

    # Devices
    "list_devices": Action("list the devices", READ, BY_POLICY),
    "open_device": Action("open the device"),
    "add_device": Action("add the device"),
    "device_callback": Action("set a callback for devices"),
    "remove_device": Action("remove the device", needs_no_log=True),
    "attach_device": Action("attach the device", WRITE),
    "choose_device": Action("choose the device", WRITE),
    "detach_device": Action("detach the device", WRITE),
    "revoke_device": Action("revoke the grant", needs_no_log=True),
    "mock_device": Action("mock the device", WRITE, WITH_APPROVAL,
        asks_to="let this site use a device that it has made up"),
    "send_report": Action("send the report", WRITE, WITH_APPROVAL, asks_to="send a report to a device"),
    "observe_devices": Action("observe", READ, BY_POLICY, only_looks=True),
    "device_traffic": Action("read the traffic", READ, BY_POLICY, "Looking at the devices' traffic", only_looks=True,
        outlives_tab=True),

    # Workflows
    "record": Action("record", READ, UNLESS_READ_ONLY),
    "run_workflow": Action("run the workflow", READ, BY_POLICY),
    "stop_run": Action("stop the run", READ, UNLESS_READ_ONLY),
    "resume_run": Action("resume the run"),
    "save_workflow": Action("save the workflow"),
    "export_workflow": Action("export the workflow"),
    "delete_workflow": Action("delete the workflow"),
    "schedule": Action("schedule the workflow"),
    "unschedule": Action("remove the schedule", needs_no_log=True),

    # The Lab
    "search": Action("search", READ, BY_POLICY, "Searching the web for"),
    "map": Action("map over the pages", READ, BY_POLICY),
    "crawl": Action("crawl the site", READ, BY_POLICY, "Crawling"),
    "links": Action("read the links", READ, BY_POLICY, only_looks=True),
    "tool": Action("call the tool", READ, BY_POLICY),
    "secret_add": Action("keep the secret"),
    "secret_delete": Action("delete the secret"),
    "clear_stored": Action("clear them", needs_no_log=True),
    "trace": Action("trace the Lab"),
    "configure": Action("configure the Lab"),
    "close_session": Action("close the session", needs_no_log=True),
    "close_lab": Action("close the Lab", needs_no_log=True),
}
# fmt: on

STEPS = {name: action.step for name, action in ACTIONS.items() if action.step}
