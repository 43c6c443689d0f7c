import pytest
from playwright.sync_api import expect

from tests.ui.jupyter import opening


@pytest.mark.slow
def test_a_person_chooses_watches_sends_and_revokes(notebook):
    start = opening("about:blank", "from browserlab import demo\ntab.goto(demo.configurator().url)\ntab")
    panel = "pad = lab.devices.add(demo.pad())\nlab.devices.decoder(demo.pad_decoder)\nlab.devices"
    book = notebook(start, panel, "tab.click('#connect')", "tab.wait(text='brightness 40%', timeout=60)")
    book.run(0, 1, 2)
    view, devices = book.output(0), book.output(1)
    expect(devices.get_by_role("dialog", name="Choose a device")).to_contain_text("Steep Pad (1209:0001)")
    view.get_by_role("dialog").get_by_role("button", name="Cancel").click()
    book.until("tab.text('#status') == 'No pad was chosen.'")

    book.run(2)
    book.start(3)
    devices.get_by_role("button", name="Connect").click()
    book.finish(3)
    assert book.value("lab.devices.grants()['by'].tolist()") == ["person"]

    box, rows = devices.get_by_label("Bytes in hex"), devices.get_by_role("table", name="Traffic").locator("tbody tr")
    box.fill("zz")
    box.press("Enter")
    expect(devices.get_by_role("alert")).to_contain_text("is not bytes")
    box.fill("02 4b")
    box.press("Enter")
    expect(rows).to_have_count(5)
    expect(rows.first.locator("mark")).to_have_text(["02", "4b"])
    devices.get_by_label("Filter reports").fill("brightness=75")
    expect(rows).to_have_count(1)
    devices.get_by_role("button", name="Revoke Steep Pad").click()
    book.until("tab.text('#status') == 'The pad was unplugged.'")
