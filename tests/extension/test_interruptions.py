"""Pairing again, taking over, Cancel on the debugging bar, and a second kernel."""

import asyncio
import json

import pytest
from PIL import Image

import browserlab as bl
from browserlab.tab.cancelled_tabs import CancelledTabs
from browserlab.ui.live_view import view_of
from tests.agent.scripted import ScriptedServer
from tests.everyday import until
from tests.extension.test_panel import open_panel, say
from tests.workflows.steps import flow, read

pytestmark = pytest.mark.slow


def cancel_debugging_bar(lab, user):
    """A headless browser draws no bar, so its Cancel is played in the worker."""
    tabs = lab.tabs()
    debuggees = [{"tabId": int(each.partition(":")[2])} for each in lab.extension.tabs().query("allowed").id]
    assert len(debuggees) == len(tabs)
    user.in_worker(f"""(async (debuggees) => {{
        await Promise.all(debuggees.map((each) => chrome.debugger.detach(each)));
        for (const each of debuggees) chrome.debugger.onDetach.dispatch(each, "canceled_by_user");
    }})({json.dumps(debuggees)})""")
    until(lambda: all(tab.closed for tab in tabs))


def has_heard_resume(lab):
    """The worker tells the kernel of Resume before it lists tabs again. The panel may show it sooner."""
    try:
        lab.extension.tabs()
    except bl.DeniedError:
        return False
    return True


def test_pairing_again_keeps_the_name_and_the_tabs_and_outlives_the_worker(lab, user):
    tab, bridge = lab.extension.use(), lab.extension.aio.bridge
    for _ in range(2):
        code = lab.extension.setup().pairing_code
        user.enter_code(code)
        user.popup.expect(bl.by(label="Pairing code"), value="")
        assert not bridge.accepts_code(code)
        assert (lab.extension.browsers(), tab.title) == (["user:chrome"], "Theirs")
    assert [each.name for each in bridge.pairings.all()] == ["user:chrome"]
    user.command("Target.closeTarget", targetId=user.worker()["targetId"])
    until(lambda: tab.closed)
    assert lab.extension.use().title == "Theirs"


def test_a_persons_input_leaves_the_tab_in_the_background(lab, user, site):
    user.switch("Allow input")
    tab = lab.open(site.page("<input style='position: fixed; inset: 0; width: 200px'>"), browser="user")
    view = view_of(tab._state)
    in_front = lambda: lab.extension.tabs().query("active").id.tolist()  # noqa: E731
    before, point = in_front(), {"x": 20, "y": 8, "modifiers": 0, "button": 0, "count": 1}
    events = [point | {"kind": kind} for kind in ("move", "down", "up")]
    events += [{"kind": "key", "key": "a", "code": "KeyA", "number": 65, "modifiers": 0, "down": each} for each in (True, False)]  # fmt: skip
    messages = [{"type": "look"}, {"type": "hold", "on": True}, *(each | {"type": "input"} for each in events)]
    for serial, message in enumerate(messages, 1):
        view.receive(message | {"view": "notebook", "serial": serial})
    tab.expect("input", value="a")
    view.receive({"type": "hold", "on": False, "view": "notebook", "serial": 99})
    assert in_front() == before
    tab.click("input")
    assert in_front() != before


def test_resume_in_the_panel_brings_back_the_tabs_that_cancel_cut_off(lab, user, site):
    user.switch("Allow input")
    opened = lab.open(site.page("<title>Ours</title><input>"), browser="user", name="ours")
    lost = lab.open(site.page("<title>Lost</title>"), browser="user")
    theirs = lab.extension.use(lab.extension.tabs().query("title == 'Theirs'").id.iloc[0])
    tools, ids = lab.tools(), [opened.id, theirs.id]
    assert "Own tab" in tools.call("browser_text")["text"]
    panel = open_panel(user)
    for round_number in (1, 2):
        cancel_debugging_bar(lab, user)
        for call in (theirs.text, lab.extension.use, lab.extension.tabs):
            with pytest.raises(bl.DeniedError, match="press Resume"):
                call()
        assert "press Resume" in tools.call("browser_tabs", {"browser": "user"})["message"]
        panel.wait(text="you cancelled the browser's debugging bar")
        for each in user.targets():
            if each["title"] == "Lost":
                user.command("Target.closeTarget", targetId=each["targetId"])
        until(lambda: "Lost" not in [each["title"] for each in user.targets()])
        panel.click(bl.by(role="button", name="Resume"))
        panel.wait(gone=bl.by(role="button", name="Resume"))
        until(lambda: has_heard_resume(lab))
        assert "Own tab" in theirs.text()
        assert lab.active is theirs
        assert "Own tab" in tools.call("browser_text")["text"]
        theirs.click("button")
        assert theirs.text("button") == "Go" + "1" * round_number
        assert ([opened.id, theirs.id], lab.tab("ours"), opened.title) == (ids, opened, "Ours")
    with pytest.raises(bl.TabClosedError, match="did not come back"):
        lost.text()
    opened.close()
    until(lambda: "Ours" not in [each["title"] for each in user.targets()])


def test_a_call_after_resume_waits_for_the_slowest_tab(lab, user, site, monkeypatch):
    slow = lab.open(site.page("<title>Ours</title>"), browser="user")
    theirs = lab.extension.use(lab.extension.tabs().query("title == 'Theirs'").id.iloc[0])
    slow_id, rejoin = slow.id, CancelledTabs._rejoin

    async def delayed(self, browser, tab):
        await asyncio.sleep(1 if tab.id == slow_id else 0)
        await rejoin(self, browser, tab)

    monkeypatch.setattr(CancelledTabs, "_rejoin", delayed)
    cancel_debugging_bar(lab, user)
    user.press("Resume")
    until(lab.tabs)
    assert "Own tab" in theirs.text()
    assert (len(lab.tabs()), lab.active) == (2, theirs)


def test_the_panel_switches_between_kernels(lab, user, site, monkeypatch):
    monkeypatch.setenv("JPY_SESSION_NAME", "work/prices.ipynb")
    with bl.Lab(lab.home, bridge_port=lab.settings.current().bridge_port) as second:
        ports = {}
        for name, each in {"First": lab, "Second": second}.items():
            each.extension.serve("script", base_url=ScriptedServer(site, [f"{name} here."] * 2).url)
            ports[name] = each.extension.setup().port
        lab.workflows.save(flow(read("heading", "h1"), name="look"))
        panel, kernel = open_panel(user), bl.by(role="combobox", name="Kernel")
        panel.select(kernel, f"prices.ipynb (port {ports['Second']})")
        say(panel, "Who is there?")
        panel.wait(text="Second here.")
        say(panel, "/run look")
        panel.expect(".bl-health", text="done")
        assert (len(second.tabs()), lab.tabs()) == (1, [])
        second.tabs()[0].detach()
        panel.click(bl.by(role="tab", name="Chat"))
        [first] = [each for each in panel.inspect(kernel).options if str(ports["First"]) in each]
        panel.select(kernel, first)
        say(panel, "And now?")
        panel.wait(text="First here.")
        assert "Second here." not in panel.text()
        panel.select(kernel, f"prices.ipynb (port {ports['Second']})")
        panel.wait(text="Second here.")
    panel.wait(text="First here.")
    panel.wait(gone=kernel)


def test_the_extension_has_an_icon_in_each_size(lab, user):
    manifest, folder = user.popup.eval("chrome.runtime.getManifest()"), lab.extension.setup().folder
    for icons in (manifest["icons"], manifest["action"]["default_icon"]):
        for size in (16, 32, 48, 128):
            with Image.open(folder / icons[str(size)]) as icon:
                assert (icon.format, icon.size) == ("PNG", (size, size))
