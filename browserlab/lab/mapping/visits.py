"""One page of a map: load it, run the function, and make rows of the result. It runs off the core's thread."""

import asyncio
import datetime as dt
import email.utils
import inspect
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from browserlab import loop
from browserlab.errors import BrowserGoneError, BrowserlabError, DeadlineError, NavigationError, TabCrashedError
from browserlab.extract import failures
from browserlab.guard.redaction import redact_string
from browserlab.progress import no_progress_bars
from browserlab.tab.tab import Tab

Function = Callable[[Tab], Any]

_RETRIED_STATUSES = (None, 408, 425, 429, 500, 502, 503, 504)


class Link(NamedTuple):
    url: str
    skipped: str | None = None
    """Why the link's element shows that it is not to be followed."""


@dataclass(frozen=True)
class Visit:
    rows: pd.DataFrame | None = None
    error: str | None = None
    may_retry: bool = False
    """Whether another try might succeed."""
    retry_after: float | None = None
    """The seconds that the server asked to be left alone for."""
    throttled: bool = False
    links: Sequence[Link] = ()
    """This and the rest are a crawl's."""
    redirect: str | None = None
    skipped: str | None = None
    """Why it proved not to be a page."""
    is_sign_in: bool = False
    fingerprints: Sequence[str] = ()
    """Two visits that share one have read the same page."""


Visitor = Callable[[Tab, str], Visit]
"""Visits one address in a tab. On a cluster it is pickled."""


def visit(function: Function, timeout: float | None, tab: Tab, url: str) -> Visit:
    return load(tab, url, timeout) or check_page(tab, url) or run_function(tab, function, url)


def run_function(tab: Tab, function: Function, url: str) -> Visit:
    page = tab._state.page
    document = page.frames.main.document
    try:
        with no_progress_bars():
            result = function(tab)
            rows = _rows_of(asyncio.run(result) if inspect.iscoroutine(result) else result)
    except (Exception, SystemExit) as error:  # noqa: BLE001 - it becomes the page's row.
        return Visit(error=describe(error))
    if page.frames.main.document is document and (failure := check_page(tab, url, has_run=True)):
        return failure
    return Visit(rows)


def check_page(tab: Tab, url: str, *, has_run: bool = False) -> Visit | None:
    """A failed visit, if what has loaded is not the whole of the page that was asked for."""
    error = loop.run(failures.page_fault(tab._state.page, url, with_requests=has_run))
    if error is None:
        return None
    return Visit(error=describe(error), may_retry=isinstance(error, NavigationError) and not has_run)


def describe(error: BaseException) -> str:
    return redact_string(f"{type(error).__name__}: {error}")


def load(tab: Tab, url: str, timeout: float | None) -> Visit | None:
    """A failed visit, if the page does not load."""
    try:
        if tab.dialog:
            tab.dialog.dismiss()
        if tab.url.partition("#")[0] == url.partition("#")[0]:
            tab.goto("about:blank")  # Or the page would only scroll.
        mark = tab.mark("map")
        status = tab.goto(url, timeout=timeout).status
        if status is None or status < 400:
            return None
        error: BrowserlabError = NavigationError(f"the server answered {status}.", status)
    except NavigationError as failed:
        error, status = failed, failed.status
    except BrowserlabError as failed:
        return Visit(
            error=describe(failed), may_retry=isinstance(failed, TabCrashedError | BrowserGoneError | DeadlineError)
        )
    wait = None
    if status in (429, 503):
        answers = tab.network(type="document", status=status, since=mark)["response_headers"]
        wait = _seconds(answers.iloc[0].get("retry-after", "")) if len(answers) else None
    return Visit(None, describe(error), status in _RETRIED_STATUSES, wait, throttled=status == 429 or wait is not None)


def _seconds(retry_after: str) -> float | None:
    try:
        if retry_after.strip().replace(".", "", 1).isdecimal():
            return float(retry_after)
        return max(0, (email.utils.parsedate_to_datetime(retry_after) - dt.datetime.now(dt.UTC)).total_seconds())
    except (ValueError, TypeError):
        return None


def _rows_of(result: Any) -> pd.DataFrame:
    if isinstance(result, pd.Series):
        result = result.to_dict()
    if isinstance(result, pd.DataFrame):
        return _with_index_as_columns(result)
    if hasattr(result, "to_frame"):
        return _rows_of(result.to_frame())
    items = result if isinstance(result, list) else [{} if result is None else result]
    records = [dict(item) if isinstance(item, Mapping) else {"value": item} for item in items]
    return (
        pd.DataFrame(records, index=range(len(records)), dtype=object).apply(_with_exact_integers)
        if any(records)
        else pd.DataFrame(index=range(len(records)))
    )


def _with_index_as_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """An index without a name only numbers the rows."""
    if not any(frame.index.names):
        return frame.reset_index(drop=True)
    names: list[Hashable] = []
    for level, name in enumerate(frame.index.names):
        column = f"level_{level}" if name is None else name
        while column in frame.columns or column in names:
            column = f"{column}_"
        names.append(column)
    return frame.reset_index(names=names)


def _with_exact_integers(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Whole numbers beside a gap would become floats, and long ones would change."""
    whole = pd.api.types.infer_dtype(column) == "integer" and column.isna().any()
    return column.convert_dtypes() if whole else column.infer_objects()
