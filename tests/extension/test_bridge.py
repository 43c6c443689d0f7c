"""Pairing, reconnection, and several browsers and kernels."""

import asyncio
import contextlib
import hmac
import json
import os
import re
import socket
import subprocess
import sys
import threading

import nbformat
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

import browserlab as bl
from browserlab import assets, demo
from browserlab.browsers import extension_folder
from browserlab.browsers.bridge import LARGEST_MESSAGE
from tests.everyday import UsersBrowser, bridge_port, until

HELLO = {"version": bl.__version__, "nonce": "ab12", "ids": ["new"], "agent": "Chrome/1 Edg/1"}


@pytest.fixture
def new_lab(new_lab):
    port = bridge_port()
    return lambda **options: new_lab(bridge_port=port, **options)


def knock(port, origin=None):
    return connect(f"ws://127.0.0.1:{port}/", origin=origin or extension_folder.origin(), proxy=None, max_size=None)


def ask(client, message):
    client.send(message if isinstance(message, str) else json.dumps(message))
    return json.loads(client.recv())


def prove(client, code, role="extension", shift=0):
    port, secret = code.split("-")
    bound = f"{role}|{int(port) + shift}|ab12|{ask(client, HELLO)['nonce']}"
    return ask(client, {"proof": hmac.new(secret.encode(), bound.encode(), "sha256").hexdigest()})


@pytest.mark.slow
def test_strangers_are_refused_and_the_bridge_keeps_serving(lab, user):
    setup = lab.extension.setup()
    code = setup.pairing_code
    assert re.fullmatch(r"\d+-[0-9a-f]{32}", code)
    assert code not in repr(setup) + repr(lab.extension) + lab.audit.to_frame().to_csv()
    for origin in ("https://example.com", "null", "chrome-extension://" + "a" * 32):
        with pytest.raises(InvalidStatus, match="403"):
            knock(setup.port, origin)
    for message in (
        "{",
        "[]",
        "[" * 4000,
        HELLO | {"nonce": "a|b"},
        HELLO | {"agent": "a" * 5000},
        HELLO | {"ids": ["other"]},
    ):
        with knock(setup.port) as client:
            assert "refused" in ask(client, message)
    for wrong in ({"code": f"{setup.port}-{'0' * 32}"}, {"code": code, "role": "kernel"}, {"code": code, "shift": 1}):
        with knock(setup.port) as client:
            assert prove(client, **wrong) == {"refused": "The secret is wrong."}
    for version, words in {"0.0.1": "Reload", "99.0": "Upgrade browserlab"}.items():
        with knock(setup.port) as client:
            assert words in ask(client, HELLO | {"version": version})["refused"]
        with pytest.raises(bl.NotConnectedError, match=words):
            lab.open(browser="user:edge")
    for message in ("not JSON", "[]", " " * (LARGEST_MESSAGE + 1)):
        code = lab.extension.setup().pairing_code
        with knock(setup.port) as client, pytest.raises(ConnectionClosed):
            assert "id" in prove(client, code)
            client.send(message)
            while True:
                client.recv()
    with knock(setup.port) as client:
        assert "has been used" in ask(client, HELLO)["refused"]
    assert lab.extension.use().title == "Theirs"


@pytest.mark.slow
def test_a_link_gets_heartbeats_until_the_command_revokes_its_pairing(new_lab):
    lab = new_lab()
    setup = lab.extension.setup()
    with knock(setup.port) as client:
        assert "id" in prove(client, setup.pairing_code)
        assert json.loads(client.recv(30))["method"] == "Browserlab.heartbeat"
        command = [sys.executable, "-m", "browserlab", "extension", "--revoke", "user:edge"]
        said = subprocess.check_output(command, env=os.environ | {"BROWSERLAB_HOME": str(lab.home)}, text=True)
        assert said == "Revoked: user:edge\n"
        with pytest.raises(ConnectionClosed):
            while True:
                client.recv(30)


@pytest.mark.slow
def test_the_popup_names_a_wrong_code(lab, user):
    for code, words in {
        "hello": "not a pairing code",
        f"{lab.extension.setup().port}-{'0' * 32}": "does not fit",
    }.items():
        user.enter_code(code)
        user.popup.wait(text=words)


def test_errors_tell_the_bridge_being_off_from_no_browser(new_lab):
    lab = new_lab()
    with pytest.raises(bl.NotConnectedError, match="is off") as caught:
        lab.open("example.com", browser="user")
    assert (caught.value.reason, lab.extension.browsers(), lab.browser) == ("bridge_off", [], None)
    assert "browser_extension_setup" in lab.tools().call("browser_tabs", {"browser": "user"})["message"]
    assert "browserlab extension" in lab.tools().call("browser_extension_setup")["message"]
    assert lab.extension.setup().folder == lab.home / "extension"
    with pytest.raises(bl.NotConnectedError, match=r"not connected in user:chrome\. Connected: none"):
        lab.extension.tabs()
    with pytest.raises(bl.DeniedError), bl.acting_as("agent"):
        lab.extension.setup()


@pytest.mark.slow
def test_a_pairing_outlives_kernel_worker_and_browser_until_it_is_revoked(new_lab, site, tmp_path):
    first = new_lab(timeout=60)
    with UsersBrowser(tmp_path / "profile", first.extension.setup()) as user:
        user.pair(first)
        user.switch("Allow all sites")
        kept = first.open(site.page("<title>Kept</title>"), browser="user")
        which, second = first.extension.tabs().query("allowed").id.iloc[0], new_lab(timeout=60)
        with pytest.raises(bl.DeniedError, match="another kernel"):
            second.extension.use(which)
        assert second.extension.setup().port == first.extension.setup().port + 1
        first.close()
        until(lambda: not user.popup.eval("chrome.action.getBadgeText({})"))
        tab = second.extension.use(which)
        assert (kept.closed, tab.title) == (True, "Kept")

        user.command("Target.closeTarget", targetId=user.worker()["targetId"])
        until(lambda: tab.closed)
        with pytest.raises(bl.BrowserGoneError, match="no longer connected"):
            tab.text()
        assert second.extension.use(which).title == "Kept"

        user.stop()
        user.start()
        assert second.open(site.page("Again"), browser="user").text() == "Again"
        new_lab().extension.revoke()
        user.popup.wait(text="waiting for a kernel")
        with pytest.raises(bl.NotConnectedError, match="Pair it"):
            second.extension.tabs()


@pytest.mark.slow
def test_two_browsers_work_at_once_and_no_command_crosses(lab, user, site, tmp_path):
    with UsersBrowser(tmp_path / "edge", lab.extension.setup(), "--user-agent=Chrome/150.0 Edg/150.0") as edge:
        edge.pair(lab)
        for each in (user, edge):
            each.switch("Allow input")
        edge.switch("Allow all sites")
        assert lab.extension.browsers() == ["user:chrome", "user:edge"]
        tabs = {name: lab.open(site.page("<input>"), browser=f"user:{name}") for name in ("chrome", "edge")}

        async def work():
            await asyncio.gather(*(tab.aio.type("input", name * 10) for name, tab in tabs.items()))

        asyncio.run(work())
        said = "[document.querySelector('input').value, navigator.userAgent.includes('Edg')]"
        assert [tab.eval(said) for tab in tabs.values()] == [["chrome" * 10, False], ["edge" * 10, True]]
        lab.configure(user_browser="edge")
        assert lab.open(site.page("<input>"), browser="user").eval(said)[1]
    until(lambda: tabs["edge"].closed)
    lab.configure(timeout=0.1)
    with pytest.raises(bl.NotConnectedError, match=r"in user:edge\. Connected: user:chrome"):
        lab.open(site.url, browser="user")
    lab.configure(user_browser=None, timeout=20)


@pytest.mark.slow
def test_the_command_pairs_through_a_forwarded_port(user, tmp_path):
    port = bridge_port()
    variables = os.environ | {"BROWSERLAB_HOME": str(tmp_path), "BROWSERLAB_BRIDGE_PORT": str(port)}

    def carry(source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)

    def forward():
        near, far = tunnel.accept()[0], socket.create_connection(("127.0.0.1", port))
        with near, far:
            threading.Thread(target=carry, args=(far, near), daemon=True).start()
            carry(near, far)

    command = [sys.executable, "-m", "browserlab", "extension"]
    with socket.create_server(("127.0.0.1", 0)) as tunnel, subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as process:  # fmt: skip
        try:
            threading.Thread(target=forward, daemon=True).start()
            code = next(line for line in process.stdout if line.startswith("Pairing code")).split()[-1]
            user.popup.click("summary")
            user.popup.type(bl.by(label="Forwarded port"), tunnel.getsockname()[1])
            user.enter_code(f" {code.upper()} ")
            assert process.communicate(timeout=30)[0].endswith("Connected: user:chrome\n")
        finally:
            process.kill()
    assert code.partition("-")[2] not in (tmp_path / "pairings.json").read_text()


@pytest.mark.slow
def test_the_tutorial_runs_in_a_paired_browser(lab, user, monkeypatch):
    monkeypatch.setattr(bl, "default_lab", lambda: lab)
    monkeypatch.setattr(bl, "open", lab.open)
    shop, shown = demo.shop(), []
    own = user.hands.open(f"{shop.url}/login")
    own.type("[name=username]", "ann")
    own.type("[name=password]", shop.password, submit=True)
    user.press("Allow all open tabs")
    user.switch("Allow input")
    user.switch(f"Share login of {shop.url}")
    cells = nbformat.read(assets.folder("notebooks") / "05-your-own-browser.ipynb", 4).cells
    exec(
        "\n".join(each.source for each in cells if each.cell_type == "code"),
        {"display": lambda *all: shown.append(all[-1])},
    )
    assert [len(each) for each in shown][:2] == [10, len(shop.orders)]
    assert shown[2].Order.iloc[-1] == shop.orders[-1].number
