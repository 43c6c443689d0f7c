"""The side panel when its kernel has gone."""

import pytest

import browserlab as bl
from tests.everyday import paired_lab
from tests.extension.test_panel import ScriptedServer, open_panel


@pytest.mark.slow
def test_the_panel_offers_no_input_once_its_kernel_has_gone(tmp_path, site):
    with paired_lab(tmp_path) as (lab, user):
        user.hands.open(site.page("<h1>Own tab</h1>"))
        user.press("Allow all open tabs")
        lab.extension.serve("script", base_url=ScriptedServer(site, []).url)
        panel = open_panel(user)
        panel.expect(bl.by(name="Send message"), state="enabled")
        lab.close()
        panel.wait(text="No agent is listening")
        panel.wait(js="!document.querySelector('.bl-chat, .bl-workflows')")
