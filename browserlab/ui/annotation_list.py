"""A Lab's annotations, to look over and edit."""

import weakref

from browserlab import display, loop
from browserlab.annotations.annotations import AsyncAnnotations
from browserlab.cdp.session import Json
from browserlab.ui.widget import Widget, cached_widget, module, stylesheet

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

    async def _on_edit(self, _: str, message: Json) -> None:
        await self._annotations.edit(message["number"], message["note"])

    async def _on_change(self, _: str, message: Json) -> None:
        if message["how"] in ("delete", "clear", "submit", "retract", "resolve"):
            await getattr(self._annotations, message["how"])(*message["numbers"])


def list_of(annotations: AsyncAnnotations) -> AnnotationList:
    return cached_widget(_lists, annotations, AnnotationList)
