"""Turns a call on a tab into the step that does the same."""

import inspect
import re
from typing import Any

from browserlab.controller.actions import STEPS
from browserlab.controller.call import Call
from browserlab.controller.tab_state import TabState
from browserlab.interact.elements import Node
from browserlab.interact.locate import is_ref, locate_all
from browserlab.interact.targets import By
from browserlab.tab.tab import AsyncTab
from browserlab.workflows.format.steps import Target
from browserlab.workflows.format.variables import names_in
from browserlab.workflows.recording.draft import Draft, Json, action
from browserlab.workflows.running.finder import frame_path, locators_of

NOT_IN_ASSERT_STEPS = frozenset(("attribute", "title", "clipboard", "exact_case"))
"""What `tab.expect` takes and a workflow does not."""


class Unrecordable(Exception):
    """The call has an argument that a workflow's file cannot hold, such as a regular expression."""


def step_options(name: str, arguments: Json) -> Json:
    """The arguments that the step takes as options, without those that equal their defaults."""
    if name == "dialog":
        return {"accept": False} if arguments.get("answer") == "dismiss" else {}
    if name == "emulate" and arguments.keys() & {"geolocation", "permissions"}:
        raise Unrecordable  # A workflow may not set them.
    options = {}
    for key, parameter in inspect.signature(getattr(AsyncTab, name)).parameters.items():
        value = arguments.get(key)
        says_something = value or value is False or parameter.default
        if STEPS[name].takes(key) and value not in (None, parameter.default) and says_something:
            options[key] = value
    return options


def target_like(target: Any) -> Json:
    """A step's target that says what the caller wrote."""
    if isinstance(target, str) and not is_ref(target):
        return {"css": target}
    if not isinstance(target, By) or any(isinstance(each, re.Pattern) for each in vars(target).values()):
        raise Unrecordable
    own = {key: value for key, value in vars(target).items() if value is not None}
    for position in {"after", "before", "beside"} & set(own):
        own["anchor"] = {"text": own.pop(position), "position": position}
    return own | ({"within": target_like(target.within)} if target.within is not None else {})


async def target_of(node: Node) -> Json:
    """A step's target with every locator that the page offers for the element."""
    locators = await node.frame.run("locatorsOf", node.id)
    if not locators:
        raise Unrecordable
    return dict(locators) | ({"frame": frame_path(node)} if node.frame.parent else {})


async def input_step(tab: TabState, call: Call, draft: Draft) -> Json:
    """Before the call acts, while its element is there."""
    name, arguments = call.action, call.arguments | call.given
    if call.rules.recorded_as == "navigate":
        return draft.navigate(call.intent.destination or "")
    target = None
    if call.at_focus and not _stays_in_field(call):
        raise Unrecordable
    if call.found and (call.target is not None or call.at_focus) and STEPS[name].target != "none":
        point, box = call.found.point, call.found.element.box
        target = {"point": point} if point and name == "mouse_move" else await target_of(call.found)
        if point and box and STEPS[name].takes("position") and not call.found.element.is_control:
            arguments["position"] = [round(point[0] - box.x), round(point[1] - box.y)]
    value = _value_of(call, arguments)
    step = action(name, draft.escaped(target), draft.escaped(value), **draft.escaped(step_options(name, arguments)))
    if call.found and "target" in step:
        step["target"] = await _unique_across_frames(tab, call.found, step["target"])
    if STEPS[name].needs_destination:
        step["destination"] = draft.escaped(await _stable_target(tab, arguments["destination"]))
    return step


def _value_of(call: Call, arguments: Json) -> Any:
    rules = STEPS[call.action]
    if call.action == "press":
        return call.intent.keys  # The arguments have them masked.
    if rules.takes_list and (values := [str(each) for each in call.intent.files or call.intent.texts]):
        return values[0] if len(values) == 1 else values
    value = None if rules.value == "none" else arguments.get(rules.value_argument)
    if value is None and rules.value == "needed":
        raise Unrecordable
    return value


def _stays_in_field(call: Call) -> bool:
    """Whether keys at the focus all go into one text field, as those of a step do."""
    is_field = call.found is not None and call.found.element.role in ("textbox", "searchbox", "combobox")
    return is_field and not re.search(r"[\t\n]", call.given["text"])


async def _unique_across_frames(tab: TabState, node: Node, target: Json) -> Json:
    """A page script sees one frame only, and the same form may be in another."""
    if "point" in target or names_in(target) or len(list(tab.page.frames)) == 1:
        return target
    locator, *_ = locators_of(Target(**target), {}).values()
    matches = await locate_all(tab.page, tab.refs, locator)
    elsewhere = {frame_path(each) for each in matches if each.frame is not node.frame}
    places = [(each.frame, each.id) for each in matches]
    if frame_path(node) not in elsewhere or (node.frame, node.id) not in places:
        return target | ({"frame": frame_path(node)} if elsewhere else {})
    target = {key: each for key, each in target.items() if key != "frame"}
    return target | {"nth": places.index((node.frame, node.id)), "of": len(matches)}


async def reading_step(tab: TabState, call: Call, draft: Draft, name: str) -> Json:
    """After the call has succeeded."""
    given = {key: value for key, value in call.given.items() if value is not None and value is not False}
    if any(isinstance(each, re.Pattern) for each in given.values()):
        raise Unrecordable
    if call.action == "expect" and given.keys() & NOT_IN_ASSERT_STEPS:
        raise Unrecordable
    for key in {"target", "gone", "next"} & set(given):
        if given[key] is True:
            continue
        may_match_none = key != "target" or given.get("state") == "hidden"
        is_many = call.action in ("scrape", "embedded") or "count" in given or may_match_none
        given[key] = target_like(given[key]) if is_many else await _stable_target(tab, given[key])
        if key == "target" and not is_many and ("text" in given or call.action in ("table", "chart")):
            given[key] = by_place(given[key])
    fields: Json = draft.escaped(given) | {key: given[key] for key in ["js"] if key in given}
    if call.rules.recorded_as == "extract":
        return {"kind": "extract", "name": name, "what": "list" if call.action == "scrape" else call.action} | fields
    fields |= {key: True for key in ("load", "network_idle") if key in given}
    return {"kind": call.rules.recorded_as} | fields


def by_place(target: Json) -> Json:
    """An element that is to be read cannot be found by what it says."""
    if "css" not in target:
        return target
    dropped = ["text", "nth", "of"]
    if target.get("role") not in ("table", "grid", "textbox", "combobox", "spinbutton", "status"):
        dropped.append("name")  # Other roles take their name from their content.
    return {key: value for key, value in target.items() if key not in dropped}


async def _stable_target(tab: TabState, target: Any) -> Json:
    nodes = await locate_all(tab.page, tab.refs, target)
    if len(nodes) == 1 and nodes[0].point:
        return {"point": nodes[0].point}
    return await target_of(nodes[0]) if len(nodes) == 1 else target_like(target)
