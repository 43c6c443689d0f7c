"""Number fields and sliders that others wrote, compared with each component's own value."""

import pytest

import browserlab as bl

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]  # The first test installs the libraries.

LIMITED_TO_100 = {
    "react": ["antd_number", "mantine_number", "blueprint_number", "aria_number"],
    "vue": ["element_number", "naive_number", "prime_number", "vuetify_number"],
}
MONEY = {
    "react": ["aria_euros", "format_dollars", "format_euros"],
    "vue": ["prime_euros"],
    "plain": ["imask_euros", "inputmask_dollars", "autonumeric_dollars", "autonumeric_euros"],
}
SLIDERS = {
    "react": [f"{name}_slider" for name in ("antd", "mantine", "mui", "rc", "blueprint", "radix", "aria")],
    "vue": [f"{name}_slider" for name in ("element", "naive", "prime", "quasar", "vuetify")],
    "plain": ["jquery_slider", "jquery_upright", "noui_slider", "noui_keyless", "ion_slider"],
    "fomantic": ["fomantic_slider"],
}


def each_of(controls):
    return pytest.mark.parametrize(("page", "name"), [(page, name) for page in controls for name in controls[page]])


def held_after_leaving(tab, name):
    tab.click("#notes")
    return tab.eval("name => held(name)", name)


@each_of(LIMITED_TO_100)
def test_a_number_is_taken_and_one_past_the_limit_is_an_error(form_page, page, name):
    tab = form_page(f"numbers/{page}")
    tab.type(f"#{name}", 42)
    assert held_after_leaving(tab, name) == 42
    with pytest.raises(bl.InputError, match="it holds") as refusal:
        tab.type(f"#{name}", "250")
    assert f"holds '{held_after_leaving(tab, name)}'" in str(refusal.value)


@each_of(MONEY)
def test_an_amount_is_typed_in_the_fields_own_notation(form_page, page, name):
    tab = form_page(f"numbers/{page}")
    for amount in (1234.5, 25, -12.75, 1250):
        tab.type(f"#{name}", amount)
        assert held_after_leaving(tab, name) == amount


def test_three_decimals_are_not_taken_for_thousands(form_page):
    tab = form_page("numbers/plain")
    tab.type("#imask_euros", 1.234)
    assert held_after_leaving(tab, "imask_euros") == 1.234


@each_of(SLIDERS)
def test_a_slider_is_moved_up_and_down(form_page, page, name):
    tab = form_page(f"numbers/{page}")
    for wanted in (67, 3):
        assert tab.type(f"#{name}", wanted).value == str(wanted)
        assert held_after_leaving(tab, name) == wanted


@pytest.mark.parametrize(("name", "wanted"), [("mui_long", 73_219), ("mui_sizes", 2), ("mui_sizes", 16)])
def test_a_slider_goes_by_the_number_that_it_shows(form_page, name, wanted):
    tab = form_page("numbers/react")
    tab.type(f"#{name}", wanted)
    assert held_after_leaving(tab, name) == wanted
