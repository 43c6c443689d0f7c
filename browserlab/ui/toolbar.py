"""What the live view's buttons do to its tab."""

import asyncio
from typing import Any

from browserlab.cdp.session import Json
from browserlab.controller.tab_state import TabState
from browserlab.files import load_file
from browserlab.guard.redaction import redact_url
from browserlab.stored import keep_screenshot

_LARGEST_FILE = 200 << 20


class Toolbar:
    _tab: TabState
    send: Any
    _held_before = False

    async def _on_go(self, _: str, message: Json) -> None:
        tab = self._tab.public
        # The address bar shows secrets masked, so going to what it shows means the page itself.
        await (tab.aio.reload() if message["url"] == redact_url(tab.url) else tab.aio.goto(message["url"]))

    async def _on_history(self, _: str, message: Json) -> None:
        aio = self._tab.public.aio
        await (aio.back() if message["by"] < 0 else aio.forward() if message["by"] else aio.reload())

    async def _on_new_tab(self, _: str, __: Json) -> None:
        await self._tab.lab.new_tab(self._tab.browser_name)

    async def _on_close_tab(self, _: str, message: Json) -> None:
        for tab in [each for each in self._tab.lab.recent if each.id == message["tab"]]:
            await tab.public.aio.close()

    async def _on_emulate(self, _: str, message: Json) -> None:
        aio, screen = self._tab.public.aio, self._tab.page.emulation.screen
        if message.get("device") == "":
            kept: Json = {name: getattr(screen, name) for name in ("zoom", "color_scheme", "locale", "timezone")}
            await aio.emulate(reset=True, **kept)
        else:
            await aio.emulate(message.get("device"), zoom=message.get("zoom"))

    async def _on_annotate(self, _: str, message: Json) -> None:
        if message["on"]:
            self._held_before = self._tab.hold.is_taken
            self._tab.hold.take()
        elif not (self._held_before or self._tab.hold.reason):
            self._tab.hold.release()
        for tab in [self._tab] if message["on"] else [each for each in self._tab.lab.recent if each.pins.is_annotating]:
            await tab.public.aio.annotate(message["on"])

    async def _on_dialog(self, _: str, message: Json) -> None:
        if dialog := self._tab.public.dialog:
            await (dialog.aio.accept(message.get("text")) if message["accept"] else dialog.aio.dismiss())

    async def _on_screenshot(self, view: str, _: Json) -> None:
        lab, picture = self._tab.lab, await self._tab.public.aio.screenshot()
        path = keep_screenshot(lab.home, picture.data, lab.settings.current().max_screenshots)
        self.send({"type": "file", "name": path.name.replace("auto", "screenshot"), "to": view}, [picture.data])

    async def _on_download(self, view: str, message: Json) -> None:
        download = (await self._tab.public.aio.downloads())[message["index"]]
        data = await asyncio.to_thread(load_file, await download.aio.wait(), limit=_LARGEST_FILE)
        self.send({"type": "file", "name": download.name, "to": view}, [data])
