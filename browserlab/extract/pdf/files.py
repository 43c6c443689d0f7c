"""Tells a PDF from other files, and chooses among its tables. It loads no library."""

import re

from browserlab.errors import NoRowsError
from browserlab.extract.batches import Batch

_START = re.compile(rb"(\xef\xbb\xbf)?\s*%PDF-")


def is_pdf(data: bytes, content_type: str, name: str) -> bool:
    """A file that only claims to be one is a broken PDF, unless it is a page or JSON that came in its place."""
    claims = "pdf" in content_type.lower() if content_type else name.lower().endswith(".pdf")
    return bool(_START.match(data)) or (claims and not re.match(rb"(\xef\xbb\xbf)?\s*[<{]", data))


def chosen_table(batches: list[Batch], position: int | None = None) -> Batch:
    """By default the one with the most cells."""
    if not batches:
        raise NoRowsError("the PDF has no table. Use read() for its text.")
    if position is not None:
        if not isinstance(position, int) or not -len(batches) <= position < len(batches):
            raise NoRowsError(f"the PDF has no table {position!r}. Pass a position from 0 to {len(batches) - 1}.")
        return batches[position]
    main = max(batches, key=lambda batch: len(batch.rows) * len(batch.columns))
    if alike := sum(batch.columns == main.columns for batch in batches if batch is not main):
        main.warnings.append(f"The PDF has {alike + 1} tables with these columns. This is the largest: see tables().")
    return main
