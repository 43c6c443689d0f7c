"""Web search in a tab of its own, over engines in turn."""

import asyncio
import math
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from browserlab import context
from browserlab.controller.call import Call
from browserlab.controller.gate import gate
from browserlab.controller.lab_state import LabState
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.errors import DeadlineError, InvalidArgumentError, NavigationError, NoRowsError
from browserlab.extract import failures
from browserlab.extract.batches import check_count, with_none_for_missing
from browserlab.extract.engines import Choice, Engine, resolve, unwrap
from browserlab.guard.page_data import warn_of_masks
from browserlab.loop import muted, warn
from browserlab.tab.navigation import NavigationMethods
from browserlab.tab.opening import blank_tab, discard_tab
from browserlab.tab.scraping import ScrapeMethods

if TYPE_CHECKING:
    import pandas as pd


async def search_web(
    lab: LabState, query: str, engine: Choice | Sequence[Choice] | None, limit: int | None, timeout: float | None = None
) -> "pd.DataFrame":
    settings = lab.settings.current()
    async with gate(lab, Call("search", {"query": query})):
        if not (isinstance(query, str) and query.strip()):
            raise InvalidArgumentError("the query is empty. Pass the words to search for.")
        check_count("limit", limit)
        choices = engine or settings.search_order
        listed = choices if isinstance(choices, Sequence) and not isinstance(choices, str) else [choices]
        engines = [resolve(choice, settings.search_engines) for choice in listed]
        tab = await blank_tab(lab)
        try:
            with context.changed(is_inner=True):  # The user has not opened the engine, so it gets no secret header.
                return await _try_engines(tab, query, engines, limit, timeout)
        finally:
            await discard_tab(tab)


def _blocked_engines(_: LabState) -> dict[str, float]:
    """When each search engine, by its URL, last blocked a search."""
    return {}


async def _try_engines(
    tab: TabState, query: str, engines: Sequence[Engine], limit: int | None, timeout: float | None
) -> "pd.DataFrame":
    settings, blocked_at = tab.lab.settings.current(), tab.lab.feature(_blocked_engines)
    ends_at, errors = time.monotonic() + settings.search_budget, {}
    for place, engine in enumerate(engines):
        cooldown_left = blocked_at.get(engine.url, -math.inf) + settings.search_cooldown - time.monotonic()
        if cooldown_left > 0:
            words = f"it blocked a search, and is cooling down for {cooldown_left:.0f} s more (search_cooldown)."
            errors[engine.label] = NoRowsError(words, "blocked")
            continue
        share = (ends_at - time.monotonic()) / (len(engines) - place)
        try:
            seconds = min(timeout or settings.timeout, share / 2)
            frame = await _search_with(tab, engine, query, limit, seconds, once=timeout == 0)
        except NoRowsError as error:
            errors[engine.label] = error
            if error.reason == "blocked":
                blocked_at[engine.url] = time.monotonic()
        else:
            for name, failure in errors.items():
                warn(f"{name} gave nothing, so {engine.label} was used: {failure.args[0]}")
            warn_of_masks(frame.to_numpy().tolist())
            return frame
    causes = "\n".join(f"  {name}: {failure.args[0]}" for name, failure in errors.items())
    raise NoRowsError(f"no engine gave results.\n{causes}", next(iter(errors.values())).reason)


async def _search_with(
    tab: TabState, engine: Engine, query: str, limit: int | None, seconds: float, *, once: bool
) -> "pd.DataFrame":
    seconds = max(seconds, 0.1)
    try:
        await NavigationMethods(tab).goto(engine.address(query), wait_until="domcontentloaded", timeout=seconds)
        # Waiting does not lift a block, and the next engine may answer meanwhile.
        look = Call("find", {"query": engine.item}, seconds)
        why = await on_tab(tab, look, lambda _: failures.obstacle(tab.page, tab.refs))
        has_failed = why is not None and (why.reason == "blocked" or (tab.page.frames.main.document.status or 0) >= 400)
        with muted():
            frame = await ScrapeMethods(tab).scrape(
                engine.item, engine.fields, raw=True, timeout=0 if once or has_failed else seconds
            )
    except (NavigationError, DeadlineError) as error:
        if getattr(error, "status", None) in failures.BLOCKING_STATUSES:
            raise NoRowsError(f"the page is blocked: {error.args[0]}", "blocked") from None
        raise failures.not_loaded(error.args[0]) from None
    return await asyncio.to_thread(_results, frame, engine, tab.page.url, limit)


def _results(scraped: "pd.DataFrame", engine: Engine, page_url: str, limit: int | None) -> "pd.DataFrame":
    import pandas as pd

    rows = []
    for row in with_none_for_missing(scraped).to_dict("records"):
        if str(row["url"]).startswith(("http://", "https://")):
            url, redirect = unwrap(row["url"], row.get("target"), page_url)
            rows.append((row["title"], url, row.get("text"), redirect, engine.label))
    if not rows:
        raise NoRowsError(f"the fields matched nothing: {engine.link!r} is no link in any result.", "fields")
    frame = pd.DataFrame(rows[:limit], columns=["title", "url", "text", "redirect", "engine"])
    frame.attrs = {key: scraped.attrs[key] for key in ("url", "time")}
    return frame
