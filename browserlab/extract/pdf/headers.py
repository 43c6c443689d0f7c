"""Which of a table's first rows are its header. A PDF does not say."""

import re

from browserlab.extract.pdf.rows import Row, is_value

_YEAR = re.compile(r"(19|20)\d\d([/–-]\d{2,4})?")
_NO_VALUE = re.compile(r"(?i)\W*|n/?a|none|null|tb[ad]|unknown|free|nil")


def header_depth(rows: list[Row]) -> int:
    """How many rows, titles included, show by their style or their words that they are a header. Maybe none."""
    start = next((at for at, row in enumerate(rows) if not row.is_wide), len(rows))
    if start == len(rows) or not _is_header(rows[start], rows[start + 1 :]):
        return 0
    end = start + 1
    while end < min(start + 4, len(rows) - 1) and _is_next_level(rows[end - 1], rows[end], rows[end + 1 :]):
        end += 1
    return end


def may_be_header(row: Row) -> bool:
    """Whether it is different words, one for each column."""
    is_named = all(row.cells[1:]) and len(set(row.cells)) == len(row.cells)
    return is_named and not any(map(is_value, row.cells)) and not row.cells[0].endswith(":")


def is_label(text: str) -> bool:
    return not is_value(text) or bool(_YEAR.fullmatch(text))


def _is_header(row: Row, below: list[Row]) -> bool:
    body = [each for each in below[:40] if not each.is_wide]
    if row.is_bold and sum(each.is_bold for each in body) <= len(body) / 2:
        return not (row.cells[0] and any(re.search(r"\d[.,]\d\d\b(?![.,])", each) for each in row.cells[1:]))
    if not all(map(is_label, row.cells)):
        return _is_ruled_off(row, body)
    is_upper_level = bool(body) and _has_groups(row) and _heads_values(body[0], body[1:])
    return is_upper_level or _is_ruled_off(row, body) or _heads_values(row, body)


def _is_ruled_off(row: Row, body: list[Row]) -> bool:
    return row.is_set_off and len(body) > 2 and not any(each.is_set_off for each in body[:2])


def _heads_values(row: Row, body: list[Row]) -> bool:
    """Whether it has a word over a column of values, or years over values that are none."""
    for column, text in enumerate(row.cells):
        cells = [each.cells[column] for each in body if not _NO_VALUE.fullmatch(each.cells[column])]
        values = [cell for cell in cells if is_value(cell) and not (_YEAR.fullmatch(text) and _YEAR.fullmatch(cell))]
        is_plain_year = _YEAR.fullmatch(text) and sum(bool(_YEAR.fullmatch(each)) for each in row.cells) < 2
        if values and len(values) >= len(cells) * 0.6 and not _NO_VALUE.fullmatch(text) and not is_plain_year:
            return not row.cells[0].endswith(":")
    return False


def _has_groups(row: Row) -> bool:
    return not all(row.cells[1:]) or len(set(row.cells)) < len(row.cells)


def _is_next_level(above: Row, row: Row, body: list[Row]) -> bool:
    if row.is_wide or not any(row.cells[1:]) or not all(map(is_label, row.cells)):
        return False
    is_styled = row.is_bold and not all(each.is_bold for each in body[:3])
    if _has_groups(above) or not above.cells[0]:
        return is_styled or _heads_values(row, body) or _is_ruled_off(row, body)
    return not above.is_set_off and (is_styled or _is_ruled_off(row, body))
