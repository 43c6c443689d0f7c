"""A web server on loopback for tests to put pages on."""

import http.server
import itertools
import sys
import threading
from pathlib import Path

LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
# Each of these loads a page of the browser's own for every window, which only costs time.
NO_PRELOADING = "--disable-features=PreloadTopChromeWebUI,WebUIOmniboxAimPopup,WebUIOmniboxPopup"
BUSY = """<script>
function work(ms) { for (const end = Date.now() + ms; Date.now() < end;); document.body.append("Ready") }
</script><body>"""
PAGES = Path(__file__).parent / "pages"


def break_off(request, body):
    """Answer with the first two thirds of a body, and hang up."""
    data = body.encode()
    head = f"Content-Type: text/html\r\nAccess-Control-Allow-Origin: *\r\nContent-Length: {len(data)}"
    request.wfile.write(f"HTTP/1.1 200 OK\r\n{head}\r\n\r\n".encode() + data[: 2 * len(data) // 3])


class Site:
    """Serves tests/pages and whatever is added. `url` and `other_url` are the same server as two different sites."""

    def __init__(self, folder=PAGES):
        self.routes = {}
        self.stopping = threading.Event()
        self._numbers = itertools.count(1)
        site = self

        class Handler(http.server.SimpleHTTPRequestHandler):
            def __init__(self, *args):
                super().__init__(*args, directory=folder)

            def do_GET(self):
                route = site.routes.get(self.path.partition("?")[0])
                return route(self) if route else super().do_GET()

            do_POST = do_OPTIONS = do_GET

            def reply(self, body, status=200, headers=None):
                data = body.encode() if isinstance(body, str) else body
                self.send_response(status)
                usual = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(data)}
                for name, value in (usual | (headers or {})).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(data)

            def log_message(self, *args):
                pass

        class Server(http.server.ThreadingHTTPServer):
            request_queue_size = 128

            def handle_error(self, *args):
                if not isinstance(sys.exception(), ConnectionError):  # Browsers hang up as they please.
                    super().handle_error(*args)

        self._server = Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.other_url = f"http://localhost:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def route(self, handle, path=None):
        """Serve a path with `handle(request)`, which answers with `request.reply(...)`. Returns the URL."""
        path = path or f"/route{next(self._numbers)}"
        self.routes[path] = handle
        return self.url + path

    def add(self, body, path=None, status=200, headers=None):
        return self.route(lambda request: request.reply(body, status, headers), path)

    def page(self, html, path=None):
        return self.add(f"<!doctype html>{html}", path)

    def cross_site(self, html):
        """A page that Chromium runs in another process when it is framed."""
        return self.page(html).replace(self.url, self.other_url)

    def hanging(self):
        """A URL that never answers."""
        return self.route(lambda _: self.stopping.wait())

    def close(self):
        self.stopping.set()
        self._server.shutdown()
        self._server.server_close()
