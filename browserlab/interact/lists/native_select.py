"""Selecting from a native <select>, and finding an option by its label or value."""

import contextlib
import difflib
from collections.abc import Sequence

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.deadline import NotYet
from browserlab.errors import AmbiguousTargetError, InputError, InvalidArgumentError, NotActionableError, NotFoundError
from browserlab.interact.actionability import aim, run_checked
from browserlab.interact.elements import Node
from browserlab.interact.input import Input
from browserlab.interact.outcome_watcher import PAGE_MOVED_ON

_LISTED = 12


async def choose(inputs: Input, node: Node, listing: Json, wanted: Sequence[str], *, force: bool) -> str:
    """Select options of the native list that `examineSelect` described, and return the labels that are then chosen."""
    if not wanted and not listing["multiple"]:
        wanted = [option["label"] for option in listing["options"] if not option["value"]][:1]
    if len(wanted) != 1 and not listing["multiple"]:
        raise InvalidArgumentError("the list takes exactly one option.")
    if not force:
        await aim(inputs, Node(node.frame, listing["id"], node.element), enabled=True)
    return await _choose_at(node, listing, sorted({option_index(listing["options"], each) for each in wanted}))


async def choose_offered(inputs: Input, node: Node, offered: Json) -> str:
    """Select the very option that `optionsInPopup` gave, though others may have its label and its value."""
    listing = await run_checked(inputs, node.frame, "examineSelect", node.id)
    options, wanted = listing["options"], (offered["label"], offered["value"])
    same = [index for index, each in enumerate(options) if (each["label"], each["value"]) == wanted]
    enabled = [index for index in same if not options[index]["disabled"]]
    if not enabled:
        raise NotFoundError(f"it no longer offers {offered['label']!r}. Open the list again.")
    return await _choose_at(node, listing, [offered["index"] if offered["index"] in enabled else enabled[0]])


def name_of_option(options: list[Json], option: Json) -> str:
    """What `select` takes for an option: its label, or its value if the label is that of another too."""
    values = {each["value"] for each in options if each["label"] == option["label"]}
    return str(option["value"] if len(values) > 1 else option["label"])


async def _choose_at(node: Node, listing: Json, indexes: list[int]) -> str:
    labels = [listing["options"][index]["label"] for index in indexes]
    deadline.current().next_step()
    with contextlib.suppress(*PAGE_MOVED_ON):
        verdict = await node.frame.run("chooseOptions", {"id": listing["id"], "indexes": indexes})
        if "problem" in verdict:
            raise NotYet(NotFoundError("the page keeps replacing it. Wait for the page to settle."))
        if verdict["chosen"] != labels:
            raise InputError(f"the page changed the choice to {verdict['chosen']}. Look for a message on the page.")
    return ", ".join(labels)


def labels_of(listing: Json, wanted: Sequence[str]) -> list[str]:
    """With a label in place of each value that a native list knows."""
    options = listing["options"]
    return [options[found[0]]["label"] if (found := options_named(options, each)) else each for each in wanted]


def options_named(options: list[Json], wanted: str) -> list[int]:
    folded = " ".join(wanted.split()).casefold()
    by_value = [index for index, option in enumerate(options) if option["value"] == wanted]
    by_label = [index for index, option in enumerate(options) if option["label"] == wanted]
    loosely = [index for index, option in enumerate(options) if option["label"].casefold() == folded]
    # What a person sees wins: in a list of months, the option labelled "1" may have the value "0".
    by_part = [index for index, option in enumerate(options) if wanted in option.get("names", ())]
    return by_label or by_value or loosely or by_part


def option_index(options: list[Json], wanted: str) -> int:
    matches = options_named(options, wanted)
    if not matches:
        labels = [option["label"] for option in options]
        offered = str(labels)
        if len(labels) > _LISTED:
            offered = f"{difflib.get_close_matches(wanted, labels, _LISTED, 0)} and {len(labels) - _LISTED} more"
        raise NotYet(NotFoundError(f"it has no option {wanted!r}. Use a label or a value; it offers {offered}."))
    if len(values := {options[index]["value"] for index in matches}) > 1:
        raise AmbiguousTargetError(f"several options are labelled {wanted!r}. Name one by its value: {sorted(values)}.")
    enabled = [index for index in matches if not options[index]["disabled"]]
    if not enabled:
        raise NotYet(NotActionableError(f"its option {wanted!r} is disabled. Choose another.", "disabled"))
    return enabled[0]
