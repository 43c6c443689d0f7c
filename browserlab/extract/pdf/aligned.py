"""Tables without rules between their columns: runs of lines whose phrases line up."""

import itertools
import re

from browserlab.extract.pdf.columns import columns_of, fits, heading_spans, overlapped, place
from browserlab.extract.pdf.drawing import Rule
from browserlab.extract.pdf.headers import header_depth, is_label
from browserlab.extract.pdf.lines import Line
from browserlab.extract.pdf.listings import is_code, is_contents
from browserlab.extract.pdf.regions import is_prose
from browserlab.extract.pdf.rows import Column, Part, PlacedLine, RowGrouper, RowLines, has_records, is_value, row_of
from browserlab.extract.pdf.runs import runs_of

_LIST_MARK = re.compile(r"\W|[(\[]?(\d+(\.\d+)*|[a-zA-Z]|[ivx]+)[.)\]]|\d+(\.\d+)+")


def with_aligned_parts(lines: list[Line], rules: list[Rule], before: Part | None) -> list[Line | Part]:
    """A region's lines, with tables in the place of theirs. `before` is a table that it may begin with the rest of."""
    items: list[Line | Part] = []
    done = 0
    for run in runs_of(lines, rules, before.columns if before else None):
        own = lines[run.start : run.end]
        if not run.known_columns and (is_code(own) or is_contents(own, lines[done : run.start])):
            continue
        if part := _part(own, rules, run.known_columns):
            items += [*lines[done : run.start], part]
            done = run.end
    return items + lines[done:]


def _part(lines: list[Line], rules: list[Rule], known: list[Column] | None) -> Part | None:
    upper = _upper_header_lines(lines)
    columns = columns_of(lines[upper:])
    if (
        known
        and len(columns) <= len(known)
        and all(fits(line, known) for line in lines[upper:] if len(line.phrases) > 1)
    ):
        columns = known
    if len(columns) < 2:
        return None
    placed = [place(line, columns) for line in lines]
    width = columns[-1].x1 - columns[0].x0
    dividers = [rule for rule in rules if min(rule.end, columns[-1].x1) - max(rule.start, columns[0].x0) > width * 0.7]
    bands = _bands(placed, dividers)
    groups = _row_lines(bands, RowGrouper(placed[upper:], columns), upper)
    rows = [row_of(group, len(columns)) for group in groups]
    band_ends = {band[-1] for band in bands[:-1]}
    for row, group in zip(rows, groups, strict=True):
        row.is_set_off = group[-1] in band_ends
        row.is_wide = _is_wide(group, columns) and group[0] not in placed[:upper]
    for at in range(min(len(rows) - 1, upper)):
        if groups[at][-1] in placed[:upper]:
            rows[at].cells = _spread(groups[at], groups[at + 1], columns, rules)
    part = Part(rows, columns, lines[0].top)
    return part if columns is known or _is_table(part, placed, has_rules=len(bands) > 1) else None


def _upper_header_lines(lines: list[Line]) -> int:
    """How many lines stand above the header's fullest one. They may span columns, so they do not define any."""
    labels = list(itertools.takewhile(lambda line: all(is_label(each.text) for each in line.phrases), lines[:4]))
    counts = [len(line.phrases) for line in labels]
    if not counts:
        return 0
    fullest = counts.index(max(counts))
    has_values = any(is_value(phrase.text) for line in lines[fullest + 1 :] for phrase in line.phrases)
    return fullest if has_values or labels[fullest].is_bold else 0


def _bands(placed: list[PlacedLine], dividers: list[Rule]) -> list[list[PlacedLine]]:
    bands = [[placed[0]]]
    for above, below in itertools.pairwise(placed):
        if any(above.line.baseline < rule.position < below.line.baseline - below.line.size / 2 for rule in dividers):
            bands.append([])
        bands[-1].append(below)
    return bands


def _row_lines(bands: list[list[PlacedLine]], grouper: RowGrouper, upper: int) -> list[RowLines]:
    lines = [line for band in bands for line in band]
    below = [rest for band in bands if (rest := [line for line in band if line not in lines[:upper]])]
    grouped = [grouper.rows(band) for band in below]
    rules_each_row = len(below) > 3 and sum(map(has_records, grouped)) < len(below) / 4
    rows: list[RowLines] = []
    for band, groups in zip(below, grouped, strict=True):
        is_one_row = rules_each_row and not has_records(groups) and len({line.line.is_bold for line in band}) == 1
        rows += [band] if is_one_row else groups
    # The first column's heading is often centred beside the levels of the others.
    rows[0] = [line for line in lines[:upper] if set(line.cells) == {0}] + rows[0]
    return [[line] for line in lines[:upper] if set(line.cells) != {0}] + rows


def _is_wide(group: RowLines, columns: list[Column]) -> bool:
    """A section's heading: one phrase, in bold or across columns."""
    line = group[0].line
    if len(group) > 1 or len(group[0].cells) > 1:
        return False
    under = overlapped(line.phrases[0], columns)
    return len(under) > 1 or (under == [0] and (line.is_bold or line.text.endswith(":")))


def _spread(group: RowLines, below: RowLines, columns: list[Column], rules: list[Rule]) -> list[str]:
    """The cells of a header's upper line, with each heading in all the columns that it stands over."""
    line = group[0].line
    under = [rule for rule in rules if line.baseline < rule.position < line.baseline + line.size * 1.2]
    words = {word.order: word for each in below for word in each.line.words}
    cells = [""] * len(columns)
    for phrase, span in zip(line.phrases, heading_spans(line, columns, under), strict=True):
        own = overlapped(phrase, columns)
        following = words.get(phrase.words[-1].order + 1)
        is_wrapped = len(own) == 1 and following and columns[own[0]].x0 <= following.x0 < columns[own[0]].x1
        for column in own if is_wrapped or (len(own) == 1 and _has_distinct_cells(below) and not under) else span:
            cells[column] = phrase.text
    return cells


def _has_distinct_cells(row: RowLines) -> bool:
    """Headings that all differ need no group to tell them apart, so what is above one is its own first line."""
    texts = [phrase.text for line in row for phrase in line.cells.values()]
    return len(texts) > 1 and len(set(texts)) == len(texts)


def _is_table(part: Part, placed: list[PlacedLine], *, has_rules: bool) -> bool:
    full = [row for row in part.rows if sum(map(bool, row.cells)) > 1]
    has_header = header_depth(part.rows) > 0
    if len(full) < (2 if has_header and (has_rules or len(part.columns) > 2 or part.rows[0].is_bold) else 3):
        return False
    if len(part.columns) == 2 and not has_header and all(_LIST_MARK.fullmatch(row.cells[0]) for row in full):
        return False
    crossing = [each for each in placed if any(len(overlapped(p, part.columns)) > 1 for p in each.cells.values())]
    if len(crossing) > max(2, len(placed) / 3):
        return False
    has_values = any(is_value(cell) for row in full for cell in row.cells)
    return has_rules or (has_header and has_values) or not is_prose([each.line for each in placed], 2)
