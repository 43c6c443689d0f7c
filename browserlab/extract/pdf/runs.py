"""Where a table without vertical rules begins and ends among a region's lines."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from browserlab.extract.pdf.columns import columns_of, fits, overlapped
from browserlab.extract.pdf.drawing import Rule
from browserlab.extract.pdf.headers import is_label
from browserlab.extract.pdf.lines import CAPTION, Line
from browserlab.extract.pdf.rows import Column, is_value

# In multiples of the font's size.
_WIDEST_GAP = 3.5
_WRAP_GAP = 0.65


class Run(NamedTuple):
    start: int
    end: int
    known_columns: list[Column] | None
    """Those of the table on the page before, if it may go on here."""


def runs_of(lines: list[Line], rules: list[Rule], known: list[Column] | None) -> Iterator[Run]:
    done = 0
    while (first := next((at for at in range(done, len(lines)) if len(lines[at].phrases) > 1), None)) is not None:
        last = _last_full_line(lines, first)
        columns = columns_of(lines[first : last + 1])
        start = _start(lines, first, done, columns, rules)
        continues = known is not None and done == 0 and fits(lines[first], known)
        if known and continues and all(_is_rest_of_cell(line, known) for line in lines[:start]):
            start = 0
        done = _end(lines, last, known if known and continues else columns, rules)
        yield Run(start, done, known if continues else None)


def _gap(above: Line, below: Line) -> float:
    return (below.top - above.bottom) / min(above.size, below.size)


def _is_same_size(one: Line, other: Line) -> bool:
    return max(one.size, other.size) < min(one.size, other.size) * 1.15


def _last_full_line(lines: list[Line], first: int) -> int:
    last = first
    for at in range(first + 1, len(lines)):
        line = lines[at]
        if _gap(lines[at - 1], line) > _WIDEST_GAP:
            break
        if len(line.phrases) == 1:
            if line.size > lines[last].size * 1.15 or CAPTION.match(line.text):
                break
        elif _goes_on(lines[first : last + 1], lines[last + 1 : at], line, lines[at + 1 : at + 2]):
            last = at
        else:
            break
    return last


def _goes_on(table: list[Line], between: list[Line], line: Line, following: list[Line]) -> bool:
    """Whether a line of several phrases belongs to the table above it."""
    gaps = [_gap(*pair) for pair in itertools.pairwise(table)]
    gap = max(_gap(*pair) for pair in itertools.pairwise([table[-1], *between, line]))
    onwards = [_gap(line, each) for each in following if len(each.phrases) > 1]
    is_apart = gap > max(gaps or onwards or [1.5]) + 0.5
    begins_in_bold = line.is_bold and len(table) > 1 and not any(each.is_bold for each in table[:1] + table[-1:])
    if not (is_apart or between or begins_in_bold):
        return True
    full = [each for each in table if len(each.phrases) > 1]
    columns = columns_of(full[-30:])
    across = [each for each in between if len(overlapped(each.phrases[0], columns)) > 1]
    if len(across) > 1 or any(len(each.words) > 7 or each.text.endswith(".") for each in across):
        return False
    if not is_apart and not across and _is_drawn_amid([table[-1], *between, line]):
        return True
    is_header_so_far = len(full) < 3 and all(is_label(each.text) for row in full for each in row.phrases)
    is_first_row = len(line.phrases) <= len(full[-1].phrases) + 1 and any(is_value(each.text) for each in line.phrases)
    if is_header_so_far and (not is_apart or (is_first_row and gap < 2)) and not across:
        return True
    return fits(line, columns) and not _is_new_header(line, full, columns, is_apart=is_apart)


def _is_drawn_amid(lines: list[Line]) -> bool:
    """Whether their words are drawn in turns, as those of wrapped cells are."""
    orders = [[word.order for word in line.words] for line in lines]
    return any(min(below) < max(above) for above, below in itertools.pairwise(orders))


def _is_new_header(line: Line, table: list[Line], columns: list[Column], *, is_apart: bool) -> bool:
    if len(table) < 2 or not all(is_label(phrase.text) for phrase in line.phrases):
        return False
    if line.text == table[0].text or (line.is_bold and not table[-1].is_bold):
        return True
    values = {at for each in table[-3:] for p in each.phrases if is_value(p.text) for at in overlapped(p, columns)}
    over_values = [each for each in line.phrases if values.intersection(overlapped(each, columns))]
    return is_apart and any(len(each.text) > 2 and each.text.lower() != "n/a" for each in over_values)


def _has_rule_between(above: Line, below: Line, columns: list[Column], rules: list[Rule]) -> bool:
    return any(
        above.baseline < rule.position < below.baseline and rule.covers(columns[0].x1) and rule.covers(columns[-1].x0)
        for rule in rules
    )


def _start(lines: list[Line], first: int, done: int, columns: list[Column], rules: list[Rule]) -> int:
    """Takes in the lines above that are a heading of some columns, or the top of a tall cell."""
    start = first
    while start > done:
        line, below = lines[start - 1], lines[start]
        if not _is_same_size(line, below) or CAPTION.match(line.text) or _has_rule_between(line, below, columns, rules):
            break
        is_centred_title = abs(line.x0 + line.x1 - columns[0].x0 - columns[-1].x1) < line.size * 2
        is_heading = line.x0 > columns[0].x1 and line.x1 < columns[-1].x1 + line.size and not is_centred_title
        is_in_cell = len(overlapped(line.phrases[0], columns)) < 2 and _is_drawn_amid([line, below])
        gap = _gap(line, below)
        if not (gap < -0.1 or (is_in_cell and gap < _WRAP_GAP) or (is_heading and gap < 1.3 and start == first)):
            break
        start -= 1
    return start


def _is_rest_of_cell(line: Line, columns: list[Column]) -> bool:
    under = overlapped(line.phrases[0], columns)
    return len(under) == 1 and not line.is_bold and (under != [0] or line.text[0].islower())


def _end(lines: list[Line], last: int, columns: list[Column], rules: list[Rule]) -> int:
    """Takes in the lines below that are the rest of a cell, or a row with one cell."""
    end = last + 1
    row_gap = _gap(lines[last - 1], lines[last]) if last else 0
    while end < len(lines) and len(lines[end].phrases) == 1:
        above, line = lines[end - 1], lines[end]
        under, gap = overlapped(line.phrases[0], columns), _gap(above, line)
        if len(under) != 1 or not _is_same_size(above, line) or CAPTION.match(line.text):
            break
        is_wrapped = gap < _WRAP_GAP and not _has_rule_between(above, line, columns, rules)
        is_in_cell = under != [0] or line.text[0].islower() or _is_drawn_amid([lines[last], line])
        is_ruled_in = any(
            0 < rule.position - line.baseline < line.size * 1.2 and rule.covers(line.x0) for rule in rules
        )
        if not ((is_wrapped and is_in_cell) or (is_ruled_in and gap < row_gap + 0.3)):
            break
        end += 1
    return end
