"""Finding the first place where the audit log's chain breaks, and what happened there."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from browserlab.display import text_block
from browserlab.guard import chain

Kind = Literal["edit", "removal", "insertion", "reorder", "cut"]


class Line(NamedTuple):
    """One line of the log, numbered from 1 in its file."""

    file: Path
    number: int
    data: bytes


@dataclass(frozen=True, repr=False)
class Verification:
    """Whether the audit log's chain is whole and, if not, where it first breaks.

    >>> result = lab.audit.verify()
    >>> result.ok, result.kind, result.file, result.line
    """

    records: int
    """How many records were read before the break, or in all."""
    head: str
    """The hash of the last of them."""
    torn: int = 0
    """How many lines were left unfinished by writers that were killed."""
    kind: Kind | None = None
    file: Path | None = None
    line: int | None = None
    reason: str = ""

    @property
    def ok(self) -> bool:
        """Whether the chain is whole.

        >>> assert lab.audit.verify().ok
        """
        return self.kind is None

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        if self.ok:
            torn = f", {_count(self.torn, 'line')} torn by an interrupted writer" if self.torn else ""
            return f"Audit log intact: {_count(self.records, 'record')}{torn}."
        place = f" at {self.file.name}, line {self.line}" if self.file else ""
        return f"Audit log broken{place} ({self.kind}): {self.reason}."

    def _repr_html_(self) -> str:
        return text_block(repr(self))


class _Break(NamedTuple):
    kind: Kind
    line: Line | None
    reason: str


def verify(log: Iterable[Line], head: str | None = None) -> Verification:
    """Follow the chain from its start. `head` is a hash that must be somewhere on it."""
    lines = iter(log)
    link, last, torn_count = chain.START, None, 0
    torn: list[Line] = []
    found = head in (None, link.hash)
    fault = None
    for line in lines:
        record = chain.parse(line.data)
        if record is None and chain.is_torn(line.data):
            torn.append(line)
            continue
        if record is None or not chain.is_intact(line.data, record):
            fault = _damage(line, record, link, lines)
            break
        if fault := _gap(record, line, link, last, torn, lines):
            break
        link, last = chain.Link(record["seq"], record["hash"]), line
        found = found or link.hash == head
        torn_count += len(torn)
        torn = []
    if fault is None and not found:
        after = last._replace(number=last.number + 1) if last else None
        fault = _Break("cut", after, "the noted head is not in the log, so its tail was cut off or rewritten")
    if fault is None:
        return Verification(link.seq, link.hash, torn_count + len(torn))
    file, number = (fault.line.file, fault.line.number) if fault.line else (None, None)
    return Verification(link.seq, link.hash, torn_count, fault.kind, file, number, fault.reason)


def _damage(line: Line, record: dict[str, Any] | None, link: chain.Link, rest: Iterator[Line]) -> _Break:
    """Tell a changed record from a line that was put in between two."""
    following = next(rest, None)
    after = chain.parse(following.data) if following else None
    if after and after.get("prev") == link.hash and "torn" not in after:
        return _Break("insertion", line, "this line was added")
    return _Break("edit", line, "the record no longer matches its hash" if record else "the line is not a record")


def _gap(
    record: dict[str, Any], line: Line, link: chain.Link, last: Line | None, torn: list[Line], rest: Iterator[Line]
) -> _Break | None:
    """What keeps an intact record from following `link`, if anything."""
    missing = record["seq"] - link.seq - 1
    if record.get("torn") != chain.torn_digest([each.data for each in torn]):
        if torn and (missing or "torn" in record):
            return _Break("edit", torn[0], "the line was changed, and only looks as if a writer had been interrupted")
        if torn:
            return _Break("insertion", torn[0], "this line was added")
        if not missing:
            return _Break("removal", line, "a torn line was removed before this one")
    if missing < 0:
        return _Break("insertion", line, f"record {record['seq']} appears a second time")
    if missing:
        if any((later := chain.parse(each.data)) and later.get("prev") == link.hash for each in rest):
            return _Break("reorder", line, f"record {record['seq']} stands before record {link.seq + 1}")
        return _Break("removal", line, f"{_count(missing, 'record')} removed before this line")
    if record.get("prev") != link.hash:
        return _Break("edit", last or line, "this record or the next was changed and given a new hash")
    return None


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
