"""A grid that draws only what is in sight is read whole and as one state, or the call fails."""

import pytest

import browserlab as bl
from tests.frames import rows

GRID = """<style>.row {position: absolute; display: flex; height: 20px} .row > * {width: 100px}</style>
<div role=grid><div role=row style='display:flex'><b role=columnheader style='width:100px'>Id</b><b role=columnheader style='width:100px'>Stock</b></div>
<div id=port style='height:200px; overflow:auto; position:relative'><div id=room style='height:1200px'></div></div></div>
<script>
let version = 0, drawable = 60, steps = 0, offset = 0;
const row = (n, top, cells = [n, version]) => `<div role=row class=row style='top:${top}px'>${cells.map(each => `<i role=cell>${each}</i>`).join('')}</div>`;
function draw() {
  const top = port.scrollTop + offset, first = Math.floor(top / 20);
  room.innerHTML = Array.from({length: 11}, (_, at) => first + at).filter(n => n < drawable).map(n => row(n, n * 20 - offset)).join('') + extra(top);
}
let extra = () => '';
port.onscroll = draw;
SCRIPT;
draw();
</script>"""


@pytest.fixture
def grid(show):
    return lambda script="": show(GRID.replace("SCRIPT", script))


def stock(version, count=60):
    return [["Id", "Stock"], *([n, version] for n in range(count))]


def test_the_frame_says_what_the_rows_were_compared_with(grid):
    frame = grid().table()
    assert rows(frame) == stock(0)
    assert "The 60 rows fill the room that the scroller keeps for them." in frame.attrs["checks"]


@pytest.mark.slow
def test_a_sweep_starts_again_if_the_rows_change_on_the_way(grid):
    assert rows(grid("port.onscroll = () => { if (++steps === 3) version++; draw() }").table()) == stock(1)


@pytest.mark.slow
def test_rows_that_change_at_every_step_are_an_error_with_the_rows_so_far(grid):
    with pytest.raises(bl.IncompleteError, match="kept changing") as caught:
        grid("port.onscroll = () => { version++; draw() }").table()
    assert caught.value.partial["Stock"].nunique() == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "ticker",
    [
        "setInterval(() => { version++; draw() }, 100)",
        "(function tick() { setTimeout(tick, 40); version++; draw() })()",
    ],
    ids=["interval", "timeouts"],
)
def test_a_ticker_that_is_larger_than_its_window_is_read_as_one_moment_and_goes_on(grid, ticker):
    tab = grid(ticker)
    frame = tab.table()
    version = frame["Stock"][0]
    assert rows(frame) == stock(version)
    assert tab.wait(js=f"version > {version + 3}")


@pytest.mark.slow
def test_a_grid_that_stops_drawing_is_an_error_with_the_rows_so_far(grid):
    with pytest.raises(bl.IncompleteError, match="room for about 60 rows, and drew 35") as caught:
        grid("drawable = 35").table()
    assert rows(caught.value.partial) == stock(0, 35)


def test_a_row_that_stays_put_among_the_rows_is_the_footer_once(grid):
    tab = grid("room.style.height = '1220px'; port.insertAdjacentHTML('beforeend', row(0, 180, ['Sum', 7])); port.onscroll = () => { draw(); port.lastChild.style.top = `${port.scrollTop + 180}px` }")  # fmt: skip
    frame = tab.table()
    assert (rows(frame), frame.attrs["footer"]) == (stock(0), [["Sum", "7"]])


@pytest.mark.slow
def test_a_grid_that_a_script_moves_with_the_wheel_is_read_whole(grid):
    tab = grid("port.style.overflow = 'clip'; room.style.height = ''; port.onwheel = event => { offset = Math.max(0, Math.min(1000, offset + 3 * event.deltaY)); draw() }")  # fmt: skip
    assert rows(tab.table()) == stock(0)


@pytest.mark.parametrize("item", ["#room .row", bl.by(role="row", within="#room")], ids=["css", "by"])
def test_scrape_sweeps_a_virtual_list(grid, item):
    assert grid().scrape(item, {"Id": "i"})["Id"].tolist() == list(range(60))


def test_scrape_sweeps_a_list_of_which_few_rows_are_items(grid):
    tab = grid("port.onscroll = () => { draw(); [...room.children].forEach(each => each.firstChild.textContent % 4 || each.classList.add('fourth')) }; setTimeout(port.onscroll)")  # fmt: skip
    assert tab.scrape(".fourth", {"Id": "i"})["Id"].tolist() == list(range(0, 60, 4))


def test_the_padding_of_a_pane_that_scrolls_is_not_room_for_rows(show):
    body = "".join(f"<tr style='height:35px'><td>{n}<td>0" for n in range(20))
    style = "<style>body {margin: 0} main {height: 100vh; overflow: auto} div {padding: 96px 0 160px}</style>"
    assert rows(show(f"{style}<main><div><table><tr><th>Id<th>Stock{body}</table></div></main>").table()) == stock(
        0, 20
    )


def test_a_grid_whose_hidden_scroller_ignores_the_wheel_is_read_whole(grid):
    assert rows(grid("port.style.overflow = 'hidden'").table()) == stock(0)


@pytest.mark.slow
def test_a_short_list_in_a_tall_wrapper_is_read_as_it_is(show):
    tab = show("<div style='min-height:3000px'><p>1<p>2<p>3</div>")
    assert tab.scrape("p")["text"].tolist() == [1, 2, 3]
    assert tab.eval("scrollY") == 0
