"""`lab.audit`: the audit log, with its widget."""

from typing import TYPE_CHECKING

from browserlab.guard.audit import AuditLog

if TYPE_CHECKING:
    from browserlab.ui.audit_table import AuditTable


class Audit(AuditLog):
    """Every call and navigation of every Lab that shares a state folder, on a SHA-256 chain.

    >>> lab.audit.to_frame()
    >>> lab.audit.verify().ok
    """

    def view(self) -> "AuditTable":
        """A live table of the records, with filters, details and the chain's state.

        >>> lab.audit.view()
        """
        from browserlab.ui.audit_table import table_of

        return table_of(self)
