"""Drags in lists that are written by hand."""

import pytest

import browserlab as bl

LIST = """<ul id=list style='width: 200px'></ul><script>names = ['a', 'b', 'c', 'd'];
    draw = () => list.innerHTML = names.map(name =>
      `<li id=${name} draggable=true style='padding: 12px'><b>⠿</b> <span>Item ${name}</span>`).join('');
    list.ondragstart = event => window.held = event.target.id;
    list.ondragover = event => event.preventDefault();
    list.ondrop = event => {
      const item = event.target.closest('li'), {top, height} = item.getBoundingClientRect();
      const others = names.filter(name => name != held), index = others.indexOf(item.id);
      names = answer(others, event.y > top + height / 2 ? index + 1 : index);
      draw();
    };
    answer = (others, index) => others.toSpliced(index, 0, held); draw()</script>"""


@pytest.mark.parametrize(
    ("source", "destination", "place", "order"),
    [
        ("#a", "#c", None, "bcad"),
        ("#d b", "#b span", None, "adbc"),
        ("#a", "#c", "before", "bacd"),
        ("#d", "#a", "after", "adbc"),
        ("#a", "#b", "before", "abcd"),
    ],
)
def test_an_item_ends_where_it_was_aimed_in_a_list_that_is_redrawn(show, source, destination, place, order):
    tab = show(LIST)
    tab.drag(source, destination, place=place)
    assert tab.eval("names.join('')") == order


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("() => names", "back in its old place: number 1 of 4"),
        ("others => [...others, held]", 'another place: number 4 of 4, after "⠿ Item d"'),
    ],
)
def test_an_item_that_ends_elsewhere_is_an_error_that_says_where(show, answer, words):
    tab = show(f"{LIST}<script>answer = {answer}</script>")
    with pytest.raises(bl.InputError, match=words):
        tab.drag("#a", "#c")


def test_an_item_may_go_into_another_as_a_file_goes_into_a_folder(show):
    tab = show(f"{LIST}<script>answer = others => others</script>")
    tab.drag("#a", "#c")
    assert tab.eval("names.join('')") == "bcd"


def test_an_item_that_slides_under_the_press_is_not_dropped(show):
    tab = show(f"{LIST}<script>list.onmousedown = () => list.style.translate = '0 -42px'</script>")
    with pytest.raises(bl.InputError, match="another was picked up"):
        tab.drag("#b", "#d")
    assert tab.eval("names.join('')") == "abcd"


def test_a_place_needs_a_list_and_a_known_word(show):
    tab = show(f"{LIST}<h1>Bin</h1>")
    with pytest.raises(bl.NotActionableError, match="needs two items"):
        tab.drag("#a", "h1", place="after")
    with pytest.raises(bl.InvalidArgumentError, match="is unknown"):
        tab.drag("#a", "#b", place="under")
