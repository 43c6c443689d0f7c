"""The floor: a browser on a pipe, with blocking reads and no check, retry or log."""

import fcntl
import itertools
import json
import os
import subprocess
import tempfile

from tests.site import LOOPBACK_ONLY, NO_PRELOADING

FLAGS = [
    *("--headless=new", "--remote-debugging-pipe", "--no-first-run", "--no-startup-window", "--password-store=basic"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", LOOPBACK_ONLY, NO_PRELOADING),
    *["--no-sandbox"] * (os.geteuid() == 0),
]


class Bare:
    def __init__(self, executable):
        self._profile, self._numbers = tempfile.TemporaryDirectory(ignore_cleanup_errors=True), itertools.count(1)
        (commands, self._out), (self._in, answers) = os.pipe(), os.pipe()

        def wire():
            for place, end in enumerate([fcntl.fcntl(each, fcntl.F_DUPFD, 10) for each in (commands, answers)], 3):
                os.dup2(end, place)

        self._process = subprocess.Popen(
            [executable, *FLAGS, f"--user-data-dir={self._profile.name}"],
            preexec_fn=wire,
            close_fds=False,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        os.close(commands)
        os.close(answers)
        self._messages = self._read()
        self._open_tab()

    def _open_tab(self):
        """Later commands go to it."""
        self._session = {}
        target = self.send("Target.createTarget", url="about:blank", newWindow=True)
        self._session = self.send("Target.attachToTarget", **target, flatten=True)
        size = {"width": 1280, "height": 720, "deviceScaleFactor": 1, "mobile": False}
        self.send_all(("Page.enable", {}), ("Emulation.setDeviceMetricsOverride", size))
        return target

    def _read(self):
        rest = []
        while chunk := os.read(self._in, 1 << 20):
            *ends, last = chunk.split(b"\0")
            for end in ends:
                yield json.loads(b"".join([*rest, end]))
                rest = []
            rest.append(last)

    def _write(self, session, *commands):
        """Returns the commands by their numbers."""
        numbered = {next(self._numbers): command for command in commands}
        lines = [{"id": at, "method": name, "params": params} | session for at, (name, params) in numbered.items()]
        os.write(self._out, b"".join(json.dumps(each).encode() + b"\0" for each in lines))
        return numbered

    def send_all(self, *commands):
        """At once. Returns the last one's result."""
        waiting = self._write(self._session, *commands)
        while waiting:
            if waiting.pop((message := next(self._messages)).get("id"), None):
                result = message["result"]
        return result

    def send(self, method, **params):
        return self.send_all((method, params))

    def goto(self, url):
        self.send("Page.navigate", url=url)
        self.eval("document.readyState == 'complete' || new Promise((done) => onload = () => done())")

    def eval(self, expression):
        return self.send("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)[
            "result"
        ].get("value")

    def click(self, selector):
        box = self.eval(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")
        place = {"x": box["x"] + 2, "y": box["y"] + 2, "button": "left", "clickCount": 1}
        kinds = ("mouseMoved", "mousePressed", "mouseReleased")
        self.send_all(*(("Input.dispatchMouseEvent", place | {"type": each}) for each in kinds))

    def type(self, selector, text):
        self.eval(f"document.querySelector({selector!r}).focus()")
        keys = [{"type": kind, "key": each, "text": each} for each in text for kind in ("keyDown", "keyUp")]
        self.send_all(*(("Input.dispatchKeyEvent", each) for each in keys))

    def map(self, expression, urls, *, tabs, set_up=()):
        """The expression's value on each page, in no order."""
        first, targets, sessions = self._session, [], []
        for _ in range(tabs):
            targets.append(self._open_tab())
            sessions.append(self._session)
            for command in set_up:
                self.send_all(command)
        remaining, asked, values = list(urls), {}, []
        for session in sessions:
            self._write(session, ("Page.navigate", {"url": remaining.pop()}))
        while len(values) < len(urls):
            message = next(self._messages)
            session = {"sessionId": message.get("sessionId")}
            if message.get("method") == "Page.loadEventFired" and session in sessions:
                asked |= self._write(session, ("Runtime.evaluate", {"expression": expression, "returnByValue": True}))
            elif message.get("id") in asked:
                values.append(message["result"]["result"]["value"])
                if remaining:
                    self._write(session, ("Page.navigate", {"url": remaining.pop()}))
        self._session = {}
        self.send_all(*(("Target.closeTarget", target) for target in targets))
        self._session = first
        return values

    def close(self):
        os.close(self._out)
        self._process.wait()
        os.close(self._in)
        self._profile.cleanup()
