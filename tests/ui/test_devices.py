import pandas as pd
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


BUSY_PAD = """import browserlab as bl
from browserlab.devices import traffic
lab = bl.default_lab()
descriptor = bytes.fromhex("0600ff 0901 a101 1500 26ff00 7508 9502 8501 0902 8102 8502 0903 8102 0904 9102 c0")
pad = lab.devices.add(bl.VirtualDevice(descriptor=descriptor, name="Busy"))
lab.devices.decoder(lambda report: {"mood": "rare" if report.data[0] == 0xAB else "usual"})
pad.open()
pad.send_input(2, b"\\xab\\xcd")
for count in range(2516):
    pad.send_input(1, bytes([0x01, 0x23] if count % 10 == 0 else [0, 0]))
pad.write(2, b"\\x07\\x07")
lab.devices"""


@pytest.mark.slow
def test_the_filter_searches_all_that_is_kept_by_whole_bytes_and_pages_and_exports(notebook):
    book = notebook(BUSY_PAD, "traffic.MAX_REPORTS = 2000\npad.write(2, b'\\x08\\x08')")
    book.run(0)
    panel = book.output(0)
    rows, count = panel.get_by_role("table", name="Traffic").locator("tbody tr"), panel.get_by_role("status")
    text = panel.get_by_label("Filter reports")
    expect(count).to_have_text("1–100 of 2,518 reports")
    for words, found in {"mood=rare": 1, "bc": 0, "0xAB, 0xCD": 1, "12": 0, "abcd": 1}.items():
        text.fill(words)
        expect(count).to_have_text(f"{'1 match' if found else '0 matches'} in 2,518 reports")
        expect(rows).to_have_count(found)

    text.fill("")
    panel.get_by_label("Report id").select_option("2")
    expect(rows).to_have_count(2)
    panel.get_by_label("Kind").select_option("output")
    expect(rows.locator("code")).to_have_text(["07 07"])
    panel.get_by_label("Kind").select_option("input")
    panel.get_by_label("Report id").select_option("")
    book.button("Pause").click()
    text.fill("01 23")
    turns = {"Older": "101–200", "Oldest": "201–252", "Newer": "101–200", "Newest": "1–100"}
    expect(count).to_have_text("1–100 of 252 matches in 2,518 reports")
    for name, shown in turns.items():
        book.button(name).click()
        expect(count).to_have_text(f"{shown} of 252 matches in 2,518 reports")
    expect(book.button("Newer")).to_be_disabled()
    with book.page.expect_download() as download:
        book.button("Export CSV").click()
    exported = pd.read_csv(download.value.path())
    assert (len(exported), set(exported.data), exported.seq.is_monotonic_increasing) == (252, {"01 23"}, True)

    book.button("Pause").click()
    book.run(1)
    expect(count).to_contain_text("200 matches in 2,000 reports. 519 older reports were dropped, and not searched.")
    book.button("Clear").click()
    expect(count).to_have_text("0 matches in 0 reports")
