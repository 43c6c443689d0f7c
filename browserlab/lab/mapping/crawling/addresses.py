"""When two addresses are one page, and which addresses are files."""

import re
import string
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from browserlab.page.data_requests import is_sign_in_address

_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
_INDEX = re.compile(r"(?<=/)index\.(html?|php)$")
_SESSION_IN_PATH = re.compile(r"(?i);jsessionid=[^/]*")
_TRACKING = re.compile(
    r"(?i)(utm|mtm|pk)_\w+|(g|d|fb|ms|y|tw|tt)clid|msclkid|[gw]braid|gad_source|srsltid|igshid|mc_[ce]id"
    r"|_g[al]|_hs(enc|mi)|mkt_tok|phpsessid|jsessionid"
)
_WAY_BACK = re.compile(r"(?i)next|return|redirect|continue|came_from|destination|callback|from$")
_FILE = re.compile(
    r"(?i)\.(png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|mp[34]|m4[av]|mov|avi|mkv|webm|ogg|wav|flac|woff2?|[ot]tf"
    r"|zip|tar|t?gz|bz2|xz|zst|7z|rar|exe|msi|dmg|pkg|deb|rpm|apk|iso|bin|whl|jar|docx?|xlsx?|pptx?|od[tsp]|epub"
    r"|[ct]sv|jsonl?|xml|rss|atom|ics|parquet|db|sqlite3?|css)$"
)


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def is_file_address(url: str) -> bool:
    """Whether it ends as a file does that holds no page to read. A PDF and plain text can be read."""
    return bool(_FILE.search(urlsplit(url).path))


def without_anchor(url: str) -> str:
    """A fragment such as "#/orders" or "#!orders" is the route of a single-page app, and stays."""
    address, _, fragment = url.partition("#")
    return url if fragment.startswith(("/", "!")) else address


def host_of(url: str) -> str:
    """With the port, unless that is the default. So it is the same for http and https."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    if not host.isascii():
        host = host.encode("idna").decode()
    is_default = parts.port in (None, {"http": 80, "https": 443}.get(parts.scheme))
    return host if is_default else f"{host}:{parts.port}"


def path_of(url: str) -> str:
    """In one spelling, and without the name of an index file."""
    return _INDEX.sub("", _one_spelling(_SESSION_IN_PATH.sub("", urlsplit(url).path))) or "/"


def route_of(url: str) -> str:
    return _one_spelling(without_anchor(url).partition("#")[2].lstrip("!/"))


def page_key(url: str) -> str:
    """What all the addresses of one page have in common."""
    fields = parse_qsl(urlsplit(url).query, keep_blank_values=True, errors="surrogateescape")
    if is_sign_in_address(url):  # Every page may link to it, each with its own way back.
        fields = [field for field in fields if not _WAY_BACK.match(field[0])]
    # The order of one name's values may mean something, as in ?sort=a&sort=b.
    kept = sorted((field for field in fields if not _TRACKING.fullmatch(field[0])), key=lambda field: field[0])
    return f"{host_of(url)}{path_of(url)}?{urlencode(kept, errors='surrogateescape')}#{route_of(url)}"


def key_without_end_slash(url: str) -> str:
    """The same for "/a" and "/a/", which may or may not be one page."""
    place, _, rest = page_key(url).partition("?")
    return f"{place.rstrip('/')}?{rest}"


def _one_spelling(text: str) -> str:
    """An escaped "/" is not a "/". Any other character of a path means the same, escaped or not."""

    def respelled(escape: re.Match[str]) -> str:
        character = chr(int(escape[1], 16))
        return character if character in _UNRESERVED else escape[0].upper()

    return re.sub(r"%([0-9a-fA-F]{2})", respelled, quote(text, safe="/%", errors="replace"))
