"""The live view: how soon a person's input shows, and whether the picture falls behind."""

import asyncio
import contextlib
import io
import random
import statistics
import tempfile
import time
from pathlib import Path

from PIL import Image

from browserlab import loop
from browserlab.controller.person_input import PersonInput
from browserlab.page.capture import capture_jpeg
from browserlab.ui.frame_feed import FrameFeed
from tests.benchmarks.timing import Row
from tests.ui.jupyter import JupyterLab, Notebook, opening

FLIPPING = """<body style="background: black; height: 100vh"><script>let white = false;
onmousedown = () => document.body.style.background = (white = !white) ? "white" : "black"</script>"""
# The time in milliseconds, as 16 bars.
CLOCK = """<body style="margin: 0"><canvas id=bars width=16 height=1
style="width: 100vw; height: 100vh; image-rendering: pixelated"></canvas><script>
(function draw() {
  const pen = bars.getContext("2d"), now = Date.now();
  for (let bit = 0; bit < 16; bit++) pen.fillStyle = now >> bit & 1 ? "white" : "black", pen.fillRect(bit, 0, 1, 1);
  requestAnimationFrame(draw);
})()</script>"""
READING_THE_CLOCK = """canvas => new Promise(done => {
  const lags = [], began = Date.now(), pen = canvas.getContext("2d");
  const timer = setInterval(() => {
    const now = Date.now(), row = pen.getImageData(0, 9, canvas.width, 1).data;
    let shown = 0;
    for (let bit = 0; bit < 16; bit++) shown |= (row[4 * Math.round((bit + 0.5) * canvas.width / 16)] > 127) << bit;
    lags.push([(now - began) / 1000, (now - shown) & 0xffff]);
    if (now - began > 60000) clearInterval(timer), done(lags);
  }, 97);
})"""


@contextlib.asynccontextmanager
async def streaming(page, received):
    def send(message, buffers):
        received(buffers[0])
        asyncio.get_running_loop().call_soon(feed.acknowledge, message["number"])

    feed = FrameFeed(page, send, lambda: None)
    feed.look("benchmark")
    yield
    feed.close()


@contextlib.asynccontextmanager
async def polling(page, received):
    async def poll():
        while going:
            received(await capture_jpeg(page))

    going, task = True, asyncio.create_task(poll())
    yield
    going = False
    await task


async def time_to_frame(tab, source, pause):
    frames = asyncio.Queue()

    async def next_frame():
        moment, jpeg = await frames.get()
        picture = Image.open(io.BytesIO(jpeg))
        picture.draft("L", (160, 90))
        return moment, picture.getpixel((40, 40)) > 127

    async with source(tab.page, lambda jpeg: frames.put_nowait((time.perf_counter(), jpeg))):
        _, before = await next_frame()
        await asyncio.sleep(pause)
        began, shown = time.perf_counter(), before
        for kind in ("down", "up"):
            tab.feature(PersonInput).feed({"kind": kind, "x": 300, "y": 300, "button": 0, "count": 1, "modifiers": 0})
        while shown == before:
            moment, shown = await next_frame()
    return (moment - began) * 1000


def bench_input_to_frame(load):
    """From the kernel's receipt of a press to its having a picture of the result. Polling never rests."""
    tab, _ = load(FLIPPING, alone=True)
    chance, times = random.Random(0), {streaming: [], polling: []}

    async def measure():
        tab._state.takeover.take()
        for _ in range(60):
            for source in chance.sample(list(times), 2):
                times[source].append(await time_to_frame(tab._state, source, chance.uniform(0.2, 0.3)))

    loop.run(measure())
    tab.close()
    yield Row(
        "A person's press to its frame, against polling screenshots", *map(statistics.mean, times.values()), goal=0.65
    )


def bench_lag(load):
    """The age of the picture on a real JupyterLab's canvas."""
    tab, page = load(CLOCK)
    url = tab.url
    load("")
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(JupyterLab(Path(folder))) as jupyter:
        book = Notebook(page, jupyter, jupyter.write([opening(url), "time.sleep(63)"]))
        book.run(0)
        page.get_by_role("status").get_by_text("Live").wait_for()
        book.start(1)
        lags = book.canvas.evaluate(READING_THE_CLOCK)
        book.finish(1)
        load("")
    last, first = (statistics.median(lag for at, lag in lags if start <= at < start + 10) for start in (50, 0))
    yield Row("Lag in the last 10 s of 60 s of animation, against the first", last, first, goal=1.25)
