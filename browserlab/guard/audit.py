"""The audit log: who did what in which tab, and what came of it."""

import collections
import contextlib
import re
import threading
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from browserlab.errors import InvalidArgumentError, StorageError
from browserlab.events import Signal, log
from browserlab.guard import chain
from browserlab.guard.day_files import LOCK_TIMEOUT, Writer, day_files, read_lines, read_tail
from browserlab.guard.redaction import redact, redact_string
from browserlab.guard.verification import Verification, verify

if TYPE_CHECKING:
    import pandas as pd

MAX_UNWRITTEN = 10_000

_RETRY_SECONDS = 2.0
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
        """Each record that this object was given, redacted, without its place on the chain."""
        self._writer = Writer(self.folder)
        self._unwritten: collections.deque[Mapping[str, Any]] = collections.deque()
        self._lost = 0
        self._mutex = threading.RLock()
        self._retry: threading.Timer | None = None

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
        """Add a record, redacted and cut. `outcome` is "ok", "error" or "denied".

        After a StorageError the record is kept, and is written when the log works again.
        """
        self._add(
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
        """Raise StorageError now if the next record could not be written. A full disk shows only when one is."""
        self.flush()
        self._write(None)

    @property
    def has_unwritten(self) -> bool:
        return bool(self._unwritten or self._lost)

    def flush(self) -> None:
        """Write the records that could not be written before, or raise StorageError."""
        with self._mutex:
            while self._unwritten:
                self._write(self._unwritten[0])
                self._unwritten.popleft()
            if self._lost:
                lost = {"action": "records_lost", "arguments": {"count": self._lost}, "outcome": "error"}
                self._write({"actor": "code", **lost})
                self._lost = 0

    def close(self) -> None:
        """Close the files. The next record opens them again."""
        with self._mutex:
            if self._retry:
                self._retry.cancel()
                self._retry = None
            try:
                self.flush()
            except StorageError as error:
                log.warning("Audit records are left unwritten (%d): %s", len(self._unwritten) + self._lost, error)
            self._writer.close()

    @property
    def head(self) -> str:
        """The hash of the newest record. Note it somewhere else, and give it to `verify` later.

        >>> noted = lab.audit.head
        """
        self._try_flush()
        try:
            return read_tail(day_files(self.folder)).link.hash
        except OSError as error:
            raise self._failure("read", error) from error

    def verify(self, head: str | None = None) -> Verification:
        """Check the whole chain.

        Args:
            head: An earlier `lab.audit.head`, to catch a cut or rewritten tail too.

        >>> noted = lab.audit.head
        >>> lab.audit.verify(head=noted).ok
        """
        if head is not None and not (isinstance(head, str) and re.fullmatch(r"\s*[0-9a-fA-F]{64}\s*", head)):
            raise InvalidArgumentError("that is not a head hash. Pass all 64 hexadecimal digits of lab.audit.head.")
        self._try_flush()
        try:
            return verify(read_lines(self.folder), head and head.strip().lower())
        except OSError as error:
            raise self._failure("read", error) from error

    def to_frame(self) -> "pd.DataFrame":
        """One row a record, oldest first, with times in UTC. It does not verify them.

        >>> lab.audit.to_frame().query("outcome != 'ok'")
        """
        import pandas as pd

        self._try_flush()
        try:
            records = [record for line in read_lines(self.folder) if (record := chain.parse(line.data))]
        except OSError as error:
            raise self._failure("read", error) from error
        frame = pd.DataFrame(records, columns=list(_COLUMNS))
        frame["time"] = pd.to_datetime(frame["time"], utc=True, format="ISO8601", errors="coerce")
        return frame

    def __repr__(self) -> str:
        return f"<AuditLog in {self.folder}: .to_frame(), .verify(), .head>"

    def _add(self, fields: Mapping[str, Any]) -> None:
        try:
            with self._mutex:
                try:
                    self.flush()
                    self._write(fields)
                except StorageError:
                    self._keep(fields)
                    raise
        finally:
            self.appended.emit(fields)

    def _keep(self, fields: Mapping[str, Any]) -> None:
        if len(self._unwritten) < MAX_UNWRITTEN:
            self._unwritten.append({"time": datetime.now(UTC).isoformat(timespec="microseconds"), **fields})
        else:
            self._lost += 1
        if self._retry is None:
            self._retry_later()

    def _retry_later(self) -> None:
        self._retry = threading.Timer(_RETRY_SECONDS, self._retry_now)
        self._retry.daemon = True
        self._retry.start()

    def _retry_now(self) -> None:
        with self._mutex:
            if self._retry is threading.current_thread():  # Otherwise the log has been closed meanwhile.
                self._retry = None
                try:
                    self.flush()
                except StorageError:
                    self._retry_later()

    def _try_flush(self) -> None:
        with contextlib.suppress(StorageError):
            self.flush()

    def _write(self, fields: Mapping[str, Any] | None) -> None:
        try:
            self._writer.append(fields)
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
