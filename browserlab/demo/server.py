"""The little web server under the demos."""

import contextlib
import http.cookies
import http.server
import sys
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

_MAX_FORM_BYTES = 100_000


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    fields: dict[str, str]
    """From the query, and from a posted form."""
    cookies: dict[str, str]


@dataclass(frozen=True)
class Reply:
    body: str = ""
    status: int = 200
    kind: str = "text/html"
    headers: dict[str, str] = field(default_factory=dict)


class Server:
    """Serves on a free port of 127.0.0.1, from a thread of its own, until `close` or the end of the process."""

    def __init__(self, answer: Callable[[Request], Reply]) -> None:
        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                address = urlsplit(self.path)
                form = self.rfile.read(min(int(self.headers.get("Content-Length", 0)), _MAX_FORM_BYTES))
                fields = dict(parse_qsl(address.query) + parse_qsl(form.decode(errors="replace")))
                jar = http.cookies.SimpleCookie(self.headers.get("Cookie", ""))
                reply = answer(Request(self.command, address.path, fields, {name: jar[name].value for name in jar}))
                body = reply.body.encode()
                self.send_response(reply.status)
                usual = {"Content-Type": f"{reply.kind}; charset=utf-8", "Content-Length": str(len(body))}
                for name, value in (usual | reply.headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            do_POST = do_GET

            def log_message(self, *_: object) -> None:
                """Requests are not printed into the notebook."""

        class QuietServer(http.server.ThreadingHTTPServer):
            request_queue_size = 64
            allow_reuse_address = sys.platform != "win32"  # There it lets two servers have one port.

            def handle_error(self, *_: object) -> None:
                """Nor is a browser that hangs up."""

        def listen() -> QuietServer:
            for port in self._preferred_ports():
                with contextlib.suppress(OSError):
                    return QuietServer(("127.0.0.1", port), Handler)
            return QuietServer(("127.0.0.1", 0), Handler)

        self._server = listen()
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.closed = False
        threading.Thread(target=self._server.serve_forever, args=[0.1], name="browserlab-demo", daemon=True).start()

    def _preferred_ports(self) -> Iterable[int]:
        return ()

    def close(self) -> None:
        """Stop serving.

        >>> demo.shop().close()
        """
        self.closed = True
        self._server.shutdown()
        self._server.server_close()
