"""A shop whose every answer takes a while. It runs in a process of its own, so that it slows no contender's Python."""

import asyncio
import contextlib
import io
import random
import subprocess
import sys

from PIL import Image

PRODUCTS = 8
STYLE = """body { font: 16px/1.4 sans-serif; margin: 0 } nav a { padding: 1em; text-transform: uppercase }
main { display: grid; grid-template-columns: repeat(4, 1fr); gap: 1em } .price { font-weight: bold }
.product { border: 1px solid #ddd; border-radius: 6px; padding: 1em; box-shadow: 0 1px 4px #0003 }"""
SCRIPT = """for (const button of document.querySelectorAll("button"))
  button.addEventListener("click", () => fetch("/cart", { method: "POST" }))"""


def products(number):
    """The name and price of each product on a page."""
    return [(f"Tea {number}-{place}", number + place / 4) for place in range(PRODUCTS)]


def check_products(found, pages):
    """That these are the products of so many pages, in any order."""
    assert sorted(map(tuple, found)) == sorted(product for number in range(pages) for product in products(number))


def page(number):
    cards = "".join(
        f"<div class=product><img src=/pictures/{number}-{place}.jpg width=240 height=180 alt=''>"
        f"<h2 class=name>{name}</h2><p class=price>{price:.2f}</p><button>Add to cart</button></div>"
        for place, (name, price) in enumerate(products(number))
    )
    menu = "".join(f"<a href=/pages/{each}>Shelf {each}</a>" for each in range(6))
    return (
        f"<!doctype html><html lang=en><title>Shelf {number}</title><link rel=stylesheet href=/shop.css>"
        f"<script defer src=/shop.js></script><nav>{menu}</nav><h1>Shelf {number}</h1><main>{cards}</main>"
    )


def photograph():
    noise = Image.frombytes("RGB", (40, 30), random.Random(0).randbytes(40 * 30 * 3))
    noise.resize((480, 360)).save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


async def serve(latency):
    picture = photograph()

    def content(path):
        if path.startswith("/pages/"):
            return "text/html; charset=utf-8", page(int(path.removeprefix("/pages/"))).encode()
        files = {"/shop.css": ("text/css", STYLE.encode()), "/shop.js": ("text/javascript", SCRIPT.encode())}
        return files.get(path, ("image/jpeg", picture))

    async def answer(reader, writer):
        with contextlib.suppress(asyncio.IncompleteReadError, ConnectionError), contextlib.closing(writer):
            while request := await reader.readuntil(b"\r\n\r\n"):
                kind, body = content(request.split()[1].decode())
                await asyncio.sleep(latency)
                head = f"HTTP/1.1 200 OK\r\nContent-Type: {kind}\r\nContent-Length: {len(body)}\r\n\r\n"
                writer.write(head.encode() + body)

    server = await asyncio.start_server(answer, "127.0.0.1", 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


@contextlib.contextmanager
def shop(pages, latency=0.03):
    """The addresses of its pages. Nothing may be cached, so each load makes all eleven requests."""
    with subprocess.Popen([sys.executable, "-m", __name__, str(latency)], stdout=subprocess.PIPE) as server:
        try:
            port = int(server.stdout.readline())
            yield [f"http://127.0.0.1:{port}/pages/{number}" for number in range(pages)]
        finally:
            server.terminate()


if __name__ == "__main__":
    asyncio.run(serve(float(sys.argv[1])))
