"""A page's scripts, logs and stored data."""

import asyncio
import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from browserlab.agent import reports
from browserlab.agent.definition import Count, Reply, Target, tool
from browserlab.agent.masking import TOKEN, masked, scrubber_for
from browserlab.agent.session import ToolCall
from browserlab.errors import BrowserlabError, InvalidArgumentError, NotFoundError
from browserlab.guard.secret_text import redact_text, redact_url
from browserlab.guard.traffic import clean_body
from browserlab.known_secrets import REDACTED
from browserlab.page import cascade

if TYPE_CHECKING:
    import pandas as pd

_BODY_SECONDS = 5
_SHOWN_ROWS = 10
_SHOWN_MARKUP = 3000


@tool("debug", "acts", paged=True)
async def eval_(call: ToolCall, script: str, target: Target | None = None) -> Reply:
    """Run JS, if approved."""
    result = await call.tab.eval(script, target=target)
    return Reply(await masked(call, json.dumps(result, ensure_ascii=False, default=str)))


@tool("debug")
async def inspect(call: ToolCall, target: Target) -> Reply:
    """Markup and CSS."""
    element = await call.tab.inspect(target, details=True)
    assert element.html is not None
    assert element.styles is not None
    lines = [reports.line_of(element)]
    if element.options:
        lines.append(f"options: {list(element.options)}")
    lines += _style_lines(element.styles)
    markup = await masked(call, element.html)
    lines.append(f"markup: {markup[:_SHOWN_MARKUP]}…" if len(markup) > _SHOWN_MARKUP else f"markup: {markup}")
    facts = {"tag": element.tag[:100], "box": element.box and list(element.box)}
    return Reply(await masked(call, "\n".join(lines)), facts)


def _style_lines(styles: "pd.DataFrame") -> Iterator[str]:
    """For each element, a line for each declaration with the values that it comes to."""
    for (relation, element), rows in styles.astype(object).fillna("").groupby(["of", "element"], sort=False):
        yield f"styles of {relation}, {element}:"
        is_default = rows["source"] == cascade.BROWSER
        causes = rows[~is_default].groupby(["declaration", "rule", "source", "line"], sort=False)
        for (declaration, rule, source, line), same in causes:
            values = "; ".join(f"{row.property}: {row.value}" for row in same.itertuples())
            written = f" <- {declaration}" if declaration not in ("", values) else ""
            place = f"{source}:{line}" if line else source
            yield f"  {values}{written}" + (f" in {rule}" if rule else "") + (f" ({place})" if place else "")
        if defaults := "; ".join(f"{row.property}: {row.value}" for row in rows[is_default].itertuples()):
            yield f"  {defaults} ({cascade.BROWSER})"


@tool("debug", paged=True, advanced=("text", "last"))
async def console(
    call: ToolCall, level: Literal["log", "warning", "error"] = "log", text: str = "", last: Count = 0
) -> Reply:
    """The console.

    text keeps the messages that hold it, and last only so many of the latest.
    """
    frame = await call.tab.console(level=level)
    if frame.empty:
        return Reply("Nothing has been logged.")
    scrubber = await scrubber_for(call)
    # Masked first, or a filter would tell what a token holds.
    lines = [scrubber.text(f"{row.level}: {row.text}") for row in frame.itertuples()]
    matching = [line for line in lines if text.casefold() in line.casefold()]
    return Reply("\n".join(matching[-last:] if last else matching) or f"None of {len(lines)} messages holds that text.")


@tool("debug", paged=True)
async def network(call: ToolCall, url: str | None = None, failed: bool = False, id: str | None = None) -> Reply:
    """Requests, or one by id."""
    frame = await call.tab.network(url=url, failed=failed)
    if id is None:
        listed = frame[["id", "method", "status", "type", "size", "duration", "error", "url"]].round(3)
        return Reply(await masked(call, listed.to_csv(index=False, lineterminator="\n")))
    for row in frame[frame["id"] == id].dropna(axis="columns").to_dict("records"):
        if row["type"] in ("script", "stylesheet"):
            row["body"] = await _source_text(call, id)
        return Reply(await masked(call, "\n".join(f"{name}: {value}" for name, value in row.items())))
    raise NotFoundError(f"no request has the id {id!r}. List them without one.")


async def _source_text(call: ToolCall, request_id: str) -> str:
    """The log keeps no copy of a script or a stylesheet, so the browser is asked for it."""
    try:
        response = await call.tab.response(request_id, timeout=_BODY_SECONDS)
    except BrowserlabError as error:
        return f"not available. {error}"
    return await asyncio.to_thread(redact_text, response.text)


@tool("performance", paged=True)
async def performance(call: ToolCall) -> Reply:
    """Why the page is slow: LCP, CLS, INP, long tasks with their scripts, and the slowest requests. In seconds."""
    report = await call.tab.performance()
    frames = {
        "Metrics": report.to_frame(),
        "Requests, slowest first": report.requests,
        "Long tasks, longest first": report.long_tasks,
        "Layout shifts, largest first": report.shifts,
    }
    sections = [_first_rows(title, frame) for title, frame in frames.items()]
    return Reply(await masked(call, "\n".join([*sections, *report.notes])))


def _first_rows(title: str, frame: "pd.DataFrame") -> str:
    if frame.empty:
        return f"{title}: none\n"
    count = f" ({_SHOWN_ROWS} of {len(frame)})" if len(frame) > _SHOWN_ROWS else ""
    return f"{title}{count}:\n" + str(frame.head(_SHOWN_ROWS).round(3).to_csv(index=False, lineterminator="\n"))


@tool("debug", paged=True, doing="Looking at the site's stored data")
async def storage(
    call: ToolCall,
    area: Literal["local", "session", "cookies"] = "local",
    action: Literal["list", "set", "remove", "clear"] = "list",
    key: str = "",
    value: str = "",
) -> Reply:
    """Storage and cookies."""
    store = call.tab.cookies if area == "cookies" else getattr(call.tab.storage, area)
    if action in ("set", "remove") and not key:
        raise InvalidArgumentError(f'action="{action}" needs a key.')
    if action != "list":
        await getattr(store, action)(*{"set": (key, value), "remove": (key,), "clear": ()}[action])
    frame = await store.to_frame()
    frame["value"] = frame["value"].map(lambda each: TOKEN.sub(REDACTED, clean_body(each)))
    return Reply(await masked(call, frame.to_csv(index=False, lineterminator="\n")))


@tool("data")
async def downloads(call: ToolCall, wait: bool = False) -> Reply:
    """List downloads."""
    every = await call.tab.downloads(wait=wait)
    lines = [
        f"{each.name}: {each.state}, {each.size} bytes, {each._transfer.path or redact_url(each.url)}" for each in every
    ]
    return Reply("\n".join(lines) or "No downloads.")
