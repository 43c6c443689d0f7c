"""What a date field holds once the page has taken the entry in."""

from typing import NamedTuple

from browserlab.errors import InputError
from browserlab.interact.after_input import wait_after_input
from browserlab.page.frames import Frame
from browserlab.page.page import Page


class FieldValue(NamedTuple):
    shown: str
    is_invalid: bool = False
    message: str = ""

    def accepted(self) -> str:
        """What the field shows, unless the page marks that as wrong."""
        if self.is_invalid:
            message = f" ({self.message[:200]!r})" if self.message else ""
            raise InputError(
                f"it holds {self.shown!r}, which the page marks as invalid{message}. Check what the field allows."
            )
        return self.shown


async def held_by_field(page: Page, frame: Frame) -> FieldValue:
    """Read the field that `beginDateEntry` has described."""
    await wait_after_input(page, frame)
    return FieldValue(**await frame.run("readDateField"))
