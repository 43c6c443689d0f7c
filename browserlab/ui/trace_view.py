"""The viewer of a trace. Its pictures are sent as they come into sight."""

import asyncio

from browserlab import display
from browserlab.cdp.session import Json
from browserlab.trace.contents import Contents
from browserlab.ui.widget import Widget, module, stylesheet

_STILL_STEPS = 30


class TraceView(Widget):
    _esm = module("trace-view")
    _css = stylesheet("trace")

    def __init__(self, contents: Contents) -> None:
        super().__init__()
        self._contents = contents

    def still(self) -> Json:
        steps = self._contents.data["steps"]
        title = f"Trace of {len(steps)} step{'' if len(steps) == 1 else 's'}"
        rows = [(each["step"], each["action"], each["target"], each["error"]) for each in steps[-_STILL_STEPS:]]
        table = display.table(("step", "action", "target", "error"), rows)
        return {"text/plain": f"<{title}>", "text/html": display.fact_line(title, {}) + table}

    def _on_hello(self, view: str, _: Json) -> None:
        self.send({"type": "trace", "trace": self._contents.data, "to": view})

    async def _on_picture(self, view: str, message: Json) -> None:
        index = message.get("index")
        if isinstance(index, int) and 0 <= index < len(self._contents.pictures):
            jpeg = await asyncio.to_thread(self._contents.jpeg, index)
            self.send({"type": "picture", "index": index, "to": view}, [jpeg])
