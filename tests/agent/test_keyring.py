"""Stored passwords are masked from a process's start, or else their origins are closed to agents."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

import browserlab as bl
from browserlab import known_secrets
from browserlab.guard import system_keyring as keyring_access
from tests.site import LOOPBACK_ONLY

KEY = "sk9f3Kq72LmZx81"
# No service can be started on demand, so nothing outlives the test and no prompt appears.
BUS = """<busconfig><type>session</type><listen>unix:path={socket}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""
AWAIT_KEYRING = """import secretstorage, time
bus = secretstorage.dbus_init()
while not secretstorage.check_service_availability(bus): time.sleep(0.05)
while secretstorage.Collection(bus).is_locked(): time.sleep(0.05)"""
LOCK_KEYRING = "import secretstorage; secretstorage.get_default_collection(secretstorage.dbus_init()).lock()"


@pytest.fixture
def page(site):
    return site.page(f"<title>Keys</title><p>Your key is {KEY}</p><input>")


@pytest.fixture
def store(new_lab, site, system_keyring, monkeypatch):
    """Keeps the key as another process would, so that this one does not know it."""

    def store():
        new_lab().secrets.add("api", origin=site.url, password=KEY)
        monkeypatch.setattr(known_secrets, "_known", known_secrets._Known())

    return store


def opened(lab, url):
    return lab.tools().call("browser_open", {"url": url})


@pytest.mark.parametrize("when", ["before the Lab", "while it runs"])
def test_a_stored_password_is_masked_without_anything_having_asked_for_it(new_lab, store, page, when):
    lab = new_lab() if when == "while it runs" else None
    store()
    lab = lab or new_lab()
    tab = lab.open(f"{page}?from={KEY}")
    tab.type("input", KEY)
    assert KEY not in tab.snapshot().text + tab.network().to_csv() + lab.audit.to_frame().to_csv()


def test_a_user_without_secrets_never_reaches_the_keyring(new_lab, page, monkeypatch):
    reached = []
    monkeypatch.setattr(keyring_access, "find_keyring", reached.append)
    assert (opened(new_lab(), page)["ok"], reached) == (True, [])


@pytest.mark.slow
def test_a_prompt_that_nobody_answers_closes_the_origin_until_it_is_answered(
    new_lab, store, site, page, system_keyring, monkeypatch
):
    store()
    unlocked, read = threading.Event(), system_keyring.get_password
    monkeypatch.setattr(system_keyring, "get_password", lambda *key: unlocked.wait() and read(*key))
    monkeypatch.setattr(keyring_access, "WAIT_SECONDS", 0.2)
    lab = new_lab()
    assert "Unlock it" in opened(lab, page)["message"]
    tab, tools = lab.open(page), lab.tools()
    answers = [tools.call(f"browser_{tool}") for tool in ("snapshot", "tabs")]
    answers.append(opened(lab, site.cross_site(f"<iframe src={page}></iframe>")))
    assert ([each["ok"] for each in answers], KEY in str(answers)) == ([False, True, True], False)
    for call in (lambda: tab.login("api"), lambda: lab.secrets.add("b", origin=site.url, password=KEY + "b")):
        with pytest.raises(bl.StorageError, match="Unlock it"):
            call()
    unlocked.set()
    lab._state.vault._reading.result.result(20)
    assert "Your key is [redacted]" in opened(lab, page)["text"]


@pytest.mark.slow
def test_a_record_without_origins_closes_all_until_the_keyring_has_been_read(new_lab, store, site, system_keyring):
    store()
    index, elsewhere = new_lab().home / "secrets.json", site.cross_site("Hi")
    index.write_text('{"format": 1, "names": ["api"]}')
    system_keyring.priority = 0
    lab = new_lab()
    assert "DBUS_SESSION_BUS_ADDRESS" in opened(lab, elsewhere)["message"]
    system_keyring.priority = 5
    assert opened(lab, elsewhere)["ok"]
    assert json.loads(index.read_text())["origins"] == {"api": site.url}


def test_a_secret_that_cannot_be_read_can_be_deleted(new_lab, store, page, system_keyring):
    store()
    system_keyring.priority = 0
    lab = new_lab()
    assert "secrets delete" in opened(lab, page)["message"]
    with pytest.warns(bl.BrowserlabWarning, match="forgotten here"):
        lab.secrets.delete("api")
    assert opened(lab, page)["ok"]


@pytest.fixture
def desktop(tmp_path_factory):
    """The environment of a session with gnome-keyring, unlocked, on a bus of its own."""
    if not (shutil.which("gnome-keyring-daemon") and shutil.which("dbus-daemon")):
        pytest.skip("needs gnome-keyring: tools/system-packages test")
    folder = tmp_path_factory.mktemp("bus")
    (folder / "bus.conf").write_text(BUS.format(socket=folder / "bus"))
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}
    env |= {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={folder / 'bus'}", "BROWSERLAB_HOME": str(folder / "home")}
    bus_command = ["dbus-daemon", "--nofork", "--print-address", f"--config-file={folder / 'bus.conf'}"]
    keyring_command = ["gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"]
    with subprocess.Popen(bus_command, env=env, stdout=subprocess.PIPE) as bus:
        bus.stdout.readline()
        with subprocess.Popen(keyring_command, env=env, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as daemon:
            try:
                daemon.stdin.write(b"login password")
                daemon.stdin.close()
                python(AWAIT_KEYRING, env)
                yield env
            finally:
                daemon.terminate()
                bus.terminate()


def python(code, env):
    subprocess.run([sys.executable, "-c", code], env=env, check=True, timeout=60)


def over_mcp(desktop, url, **variables):
    """With the variables that the official client passes on by default, and these."""

    async def talk():
        env = {"BROWSERLAB_HOME": desktop["BROWSERLAB_HOME"], "BROWSERLAB_ARGS": json.dumps([LOOPBACK_ONLY])}
        command = StdioServerParameters(command=sys.executable, args=["-m", "browserlab", "mcp"], env=env | variables)
        async with Client(command) as server:
            return (await server.call_tool("browser_open", {"url": url})).content[0].text

    return asyncio.run(talk())


@pytest.mark.slow
def test_gnome_keyring_is_reached_from_an_mcp_clients_environment_and_a_locked_one_closes_the_origin(
    desktop, site, page
):
    python(f"import browserlab as bl; bl.Lab().secrets.add('api', origin={site.url!r}, password={KEY!r})", desktop)
    assert "Your key is [redacted]" in over_mcp(desktop, page)

    Path(desktop["BROWSERLAB_HOME"], "secrets.json").write_text('{"format": 1, "names": ["api"]}')
    assert "Your key is [redacted]" in over_mcp(desktop, page, XDG_RUNTIME_DIR=desktop["XDG_RUNTIME_DIR"])

    python(LOCK_KEYRING, desktop)
    refusal = over_mcp(desktop, page)
    assert ("Unlock it" in refusal, KEY in refusal) == (True, False)
