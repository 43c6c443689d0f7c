"""Text as the words that a search compares, in any script."""

import itertools
import re
import unicodedata

from browserlab.interact.targets import folded

# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han have no spaces, and Korean joins particles to its words.
UNSPACED = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"

# Accents of Latin, Greek and Cyrillic letters, vowel signs of Hebrew and Arabic, and what only guides line breaks.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u0652\xad\u200b]")
# The range is that of the Indic scripts, whose vowel signs are not in \w.
_WORD = re.compile(rf"(?P<unspaced>[{UNSPACED}]+)|(?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0970-\u0dff])+")


def without_accents(text: str) -> str:
    """Also without regard to case, spacing and the width of characters."""
    if text.isascii():
        return folded(text)
    return folded(unicodedata.normalize("NFC", _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text))))


def terms_of(text: str) -> list[str]:
    """Its words. Where a script does not show them, each two neighbouring characters stand for one."""
    terms: list[str] = []
    for word in _WORD.finditer(without_accents(text)):
        if word["unspaced"] and len(word[0]) > 1:
            terms += map("".join, itertools.pairwise(word[0]))
        else:
            terms.append(word[0])
    return terms
