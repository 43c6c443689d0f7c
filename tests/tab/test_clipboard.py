import re

import pytest

import browserlab as bl

pytestmark = pytest.mark.slow


def test_a_copy_button_is_checked_without_giving_the_page_a_permission(lab, site):
    tab = lab.open(site.page("<button onclick='navigator.clipboard.writeText(`Grüße\\n😀`)'>Copy</button>"))
    tab.click("button")
    tab.expect(clipboard=re.compile("^Grüße"))
    assert tab.clipboard.read() == "Grüße\n😀"
    assert tab.eval("async () => (await navigator.permissions.query({name: 'clipboard-read'})).state") == "prompt"
    with pytest.raises(bl.ExpectationError, match="other text, of 7 characters"):
        tab.expect(clipboard="grüße", timeout=0)
    assert [each for each in lab.tabs() if each.name != "shown"] == [tab]


def test_written_text_is_pasted_by_key_and_by_script_and_can_be_cleared(lab, site):
    tab = lab.open(site.page("<textarea></textarea>"), session="pasting")
    tab.clipboard.write("a\tb\n<c>")
    tab.press("Control+v", target="textarea")
    tab.expect("textarea", value="a\tb\n<c>")
    tab.emulate(permissions=["clipboard-read"])
    assert tab.eval("navigator.clipboard.readText()") == "a\tb\n<c>"
    tab.clipboard.write("")
    assert tab.clipboard.read() == ""


def test_the_clipboard_takes_only_text_and_is_closed_to_agents(lab):
    tab = lab.open()
    with pytest.raises(bl.InvalidArgumentError, match="takes text"):
        tab.clipboard.write(5)
    with bl.acting_as("agent"):
        for call in (tab.clipboard.read, lambda: tab.clipboard.write("a"), lambda: tab.expect(clipboard="a")):
            with pytest.raises(bl.DeniedError, match="may not"):
                call()


def test_the_extension_names_what_it_does_not_carry(relayed_lab, site):
    tab = relayed_lab.open(site.page(""))
    for call in (tab.clipboard.read, lambda: tab.add_init_script("1")):
        with pytest.raises(bl.UnsupportedError, match="lab's browser"):
            call()
    tab.close()
