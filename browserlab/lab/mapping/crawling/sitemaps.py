"""The addresses in sitemaps: XML, indexes of them and plain lists, gzipped or not."""

import asyncio
import collections
import gzip
import io
import zlib
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from urllib.parse import urljoin
from xml.parsers import expat

from browserlab.errors import BrowserlabError, InvalidArgumentError, NavigationError, TooLargeError
from browserlab.guard.secret_text import redact_url
from browserlab.lab.mapping.crawling.addresses import is_web_address
from browserlab.lab.mapping.crawling.robots import GetFile
from browserlab.lab.mapping.crawling.unsafe_links import danger_in_address

MAX_BYTES = 50 << 20
"""The limit of sitemaps.org, packed or unpacked."""
MAX_SITEMAPS = 1000
_TOO_LARGE = f"it passes the limit of {MAX_BYTES >> 20} MiB. Name a smaller one."
_NO_SITEMAP = "Check the address, and that the browser is logged in."


@dataclass
class Sitemap:
    pages: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)


class SitemapReader:
    def __init__(self, get_file: GetFile) -> None:
        self.failures: dict[str, BrowserlabError] = {}
        self._get_file = get_file
        self._known: set[str] = set()

    async def pages(self, addresses: Sequence[str]) -> AsyncIterator[list[str]]:
        """The pages of each sitemap in turn. One that cannot be read is noted in `failures`."""
        waiting = collections.deque(addresses)
        while waiting:
            if (url := waiting.popleft()) in self._known:
                continue
            if len(self._known) == MAX_SITEMAPS:
                raise TooLargeError(f"the site has over {MAX_SITEMAPS:,} sitemaps. Name one with sitemap=.")
            self._known.add(url)
            try:
                sitemap = await self._read(url)
            except BrowserlabError as error:
                self.failures[url] = type(error)(f"the sitemap {redact_url(url)} cannot be read: {error.args[0]}")
                continue
            waiting.extend(each for each in sitemap.sitemaps if not danger_in_address(each))
            yield sitemap.pages

    async def _read(self, url: str) -> Sitemap:
        if not is_web_address(url):
            raise InvalidArgumentError("it is not on the web. Pass an address that begins with http or https.")
        file = await self._get_file(url, MAX_BYTES)
        if file.status >= 300:
            raise NavigationError(f"the server answered {file.status}. {_NO_SITEMAP}", file.status)
        if file.is_cut:
            raise TooLargeError(_TOO_LARGE)
        return await asyncio.to_thread(parse_sitemap, file.data, url)


def parse_sitemap(data: bytes, url: str) -> Sitemap:
    data = _unpacked(data).removeprefix(b"\xef\xbb\xbf").lstrip()
    is_plain_list = data.startswith(b"http")
    found = Sitemap(data.decode(errors="replace").splitlines()) if is_plain_list else _from_xml(data)
    return Sitemap(_whole_addresses(found.pages, url), _whole_addresses(found.sitemaps, url))


def _whole_addresses(given: list[str], base: str) -> list[str]:
    relative_or_whole = (each.strip() for each in given)
    whole = (urljoin(base, each) if each[:1] == "/" and "[" not in each else each for each in relative_or_whole)
    return list(filter(is_web_address, whole))


def _unpacked(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise InvalidArgumentError("it is a damaged gzip file. Try again later.") from None
    if len(unpacked) > MAX_BYTES:
        raise TooLargeError(_TOO_LARGE)
    return unpacked


def _from_xml(data: bytes) -> Sitemap:
    found = Sitemap()
    lists = {("urlset", "url", "loc"): found.pages, ("sitemapindex", "sitemap", "loc"): found.sitemaps}
    path: list[str] = []
    text: list[str] = []

    def start(name: str, _: object) -> None:
        path.append(name.rpartition(":")[2])
        text.clear()
        if path[0] not in ("urlset", "sitemapindex"):
            raise InvalidArgumentError(f"it is a page or other XML, and not a sitemap. {_NO_SITEMAP}")

    def end(_: str) -> None:
        if len(path) == 3:
            lists.get((path[0], path[1], path[2]), []).append("".join(text))
        path.pop()

    def refuse_entity(*_: object) -> None:
        raise InvalidArgumentError("it declares XML entities, which no sitemap needs. Crawl without it.")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = text.append, refuse_entity
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        if isinstance(error, InvalidArgumentError):
            raise
        raise InvalidArgumentError(f"it is not well-formed XML ({error}). {_NO_SITEMAP}") from None
    return found
