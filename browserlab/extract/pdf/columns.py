"""The columns of lines that no rules divide, and the place of each phrase in them."""

import itertools

from browserlab.extract.pdf.drawing import Rule
from browserlab.extract.pdf.lines import Line, Phrase
from browserlab.extract.pdf.rows import Column, PlacedLine

_ALIGNED = 1.5


def columns_of(lines: list[Line]) -> list[Column]:
    """The fullest lines come first, so that a phrase across several columns is known for one."""
    columns: list[Column] = []
    for line in sorted(lines, key=lambda each: -len(each.phrases)):
        for phrase in line.phrases:
            under = overlapped(phrase, columns)
            if not under:
                columns = sorted([*columns, Column(phrase.x0, phrase.x1)])
            elif len(under) == 1:
                x0, x1 = columns[under[0]]
                columns[under[0]] = Column(min(x0, phrase.x0), max(x1, phrase.x1))
    while (at := _false_gutter(lines, columns)) is not None:
        columns[at : at + 2] = [Column(columns[at].x0, columns[at + 1].x1)]
    return columns


def overlapped(phrase: Phrase, columns: list[Column]) -> list[int]:
    x0, x1 = phrase.x0, phrase.x1
    return [at for at, column in enumerate(columns) if x0 < column.x1 and column.x0 < x1]


def _false_gutter(lines: list[Line], columns: list[Column]) -> int | None:
    """The first that no line has text on both sides of, as where a heading is at the left and figures at the
    right; or one that more lines cross than keep to."""
    kept, crossed = [0] * len(columns), [0] * len(columns)
    for line in lines:
        spans = [overlapped(phrase, columns) for phrase in line.phrases]
        filled = {span[0] for span in spans if len(span) == 1}
        for at in filled:
            if at + 1 in filled:
                kept[at] += 1
        for at in (each for span in spans for each in span[:-1] if len(spans) > 1):
            crossed[at] += 1
    false = [at for at in range(len(columns) - 1) if not kept[at] or crossed[at] > kept[at]]
    if len(false) > 1 and false[0] == 0 and lines[0].x0 > columns[0].x1:
        return false[1]  # The first column has no heading.
    return false[0] if false else None


def fits(line: Line, columns: list[Column]) -> bool:
    """Whether each of its phrases has a column of its own."""
    spans = [overlapped(part, columns) for phrase in line.phrases for part in _split(phrase, columns, is_alone=False)]
    own = {span[0] for span in spans if len(span) == 1}
    if len(own) == len(spans):
        return True
    # A total's label may run across columns, and a long figure may be the first in its own.
    odd = [span for span in spans[1:] if len(span) != 1]
    return len(own) >= len(spans) - 1 and bool(own) and (not odd or (odd == [[]] and len(own) > 1))


def place(line: Line, columns: list[Column]) -> PlacedLine:
    cells: dict[int, Phrase] = {}
    for phrase in (part for whole in line.phrases for part in _split(whole, columns, is_alone=len(line.phrases) == 1)):
        column = (overlapped(phrase, columns) or [_nearest(phrase, columns)])[0]
        cells[column] = Phrase(cells[column].words + phrase.words) if column in cells else phrase
    return PlacedLine(line, cells)


def _nearest(phrase: Phrase, columns: list[Column]) -> int:
    return min(range(len(columns)), key=lambda at: max(columns[at].x0 - phrase.x1, phrase.x0 - columns[at].x1))


def _split(phrase: Phrase, columns: list[Column], *, is_alone: bool) -> list[Phrase]:
    """Cells that are only a space apart, told by a word that lines up with its column."""
    for column in (columns[at] for at in overlapped(phrase, columns)[1:]):
        for at, (before, word) in enumerate(itertools.pairwise(phrase.words), 1):
            begins = abs(word.x0 - column.x0) < _ALIGNED / 3 and not is_alone
            ends = abs(word.x1 - column.x1) < _ALIGNED / 3 and word.text[-1].isdigit()
            if before.x1 < column.x0 and (begins or ends):
                return [Phrase(phrase.words[:at]), *_split(Phrase(phrase.words[at:]), columns, is_alone=False)]
    return [phrase]


def heading_spans(line: Line, columns: list[Column], rules_below: list[Rule]) -> list[range]:
    """For each phrase of a header's upper line, the columns that it stands over."""
    cores = [overlapped(phrase, columns) or [_nearest(phrase, columns)] for phrase in line.phrases]
    spans: list[range] = []
    for at, (phrase, core) in enumerate(zip(line.phrases, cores, strict=True)):
        first = min(core[0], spans[-1].stop if spans else 1)
        last = max(core[-1], cores[at + 1][0] - 1 if at + 1 < len(cores) else len(columns) - 1)
        choices = [range(a, b + 1) for a in range(first, core[0] + 1) for b in range(core[-1], last + 1)]
        rule = next((each for each in rules_below if each.covers(phrase.middle)), None)
        if rule and sum(rule.covers(each.middle) for each in line.phrases) == 1 and rule.start > columns[0].x1:
            under = [each for each, column in enumerate(columns) if rule.covers((column.x0 + column.x1) / 2)] or core
            spans.append(range(under[0], under[-1] + 1))
        elif core == [0]:
            spans.append(range(1))
        else:
            spans.append(_aligned_span(phrase, core, choices, columns))
    return spans


def _aligned_span(phrase: Phrase, core: list[int], choices: list[range], columns: list[Column]) -> range:
    if abs(phrase.x0 - columns[core[0]].x0) < _ALIGNED:
        return range(core[0], choices[-1].stop)
    if abs(phrase.x1 - columns[core[-1]].x1) < _ALIGNED:
        return range(choices[0].start, core[-1] + 1)

    def distance_from_middle(span: range) -> float:
        # A cell's padding is unknown: it begins somewhere in the gutter before its text, and ends in the one after.
        left = (columns[max(span.start - 1, 0)].x1 if span.start else columns[0].x0, columns[span.start].x0)
        right = (columns[span[-1]].x1, columns[span.stop].x0 if span.stop < len(columns) else columns[-1].x1)
        return max((left[0] + right[0]) / 2 - phrase.middle, phrase.middle - (left[1] + right[1]) / 2, _ALIGNED * 2)

    return min(choices, key=lambda span: (distance_from_middle(span), -len(span)))
