"""Which lines of a snapshot were added, removed, changed or moved, and a short text that says so."""

import bisect
import collections
import itertools
from collections.abc import Iterable, Iterator, Sequence

from browserlab.interact.snapshot_lines import Line
from browserlab.known_secrets import scrub

_MOST_LISTED_COVERED = 3
_MOST_LISTED_REMOVED = 4
_MOST_LISTED_MOVES = 2
_SHOWN_OF_NEW_ORDER = 5
_BRIEF = 60


class Changes:
    def __init__(self, earlier: Sequence[Line], later: Sequence[Line]) -> None:
        self._old = [line for line in earlier if line.shape or line.words]
        self._new = [line for line in later if line.shape or line.words]
        old_keys, new_keys = list(map(_key, self._old)), list(map(_key, self._new))
        self._old_place = _match(old_keys, new_keys)
        """By the place of each later line that was there before, the place that it had."""
        self._removed_places = sorted(set(range(len(self._old))) - set(self._old_place.values()))
        self._moved_places = _out_of_order(self._old_place, old_keys, new_keys)
        pairs = ((self._old[old], self._new[new]) for new, old in self._old_place.items())
        self._changed_pairs = [(old, new) for old, new in pairs if new.shape and _has_changed(old, new)]

        self.added = [line for place, line in enumerate(self._new) if place not in self._old_place]
        self.removed = [self._old[place] for place in self._removed_places]
        self.changed = [new for _, new in self._changed_pairs]
        self.moved = [self._new[place] for place in self._moved_places]

    @property
    def text(self) -> str:
        added = (f"+ {line.text}" for line in self.added)
        return "\n".join([*self._removals(), *added, *self._moves(), *_changes(self._changed_pairs)])

    def _removals(self) -> Iterator[str]:
        """What has gone cannot be used any more, so a block of it takes one line."""
        for run in _runs(self._removed_places):
            first, *rest = lines = [self._old[place] for place in run]
            if len(rest) > 1 and all(line.depth > first.depth for line in rest):
                yield f"- {first.text} and the {len(rest)} lines in it"
            elif len(lines) > _MOST_LISTED_REMOVED:
                yield f"- {len(lines)} lines, from {_brief(first)} to {_brief(rest[-1])}"
            else:
                yield from (f"- {line.text}" for line in lines)

    def _moves(self) -> Iterator[str]:
        """A drag is told by what it moved, and a sort by how the new order begins."""
        runs = _runs(self._moved_places)
        is_each_intact = all(len(_runs(self._old_place[place] for place in run)) == 1 for run in runs)
        if len(runs) > _MOST_LISTED_MOVES or not is_each_intact:
            yield self._new_order()
            return
        for first, *rest in runs:
            others = f" and {len(rest)} more" if rest else ""
            where = f"after {_brief(self._new[first - 1])}" if first else "to the top"
            yield f"~ {_brief(self._new[first])}{others} moved {where}"

    def _new_order(self) -> str:
        before = [self._old[place] for place in sorted(self._old_place.values())]
        now = [self._new[place] for place in self._old_place]
        differing = [place for place, line in enumerate(now) if _key(line) != _key(before[place])]
        lines = now[differing[0] : differing[-1] + 1]
        shown = "; ".join(map(_brief, lines[:_SHOWN_OF_NEW_ORDER]))
        more = f"; … ({len(lines)} lines)" if len(lines) > _SHOWN_OF_NEW_ORDER else ""
        return f"~ reordered, now: {shown}{more}"


def _key(line: Line) -> object:
    return line.ref if line.shape else (line.kind, line.words)


def _match(old: Sequence[object], new: Sequence[object]) -> dict[int, int]:
    """By place in `new`, the place of the same key in `old`. Equal ends go first, since a text may occur twice."""
    start, old_end, new_end = 0, len(old), len(new)
    while start < min(old_end, new_end) and old[start] == new[start]:
        start += 1
    while start < min(old_end, new_end) and old[old_end - 1] == new[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
    unmatched: dict[object, collections.deque[int]] = collections.defaultdict(collections.deque)
    for place in range(start, old_end):
        unmatched[old[place]].append(place)
    middle = {place: unmatched[new[place]].popleft() for place in range(start, new_end) if unmatched[new[place]]}
    end = dict(zip(range(new_end, len(new)), range(old_end, len(old)), strict=True))
    return {place: place for place in range(start)} | middle | end


def _out_of_order(old_place: dict[int, int], old: Sequence[object], new: Sequence[object]) -> list[int]:
    """The fewest places in `new` whose lines must have moved.

    A text that occurs twice may be matched with its twin, so it counts only if nothing else explains a difference.
    """
    old_counts, new_counts = collections.Counter(old), collections.Counter(new)
    unique = {place: was for place, was in old_place.items() if old_counts[old[was]] == new_counts[new[place]] == 1}
    moved = _outside_longest_rise(unique)
    return _outside_longest_rise(old_place) if not moved and old_counts == new_counts else moved


def _outside_longest_rise(values: dict[int, int]) -> list[int]:
    """The keys that are not in the longest increasing subsequence of the values."""
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for key, value in values.items():
        length = bisect.bisect(ends, value, key=values.__getitem__)
        previous[key] = ends[length - 1] if length else None
        ends[length : length + 1] = [key]
    kept, last = set(), ends[-1] if ends else None
    while last is not None:
        kept.add(last)
        last = previous[last]
    return [key for key in values if key not in kept]


def _runs(places: Iterable[int]) -> list[list[int]]:
    """Split wherever a place does not follow the one before it."""
    groups = itertools.groupby(enumerate(places), key=lambda each: each[1] - each[0])
    return [[place for _, place in group] for _, group in groups]


def _brief(line: Line) -> str:
    """Masked before it is cut, or a half of a secret could stay."""
    words = scrub(line.words)
    return line._replace(words=words if len(words) <= _BRIEF else f"{words[:_BRIEF]}…").text


def _content(line: Line) -> object:
    """What counts as a change, besides the states. The box does not, since a scroll moves it."""
    assert line.shape
    return line.kind, line.words, line.shape.value, (line.shape.details or {}).get("options")


def _has_changed(old: Line, new: Line) -> bool:
    assert old.shape
    assert new.shape
    return old.shape.states != new.shape.states or _content(old) != _content(new)


def _changes(pairs: list[tuple[Line, Line]]) -> list[str]:
    """A dialog covers every control behind it, which is summed up in one line."""
    lines = []
    covered: dict[str, list[tuple[Line, Line]]] = {"now": [], "no longer": []}
    for old, new in pairs:
        states = set(new.element.states)
        if states.symmetric_difference(old.element.states) == {"covered"} and _content(old) == _content(new):
            covered["now" if "covered" in states else "no longer"].append((old, new))
        else:
            lines.append(_change(old, new))
    for when, group in covered.items():
        if len(group) > _MOST_LISTED_COVERED:
            lines.append(f"~ {len(group)} controls are {when} covered")
        else:
            lines += [_change(old, new) for old, new in group]
    return lines


def _change(old: Line, new: Line) -> str:
    """A move of the focus is reported briefly, so that it does not pass for an effect."""
    if old.text == new.text or old.text.replace(" focused", "") != new.text.replace(" focused", ""):
        return f"~ {new.text} (was {_without_same_details(old, new).text})"
    element = new.element
    return f"~ {element.description} only {'got' if 'focused' in element.states else 'lost'} the focus"


def _without_same_details(old: Line, new: Line) -> Line:
    """So that the options of a list are not given twice."""
    assert old.shape
    assert new.shape
    has_same_options = "options" in (old.shape.details or {}) and old.shape.details == new.shape.details
    return old._replace(shape=old.shape._replace(details=None)) if has_same_options else old
