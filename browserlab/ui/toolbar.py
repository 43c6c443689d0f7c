"""What the live view's buttons do to its tab."""

import asyncio
from collections.abc import Callable
from typing import Any

from browserlab.cdp.session import Json
from browserlab.controller.tab_state import TabState
from browserlab.files import load_file
from browserlab.guard.secret_text import redact_url
from browserlab.page.screens import NO_DEVICE
from browserlab.stored import keep_screenshot
from browserlab.tab.outcome import open_dialog, public_tab
from browserlab.tab.tab import AsyncTab

_LARGEST_FILE = 200 << 20


class Toolbar:
    _tab: TabState
    send: Any
    _bring_up: Callable[[TabState, str], None]
    _held_before = False

    async def _on_go(self, view: str, message: Json) -> None:
        if self._tab.page.is_closed:
            await self._on_new_tab(view, message)
        tab = public_tab(self._tab)
        # The address bar shows secrets masked, so going to what it shows means the page itself.
        if message["url"] == redact_url(tab.url):
            await tab.aio.reload()
        else:
            await tab.aio.goto(message["url"])

    async def _on_history(self, _: str, message: Json) -> None:
        aio = AsyncTab(self._tab)
        await {-1: aio.back, 0: aio.reload, 1: aio.forward}[message["by"]]()

    async def _on_new_tab(self, view: str, _: Json) -> None:
        self._bring_up(await self._tab.lab.new_tab(self._tab.browser_name, self._tab.session), view)

    async def _on_close_tab(self, _: str, message: Json) -> None:
        for tab in [each for each in self._tab.lab.recent if each.id == message["tab"]]:
            await AsyncTab(tab).close()

    async def _on_emulate(self, _: str, message: Json) -> None:
        aio = AsyncTab(self._tab)
        if message.get("device") == "":
            await aio.emulate(NO_DEVICE)
        else:
            await aio.emulate(message.get("device"), zoom=message.get("zoom"))

    async def _on_annotate(self, _: str, message: Json) -> None:
        if message["on"]:
            self._held_before = self._tab.takeover.is_taken
            self._tab.takeover.take()
        elif not (self._held_before or self._tab.takeover.reason):
            self._tab.takeover.release()
        for tab in [self._tab] if message["on"] else [each for each in self._tab.lab.recent if each.is_annotating]:
            await AsyncTab(tab).annotate(message["on"])

    async def _on_dialog(self, _: str, message: Json) -> None:
        if dialog := open_dialog(self._tab):
            if message["accept"]:
                await dialog.aio.accept(message.get("text"))
            else:
                await dialog.aio.dismiss()

    async def _on_screenshot(self, view: str, _: Json) -> None:
        lab, picture = self._tab.lab, await AsyncTab(self._tab).screenshot()
        path = keep_screenshot(lab.home, picture.data, lab.settings.current().max_screenshots)
        self.send({"type": "file", "name": path.name.replace("auto", "screenshot"), "to": view}, [picture.data])

    async def _on_download(self, view: str, message: Json) -> None:
        download = (await AsyncTab(self._tab).downloads())[message["index"]]
        data = await asyncio.to_thread(load_file, await download.aio.wait(), limit=_LARGEST_FILE)
        self.send({"type": "file", "name": download.name, "to": view}, [data])
