"""Lists that others wrote, compared with each component's own value."""

import pytest

import browserlab as bl

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]  # The first test installs the libraries.

COUNTRY = bl.by(label="Country")
SETUPS = {
    "react": """antd antd_multiple antd_multiple_overflow antd_multiple_dialog mui mui_multiple mui_multiple_chips
        mui_multiple_dialog mui_autocomplete mui_autocomplete_multiple mui_autocomplete_multiple_overflow
        mantine mantine_search mantine_multiple react_select react_select_plain react_select_multiple
        react_select_multiple_server headless headless_multiple headless_combobox downshift
        downshift_combobox aria aria_combobox radix""",
    "vue": """element element_search element_multiple element_multiple_overflow element_virtual naive
        naive_search naive_multiple naive_multiple_overflow prime prime_multiple prime_multiple_summary
        prime_multiple_chips prime_server quasar quasar_multiple quasar_multiple_chips vuetify
        vuetify_multiple vuetify_search vuetify_multiple_chips""",
    "plain": """select2 select2_multiple select2_server tom tom_multiple tom_multiple_crosses choices choices_plain
        choices_multiple slim slim_multiple chosen chosen_multiple fomantic fomantic_search
        fomantic_multiple jquery shoelace shoelace_multiple""",
}
PAGES = [f"lists/{page}?setup={setup}" for page, setups in SETUPS.items() for setup in setups.split()]
CLEARABLE = (
    "antd mui_autocomplete mantine_search react_select element naive prime quasar vuetify select2 chosen shoelace"
)


def held_after_leaving(tab, page):
    if "dialog" in page:
        tab.expect(COUNTRY, state="collapsed")  # So the dialog is still open.
    else:
        tab.click("#notes")
    return sorted(tab.eval("[held()].flat().filter(Boolean)"))


@pytest.mark.parametrize("page", [page for page in PAGES if "multiple" not in page])
def test_one_option_is_chosen(form_page, page):
    tab = form_page(page)
    tab.expect(COUNTRY, value="Niger")
    for wanted in ("Guinea", "Land 120", "Land 120", "Korea, Republic of"):
        assert tab.select(COUNTRY, wanted).value == wanted
        assert held_after_leaving(tab, page) == [wanted]
        tab.expect(COUNTRY, value=wanted)
    if page.partition("=")[2] in CLEARABLE.split():
        tab.select(COUNTRY, [])
        assert held_after_leaving(tab, page) == []
        tab.expect(COUNTRY, value="")


@pytest.mark.parametrize("page", [page for page in PAGES if "multiple" in page])
def test_several_options_replace_those_that_were_chosen(form_page, page):
    tab = form_page(page)
    for wanted in (["Austria", "Land 3", "Land 60"], ["Land 60"], [], ["Guinea", "Korea, Republic of"]):
        tab.select(COUNTRY, wanted)
        assert held_after_leaving(tab, page) == wanted
        is_readable = "overflow" not in page and "summary" not in page
        has_black_placeholder = "headless" in page and not wanted
        if is_readable and not has_black_placeholder:
            tab.expect(COUNTRY, value=wanted[::-1])
