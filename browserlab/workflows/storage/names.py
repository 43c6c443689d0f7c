"""When two names mean one workflow, and what a name is called on disk."""

import hashlib
import re
import unicodedata
from urllib.parse import quote

# Windows allows 260 characters for a whole path.
_LONGEST_FILE_NAME = 64
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def name_key(name: str) -> str:
    """Equal for names that differ only in case, or in how their accents were typed."""
    # casefold() would also make one word of "Maße" and "Masse".
    return unicodedata.normalize("NFC", str(name).lower())


def digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:length]


def file_name(text: str) -> str:
    """Short, valid on every system, and different for each text, also where file names ignore case."""
    quoted = quote(text, safe="", errors="surrogatepass").replace(".", "%2E")
    if 0 < len(quoted) <= _LONGEST_FILE_NAME and text == text.lower() and not _WINDOWS_DEVICE.fullmatch(quoted):
        return quoted
    readable = "-".join(re.findall(r"[a-z0-9]+", text.lower()))[:32]
    return f"{readable}+{digest(text, 24)}"  # quote() leaves no "+", so the two forms never meet.
