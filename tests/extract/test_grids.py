import pandas as pd
import pytest

import browserlab as bl
from tests.frames import rows


def figures(count):
    return [[row * 100 + column for column in range(12)] for row in range(count)]


@pytest.fixture
def grid(lab, site):
    return lambda options: lab.open(f"{site.url}/wide-grid.html?{options}")


@pytest.mark.parametrize(("options", "count"), [("rows=16", 16), ("rows=20&kept", 20), ("rows=3", 3)])
@pytest.mark.slow
def test_a_grid_that_draws_its_cells_bit_by_bit_is_read_whole(grid, options, count):
    tab = grid(options)
    assert rows(tab.table()) == [[f"C{column}" for column in range(12)], *figures(count)]
    assert tab.eval("[grid.scrollLeft, grid.scrollTop]") == [0, 0]


@pytest.mark.slow
def test_groups_of_columns_are_joined_and_a_row_of_filters_is_left_out(grid):
    names = ["C0", *(f"{'Early' if column < 6 else 'Late'} C{column}" for column in range(1, 12))]
    assert rows(grid("rows=9&groups&filters").table()) == [names, *figures(9)]


def test_groups_that_hold_their_headings_are_joined_too(show):
    def group(title, *parts):
        return f"<div role=columngroup aria-title={title}><b>{title}</b><div>{''.join(parts)}</div></div>"

    name, first, second = (f"<div role=columnheader>{each}</div>" for each in ("Name", "Q1", "Q2"))
    head = name + group(2030, first) + group(2031, group("Spring", first), second)
    tab = show(f"<div role=grid><div role=row>{head}</div>{row(2, 'Lamp', 1, 2, 3)}</div>")
    assert rows(tab.table()) == [["Name", "2030 Q1", "2031 Spring Q1", "2031 Q2"], ["Lamp", 1, 2, 3]]


@pytest.mark.slow
def test_a_cell_that_is_never_drawn_is_missing_with_a_warning(grid):
    with pytest.warns(bl.BrowserlabWarning, match="In 1 of the rows"):
        frame = grid("rows=3&hole").table()
    assert pd.isna(frame.loc[1, "C7"])
    assert frame.isna().sum().sum() == 1


def row(index, *cells, role="gridcell"):
    return f"<div role=row aria-rowindex={index}>{''.join(f'<span role={role}>{each}</span> ' for each in cells)}</div>"


HEAD = row(1, "Tea", "Tins", role="columnheader")


def test_pinned_rows_that_are_numbered_by_themselves_replace_no_others(show):
    body = row(2, "Green", 3) + row(3, "Black", 5) + row(4, "White", 1)
    tab = show(
        f"<div role=grid>{HEAD}<div>{row(2, 'Best', 8)}</div>"
        f"<div style='overflow:auto'>{body}</div><div>{row(2, 'Worst', 0)}</div></div>"
    )
    assert tab.table()["Tea"].tolist() == ["Best", "Green", "Black", "White", "Worst"]


def test_the_only_row_of_a_grid_is_not_taken_for_filters(show):
    tab = show(f"<div role=grid>{HEAD}{row(2, '<input value=Green>', '<input value=3>')}</div>")
    assert rows(tab.table()) == [["Tea", "Tins"], ["Green", 3]]


def test_the_stated_number_of_rows_is_told_without_the_header(show):
    tab = show(f"<div role=grid aria-rowcount=31>{HEAD}{row(2, 'Green', 3)}{row(3, 'Black', 5)}</div>")
    with pytest.warns(bl.BrowserlabWarning, match="has 30 rows, and shows 2"):
        tab.table()


ESTIMATING = """<div role=grid><div role=row><span role=columnheader>Tea</span> <span role=columnheader>Tins</span></div>
<div id=port style='height:200px; overflow:auto; overflow-anchor:none'><div id=room style='box-sizing:border-box'></div></div>
</div><script>
function draw() {
  const top = port.scrollTop, end = port.scrollHeight - 200;
  const first = top && Math.round(top / end * 80);
  room.style.height = HEIGHT + 'px';
  room.style.paddingTop = top + 'px';
  room.innerHTML = Array.from({length: 10}, (_, at) => `<div role=row style='height:20px'>
    <span role=gridcell>Tea ${first + at}</span> <span role=gridcell>3</span></div>`).join('');
}
port.onscroll = draw; draw();
</script>"""


@pytest.mark.parametrize("height", [1400, 1800, 2400])
@pytest.mark.slow
def test_a_grid_that_misjudges_the_room_for_its_rows_loses_and_repeats_none(show, height):
    page = ESTIMATING.replace("HEIGHT", str(height))
    assert show(page).table()["Tea"].tolist() == [f"Tea {row}" for row in range(90)]
