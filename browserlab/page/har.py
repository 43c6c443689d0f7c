"""HTTP Archives: written without credentials, and answering requests in the network's place."""

import base64
import collections
import datetime as dt
import json
import re
from importlib.metadata import version
from urllib.parse import parse_qsl, unquote, urlsplit

from browserlab.cdp.session import Json
from browserlab.errors import StorageError
from browserlab.files import refuse_newer
from browserlab.guard.secret_text import redact_url
from browserlab.guard.traffic import Scrubber, clean_body, clean_url, is_secret_header
from browserlab.known_secrets import REDACTED
from browserlab.page.routes import Answer, Request

FORMAT = 1
MAX_BYTES = 256 << 20

# Bodies are kept decoded and may have been edited, so what described the original bytes would be untrue.
_STALE_HEADERS = ("content-encoding", "content-length", "transfer-encoding", "content-md5", "digest")
_CACHE_BUSTER = re.compile(r"(?<=[?&])\w+=(?:(?P<seconds>\d{10})(?:\d{3})?|0\.\d{12,})(?=&|$)")
_SAME_TIME_SECONDS = 60
_BOUNDARY = re.compile(r"-+WebKitFormBoundary\w+")

Recorded = tuple[dt.datetime, Request, Answer]
_Key = tuple[str, str, str]


def write_har(recorded: list[Recorded], scrubber: Scrubber) -> bytes:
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
            if not is_secret_header(name) and name not in (*_STALE_HEADERS, *scrubber.headers)
        ]

    url, kind = scrubber.url(request.url), dict(answer.headers).get("content-type", "")
    unknown = {"httpVersion": "HTTP/1.1", "cookies": [], "headersSize": -1, "bodySize": -1}
    asked: Json = {"method": request.method, "url": url, "headers": listed(list(request.headers.items())), **unknown}
    asked["queryString"] = [{"name": name, "value": value} for name, value in parse_qsl(urlsplit(url).query)]
    if request.body:
        asked["postData"] = {"mimeType": request.headers.get("content-type", ""), "text": scrubber.text(_sent(request))}
    body = scrubber.body(answer.body, kind)
    content = {"size": len(body), "mimeType": kind}
    try:
        content["text"] = body.decode()
    except UnicodeDecodeError:
        content |= {"text": base64.b64encode(body).decode(), "encoding": "base64"}
    redirect = scrubber.url(dict(answer.headers).get("location", ""))
    answered = {"status": answer.status, "statusText": "", "headers": listed(list(answer.headers)), **unknown}
    return {
        "startedDateTime": time.isoformat(timespec="milliseconds"),
        "time": 0,
        "request": asked,
        "response": answered | {"content": content, "redirectURL": redirect},
        "cache": {},
        "timings": {"send": 0, "wait": 0, "receive": 0},
    }


def _sent(request: Request) -> str:
    return clean_body(request.body.decode(errors="replace"))


def confusable(recorded: list[Recorded]) -> str | None:
    """The address of requests that got different answers and differ only in what is taken for a secret, if any."""
    first: dict[object, tuple[Request, Answer]] = {}
    for time, request, answer in recorded:
        earlier, earlier_answer = first.setdefault(
            _key(request.method, request.url, _sent(request), time), (request, answer)
        )
        if (
            len({_CACHE_BUSTER.sub("", each.url) for each in (earlier, request)}) > 1
            and earlier_answer.body != answer.body
        ):
            return redact_url(request.url)
    return None


def _key(method: str, url: str, body: str, time: dt.datetime) -> _Key:
    """What two requests must share to be the same one. A random number, or the time of asking, is no part of that."""

    def without_cache_buster(parameter: re.Match[str]) -> str:
        is_other_time = parameter["seconds"] and abs(int(parameter["seconds"]) - time.timestamp()) > _SAME_TIME_SECONDS
        return parameter[0] if is_other_time else ""

    url = _CACHE_BUSTER.sub(without_cache_buster, clean_url(url.partition("#")[0]))
    return method.upper(), unquote(url), unquote(_BOUNDARY.sub("", clean_body(body)))


class Replay:
    """Equal requests get their recorded answers in order, and then the last one again."""

    def __init__(self, data: bytes, name: str, *, offline: bool) -> None:
        self.missed: list[str] = []
        self._offline = offline
        self._requests: dict[_Key, tuple[str, str, str, dt.datetime]] = {}
        self._answers: dict[_Key, collections.deque[Answer]] = collections.defaultdict(collections.deque)
        try:
            log = json.loads(data)["log"]
            refuse_newer(name, log.get("_format", FORMAT), FORMAT)
            for entry in log["entries"]:
                request, response = entry["request"], entry["response"]
                if response["status"] >= 200:
                    recorded = (
                        request["method"],
                        request["url"],
                        request.get("postData", {}).get("text", ""),
                        dt.datetime.fromisoformat(entry["startedDateTime"]),
                    )
                    key = _key(*recorded)
                    self._requests[key] = recorded
                    self._answers[key].append(_answer(response))
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise StorageError(f"{name} is not a HAR file ({error!r:.80}). Record one with tab.record_har.") from None

    def answer(self, request: Request) -> Answer | None:
        if request.preflight_for:
            return Answer(204)
        key = _key(request.method, request.url, _sent(request), dt.datetime.now(dt.UTC))
        if key not in self._answers and REDACTED in "".join(key):
            self._mask_recorded()
        if answers := self._answers.get(key):
            return answers.popleft() if len(answers) > 1 else answers[0]
        if len(self.missed) < 1000 and not request.url.endswith("/favicon.ico"):
            self.missed.append(f"{request.method} {redact_url(request.url)}")
        return Answer(failure="InternetDisconnected") if self._offline else None

    def _mask_recorded(self) -> None:
        """A file may hold in clear what has become a secret since it was loaded, by being typed."""
        for key, recorded in self._requests.items():
            self._answers.setdefault(_key(*recorded), self._answers[key])


def _answer(response: Json) -> Answer:
    content = response.get("content", {})
    text = content.get("text", "")
    body = base64.b64decode(text) if content.get("encoding") == "base64" else text.encode(errors="replace")
    headers = [(str(each["name"]).lower(), str(each["value"])) for each in response["headers"]]
    kept = [(name, value) for name, value in headers if name not in _STALE_HEADERS and not name.startswith(":")]
    return Answer(int(response["status"]), [(name, line) for name, value in kept for line in value.splitlines()], body)
