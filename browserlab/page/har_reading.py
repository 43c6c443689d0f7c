"""Reads an HTTP Archive, ours or another tool's, with the bodies that it keeps in files of their own."""

import base64
import contextlib
import datetime as dt
import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import urlencode

from browserlab.cdp.session import Json
from browserlab.errors import StorageError
from browserlab.files import FilePath, load_file, refuse_newer
from browserlab.page.charsets import Headers, encode_body, is_textual
from browserlab.page.har import FORMAT, MAX_BYTES, STALE_HEADERS
from browserlab.page.routes import Answer

# The browser takes no other. HTTP/2's pseudo-headers, such as ":status", are not among them.
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.A)


class Entry(NamedTuple):
    method: str
    url: str
    body: str
    time: dt.datetime
    answer: Answer


def read_har(path: FilePath) -> list[Entry]:
    """The entries that hold an answer, from a HAR file or a zip file with one."""
    source = Path(path).expanduser()
    try:
        archive = _Archive(source)
        log = json.loads(archive.har)["log"]
        refuse_newer(source.name, log.get("_format", FORMAT), FORMAT)
        entries = (_entry(each, archive.attachment, is_ours="_format" in log) for each in log["entries"])
        return [each for each in entries if each]
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise StorageError(f"{source.name} cannot be unpacked ({error}). Record it again.") from None
    except json.JSONDecodeError as error:
        raise StorageError(f"{source.name} is not a HAR file: it is not JSON ({error}). Record it again.") from None
    except (ValueError, KeyError, TypeError, AttributeError, RuntimeError, OverflowError) as error:
        raise StorageError(
            f"{source.name} is not a HAR file ({error!r:.80}). Record one with tab.record_har."
        ) from None


class _Archive:
    """A HAR file and its attachments, which are in its folder or in the same zip file."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._attachments: dict[str, bytes] = {}
        self.har = load_file(path, limit=MAX_BYTES)
        self._bytes_left = MAX_BYTES
        self._zip = zipfile.ZipFile(io.BytesIO(self.har)) if self.har.startswith(b"PK") else None
        if self._zip:
            names = [name for name in self._zip.namelist() if name.endswith(".har") and "__MACOSX/" not in name]
            if len(names) != 1:
                raise StorageError(f"{path.name} holds {len(names)} .har files. Pass a zip file with one.")
            self._folder_in_zip = PurePosixPath(names[0]).parent
            self.har = self._unpack(self._zip, names[0])
        else:
            self._count(len(self.har))

    def attachment(self, name: str) -> bytes:
        if name not in self._attachments:
            relative = name.replace("\\", "/")
            if self._zip:
                self._attachments[name] = self._unpack(self._zip, str(self._folder_in_zip / relative))
            else:
                self._attachments[name] = self._load(relative)
        return self._attachments[name]

    def _unpack(self, archive: zipfile.ZipFile, name: str) -> bytes:
        try:
            member = archive.getinfo(name)
        except KeyError:
            raise StorageError(f"{self._path.name} lacks its attachment {name!r}. Record it again.") from None
        self._count(member.file_size)
        with archive.open(member) as file:
            return file.read(member.file_size)

    def _load(self, name: str) -> bytes:
        folder = self._path.parent.resolve()
        # The name is checked before it is resolved too, since on Windows that alone would contact a network share.
        is_relative = not Path(name).anchor
        if not (is_relative and (file := (folder / name).resolve()).is_relative_to(folder)):
            raise StorageError(f"{self._path.name} names {name!r}, which is outside its folder. Move it in there.")
        if not file.is_file():
            raise StorageError(f"{self._path.name} lacks its attachment {name!r}. Copy that into the same folder.")
        self._count(file.stat().st_size)
        return load_file(file, limit=MAX_BYTES)

    def _count(self, size: int) -> None:
        self._bytes_left -= size
        if self._bytes_left < 0:
            raise StorageError(
                f"{self._path.name} with its attachments passes the limit of {MAX_BYTES >> 20} MiB. Record less."
            )


def _entry(entry: Json, attachment: Callable[[str], bytes], *, is_ours: bool) -> Entry | None:
    request, response = entry["request"], entry.get("response") or {}
    status, content = int(response.get("status") or 0), response.get("content") or {}
    if status < 200:  # It was aborted or failed, or it opened a WebSocket.
        return None
    headers = _headers(response)
    if is_ours:  # Our text is the body's own bytes, whatever charset it declares.
        body = _stored_bytes(content, attachment)
    else:
        headers, body = _foreign_body(content, _completed(headers, response), attachment)
        if not body and request["method"] != "HEAD" and _lacks_body(status, response):
            return None
        if status == 304:  # The body is from the cache of the browser that recorded it, which ours does not have.
            status = 200
    answer = Answer(status, headers, body, is_unfinished=_broke_off(response))
    sent = _sent(request.get("postData") or {}, attachment)
    time = dt.datetime.fromisoformat(entry["startedDateTime"])
    return Entry(str(request["method"]), str(request["url"]), sent, time, answer)


def _headers(response: Json) -> Headers:
    """Some tools join the values of a repeated header, such as Set-Cookie, with line breaks."""
    listed = [(str(each["name"]).lower(), str(each["value"])) for each in response.get("headers") or ()]
    kept = [(name, value) for name, value in listed if name not in STALE_HEADERS and _HEADER_NAME.fullmatch(name)]
    return [(name, line) for name, value in kept for line in re.split(r"[\r\n\0]+", value.strip())]


def _completed(headers: Headers, response: Json) -> Headers:
    """With what the entry states outside of its headers."""
    stated = {"location": response.get("redirectURL")}
    if "/" in (kind := (response.get("content") or {}).get("mimeType") or ""):  # Otherwise it is "x-unknown".
        stated["content-type"] = kind
    missing = {name: value for name, value in stated.items() if value and name not in dict(headers)}
    return [*headers, *((name, value) for name, value in missing.items() if value.isprintable())]


def _stored_bytes(content: Json, attachment: Callable[[str], bytes]) -> bytes:
    if content.get("_file"):
        return attachment(content["_file"])
    text = content.get("text") or ""
    return base64.b64decode(text) if content.get("encoding") == "base64" else text.encode(errors="replace")


def _foreign_body(content: Json, headers: Headers, attachment: Callable[[str], bytes]) -> tuple[Headers, bytes]:
    """Text has been decoded from its charset. Playwright does that to attachments too, and saves them as UTF-8."""
    body = _stored_bytes(content, attachment)
    is_decoded = is_textual(headers) if content.get("_file") else content.get("encoding") != "base64"
    if is_decoded and not body.startswith(b"\xef\xbb\xbf"):  # A byte order mark outranks any declaration.
        with contextlib.suppress(UnicodeDecodeError):
            return encode_body(body.decode(), headers)
    return headers, body


def _lacks_body(status: int, response: Json) -> bool:
    """Whether a response that is stored without a body had one, which broke off or was not saved."""
    if status in (204, 205, 301, 302, 303, 307, 308):
        return False
    size = (response.get("content") or {}).get("size") or 0
    return status == 304 or size > 0 or _broke_off(response)


def _broke_off(response: Json) -> bool:
    """As we, Playwright and Chrome's DevTools mark it."""
    return any(response.get(mark) for mark in ("_unfinished", "_failureText", "_error"))


def _sent(post_data: Json, attachment: Callable[[str], bytes]) -> str:
    if body := _stored_bytes(post_data, attachment):
        return body.decode(errors="replace")
    return urlencode([(each["name"], each.get("value", "")) for each in post_data.get("params") or ()])
