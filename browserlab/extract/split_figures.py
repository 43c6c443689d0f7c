"""Financial statements give a figure's currency, closing bracket and percent sign cells of their own."""

import re
from collections.abc import Sequence

_BEFORE = re.compile(r"\(?[A-Z]{0,2}[$€£¥₹]\s?\(?|\(")
_AFTER = re.compile(r"\)|\)?\s?[%€]\)?")


def join_split_figures(
    rows: list[Sequence[str]], names: list[str], body: list[int], foot: list[int]
) -> tuple[list[Sequence[str]], list[str]]:
    """The rows and names with such cells moved to their figure, which leaves their columns blank and unnamed."""
    names, has_joined = list(names), False
    for affix, step in ((_BEFORE, 1), (_AFTER, -1)):
        for column in range(len(names)):
            figure = column + step
            if not 0 <= figure < len(names) or names[column] not in ("", names[figure]):
                continue
            if not _holds_only(affix, [rows[at] for at in body], column, figure):
                continue
            rows = list(rows)
            for at in body + foot:
                row = list(rows[at])
                if affix.fullmatch(row[column]) and row[column] != row[figure]:
                    row[figure] = row[column] + row[figure] if step == 1 else row[figure] + row[column]
                row[figure], row[column] = row[figure] or row[column], ""
                rows[at] = row
            names[column] = ""
            has_joined = True
    if has_joined:  # A period without losses has a column for the bracket all the same.
        for column in range(1, len(names)):
            if names[column] == names[column - 1] and not any(rows[at][column] for at in body):
                names[column] = ""
    return rows, names


def _holds_only(affix: re.Pattern[str], rows: list[Sequence[str]], column: int, figure: int) -> bool:
    """Whether the other column has figures, and this one nothing but their affixes, blanks, or cells that span both."""
    if not all(not row[column] or row[column] == row[figure] or affix.fullmatch(row[column]) for row in rows):
        return False
    has_affix = any(affix.fullmatch(row[column]) for row in rows)
    return has_affix and any(re.search(r"\d", row[figure]) for row in rows)
