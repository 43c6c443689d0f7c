"""Writes an HTTP Archive, without credentials."""

import base64
import datetime as dt
import json
from urllib.parse import parse_qsl, urlsplit

from browserlab.cdp.session import Json
from browserlab.guard.traffic import Scrubber, clean_body, is_secret_header
from browserlab.page.response_copies import Recorded
from browserlab.page.routes import Answer, Request

FORMAT = 1
MAX_BYTES = 256 << 20

# Bodies are kept decoded and may have been edited, so what described the original bytes would be untrue.
STALE_HEADERS = ("content-encoding", "content-length", "transfer-encoding", "content-md5", "digest")


def write_har(recorded: list[Recorded], scrubber: Scrubber) -> bytes:
    from importlib.metadata import version

    for _, request, answer in recorded:
        scrubber.learn(request.url, [*request.headers.items(), *answer.headers], request.body, answer.body)
    log = {"version": "1.2", "creator": {"name": "browserlab", "version": version("browserlab")}, "_format": FORMAT}
    return json.dumps({"log": log | {"entries": [_entry(*each, scrubber) for each in recorded]}}, indent=1).encode()


def _entry(time: dt.datetime, request: Request, answer: Answer, scrubber: Scrubber) -> Json:
    def listed(headers: list[tuple[str, str]]) -> list[Json]:
        return [
            {
                "name": name,
                "value": scrubber.url(value) if name in ("location", "referer", "link") else scrubber.text(value),
            }
            for name, value in headers
            if not is_secret_header(name) and name not in (*STALE_HEADERS, *scrubber.headers)
        ]

    url, kind = scrubber.url(request.url), dict(answer.headers).get("content-type", "")
    unknown = {"httpVersion": "HTTP/1.1", "cookies": [], "headersSize": -1, "bodySize": -1}
    asked: Json = {"method": request.method, "url": url, "headers": listed(list(request.headers.items())), **unknown}
    asked["queryString"] = [{"name": name, "value": value} for name, value in parse_qsl(urlsplit(url).query)]
    if request.body:
        asked["postData"] = {
            "mimeType": request.headers.get("content-type", ""),
            "text": scrubber.text(sent_text(request)),
        }
    body = scrubber.body(answer.body, kind)
    content = {"size": len(body), "mimeType": kind}
    try:
        content["text"] = body.decode()
    except UnicodeDecodeError:
        content |= {"text": base64.b64encode(body).decode(), "encoding": "base64"}
    redirect = scrubber.url(dict(answer.headers).get("location", ""))
    answered = {"status": answer.status, "statusText": "", "headers": listed(list(answer.headers)), **unknown}
    if answer.is_unfinished:
        answered["_unfinished"] = True
    return {
        "startedDateTime": time.isoformat(timespec="milliseconds"),
        "time": 0,
        "request": asked,
        "response": answered | {"content": content, "redirectURL": redirect},
        "cache": {},
        "timings": {"send": 0, "wait": 0, "receive": 0},
    }


def sent_text(request: Request) -> str:
    return clean_body(request.body.decode(errors="replace"))
