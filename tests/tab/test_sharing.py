"""A Lab with nobody at a notebook. tests/ui has those with somebody."""

import os
import pty
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

import browserlab as bl
from tests.site import LOOPBACK_ONLY

PUBLISH = "<title>draft</title><input id=field><button onclick='document.title = \"out\"'>Publish</button>"


def as_agent(call, *args, **options):
    with bl.acting_as("agent"):
        return call(*args, **options)


def test_with_nobody_to_ask_every_answer_is_no(new_lab, site):
    lab = new_lab(policy=bl.Policy(allow=[site.url], confirm=["Publish"]))
    tab = lab.open(site.page(PUBLISH))
    for asking in (lambda: as_agent(tab.click, "button"), lambda: lab.ask("Code?"), tab.hand_over):
        with pytest.raises(bl.DeniedError, match="nobody"):
            asking()
    assert (lab.confirm("Go on?"), tab.title) == (False, "draft")


@pytest.mark.parametrize(("typed", "title"), [("y", "out"), ("", "draft"), ("yes please", "draft")])
@pytest.mark.slow
def test_a_terminal_is_asked_with_input(site, tmp_path, typed, title):
    script = f"""import browserlab as bl, contextlib
lab = bl.Lab({str(tmp_path)!r}, args=[{LOOPBACK_ONLY!r}], policy=bl.Policy(allow=[{site.url!r}], confirm=["Publish"]))
tab = lab.open({site.page(PUBLISH)!r})
with bl.acting_as("agent"), contextlib.suppress(bl.DeniedError):
    tab.click("button")
print(tab.title)"""
    keyboard, terminal = pty.openpty()
    os.write(keyboard, f"{typed}\n".encode())
    said = subprocess.check_output([sys.executable, "-c", script], stdin=terminal, text=True)
    os.close(keyboard)
    os.close(terminal)
    assert "An agent asks to click" in said
    assert said.split()[-1] == title


@pytest.mark.slow
def test_an_agent_waits_while_a_person_types_in_the_window_but_not_for_its_own_keys(new_lab, site):
    tab = new_lab(policy=bl.Policy(allow=[site.url])).open(site.page(PUBLISH))
    as_agent(tab.type, "#field", "own keys")
    assert not tab._state.takeover.is_busy
    tab.wait(seconds=0.4)
    with ThreadPoolExecutor() as pool:
        tab.cdp("Input.dispatchKeyEvent", type="keyDown", key="a", text="a")
        clicking = pool.submit(as_agent, tab.click, "button", timeout=1.5)
        assert not wait([clicking], 1.7).done
        clicking.result()
    assert tab.title == "out"


def test_the_timeline_joins_each_action_to_what_followed(new_lab, site):
    data = site.add("{}")
    lab = new_lab()
    tab = lab.open(
        site.page(f"""<link rel=icon href=data:,><button id=a onclick="console.log('saved')">A</button>
        <button id=b onclick="fetch('{data}?token=hush').then(() => console.warn(document.title = 'got'))">B</button>""")
    )
    tab.click("#a")
    tab.click("#b")
    tab.wait(js="document.title == 'got'")
    tab.close()
    followed = lab.timeline().query("action == 'click' and kind != 'action'")
    assert [(row.element[:10], row.kind, row.detail) for row in followed.itertuples()] == [
        ('button "A"', "console", "log: saved"),
        ('button "B"', "network", f"GET {data}?token=[redacted] 200"),
        ('button "B"', "console", "warning: got"),
    ]
    assert (followed["after"] >= 0).all()


def test_the_timeline_keeps_the_pages_order_when_the_kernel_hears_late(new_lab, site):
    lab = new_lab()
    tab = lab.open(site.page("<link rel=icon href=data:,>"))
    tab.eval(f"setTimeout(() => {{ fetch('{site.add('{}')}'); console.log(document.title = 'asked') }}, 100)")
    bl.loop.core_loop().call_soon_threadsafe(time.sleep, 0.5)
    tab.wait(js="document.title == 'asked'")
    assert lab.timeline().query("action == 'eval'")["kind"].tolist() == ["action", "network", "console"]


@pytest.mark.slow
def test_stored_files_are_counted_and_cleared_by_kind(new_lab, site):
    file = site.add("12345", headers={"Content-Disposition": "attachment; filename=a.txt"})
    lab = new_lab()
    tab = lab.open(site.page(f"<a href={file}>Get</a>"))
    tab.click("a", expect="download").download.wait()
    lab.annotations.add(tab, "a")
    stored = lab.stored().set_index("kind")
    assert stored["count"].to_dict() == {
        "screenshots": 0,
        "downloads": 1,
        "uploads": 0,
        "annotations": 1,
        "chats": 0,
        "runs": 0,
        "traces": 0,
    }
    assert stored.loc["downloads", "bytes"] == 5
    with pytest.raises(bl.InvalidArgumentError, match="any of screenshots"):
        lab.clear_stored("audit")
    with pytest.raises(bl.DeniedError):
        as_agent(lab.clear_stored, "downloads")
    lab.clear_stored("downloads")
    assert lab.stored()["count"].tolist() == [0, 0, 0, 1, 0, 0, 0]
    assert tab.click("a", expect="download").download.wait().read_text() == "12345"

    command = [sys.executable, "-m", "browserlab", "stored", "--clear", "annotations"]
    said = subprocess.check_output(command, env=os.environ | {"BROWSERLAB_HOME": str(lab.home)}, text=True)
    assert [line.split()[1] for line in said.splitlines()] == ["0", "1", "0", "0", "0", "0", "0"]


def test_a_popups_first_events_follow_the_click_that_opened_it(new_lab, site):
    lab, popup = new_lab(), site.page("<script>console.log('here')</script>")
    lab.open(site.page(f"<a href={popup} target=_blank>Go</a>")).click("a")
    assert lab.timeline().query("kind == 'console'")[["tab", "action"]].to_numpy().tolist() == [["t2", "click"]]
