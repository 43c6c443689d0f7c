"""Addresses and messages with `*` in place of what differs from row to row."""

import re
import unicodedata
from collections.abc import Collection
from urllib.parse import unquote, urlsplit

from browserlab.known_secrets import REDACTED

_DATE = r"[^\W\d]+\.? \d{1,2}, \d{4}|\d{1,2}\.? (?:de )?[^\W\d]+\.? (?:de )?\d{4}"
_ID = r"[A-Za-z0-9_-]*\d[A-Za-z0-9_-]*(?: [ap]\.?m\b\.?)?"
_QUOTED = r'(?<=[“„«「"])[^“”„«»「」"]+(?=[”“»」"])'
_OPENING_QUOTES = tuple('“„«「"')
_RANDOM_LETTERS = re.compile(r"[a-z][A-Z].*[A-Z]|^[a-f]{6,}$")


def message_pattern(text: str, values: Collection[str]) -> str:
    """With `*` for ids, numbers, dates, what is quoted, and the values and their words."""
    whole = {" ".join(spelling.split()) for each in values for spelling in (each, each.upper())}
    parts = sorted(whole | {word for each in whole for word in each.split() if len(word) > 3}, key=len, reverse=True)
    own = [rf"(?<![a-z0-9]){re.escape(each)}(?![a-z0-9])" for each in parts if each]
    starred = re.sub("|".join([re.escape(REDACTED), _QUOTED, _DATE, *own, _ID]), "*", text, flags=re.I)
    return re.sub(r"\*(?:[\s.,:/-]*\*)+", "*", starred)


def has_words(pattern: str) -> bool:
    return any(each.isalpha() for each in pattern)


def message_fits(pattern: str, text: str, values: Collection[str]) -> bool:
    """A `*` takes no words of the site's own, or "* saved" would fit "Ada not saved"."""
    wanted = " ".join(pattern.split())
    if message_pattern(text, values).casefold() == wanted.casefold():
        return True
    found = re.fullmatch("(.*?)".join(map(re.escape, wanted.split("*"))), text, re.I)
    if not found:
        return False
    return all(
        text[: found.start(at)].endswith(_OPENING_QUOTES) or not has_words(message_pattern(part, values))
        for at, part in enumerate(found.groups(), 1)
    )


def path_of(url: str) -> str:
    """With the route that a single-page app keeps after the #."""
    parts = urlsplit(url)
    route = parts.fragment.partition("?")[0]
    return unquote(parts.path.partition(";")[0] + (f"#{route}" if route.startswith(("/", "!/")) else ""))


def path_pattern(path: str, values: Collection[str]) -> str:
    """With `*` for each segment that is an id, or is made from one of the values."""
    slugs = {_slug(each) for each in values} - {""}

    def varies(segment: str) -> bool:
        if re.search(r"\d", segment) or _RANDOM_LETTERS.search(segment) or REDACTED in segment:
            return True
        own = _slug(segment)
        return any(own == each or (len(each) > 3 and each in own) or (len(own) > 7 and own in each) for each in slugs)

    return "/".join("*" if varies(each) else each for each in path.split("/"))


def path_fits(pattern: str, path: str) -> bool:
    return bool(re.fullmatch("[^/]*".join(map(re.escape, pattern.rstrip("/").split("*"))), path.rstrip("/")))


def _slug(text: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if each.isalnum())
