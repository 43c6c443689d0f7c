"""A trace as a moving picture: each step's page with its target outlined, then the result."""

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING

from browserlab.cdp.session import Json
from browserlab.errors import InvalidArgumentError
from browserlab.trace.contents import Contents

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_STEPS = 100

_LARGEST = 800
_CAPTION_HEIGHT = 28
_FRAME_MILLISECONDS = 700
_OUTLINE = "#e65100"


def as_animation(contents: Contents, kind: str) -> bytes:
    """`kind` is "gif" or "webp". Its writers hold every frame in memory, so only the last steps are taken."""
    steps = [step for step in contents.data["steps"] if "picture" in step["before"] or "picture" in step["after"]]
    views = list(_views(steps[-MAX_STEPS:]))
    if not views:
        raise InvalidArgumentError("the trace has no pictures, since no step was on a page. Save it as .html.")
    width, height = (max(view[side] for _, view in views) for side in ("width", "height"))
    scale = min(1, _LARGEST / max(width, height))
    size = round(width * scale), round(height * scale) + _CAPTION_HEIGHT
    first, *rest = (_frame(contents, step, view, size, scale) for step, view in views)
    data = io.BytesIO()
    first.save(data, kind, save_all=True, append_images=rest, duration=_FRAME_MILLISECONDS, loop=0)
    return data.getvalue()


def _views(steps: list[Json]) -> Iterator[tuple[Json, Json]]:
    for step in steps:
        if "picture" in step["before"] and (step["before"]["box"] or step is steps[0]):
            yield step, step["before"]
        if "picture" in step["after"]:
            yield step, step["after"]


def _frame(contents: Contents, step: Json, view: Json, size: tuple[int, int], scale: float) -> "Image":
    from PIL import Image, ImageDraw, ImageFont

    frame, page = Image.new("RGB", size, "white"), Image.open(io.BytesIO(contents.jpeg(view["picture"])))
    frame.paste(page.resize((max(1, round(view["width"] * scale)), max(1, round(view["height"] * scale)))))
    draw, top = ImageDraw.Draw(frame), size[1] - _CAPTION_HEIGHT
    if view["box"]:
        x, y, width, height = (each * scale for each in view["box"])
        draw.rectangle((x - 3, y - 3, x + width + 3, y + height + 3), outline=_OUTLINE, width=3)
    draw.rectangle((0, top, *size), fill="#b71c1c" if step["error"] else "#212121")
    caption = " ".join(f"{step['step']}. {step['action']} {step['target'] or ''}".split())
    draw.text((8, top + 6), caption[:200], "white", ImageFont.load_default(14))
    return frame
