import datetime

import pytest

import browserlab as bl

DATE = "[...start.children].map(part => part.textContent).join('.')"


@pytest.fixture
def form(lab, site):
    return lab.open(f"{site.url}/widgets.html")


@pytest.mark.parametrize("name", ["Long", "Bare", "Search"])
def test_an_option_that_is_not_drawn_yet_is_sought(form, name):
    for town in ("Town 33", "Town 2"):
        assert form.select(bl.by(label=name), town).value == town
        assert form.eval("name => chosen[name]", name) == [town]


@pytest.mark.parametrize("name", ["Tags", "BareTags"])
def test_a_drawn_list_ends_closed_with_just_the_options_that_were_named(form, name):
    for wanted in (["Red", "Blue"], ["Red", "Green"], ["Green"], ["Blue"]):
        form.select(bl.by(label=name), wanted)
        assert form.eval("name => chosen[name]", name) == wanted
        assert "collapsed" in form.inspect(bl.by(label=name)).states
    assert form.eval("clicks") == ["Red", "Blue", "Green", "Blue", "Red", "Blue", "Green"]


@pytest.mark.slow
def test_a_missing_option_is_told_with_those_on_offer_and_the_list_is_closed(form):
    with pytest.raises(bl.NotFoundError, match=r"no option 'Pink'.*\['Red', 'Green', 'Blue'\]"):
        form.select(bl.by(label="Tags"), "Pink", timeout=3)
    assert "collapsed" in form.inspect(bl.by(label="Tags")).states


def test_an_option_that_is_only_highlighted_is_still_clicked(show):
    tab = show("""<div id=f role=combobox aria-expanded=true aria-controls=list>Pick</div>
        <ul id=list role=listbox onclick='f.textContent = event.target.textContent; f.ariaExpanded = false'>
        <li role=option aria-selected=true>Oak<li role=option>Elm</ul>""")
    tab.select("#f", "Oak")
    assert tab.eval("f.textContent") == "Oak"


def test_a_label_means_the_combobox_and_not_its_open_list(form):
    form.click(bl.by(label="Tags"))
    assert form.inspect(bl.by(label="Tags")).role == "combobox"


def test_a_drawn_slider_is_moved_to_a_number(form):
    for wanted in (45, 435, 0):
        assert form.type("#volume", wanted).value == form.eval("volume.ariaValueNow") == str(wanted)


def test_a_number_that_a_slider_cannot_hold_is_an_error(form):
    for wanted in (501, "loud"):
        with pytest.raises(bl.InvalidArgumentError, match="from 0 to 500"):
            form.type("#volume", wanted)
    assert form.eval("volume.ariaValueNow") == "30"
    with pytest.raises(bl.InputError, match=r"took it to 4[05]"):
        form.type("#volume", 41)


def test_a_date_in_parts_is_typed_part_by_part(form):
    for target, text, shown in [
        ("Start", datetime.date(2031, 4, 9), "09.04.2031"),
        ("Start", "1.12.2032", "01.12.2032"),
        ("Monat", "07", "01.07.2032"),
        ("Start", "", "--.--.----"),
    ]:
        form.type(bl.by(label=target), text)
        assert form.eval(DATE) == shown


def test_a_date_that_does_not_fit_the_parts_is_an_error(form):
    with pytest.raises(bl.InvalidArgumentError, match="Tag, Monat, Jahr"):
        form.type("#start", "tomorrow")
    with pytest.raises(bl.InputError, match="holds '09 12 2031'"):
        form.type("#start", "09.13.2031")


def test_typing_into_a_closed_cell_says_how_to_open_it(show):
    with pytest.raises(bl.NotActionableError, match="count=2"):
        show("<div role=gridcell id=f>3</div>").type("#f", "4")


@pytest.fixture
def lists(lab, site):
    return lab.open(f"{site.url}/lists.html")


def test_options_in_a_slot_are_chosen_though_tags_cover_the_field(lists):
    assert lists.select(bl.by(label="Extras"), ["Sugar", "Lemon"]).value == "Sugar, Lemon"
    assert lists.eval("extras.chosen") == ["Sugar", "Lemon"]
    assert "option" not in [each.role for each in lists.snapshot().elements]


@pytest.mark.parametrize(("wanted", "label"), [("Maker 47", "Maker 47"), ("m1", "Maker 1")])
def test_a_hidden_list_is_chosen_from_through_its_double_and_the_search_field_of_that(lists, wanted, label):
    assert lists.select(bl.by(label="Maker"), wanted).value == lists.eval("maker.textContent") == label


def test_the_label_of_a_hidden_list_is_the_context_of_its_double(lists):
    assert 'hint="maker" context="Maker"' in lists.snapshot().text


def test_a_hidden_list_is_not_taken_for_a_neighbour_with_its_own_name(show):
    tab = show("<select id=f hidden><option>Oak</select><div role=combobox aria-label=Other>Pick</div>")
    with pytest.raises(bl.NotActionableError) as refusal:
        tab.select("#f", "Oak", timeout=0)
    assert refusal.value.reason == "hidden"


def test_a_list_that_loads_more_at_its_end_is_scrolled_there(lists):
    lists.select(bl.by(label="Year"), "2025")
    assert lists.eval("year.textContent") == "2025"
