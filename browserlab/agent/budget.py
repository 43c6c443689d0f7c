"""How much an answer may hold, and where to cut a text that does not fit."""

import bisect
import json

MAX_ANSWER = 24_000
MAX_TEXT = 20_000


def size(value: object) -> int:
    """As the wordiest JSON writes it, where 茶 takes six characters."""
    return len(json.dumps(value))


def cut(text: str, offset: int, room: int, limit: int = MAX_TEXT) -> int:
    """Where the piece from `offset` ends, to have at most `limit` characters and to take at most `room` as JSON."""
    piece = text[offset : offset + limit]
    if size(piece) > room:
        piece = piece[: max(1, bisect.bisect(range(len(piece)), room, key=lambda end: size(piece[:end])) - 1)]
    if offset + len(piece) >= len(text):
        return len(text)
    ends = (piece.rfind(mark, len(piece) * share // 4) for mark, share in (("\n\n", 3), ("\n", 1), (" ", 3)))
    at = next((end for end in ends if end >= 0), len(piece) - 1)
    return offset + at + (2 if piece[at : at + 2] == "\n\n" else 1)


def clipped(text: str, room: int) -> str:
    """For what cannot be paged."""
    end = cut(text, 0, room)
    return text if end == len(text) else f"{text[:end]}…"
