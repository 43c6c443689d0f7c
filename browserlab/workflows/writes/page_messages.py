"""What a page says at one moment: its lines of text, and how each looks."""

import re
from dataclasses import dataclass, field
from typing import Any

from browserlab.page.data_requests import is_sign_in_address
from browserlab.page.frames import Document, Frame

_MAX_SIGN_IN_FIELDS = 3
# For a line that has no colour or markup to go by.
_FAILURE_WORDS = re.compile(
    r"(?i)(?<!no )(?<!without )\b(error|failed|could not|couldn.t|unable to|not saved|invalid|is required|went wrong"
    r"|already (exists|taken|in use)|fehler|fehlgeschlagen|ungültig|existiert bereits|nicht gespeichert|erreur|échec"
    r"|invalide|existe déjà|inválid[oa]|ya existe|já existe|errore|esiste già|ongeldig|mislukt|błąd|ошибка)\b"
    r"|错误|失败|已存在|エラー|失敗|오류|실패"
)


@dataclass(frozen=True)
class Line:
    text: str
    id: int = 0
    is_notice: bool = False
    """Whether it is in a live region, a toast or the like."""
    is_alert: bool = False
    is_marked_error: bool = False
    is_red: bool = False
    is_success: bool = False
    is_of_field: bool = False
    """Whether a field that is marked invalid points to it."""
    is_in_form: bool = False
    is_in_list: bool = False

    @classmethod
    def of(cls, reported: dict[str, Any]) -> "Line":
        return cls(**{re.sub("([A-Z])", r"_\1", key).lower(): value for key, value in reported.items()})

    @property
    def is_error(self) -> bool:
        """A table's or a list's own red entries, such as "Overdue", are none."""
        if self.is_in_list and not self.is_in_form:
            return False
        return self.is_marked_error or (self.is_red and self.is_notice)

    def may_be_error(self, own_words: str) -> bool:
        """`own_words` is its text without the row's values."""
        if self.is_error:
            return True
        if self.is_success or (self.is_in_list and not self.is_in_form):
            return False
        return self.is_red or bool(_FAILURE_WORDS.search(own_words))


@dataclass(frozen=True)
class PageView:
    url: str = ""
    document: Document | None = None
    lines: list[Line] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    """What its fields hold, without the secret ones."""
    asks_for_password: bool = False
    field_count: int = 0

    @classmethod
    def of(cls, frame: Frame, reported: dict[str, Any]) -> "PageView":
        lines = [Line.of(each) for each in reported["lines"]]
        return cls(
            frame.url, frame.document, lines, reported["values"], reported["asksForPassword"], reported["fieldCount"]
        )

    @property
    def is_sign_in(self) -> bool:
        if self.field_count > _MAX_SIGN_IN_FIELDS:
            return False
        return self.asks_for_password or is_sign_in_address(self.url)

    def lines_since(self, earlier: "PageView") -> list[Line]:
        """Those that are new or have turned into errors. In one document, so is a notice that was put up again."""
        known = {(each.text, each.is_error) for each in earlier.lines}
        ids = {each.id for each in earlier.lines}

        def is_new(line: Line) -> bool:
            if (line.text, line.is_error) not in known:
                return True
            return line.is_notice and self.document is earlier.document and line.id not in ids

        return list(filter(is_new, self.lines))


async def view_of(frame: Frame) -> PageView:
    return PageView.of(frame, await frame.run("pageMessages"))
