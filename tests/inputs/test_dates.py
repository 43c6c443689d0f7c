"""Dates and times in other people's pickers, compared with what each component says that it has."""

import pytest

import browserlab as bl

pytestmark = pytest.mark.slow

DAY, LONG_AGO, TIMED, CLOCK = "2026-03-04", "1984-12-31", "2026-03-04T17:45", "17:45"
FIELDS = {
    "flatpickr": {"Plain": LONG_AGO, "German": DAY, "Japanese": DAY, "Typed": DAY, "Timed": TIMED, "Clock": CLOCK, "Double": DAY},
    "jquery-ui": {"Plain": DAY, "Lists": LONG_AGO, "Button": DAY, "#inline": DAY},
    "bootstrap-datepicker": {"Plain": LONG_AGO, "French": DAY},
    "pikaday": {"Plain": LONG_AGO, "Filled": DAY},
    "air-datepicker": {"Plain": LONG_AGO, "Filled": DAY},
    "masks": {"IMask": DAY},
    "antd": {"Plain": DAY, "Locked": LONG_AGO, "Timed": TIMED, "Clock": CLOCK},
    "mui": {"Plain": DAY, "Worded": LONG_AGO, "Timed": TIMED, "Clock": CLOCK},
    "mantine": {"Plain": DAY, "Filled": DAY, "Button": LONG_AGO, "Timed": TIMED, "Clock": CLOCK},
    "react-aria": {"Plain": DAY, "German": LONG_AGO, "Timed": TIMED, "Clock": CLOCK},
    "react-datepicker": {"Plain": LONG_AGO, "Typed": DAY, "Misleading": DAY, "Timed": TIMED},
    "primevue": {"Plain": DAY, "Typed": DAY, "Locked": LONG_AGO, "Timed": TIMED},
    "naive-ui": {"#plain": DAY, "#timed": TIMED, "#clock": CLOCK},
    "element-plus": {"Plain": DAY, "Locked": LONG_AGO, "Timed": TIMED, "Clock": CLOCK},
    "vuetify": {"Plain": DAY, "Confirmed": LONG_AGO},
    "quasar": {"Masked": DAY, "Locked": LONG_AGO},
}  # fmt: skip
LIMITED = ["flatpickr", "jquery-ui", "bootstrap-datepicker", "antd", "mui", "mantine", "react-aria", "react-datepicker", "vuetify"]  # fmt: skip


def held(tab, name):
    tab.click("#notes")
    return tab.eval("name => held[name]?.()", name.lstrip("#"))


@pytest.mark.parametrize(
    ("page", "name", "value"), [(page, *field) for page, fields in FIELDS.items() for field in fields.items()]
)
def test_the_component_has_the_value(form_page, page, name, value):
    tab = form_page(f"dates/{page}")
    tab.type(name if name.startswith("#") else bl.by(label=name), value)
    assert held(tab, name) == value


@pytest.mark.parametrize("page", LIMITED)
def test_a_day_before_the_minimum_is_an_error_and_a_later_one_is_taken(form_page, page):
    tab = form_page(f"dates/{page}")
    with pytest.raises(bl.InputError, match="it holds"):
        tab.type(bl.by(label="Limited"), DAY)
    for _ in range(2):
        tab.type(bl.by(label="Limited"), "2026-03-11")
        assert held(tab, "Limited") == "2026-03-11"


@pytest.mark.parametrize("page", ["jquery-ui", "react-datepicker", "primevue"])
def test_text_in_the_format_of_the_field_is_committed(form_page, page):
    tab = form_page(f"dates/{page}")
    tab.type(bl.by(label="Plain"), "03/04/2026")
    assert held(tab, "Plain") == DAY


def test_text_that_the_picker_ignores_is_an_error(form_page):
    with pytest.raises(bl.InputError, match="calendar has not taken"):
        form_page("dates/air-datepicker").type(bl.by(label="Plain"), "03/04/2026")


def test_a_picker_of_months_takes_the_month(form_page):
    tab = form_page("dates/antd")
    assert tab.type(bl.by(label="Monthly"), DAY).value == "2026-03"
    assert held(tab, "Monthly") == "2026-03"


def test_a_mask_gives_the_order_or_the_error_asks_for_it(form_page):
    tab = form_page("dates/masks")
    tab.type(bl.by(label="Inputmask"), DAY)
    assert held(tab, "Inputmask") == "04/03/2026"
    with pytest.raises(bl.InvalidArgumentError, match="day or the month is first"):
        tab.type(bl.by(label="Blank"), DAY)
    tab.type(bl.by(label="Blank"), "04/03/2026")
    assert held(tab, "Blank") == "04/03/2026"


def test_a_calendar_that_shows_only_after_the_first_keys_is_used(form_page):
    tab = form_page("dates/antd")
    tab.eval("addEventListener('click', event => event.stopPropagation(), {capture: true, once: true})")
    tab.type(bl.by(label="Timed"), TIMED)
    assert held(tab, "Timed") == TIMED
