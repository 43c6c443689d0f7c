"""The parts of `tab.fill`: a label's control, the action that suits it, and what it holds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from browserlab.deadline import NotYet
from browserlab.errors import InvalidArgumentError, NotFoundError
from browserlab.interact.after_input import wait_after_input
from browserlab.interact.dates.formats import moment_of
from browserlab.interact.elements import Element, Node
from browserlab.interact.forms import custom_controls, editors, sliders, text_comparison
from browserlab.interact.forms.number_parsing import readings
from browserlab.interact.input import Input
from browserlab.interact.lists import selection
from browserlab.interact.locate import locate, locate_all
from browserlab.interact.targets import By, Target, by, folded

MAX_VALUES = 1000

Kind = Literal["field", "list", "suggesting field", "checkbox", "checkboxes", "file"]

_YES = ("true", "yes", "y", "on", "x", "1", "1.0")
_NO = ("false", "no", "n", "off", "", "0", "0.0")


@dataclass(frozen=True)
class Control:
    target: Target
    kind: Kind


def values_of(given: Any) -> dict[Any, Any]:
    """The labels and values of a dict, a DataFrame's row or a one-row DataFrame, without the missing values."""
    import pandas as pd

    if isinstance(given, pd.DataFrame):
        if len(given) != 1:
            raise InvalidArgumentError(f"the DataFrame has {len(given)} rows. Pass one, such as frame.iloc[0].")
        given = given.astype(object).iloc[0]
    if not isinstance(given, Mapping | pd.Series):
        raise InvalidArgumentError('it takes labels with their values, such as {"Name": "Ada"} or frame.iloc[0].')
    if len(given) > MAX_VALUES:
        raise InvalidArgumentError(f"there are more than {MAX_VALUES:,} values. Fill the form in parts.")
    values = {}
    for key, value in given.items():
        label = key if isinstance(key, By | Element) else str(key)
        if label in values:
            raise InvalidArgumentError(f"{label!r} is given twice. Use a dict, with bl.by(label=..., nth=...) as keys.")
        if not (pd.api.types.is_scalar(value) and pd.isna(value)):
            values[label] = _plain(value)
    return values


def _plain(value: Any) -> Any:
    """A row holds numpy's types, and a column of whole numbers with a gap holds floats."""
    if hasattr(value, "tolist") and getattr(getattr(value, "dtype", None), "kind", None) != "M":
        value = value.tolist()
    return int(value) if isinstance(value, float) and value.is_integer() else value


def as_yes_or_no(value: Any) -> bool:
    word = folded(str(value))
    if word not in _YES + _NO:
        raise InvalidArgumentError(f"it is a checkbox or switch, and {value!r} is no yes or no. Pass True or False.")
    return word in _YES


async def find_control(inputs: Input, label: Any, value: Any, within: Target | None) -> Control:
    """A field may have only a placeholder, and a group only a legend, so a name is tried after a label."""
    target: Target = label
    if isinstance(label, str):
        target, named = by(label=label, within=within), by(name=label, within=within)
        if not await locate_all(inputs.page, inputs.refs, target):
            for node in await locate_all(inputs.page, inputs.refs, named):
                if await _kind_of(inputs, node, value):
                    target = named
            for node in await locate_all(inputs.page, inputs.refs, target, hidden_too=True):
                if await _kind_of(inputs, node, value) == "file":  # File inputs are usually hidden.
                    return Control(target, "file")
    node = await locate(inputs.page, inputs.refs, target)
    kind = await _kind_of(inputs, node, value)
    if kind is None:
        words = f"{node.element.description} is no field, list or checkbox. Use bl.by(...) for the control as the key."
        raise NotYet(NotFoundError(words))
    return Control(target, kind)


async def _kind_of(inputs: Input, node: Node, value: Any) -> Kind | None:
    frame = node.frame
    if "id" in await frame.run("examineUpload", node.id):
        return "file"
    field = await frame.run("examineField", node.id)
    if "id" in field and moment_of(value):
        return "field"
    await custom_controls.read_states(node)
    # A switch's knob on its track looks like a slider's.
    may_be_switch = field.get("type") == "slider" and (isinstance(value, bool) or node.element.role == "switch")
    if ("id" not in field or may_be_switch) and "id" in await frame.run("examineCheckable", node.id):
        return "checkbox"
    if "id" not in field and await checkboxes_in(inputs, node.element):
        return "checkboxes"
    if shown := await selection.shown_choices(node):
        return "suggesting field" if shown.takes_free_text else "list"
    return "field" if "id" in field or moment_of(value) else None


async def checkboxes_in(inputs: Input, group: Target) -> list[Node]:
    return await locate_all(inputs.page, inputs.refs, by(role="checkbox", within=group))


async def suggestion_for(inputs: Input, text: str) -> Node | None:
    """The one suggestion that the page offers with just that text."""
    await wait_after_input(inputs.page, inputs.page.frames.main)
    options = await locate_all(inputs.page, inputs.refs, by(role="option", name=text))
    return options[0] if len(options) == 1 else None


async def held_by(inputs: Input, control: Control) -> Any:
    """What a person would see in it: text, labels, True or False. None if it has gone."""
    nodes = await locate_all(inputs.page, inputs.refs, control.target, hidden_too=control.kind == "file")
    if not nodes:
        return None
    node = nodes[0]
    if control.kind == "checkbox":
        await custom_controls.read_states(node)
        return (await node.frame.run("examineCheckable", node.id)).get("checked") == "true"
    if control.kind == "checkboxes":
        boxes = await checkboxes_in(inputs, node.element)
        return [box.element.name for box in boxes if "checked" in box.element.states]
    if control.kind == "list":
        return sorted(await selection.chosen_labels(node) or [])
    if control.kind == "file":
        return True  # Pages empty the input once they have read it.
    return await _text_in(inputs, node)


async def _text_in(inputs: Input, node: Node) -> str:
    field = await node.frame.run("examineField", node.id)
    if field.get("type") in editors.EDITOR_TYPES:
        return await editors.text_of(inputs, node.frame, field)
    if field.get("type") == "slider":
        return await sliders.value_of(inputs, node, field["id"])
    if field.get("secret"):
        return "•" * int(await node.frame.run("lengthOfField", field["id"]))
    if field.get("value") is not None:
        return str(field["value"])
    return str(await node.frame.run("visibleText", node.id))


def still_holds(before: Any, now: Any) -> bool:
    """Leaving a field may change how its value is written, but not the value."""
    if before == now:
        return True
    if not (isinstance(before, str) and isinstance(now, str) and now.strip()):
        return False
    if readings(before) and readings(now):
        return bool(readings(before) & readings(now))
    return bool(text_comparison.essence(before)) and text_comparison.agrees(before, now)
