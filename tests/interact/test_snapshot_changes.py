"""A new order is a change, and both it and a removed block are told briefly."""

import pytest

pytestmark = pytest.mark.slow

BUTTONS = "<div id=box>" + "".join(f"<button>{name}</button>" for name in "ABCDEFG") + "</div>"
TEXTS = "<div id=box>" + "".join(f"<p>{name}<p>In stock" for name in "ABCDEFG") + "</div>"
REVERSE = "box.append(...[...box.children].reverse())"


def diff_after(tab, script):
    before = tab.snapshot()
    tab.eval(script)
    return tab.snapshot().diff(before)


def test_a_moved_element_is_named_with_its_new_place(show):
    diff = diff_after(show(BUTTONS), "box.children[4].after(box.children[1])")
    b, e = diff.moved[0].ref, f"e{int(diff.moved[0].ref[1:]) + 3}"
    assert diff.text == f'~ button "B" [{b}] moved after button "E" [{e}]'
    assert diff.to_frame()[["change", "name"]].values.tolist() == [["moved", "B"]]


@pytest.mark.parametrize(
    ("page", "script", "text"),
    [
        ("<div id=box><p>A<p>B<p>C</div>", "box.prepend(box.lastChild)", "~ text: C moved to the top"),
        ("<div id=box><p>A<p>B<p>C</div>", REVERSE, "~ reordered, now: text: C; text: B; text: A"),
        ("<div id=box><p>A<p>A<p>B<p>B</div>", REVERSE, "~ text: B and 1 more moved to the top"),
        (TEXTS, "box.children[2].remove(), box.children[2].remove()", "- text: B\n- text: In stock"),
        (TEXTS, "box.children[1].remove(), box.children[9].remove()", "- text: F\n- text: In stock"),
        (TEXTS, "box.remove()", "- 14 lines, from text: A to text: In stock"),
    ],
)
def test_texts_that_move_or_go(show, page, script, text):
    assert sorted(diff_after(show(page), script).text.split("\n")) == sorted(text.split("\n"))


def test_a_long_sorted_table_takes_one_line(show):
    rows = "".join(f"<tr><td>Row {number}<td>x" for number in range(40))
    text = diff_after(show(f"<table><tbody id=box>{rows}</table>"), REVERSE).text
    assert text.startswith("~ reordered, now: row: Row 39 | x; row: Row 38 | x;")
    assert text.endswith("… (40 lines)")


def test_a_removed_block_takes_one_line_and_keeps_its_elements(show):
    diff = diff_after(show(f"<div role=dialog aria-label=Days id=days>{BUTTONS}</div>"), "days.remove()")
    assert diff.text == f'- dialog "Days" [{diff.removed[0].ref}] and the 7 lines in it'
    assert len(diff.removed) == 8
