import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from browserlab.extract.stitching import RowStitcher
from browserlab.extract.views import Column, ColumnKey, Line, Span, Track, View

KEY = ColumnKey("Value", 0)
HEIGHT, IN_PORT = 20, 6


def view_of(values, position):
    first = position // HEIGHT
    spans = [Span(at * HEIGHT - position, (at + 1) * HEIGHT - position) for at in range(len(values))]
    lines = [Line(spans[at], {KEY: values[at]}, element_id=at % 7) for at in range(len(values))]
    down = Track("own", Span(0, IN_PORT * HEIGHT), Span(-position, len(values) * HEIGHT - position), position)
    return View([Column(KEY, ("Value",), Span(0, 100))], lines[first : first + IN_PORT + 1], down=down)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from("abc"), min_size=IN_PORT, max_size=60), st.data())
@pytest.mark.slow
def test_overlapping_views_give_every_row_once_however_alike_the_rows_are(values, data):
    rows, position, end = RowStitcher(), 0, (len(values) - IN_PORT) * HEIGHT
    assert rows.add(view_of(values, 0))
    while position < end:
        position = min(end, position + data.draw(st.integers(1, (IN_PORT - 1) * HEIGHT)))
        assert rows.add(view_of(values, position))
    assert ([line.texts[KEY] for line in rows.lines], rows.pinned) == (values, [])


def test_a_view_that_leaves_a_gap_or_disagrees_does_not_join():
    values = [str(number) for number in range(40)]
    rows = RowStitcher()
    rows.add(view_of(values, 0))
    assert not rows.add(view_of(values, 10 * HEIGHT))
    assert not rows.add(view_of([f"{value}0" for value in values], 3 * HEIGHT))
