"""The audit log's lines and their SHA-256 chain, free of I/O.

A record's hash covers every byte of its line before `,"hash":`, and so its number and the hash of the one before.
A writer that is killed leaves a torn line. The next writer marks it, and its record carries that line's digest, so
nobody can pass off a damaged record as a torn one afterwards.
"""

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from browserlab.errors import StorageError

VERSION = 1
TORN_MARK = b" [torn]\n"

_HASH_FIELD = len(b',"hash":""}') + 64
_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


class Link(NamedTuple):
    """A place in the chain."""

    seq: int
    hash: str


START = Link(0, "0" * 64)


def seal(fields: Mapping[str, Any], after: Link, torn: Sequence[bytes] = ()) -> tuple[bytes, Link]:
    """The line for a record that follows `after` and any torn lines, and its own place."""
    record = {"version": VERSION, "seq": after.seq + 1, **fields, "prev": after.hash}
    if torn:
        record["torn"] = torn_digest(torn)
    body = _encode(record)[:-1].encode()
    digest = sha256(body).hexdigest()
    return b'%s,"hash":"%s"}\n' % (body, digest.encode()), Link(after.seq + 1, digest)


def parse(line: bytes) -> dict[str, Any] | None:
    """The record on a line, intact or not; None if there is none."""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if not isinstance(record, dict) or type(record.get("version")) is not int:
        return None
    if record["version"] > VERSION:
        raise StorageError(
            f"the audit log has records of version {record['version']}, from a newer browserlab. "
            "Upgrade browserlab, or choose another state folder with home= or BROWSERLAB_HOME."
        )
    return record if type(record.get("seq")) is int and isinstance(record.get("hash"), str) else None


def is_intact(line: bytes, record: Mapping[str, Any]) -> bool:
    """Whether the line is, byte for byte, what its hash was made from."""
    line = line.removesuffix(b"\n")
    body = line[:-_HASH_FIELD]
    digest = sha256(body).hexdigest()
    return record["hash"] == digest and line == b'%s,"hash":"%s"}' % (body, digest.encode())


def is_torn(line: bytes) -> bool:
    """Whether a line that holds no record is what a killed writer leaves."""
    return line.endswith(TORN_MARK) or not line.endswith(b"\n")


def torn_digest(lines: Sequence[bytes]) -> str | None:
    """What the record after these torn lines must carry."""
    return sha256(b"\n".join(line.removesuffix(TORN_MARK) for line in lines)).hexdigest() if lines else None
