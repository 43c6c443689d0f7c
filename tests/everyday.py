"""A user's own Chromium with the real extension, and the user's hands on its popup."""

import contextlib
import itertools
import json
import os
import subprocess
import time

from websockets.sync.client import connect

import browserlab as bl
from browserlab.browsers import extension_folder
from browserlab.browsers.attach import active_address
from browserlab.browsers.bridge import PORTS
from browserlab.browsers.discovery import discover
from tests.site import LOOPBACK_ONLY, NO_PRELOADING

_ranges = itertools.count()


def bridge_port():
    """Ports of its own for each Lab, below those that the system hands out."""
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw9")[2:])
    return 20_000 + (worker * 100 + next(_ranges) % 100) * PORTS


def until(condition):
    give_up = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < give_up
        time.sleep(0.02)
    return result


class UsersBrowser:
    """Started without the flags that make the lab's browser easy to drive."""

    def __init__(self, profile, setup, *flags):
        self.profile, self.downloads = profile, profile / "downloads"
        (profile / "Default").mkdir(parents=True)
        (profile / "Default/Preferences").write_text(
            json.dumps({"download": {"default_directory": str(self.downloads)}})
        )
        self._flags = [f"--load-extension={setup.folder}", f"--user-data-dir={profile}", LOOPBACK_ONLY, *flags]
        try:
            self.start()
        except BaseException:
            self._process.kill()
            raise

    def start(self):
        (self.profile / "DevToolsActivePort").unlink(missing_ok=True)
        flags = [
            "--headless=new",
            "--remote-debugging-port=0",
            "--no-first-run",
            NO_PRELOADING,
            "--window-size=1280,860",
            "--password-store=basic",
        ]
        flags += ["--no-sandbox"] * (os.name == "posix" and os.geteuid() == 0)
        flags += [
            "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"
        ]
        command = [discover()[0].path, *flags, *self._flags, "about:blank"]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.hands = bl.Lab(
            self.profile / "hands", connect=until(lambda: active_address(self.profile)), viewport=None, timeout=20
        )
        self.popup = self.hands.open()
        until(self.worker)
        self.popup.goto(f"{extension_folder.origin()}/popup.html")

    def command(self, method, **params):
        return bl.loop.run(self._send(method, params))

    async def _send(self, method, params):
        return await self.hands.browser.connection.root.send(method, params)

    def targets(self, kind="page"):
        return [each for each in self.command("Target.getTargets", filter=[{}])["targetInfos"] if each["type"] == kind]

    def worker(self):
        return next((each for each in self.targets("service_worker") if extension_folder.origin() in each["url"]), None)

    def in_worker(self, expression):
        address = f"{active_address(self.profile).partition('/devtools')[0]}/devtools/page/{self.worker()['targetId']}"
        with connect(address, proxy=None) as socket:
            params = {"expression": expression, "awaitPromise": True}
            socket.send(json.dumps({"id": 1, "method": "Runtime.evaluate", "params": params}))
            reply = next(message for message in map(json.loads, socket) if message.get("id") == 1)
            assert "error" not in reply, reply
            assert "exceptionDetails" not in reply["result"], reply

    def enter_code(self, code):
        self.popup.type(bl.by(label="Pairing code"), code)
        self.popup.click(bl.by(role="button", name="Connect"))

    def pair(self, lab):
        before = len(lab.extension.aio.bridge.browsers)
        self.enter_code(lab.extension.setup().pairing_code)
        until(lambda: len(lab.extension.aio.bridge.browsers) > before)
        self.popup.wait(text="Connected to")

    def press(self, name):
        self.popup.click(bl.by(role="button", name=name))
        self._settle()

    def switch(self, name, on=True):
        self.popup.check(bl.by(role="checkbox", name=name), on)
        self._settle()

    def _settle(self):
        """The worker hears of a change in the grants before it answers a later message."""
        self.popup.eval(
            "async () => { await chrome.tabs.query({}), await chrome.storage.local.get(), await chrome.runtime.sendMessage({code: ''}) }"
        )

    def stop(self):
        self.command("Browser.close")
        self._process.wait()
        self.hands.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait()
        self.hands.close()


@contextlib.contextmanager
def paired_lab(folder):
    with (
        bl.Lab(folder / "home", args=[LOOPBACK_ONLY], timeout=20, bridge_port=bridge_port()) as lab,
        UsersBrowser(folder / "profile", lab.extension.setup()) as user,
    ):
        user.pair(lab)
        yield lab, user
