"""A screenshot beside its snapshot, to pick targets and fields from."""

import asyncio
import base64
from typing import TYPE_CHECKING

from browserlab import display, loop
from browserlab.cdp.session import Json
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.extract.lists import numbered_names
from browserlab.extract.next_controls import may_have_more
from browserlab.extract.scraping import Recipe, recipe_of
from browserlab.interact.locate import locate_all
from browserlab.interact.outline import take_snapshot
from browserlab.interact.robust_targets import line_of_python, robust_target
from browserlab.page.capture import capture
from browserlab.page.pictures import Screenshot, encode, with_labels
from browserlab.python_code import call_code
from browserlab.tab.tab import AsyncTab
from browserlab.tab.variable_name import with_variable_name
from browserlab.ui.widget import Widget, module, stylesheet

if TYPE_CHECKING:
    import pandas as pd

_MAX_HEIGHT = 6000
_MAX_PARTS = 3000
_PREVIEW_ROWS = 8


class Inspector(Widget):
    """A widget to pick elements in. `code` is the line of Python that it shows, and `frame` has the picked rows.

    >>> inspector = tab.inspector()
    >>> print(inspector.code)
    """

    _esm = module("inspector")
    _css = stylesheet("inspector")

    def __init__(self, tab: TabState) -> None:
        super().__init__()
        self.code = ""
        self.frame: pd.DataFrame | None = None
        self._tab = tab
        self._page: Json = {}
        self._parts: dict[int, Json] = {}
        self._in_order = asyncio.Lock()
        loop.run(self._capture())

    def still(self) -> Json:
        labels = [(each["ref"], each["box"]) for each in self._page["elements"] if each["control"]]
        top = with_labels(Screenshot(self._picture.data, self._picture.scale), labels).to_image()
        jpeg = encode(top.crop((0, 0, top.width, min(top.height, top.width))), "jpeg", quality=70)
        return {"text/plain": f"<Inspector of {self._tab.id}>", "image/jpeg": base64.b64encode(jpeg).decode()}

    async def _capture(self) -> None:
        page, refs = self._tab.page, self._tab.refs

        async def act(_: Call) -> None:
            view = await page.frames.main.run("describeScreen")
            start = max(0, min(view["top"] - _MAX_HEIGHT / 3, view["pageHeight"] - _MAX_HEIGHT))
            area = (
                -view["left"],
                start - view["top"],
                min(view["pageWidth"], 3000),
                min(view["pageHeight"], _MAX_HEIGHT),
            )
            picture, (left, top, width, height) = await capture(page, area)
            snapshot, parts = await take_snapshot(page, refs), await page.frames.main.run("listPickable", _MAX_PARTS)

            def placed(box: list[float]) -> list[float]:
                return [box[0] - left, box[1] - top, box[2], box[3]]

            elements = [
                {
                    "ref": each.ref,
                    "role": each.role,
                    "name": each.name[:200],
                    "control": each.is_control,
                    "box": placed(list(each.box)),
                }
                for each in snapshot.elements
                if each.box
            ]
            self._picture: Screenshot = picture
            self._parts = {each["id"]: each | {"box": placed(each["box"])} for each in parts}
            self._page = {"width": width, "height": height, "elements": elements, "parts": list(self._parts.values())}

        await on_tab(self._tab, Call("inspector"), act)

    def _on_hello(self, _: str, __: Json) -> None:
        self.send({"type": "page", "picture": display.data_url(self._picture.data)} | self._page)

    async def _on_refresh(self, view: str, message: Json) -> None:
        await self._capture()
        self._on_hello(view, message)

    async def _on_pick(self, _: str, message: Json) -> None:
        tab = self._tab

        async def act(call: Call) -> str:
            node, target = call.node, await robust_target(tab.page, tab.refs, call.node)
            if node.element.role not in ("table", "grid", "treegrid"):
                return line_of_python(node, target)
            is_paged = await may_have_more(tab.page, tab.refs, node.frame, node.id)
            return call_code("tab.table", [target], {"next": True} if is_paged else {})

        async with self._in_order:
            self.code = with_variable_name(await on_tab(tab, Call("inspect", {}, 3, message["ref"]), act), tab)
        self.send({"type": "code", "code": self.code})

    async def _on_fields(self, _: str, message: Json) -> None:
        async with self._in_order:
            await self._preview(message)

    async def _preview(self, message: Json) -> None:
        picks = [self._parts[each] for each in message["ids"]]
        names = numbered_names(each["column"] for each in picks)

        page, main = self._tab.page, self._tab.page.frames.main

        async def act(_: Call) -> tuple[Recipe, bool]:
            recipe = recipe_of(names, await main.run("inferListFromPicks", picks))
            items = await locate_all(page, self._tab.refs, recipe.item)
            return recipe, bool(items) and await may_have_more(page, self._tab.refs, items[0].frame, items[0].id)

        recipe, is_paged = await on_tab(self._tab, Call("scrape_like", {}, 0).but(verb="make a list of them"), act)
        with loop.muted():
            frame = await AsyncTab(self._tab).scrape(recipe.item, recipe.fields, timeout=3)
        code = recipe.call_with({"next": True} if is_paged else {})
        self.code, self.frame = with_variable_name(code, self._tab), frame
        shown = await asyncio.to_thread(lambda: frame.head(_PREVIEW_ROWS).astype(object).fillna("").map(str))
        rows = shown.to_numpy().tolist()
        self.send({"type": "code", "code": self.code, "columns": names, "rows": rows, "count": len(frame)})
