"""Checkboxes and sortable lists that others wrote, compared with each component's own state."""

import pytest

import browserlab as bl

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]  # The first test installs the libraries.

BOXES = {
    "react": """antd_checkbox antd_radio antd_switch mui_checkbox mui_radio mui_switch mantine_checkbox mantine_radio
        mantine_switch mantine_chip blueprint_checkbox blueprint_switch aria_checkbox aria_switch radix_checkbox
        radix_switch headless_checkbox headless_switch""",
    "vue": """element_checkbox element_radio element_switch naive_checkbox naive_radio naive_switch prime_checkbox
        prime_switch quasar_checkbox quasar_radio quasar_switch vuetify_checkbox vuetify_switch""",
    "plain": """bootstrap_switch bootstrap_button fomantic_checkbox fomantic_switch jquery_checkbox shoelace_checkbox
        shoelace_switch""",
}


@pytest.mark.parametrize(("page", "name"), [(page, name) for page in BOXES for name in BOXES[page].split()])
def test_a_box_holds_what_was_asked_or_the_refusal_is_reported(form_page, page, name):
    tab = form_page(f"pointer/{page}-boxes")
    tab.eval("window.refuses = true")
    with pytest.raises(bl.InputError, match="It is not checked now"):
        tab.check(f"#{name}", timeout=3)
    tab.eval("window.refuses = false")
    steps = [(bl.by(text=name), True), (f"#{name}", True)]
    if not name.endswith("radio"):
        steps += [(f"#{name}", False), (bl.by(text=name), False)]
    for target, wanted in steps:
        tab.check(target, wanted)
        tab.click("#notes")
        assert tab.eval("name => held(name)", name) is wanted


LIBRARIES = {
    "sortable": "plain",
    "fallback": "plain",
    "jquery": "plain",
    "kit": "react",
    "pangea": "react",
    "aria": "react",
}
IN_ONE_LIST = [
    ("Wash", "Peel", None),
    ("Peel", "Mash", None),
    ("Serve", "Chop", None),
    ("Wash", "Boil", "before"),
    ("Peel", "Serve", "after"),
    ("Boil", "Serve", "before"),
    ("Chop", "Mash", "after"),
]
FAR = [("Peel", "Step 15", None), ("Step 17", "Chop", "after"), ("Wash", "Step 19", "after")]
BETWEEN_LISTS = [("Wash", "Plan", "before"), ("Mash", "Pay", "after"), ("Pay", "Peel", None), ("Shop", "Chop", "after")]


@pytest.fixture
def lists(form_page):
    return lambda library, layout: form_page(f"pointer/{LIBRARIES[library]}-lists?library={library}&layout={layout}")


def drag_and_compare(tab, ids, source, destination, place):
    orders = [tab.eval("id => held(id)", each) for each in ids]
    home, goal = (next(order for order in orders if name in order) for name in (source, destination))
    index = goal.index(destination)
    home.remove(source)
    if place:
        index = goal.index(destination) if place == "before" else goal.index(destination) + 1
    goal.insert(index, source)
    tab.drag(bl.by(text=source), bl.by(text=destination), place=place)
    tab.click("#notes")
    assert [tab.eval("id => held(id)", each) for each in ids] == orders, (source, destination, place)


@pytest.mark.parametrize("layout", ["even", "uneven", "sideways", "grid", "scrolling"])
@pytest.mark.parametrize("library", LIBRARIES)
def test_an_item_ends_where_it_was_aimed(lists, library, layout, request):
    if (library, layout) == ("pangea", "grid"):
        pytest.skip("The library has no grids.")
    if (library, layout) == ("jquery", "grid"):
        request.applymarker(pytest.mark.xfail(raises=bl.InputError, reason="The end of a row is not reached."))
    tab = lists(library, layout)
    for move in FAR if layout == "scrolling" else IN_ONE_LIST:
        drag_and_compare(tab, ["todo"], *move)


@pytest.mark.parametrize("library", LIBRARIES)
def test_an_item_goes_to_its_place_in_another_list(lists, library):
    tab = lists(library, "board")
    for move in BETWEEN_LISTS:
        drag_and_compare(tab, ["todo", "done"], *move)
    tab.drag(bl.by(text="Boil"), "#later")
    assert tab.eval("held('later')") == ["Boil"]


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_drag_that_the_list_undoes_is_an_error(lists, library):
    tab = lists(library, "board")
    tab.eval("window.refuses = true")
    for destination in (bl.by(text="Boil"), bl.by(text="Plan"), "#later"):
        with pytest.raises(bl.InputError, match=r"back in its old place|that list does not show it"):
            tab.drag(bl.by(text="Wash"), destination)
