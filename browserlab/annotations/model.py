"""One annotation."""

import dataclasses
import json
from dataclasses import dataclass, field
from typing import Any, Literal

from browserlab import display
from browserlab.errors import InvalidArgumentError
from browserlab.interact.elements import quoted

Status = Literal["draft", "submitted", "resolved"]

FORMAT = 1
MAX_NOTE = 20_000


@dataclass(frozen=True, repr=False, kw_only=True)
class Annotation:
    """A note, and the element that it is about as it was then.

    >>> annotation = lab.annotations[1]
    >>> annotation.note, annotation.selector
    """

    number: int
    note: str
    status: Status = "draft"
    time: str
    tab: str
    url: str
    frame_url: str | None = None
    """The address of the frame that holds the element, if that is not the page itself."""
    frame_selector: str | None = None
    """The selector of that frame's element, which tells it from others at its address."""
    title: str
    tag: str
    role: str
    name: str
    selector: str
    """CSS that matched it alone. ` >>> ` steps into a shadow root."""
    xpath: str
    attributes: dict[str, str] = field(default_factory=dict)
    styles: dict[str, str] = field(default_factory=dict)
    box: tuple[float, float, float, float]
    """Its place on its page or frame: x, y, width, height."""
    text: str
    nearby: str
    html: str
    picture: str | None = None
    """The name of its cropped picture in the annotations' folder."""
    picture_after: str | None = None

    @property
    def description(self) -> str:
        """The element in a few words: button "Pay".

        >>> annotation.description
        """
        words = self.name or self.text
        kind = self.tag if self.role in ("generic", "none") else self.role
        return f"{kind} {quoted(words, 60)}" if words else kind

    @property
    def line(self) -> str:
        """On one line, for a model.

        >>> print(annotation.line)
        """
        note, selector = (json.dumps(each, ensure_ascii=False) for each in (self.note, self.selector))
        line = (
            f"#{self.number} {self.status}: {note} on {self.description} at {selector} in {self.frame_url or self.url}"
        )
        return " ".join(line.splitlines())

    def to_dict(self) -> dict[str, Any]:
        """Its fields by name.

        >>> annotation.to_dict()["selector"]
        """
        return dataclasses.asdict(self)

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "Annotation":
        """From what `to_dict` gave.

        Args:
            values: The fields by name.

        >>> bl.Annotation.from_dict(annotation.to_dict())
        """
        given: dict[str, Any] = values | {"box": tuple(values["box"])}
        return cls(**given)

    def __repr__(self) -> str:
        return f"<Annotation {self.number} {self.status} on {self.description}: {quoted(self.note, 80)}>"

    def _repr_html_(self) -> str:
        facts = {"note": self.note, "element": self.description, "selector": self.selector, "status": self.status}
        return display.fact_table(f"Annotation {self.number}", facts)


def check_note(note: object) -> str:
    if not isinstance(note, str) or len(note) > MAX_NOTE:
        raise InvalidArgumentError(f"a note is text of up to {MAX_NOTE:,} characters. Pass a shorter string.")
    return note
