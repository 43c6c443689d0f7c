"""The audit log: who did what in which tab, and what came of it."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from browserlab.errors import InvalidArgumentError, StorageError
from browserlab.events import Signal
from browserlab.guard import chain
from browserlab.guard.day_files import LOCK_TIMEOUT, Writer, day_files, read_lines, read_tail
from browserlab.guard.redaction import redact, redact_string
from browserlab.guard.verification import Verification, verify

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = (
    *("time", "actor", "cell", "browser", "tab", "action", "element", "arguments"),
    *("url_before", "url_after", "duration", "outcome", "error", "seq", "hash"),
)


class AuditLog:
    """Every call and navigation of every Lab that shares a state folder, on a SHA-256 chain.

    >>> lab.audit.to_frame()
    >>> lab.audit.verify().ok
    """

    def __init__(self, home: Path) -> None:
        self.folder = Path(home) / "audit"
        self.appended: Signal[Mapping[str, Any]] = Signal()
        """Each record that this object has written, redacted, without its place on the chain."""
        self._writer = Writer(self.folder)

    def append(
        self,
        *,
        actor: str,
        cell: str | None,
        browser: str | None,
        tab: str | None,
        action: str,
        arguments: Mapping[str, Any],
        url_before: str | None,
        url_after: str | None,
        duration: float,
        outcome: str,
        error: str | None = None,
        element: str | None = None,
    ) -> None:
        """Add a record, redacted and cut. `outcome` is "ok", "error" or "denied"."""
        self._write(
            {
                "actor": actor,
                "cell": cell and redact_string(cell),
                "browser": browser,
                "tab": tab,
                "action": action,
                "element": element and redact_string(element),
                "arguments": redact(arguments),
                "url_before": url_before and redact_string(url_before, url=True),
                "url_after": url_after and redact_string(url_after, url=True),
                "duration": round(duration, 6),
                "outcome": outcome,
                "error": error and redact_string(error),
            }
        )

    def ensure_writable(self) -> None:
        """Raise StorageError now if the next record could not be written."""
        self._write(None)

    def close(self) -> None:
        """Let go of the files. The next record opens them again."""
        self._writer.close()

    @property
    def head(self) -> str:
        """The hash of the newest record. Note it somewhere else, and give it to `verify` later.

        >>> noted = lab.audit.head
        """
        try:
            return read_tail(day_files(self.folder)).link.hash
        except OSError as error:
            raise self._failure("read", error) from error

    def verify(self, head: str | None = None) -> Verification:
        """Check the whole chain. Given a head noted earlier, also catch a cut or rewritten tail.

        >>> noted = lab.audit.head
        >>> lab.audit.verify(head=noted).ok
        """
        if head is not None and not (isinstance(head, str) and re.fullmatch(r"\s*[0-9a-fA-F]{64}\s*", head)):
            raise InvalidArgumentError("that is not a head hash. Pass all 64 hexadecimal digits of lab.audit.head.")
        try:
            return verify(read_lines(self.folder), head and head.strip().lower())
        except OSError as error:
            raise self._failure("read", error) from error

    def to_frame(self) -> "pd.DataFrame":
        """One row a record, oldest first, with times in UTC. It does not verify them.

        >>> lab.audit.to_frame().query("outcome != 'ok'")
        """
        import pandas as pd

        try:
            records = [record for line in read_lines(self.folder) if (record := chain.parse(line.data))]
        except OSError as error:
            raise self._failure("read", error) from error
        frame = pd.DataFrame(records, columns=list(_COLUMNS))
        frame["time"] = pd.to_datetime(frame["time"], utc=True, format="ISO8601", errors="coerce")
        return frame

    def __repr__(self) -> str:
        return f"<AuditLog in {self.folder}: .to_frame(), .verify(), .head>"

    def _write(self, fields: Mapping[str, Any] | None) -> None:
        try:
            self._writer.append(fields)
            if fields:
                self.appended.emit(fields)
        except TimeoutError:
            raise StorageError(
                f"the audit log in {self.folder} has been locked for {LOCK_TIMEOUT:g} s. "
                "Resume or end the suspended kernel that is writing to it."
            ) from None
        except OSError as error:
            raise self._failure("written", error) from error

    def _failure(self, verb: str, error: OSError) -> StorageError:
        return StorageError(
            f"the audit log in {self.folder} cannot be {verb} ({error.strerror}). Check the folder's permissions "
            "and free space, or choose another state folder with home= or BROWSERLAB_HOME."
        )
