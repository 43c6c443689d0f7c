"""Typing a number, letting the page commit it, and comparing it as a number."""

import re
from dataclasses import dataclass
from decimal import Decimal

from browserlab.cdp.session import Json
from browserlab.errors import InputError
from browserlab.interact.after_input import leave_field, wait_after_input
from browserlab.interact.forms import text_comparison
from browserlab.interact.forms.number_parsing import DECIMAL_MARKS, is_bare_number, readings
from browserlab.interact.forms.text_fields import TextEntry
from browserlab.interact.outcome_watcher import PAGE_MOVED_ON
from browserlab.interact.typed_secrets import is_confidential


def takes_number(field: Json, text: str) -> bool:
    """Whether the text is a number to this field, and not a code or the start of a search."""
    if field["type"] not in ("text", "number", "tel") or field["maxLength"] == 1 or is_confidential(field):
        return False
    return is_bare_number(text) and not field["suggests"]


@dataclass
class NumberEntry:
    entry: TextEntry
    text: str
    is_text: bool
    """Whether the caller gave it as text. It may then be in any notation, or be no quantity at all."""
    will_submit: bool

    async def fill(self) -> str:
        """Type the number, and return what the field shows once the page has taken it."""
        try:
            held = await self._enter(self.text)
            if held and not self._is_right(held) and (other := self._other_spelling(held["value"])):
                self.entry.field |= {"id": held["id"]}
                held = await self._enter(other)
        except PAGE_MOVED_ON:
            return self.text
        if held is None:
            return self.text
        if not self._is_right(held):
            raise InputError(f"after typing, it holds {held['value'][:200]!r}. {self._remedy(held['value'])}")
        # A mark that was there before may be the server's, about an earlier value.
        if held["refusal"] == "range" or (held["refusal"] and not self.entry.field["invalid"]):
            why = "is outside its range" if held["refusal"] == "range" else "the page marks as invalid"
            raise InputError(f"it holds {held['value']!r}, which {why}. Check what the field allows.")
        if not await self.entry.frame.run("returnToField", held["id"]) and self.will_submit:
            raise InputError(f"it holds {held['value']!r}, but the page moved the focus, so Enter was not pressed.")
        return str(held["value"])

    async def _enter(self, text: str) -> Json | None:
        """None if the page has gone on without the field."""
        entry, page = self.entry, self.entry.inputs.page
        below = await entry.frame.run("drawnBelowField", entry.field["id"])
        progress = await entry.type(text)
        if progress is None or not progress["attached"]:
            return None
        is_quantity = entry.field["numeric"] or not self.is_text
        spans_boxes = not progress["inFirstBox"]
        keeps_focus = entry.field["openEdit"] or spans_boxes or (self.will_submit and not is_quantity)
        if not (keeps_focus or entry.field["numeric"]):
            await wait_after_input(page, entry.frame)
            keeps_focus = await entry.frame.run("drawnBelowField", entry.field["id"]) not in (below, None)
        if spans_boxes:
            return {"id": entry.field["id"], "value": progress["value"], "stated": None, "refusal": None}
        if keeps_focus:
            await wait_after_input(page, entry.frame)
            held: Json | None = await entry.frame.run("fieldAfterLeaving", entry.field["id"])
            return held
        return await leave_field(page, entry.frame, entry.field["id"])

    @property
    def _wanted(self) -> set[Decimal]:
        return readings(self.text, DECIMAL_MARKS if self.is_text else ".")

    def _is_right(self, held: Json) -> bool:
        shown = readings(held["value"], self._possible_marks())
        if not shown:  # A mask has made it a phone number or a code.
            return text_comparison.replaced(self.text, held["value"], self.entry.field["value"])
        if len(shown) > 1 and held["stated"] is not None:
            shown = shown & {Decimal(str(held["stated"]))} or shown
        return bool(shown & self._wanted)

    def _possible_marks(self) -> str:
        """The field's decimal mark, judged by what it showed after each key, since "1.234" alone is ambiguous."""
        if self.entry.field["type"] == "number":
            return "."
        for echo in self.entry.echoes:
            if mark := re.search(r"(?<!\d)0([.,])\d", echo.shown):
                return mark[1]
            if echo.sent[-1] in DECIMAL_MARKS and not re.search(r"[.,](?!\d{3})", echo.shown):
                return DECIMAL_MARKS.replace(echo.sent[-1], "")
        return DECIMAL_MARKS

    def _other_spelling(self, held: str) -> str | None:
        """The same number for a mask that wants its sign last, or for a field that has the other decimal mark."""
        has_lost_digits = re.sub(r"\D", "", self.text) not in re.sub(r"\D", "", held)
        if self.text.startswith("-") and "-" in held and has_lost_digits:
            return f"{self.text[1:]}-"
        if len(self._wanted) > 1 or not re.fullmatch(r"-?\d*[.,]\d+", self.text):
            return None
        return self.text.translate(str.maketrans(".,", ",."))

    def _remedy(self, held: str) -> str:
        if limit := self.entry.field["maxLength"]:
            return f"It takes {limit} characters at most."
        has_same_digits = text_comparison.essence(held).lstrip("0") == text_comparison.essence(self.text)
        if has_same_digits and re.search(r"[.,]\d", held):
            return 'It fills from the right, so write all of its decimals, as in "25.00".'
        return "Check what the field accepts."
