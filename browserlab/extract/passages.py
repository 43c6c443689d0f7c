"""Splits sections into passages, and ranks those by BM25."""

import collections
import itertools
import math
import re
from collections.abc import Iterator

from browserlab.errors import InvalidArgumentError
from browserlab.extract.article import Passage
from browserlab.extract.sections import Block, Section, words_in
from browserlab.interact.words import UNSPACED, terms_of

_PASSAGE_LENGTH = 900
_LEAD_IN_LENGTH = 300
_SATURATION, _LENGTH_EFFECT = 1.2, 0.6  # BM25's k1 and b.
_OTHER_FORM_WEIGHT = 0.5
_PAIR_WEIGHT = 0.5

_LINK_ADDRESS = re.compile(r'\]\([^\s)]*(?: "[^"\n]*")?\)')
_SENTENCE_END = re.compile(r"(?<=[.!?] )|(?<=[。！？।\n])")
_ENDS_SENTENCE = re.compile(r"[.!?。！？।][\s\"'”’)*]*$")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")


def best_passages(sections: list[Section], query: str, limit: int) -> list[Passage]:
    asked = terms_of(query) if isinstance(query, str) else []
    if not asked:
        raise InvalidArgumentError(f"{query!r:.100} has no words to search for. Pass some that the text may use.")
    pieces = [(section, markdown) for section in sections for markdown in _passages(section.blocks)]
    texts = [terms_of(f"{' '.join(section.headings[-2:])} {_searched(markdown)}") for section, markdown in pieces]
    scores = _scores(texts, asked)
    best = sorted((at for at, score in enumerate(scores) if score), key=lambda at: -scores[at])[:limit]
    return [Passage(pieces[at][0].id, pieces[at][0].path, pieces[at][1].strip("\n")) for at in best]


def _searched(markdown: str) -> str:
    return markdown if "```" in markdown else words_in(markdown)


def _length(markdown: str) -> int:
    return len(_LINK_ADDRESS.sub("", markdown))


def _passages(blocks: list[Block]) -> Iterator[str]:
    """Whole blocks where they fit. A heading, a term or a lead-in stays with what follows it."""
    passage, lead_in = "", ""
    for block in blocks:
        is_short = _length(lead_in + block.markdown) < _LEAD_IN_LENGTH
        if is_short and block.kind in ("heading", "paragraph") and not _ENDS_SENTENCE.search(block.markdown):
            lead_in += block.markdown
            continue
        for part in _parts(block):
            # An entry of a reference or a question begins with a lead-in, so a passage ends there if it can.
            room = _PASSAGE_LENGTH // 2 if lead_in else _PASSAGE_LENGTH
            if passage and _length(passage + lead_in + part) > room:
                yield passage
                passage = ""
            passage, lead_in = passage + lead_in + part, ""
    if passage or lead_in:
        yield passage + lead_in


def _parts(block: Block) -> list[str]:
    """Each part of a long table has its header, and each part of a long listing its fences."""
    if _length(block.markdown) <= _PASSAGE_LENGTH:
        return [block.markdown]
    lines = f"{block.markdown.rstrip()}\n".splitlines(keepends=True)
    if block.kind == "table" and len(lines) > 2:
        return [f"{lines[0]}{lines[1]}{rows}\n" for rows in _joined(lines[2:])]
    if block.kind == "fence" and len(lines) > 2:
        return [f"{lines[0]}{code.rstrip()}\n{lines[-1]}\n" for code in _joined(_shortened(lines[1:-1]))]
    return list(_joined(_shortened(_SENTENCE_END.split(block.markdown))))


def _shortened(pieces: list[str]) -> list[str]:
    """A piece that is too long is cut at a space, or anywhere if it has none."""
    most = _PASSAGE_LENGTH
    cut = re.compile(rf".{{1,{most}}}$|.{{1,{most}}}\s|.{{1,{most}}}", re.S)
    return [part for piece in pieces for part in (cut.findall(piece) if _length(piece) > most else [piece])]


def _joined(pieces: list[str]) -> Iterator[str]:
    joined = ""
    for piece in pieces:
        if joined and piece.strip() and _length(joined + piece) > _PASSAGE_LENGTH:
            yield joined
            joined = ""
        joined += piece
    yield joined


def _scores(texts: list[list[str]], asked: list[str]) -> list[float]:
    """Other forms of a word count for less than the word. Words that stand together as in the query count extra."""
    counts = [collections.Counter(terms) for terms in texts]
    vocabulary = set().union(*counts)
    weighted = []
    for word in dict.fromkeys(asked):
        forms = {each: 1 if each == word else _OTHER_FORM_WEIGHT for each in vocabulary if _is_form_of(word, each)}
        weighted.append((1.0, [sum(forms[each] * count[each] for each in forms.keys() & count) for count in counts]))
    pair_counts = [collections.Counter(itertools.pairwise(terms)) for terms in texts]
    for pair in dict.fromkeys(itertools.pairwise(asked)):
        weighted.append((_PAIR_WEIGHT, [count[pair] for count in pair_counts]))

    scores, total_length = [0.0] * len(texts), sum(map(len, texts))
    for weight, frequencies in weighted:
        holders = [at for at, frequency in enumerate(frequencies) if frequency]
        rarity = math.log(1 + (len(texts) - len(holders) + 0.5) / (len(holders) + 0.5))
        for at in holders:
            relative_length = len(texts[at]) * len(texts) / total_length
            damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * relative_length)
            scores[at] += weight * rarity * frequencies[at] / (frequencies[at] + damping)
    return scores


def _is_form_of(word: str, other: str) -> bool:
    """Without knowing the language: the two differ only in their endings, or `other` is a compound of the word."""
    if _IS_UNSPACED.match(word):
        return word in other
    if word == other or any(map(str.isdigit, word)):
        return word == other
    if word[:3] != other[:3]:
        return len(word) >= 5 and word in other
    shorter, longer = sorted((len(word), len(other)))
    stem = next((at for at in range(shorter) if word[at] != other[at]), shorter)
    if stem == 3:
        return shorter == 3 and longer == 4
    return stem >= shorter - 2 and (stem >= 5 or longer - stem <= 4)
