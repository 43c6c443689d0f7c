"""Pairing from a notebook."""

import json
import sys
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.everyday import UsersBrowser, bridge_port, until
from tests.ui.jupyter import RED, red_page


@pytest.mark.slow
def test_a_person_pairs_and_watches_and_the_code_is_never_saved(notebook, site, tmp_path):
    book = notebook(
        f"import browserlab as bl\nlab = bl.default_lab()\nlab.configure(bridge_port={bridge_port()})\nlab.extension.setup()",
        "lab.tools().call('browser_extension_setup')",
        f"lab.open({site.page(red_page(''))!r}, browser='user')",
    )
    book.run(0)
    expect(book.output(0).get_by_role("status")).to_have_text("Waiting for a browser")
    book.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    book.button("Copy the pairing code").click()
    expect(book.button("Copy the pairing code")).to_have_text("Copied")
    code = book.page.evaluate("navigator.clipboard.readText()")
    folder = book.output(0).get_by_label("Folder", exact=True).input_value()
    book.start(1)
    expect(book.output(1).get_by_label("Pairing code", exact=True)).to_have_value(code)
    assert code not in json.dumps(book.saved())
    with UsersBrowser(tmp_path / "profile", SimpleNamespace(folder=folder)) as user:
        user.enter_code(code)
        book.finish(1)
        expect(book.output(0).get_by_role("status")).to_have_text("Connected: user:chrome")
        expect(book.output(1)).to_contain_text("Connected: user:chrome.")
        user.switch("Allow all sites")
        book.run(2)
        book.canvas.scroll_into_view_if_needed()
        book.shows(RED)
        expect(book.output(2)).to_contain_text("Reading your browser")
        user.switch("Allow input")
        expect(book.output(2)).to_contain_text("Operating your browser")
        user.switch("Allow all sites", False)
        book.shows((158, 158, 158))
    assert code not in json.dumps(book.saved())


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="A script stands in for the desktop's xdg-open.")
def test_the_steps_mention_pinning_and_a_button_opens_the_folder(notebook, tmp_path):
    start = f"import browserlab as bl, os\nlab = bl.default_lab()\nlab.configure(bridge_port={bridge_port()})"
    book = notebook(f"{start}\nos.environ['PATH'] = {str(tmp_path)!r}\nlab.extension.setup()")
    book.run(0)
    expect(book.output(0).get_by_role("list")).to_contain_text("pin browserlab")
    book.button("Open the folder").click()
    expect(book.output(0).get_by_role("alert")).to_contain_text("no file manager")
    opener, opened = tmp_path / "xdg-open", tmp_path / "opened"
    opener.write_text(f'#!/bin/sh\nprintf %s "$1" > {opened}')
    opener.chmod(0o755)
    book.button("Open the folder").click()
    folder = book.output(0).get_by_label("Folder", exact=True).input_value()
    until(lambda: opened.exists() and opened.read_text() == folder)
    expect(book.output(0).get_by_role("alert")).to_be_hidden()
