"""What a trace's file holds."""

import base64
import io
import json
import re

from PIL import Image

PAINTS = """<title>Paints</title><body style="background: white">
<script>const paint = colour => { document.body.style.background = colour; console.log('now', colour) }</script>
<button id=red onclick="paint('red')">Make red</button>
<button id=lime onclick="paint('lime'); fetch('/missing')">Make green</button>
<button id=blue onclick="paint('blue')">Make blue</button>"""
COLOURS = {"white": (255,) * 3, "red": (255, 0, 0), "lime": (0, 255, 0), "blue": (0, 0, 255), "grey": (158,) * 3}


def colour_at(image, x=0.5, y=0.5):
    pixel = image.convert("RGB").getpixel((int(x * image.width), int(y * image.height)))
    near = (name for name, rgb in COLOURS.items() if all(abs(a - b) < 20 for a, b in zip(pixel, rgb, strict=True)))
    return next(near, pixel)


class Saved:
    def __init__(self, path):
        self.path, self.text = path, path.read_text(encoding="utf-8")
        self.data = json.loads(re.search(r'id="trace">(.*?)</script>', self.text)[1])
        self.steps = self.data["steps"]

    def image(self, view):
        return Image.open(io.BytesIO(base64.b64decode(self.data["pictures"][view["picture"]])))

    def colours(self, side):
        return [colour_at(self.image(step[side])) if "picture" in step[side] else None for step in self.steps]

    def colour_in(self, view, box):
        """Near a box's left edge, where a field's text begins."""
        return colour_at(self.image(view), (box.x + 12) / view["width"], (box.y + box.height / 2) / view["height"])

    def events(self, at, group):
        return [each["text"] for each in self.steps[at]["events"] if each["group"] == group]
