"""A grid that was read by position, as the rows that `layout` arranges."""

from collections.abc import Sequence

from browserlab.extract.batches import RowMark, is_total_label
from browserlab.extract.layout import Cells, Grid
from browserlab.extract.sweep import WholeGrid
from browserlab.extract.views import Line


def grid_of(whole: WholeGrid, *, scrolls: bool, links: bool, origin: float | None) -> Grid:
    """`origin` is where the scrolled content begins on the screen, if rows are to be told apart by their elements."""
    lines = [*whole.body, *whole.above, *whole.below]
    rows = [tuple(column.texts[at] or "" for column in whole.columns) for at in range(len(lines))]
    order, kinds = _order_of_rows(whole, rows, scrolls=scrolls)

    depth = max((len(each.column.names) for each in whole.columns), default=0)
    padded = [("",) * (depth - len(each.column.names)) + each.column.names for each in whole.columns]
    header: list[Cells] = list(zip(*padded, strict=True))
    addresses: list[Cells] | None = None
    if links:
        addresses = [("",) * len(whole.columns)] * depth
        addresses += [[column.links[at] for column in whole.columns] for at in order]
    marks = [RowMark(None, 0)] * depth + [_mark_of(lines[at], origin) for at in order]
    return Grid([*header, *(rows[at] for at in order)], "h" * depth + kinds, links=addresses, marks=marks)


def _mark_of(line: Line, origin: float | None) -> RowMark:
    if origin is None:
        return RowMark(None, round(line.span.start))
    return RowMark(line.element_id, round(line.span.start - origin))


def _order_of_rows(whole: WholeGrid, rows: Sequence[Cells], *, scrolls: bool) -> tuple[list[int], str]:
    """The indices of the rows to keep, from the top down, and the kind of each.

    A pinned row that sums up is a footer wherever it is, and so is one that stays below rows that scroll. Any other is
    data, and is kept once.
    """
    body = list(range(len(whole.body)))
    above = range(len(body), len(body) + len(whole.above))
    below = range(above.stop, len(rows))
    kinds = {at: line.kind for at, line in enumerate([*whole.body, *whole.above, *whole.below])}
    data = [rows[at] for at in body if kinds[at] == "b" and any(rows[at])]
    first, last, footers = [], [], []
    for at in (*above, *below):
        nearest = body[: len(above) + 1] if at in above else body[-len(below) - 1 :]
        original = next((each for each in nearest if rows[each] == rows[at]), None)
        if kinds[at] != "w" and _sums_up(rows[at], [row for row in data if row != rows[at]]):
            footers.append(at)
            if original is not None:
                body.remove(original)
        elif original is not None:
            continue
        elif at in above:
            first.append(at)
        elif scrolls and kinds[at] != "w":
            footers.append(at)
        else:
            last.append(at)
    kept = [*first, *body, *last]
    return [*kept, *footers], "".join(kinds[at] for at in kept) + "f" * len(footers)


def _sums_up(row: Cells, data: Sequence[Cells]) -> bool:
    """Whether a row is called a total, or is empty in a column that every row of data fills."""
    is_always_filled = [all(column) for column in zip(*data, strict=True)]
    has_gap = any(is_filled and not cell for cell, is_filled in zip(row, is_always_filled, strict=False))
    return has_gap or any(map(is_total_label, row))


def compare_with_headings(whole: WholeGrid) -> None:
    """Each heading should have cells under it, and cells should have a heading."""
    named = [each for each in whole.columns if each.column.names]
    if not named or not whole.body or whole.mismatch:
        return
    has_data = any(line.kind == "b" and line.filled > 1 for line in whole.body)
    bare = [each for each in named if all(text is None for text in each.texts)]
    unnamed = [each for each in whole.columns if not each.column.names and any(each.texts)]
    if has_data and (len(bare) > len(named) / 2 or (bare and len(unnamed) > 1)):
        whole.mismatch = f"{len(bare)} of its {len(named)} headings have no cells under them"
    else:
        whole.checks.append(f"Cells stand under {len(named) - len(bare)} of the {len(named)} headings.")


def count_rows_with_holes(whole: WholeGrid) -> int:
    """Rows of data in which the grid drew no cell for a column, where it drew one in most other rows."""
    rows = [at for at, line in enumerate(whole.body) if line.kind == "b"]
    usual = [each for each in whole.columns if sum(each.texts[at] is not None for at in rows) > len(rows) / 2]
    written = [at for at in rows if any(each.texts[at] for each in usual)]
    return sum(any(each.texts[at] is None and each.column.names for each in usual) for at in written)
