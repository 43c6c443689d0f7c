"""DataFrames as plain values, to compare in tests."""

import datetime as dt


def columns(frame):
    """Each column as a list, with None for what is missing."""
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


def rows(frame):
    """The header, then the rows."""
    return [list(frame.columns), *map(list, zip(*columns(frame).values(), strict=True))]


def day(text):
    return dt.datetime.fromisoformat(text)
