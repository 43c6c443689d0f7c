import pytest
from playwright.sync_api import expect

from tests.frontends.person import PAGE, Person
from tests.ui.jupyter import opening

UNHEARD = "from browserlab.ui import kernel_tap\nkernel_tap.can_receive = lambda: False"


@pytest.mark.slow
def test_a_link_that_is_never_saved_leads_to_the_watch_page(notebook, site):
    asking = "print('approved:', lab.confirm('Send it?'))\ntab.hand_over('Press it, then hand back')"
    book = notebook(opening(site.page(PAGE), UNHEARD), asking)
    book.run(0)
    book.start(1)
    address = book.output(1).get_by_role("link", name="Open the watch page").get_attribute("href")
    assert address.split("/")[-2] not in str(book.saved())
    with book.page.context.browser.new_page() as watch:
        watch.goto(address)
        Person(watch).button("Approve").click()
        Person(watch).press_and_hand_back()
        book.finish(1)
    expect(book.output(1)).to_contain_text("approved: True")
    expect(book.output(1).get_by_role("link")).to_have_count(0)
    assert address.split("/")[-2] not in str(book.saved())
