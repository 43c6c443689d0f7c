"""What a list shows as chosen, and whether that is what was wanted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from browserlab.cdp.session import Json
from browserlab.interact.targets import folded


class Choice(NamedTuple):
    label: str
    is_option: bool = True
    """Whether the list is known to offer this very label. It may be a summary, such as "4 selected"."""
    is_chip: bool = False
    remove_button: int | None = None
    """The id of the icon that removes it."""


@dataclass(frozen=True)
class ShownChoices:
    choices: Sequence[Choice]
    values: Sequence[str] = ()
    """Those of the chosen native options or radio buttons."""
    more: int = 0
    """How many more choices it says there are, as in "+2"."""
    is_multiple: bool = False
    is_typed: bool = False
    """The one choice is the text of an editable field, so it may not have been taken yet."""
    takes_free_text: bool = False
    """It looks like a text field with suggestions: editable, with no arrow, chips or hidden <select>."""

    @classmethod
    def of_options(cls, options: list[Json], *, is_multiple: bool) -> "ShownChoices":
        chosen = [option for option in options if option["selected"]]
        choices = [Choice(option["label"]) for option in chosen if option["label"]]
        return cls(choices, [option["value"] for option in chosen], is_multiple=is_multiple)

    @classmethod
    def of_drawn_list(cls, reply: Json) -> "ShownChoices":
        return cls(
            [Choice(each["label"], each["isOption"], each["isChip"], each["cross"]) for each in reply["choices"]],
            reply["values"],
            reply["more"],
            reply["multiple"],
            reply["isTyped"],
            reply["takesFreeText"],
        )

    @property
    def labels(self) -> list[str]:
        return [choice.label for choice in self.choices]

    @property
    def is_complete(self) -> bool:
        """Whether each choice can be read from the closed list."""
        return not self.more and all(choice.is_option or choice.is_chip for choice in self.choices)

    @property
    def description(self) -> str:
        if not self.choices:
            return "nothing"
        return f"{self.labels} and {self.more} more" if self.more else str(self.labels)

    def has(self, label: str) -> bool:
        return folded(label) in map(folded, self.labels)

    def others(self, wanted: Sequence[str]) -> list[Choice]:
        keep = set(map(folded, wanted))
        return [choice for choice in self.choices if folded(choice.label) not in keep]

    def are(self, wanted: Sequence[str]) -> bool:
        """Whether it shows just these labels or values, in any order, apart or joined with commas."""
        if self.more:
            return False
        if set(map(folded, wanted)) == set(map(folded, self.labels)):
            return True
        if len(wanted) > 1 and _comma_parts(wanted) == _comma_parts(self.labels):
            return True
        return bool(wanted) and set(wanted) == set(self.values)


def _comma_parts(labels: Sequence[str]) -> list[str]:
    return sorted(folded(part) for label in labels for part in re.split("[,;]", label))
