"""A page's sources of data, each with its first rows and its code."""

from browserlab.cdp.session import Json
from browserlab.extract.batches import with_none_for_missing
from browserlab.loop import muted
from browserlab.tab.data.preview import first_rows
from browserlab.tab.data.source import Source, Sources
from browserlab.ui.widget import Widget, module, stylesheet


class SourceList(Widget):
    _esm = module("source-list")
    _css = stylesheet("sources")

    def __init__(self, sources: Sources) -> None:
        super().__init__()
        self._sources = sources

    def still(self) -> Json:
        return {"text/plain": repr(self._sources), "text/html": self._sources._repr_html_()}

    def _on_hello(self, view: str, _: Json) -> None:
        self.send({"type": "sources", "sources": list(map(_card, self._sources)), "to": view})

    async def _on_highlight(self, _: str, message: Json) -> None:
        await self._sources[message["position"]].aio.highlight(timeout=3)

    async def _on_fetch(self, view: str, message: Json) -> None:
        """A file's first rows. It is fetched only when asked for, since an export may be costly to the site."""
        with muted():
            frame = await self._sources[message["position"]].aio.to_frame(raw=True)
        head = with_none_for_missing(frame.head())
        columns, rows = first_rows(list(frame.columns), head.to_numpy().tolist())
        size = f"{len(frame.columns):,} columns, {len(frame):,} rows"
        preview = {"size": size, "columns": columns, "rows": rows}
        self.send({"type": "fetched", "position": message["position"], "preview": preview, "to": view})


def _card(source: Source) -> Json:
    facts = {"kind": source.kind, "name": source.name.encode(errors="replace").decode(), "code": source._shown_code}
    return facts | {"isDrawn": source.aio.found.element_id is not None, "preview": vars(source._preview)}
