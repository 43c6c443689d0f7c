"""A Lab's annotations, to look over and edit."""

import asyncio
import weakref

from browserlab import display, loop
from browserlab.annotations.annotations import AsyncAnnotations
from browserlab.annotations.finding import find_noted
from browserlab.annotations.model import Annotation
from browserlab.cdp.session import Json
from browserlab.controller.tab_state import TabState
from browserlab.errors import BrowserlabError, NotFoundError
from browserlab.tab.tab import AsyncTab
from browserlab.ui.widget import Widget, cached_widget, module, stylesheet

# A page may draw the element some time after it has loaded.
_FINDING_TRIES, _FINDING_PAUSE = 15, 0.2

_lists: "weakref.WeakKeyDictionary[AsyncAnnotations, AnnotationList]" = weakref.WeakKeyDictionary()


class AnnotationList(Widget):
    _esm = module("annotation-list")
    _css = stylesheet("annotations")

    def __init__(self, annotations: AsyncAnnotations) -> None:
        super().__init__()
        self._annotations = annotations
        loop.core_loop().call_soon_threadsafe(self._start)

    def still(self) -> Json:
        every = self._annotations.store.all()
        rows = [(each.number, each.status, each.title, each.description, each.note) for each in every]
        html = display.table(("#", "Status", "Page", "Element", "Note"), rows)
        return {"text/plain": "\n".join(map(repr, every)) or "No annotations"} | ({"text/html": html} if every else {})

    def _start(self) -> None:
        self._subscriptions.append(self._annotations.changed.connect(lambda _: self._changed()))

    def _changed(self) -> None:
        self._on_hello("", {})
        self._refresh_still()

    def _on_hello(self, _: str, __: Json) -> None:
        shown = ("number", "status", "title", "url", "selector", "description", "time", "picture_after")
        rows = [
            {name: getattr(each, name) for name in shown}
            | {"gone": each.number in self._annotations.gone, "note": each.note.encode(errors="replace").decode()}
            for each in self._annotations.store.all()
        ]
        self.send({"type": "annotations", "rows": rows})

    async def _on_pictures(self, view: str, message: Json) -> None:
        store = self._annotations.store
        annotation = store.get(message["number"])
        before, after = (
            data and display.data_url(data)
            for data in map(store.picture, (annotation.picture, annotation.picture_after))
        )
        self.send({"type": "pictures", "number": annotation.number, "before": before, "after": after, "to": view})

    async def _on_show(self, _: str, message: Json) -> None:
        annotation = self._annotations.store.get(message["number"])
        tab = self._annotations._tab_showing(annotation) or await self._open_page_of(annotation)
        tab.lab.activate(tab)
        for _try in range(_FINDING_TRIES):
            if node := await find_noted(tab, annotation):
                await AsyncTab(tab).highlight(node.element.ref, label=f"Note {annotation.number}")
                return
            await asyncio.sleep(_FINDING_PAUSE)
        raise NotFoundError(f"The element of note {annotation.number} is not on the page that {tab.id} shows now.")

    async def _open_page_of(self, annotation: Annotation) -> TabState:
        """In a new tab, so that no work in an open one is lost."""
        tab = await self._annotations._lab.new_tab()
        try:
            await AsyncTab(tab).goto(annotation.url)
        except BrowserlabError:
            await AsyncTab(tab).close()
            raise
        return tab

    async def _on_edit(self, _: str, message: Json) -> None:
        await self._annotations.edit(message["number"], message["note"])

    async def _on_change(self, _: str, message: Json) -> None:
        if message["how"] in ("delete", "clear", "submit", "retract", "resolve"):
            await getattr(self._annotations, message["how"])(*message["numbers"])


def list_of(annotations: AsyncAnnotations) -> AnnotationList:
    return cached_widget(_lists, annotations, AnnotationList)
