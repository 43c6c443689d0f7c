"""What a recorder has collected, as the masked JSON and the pictures that the viewer shows."""

import io
import json
import time
from dataclasses import dataclass
from typing import Any

from browserlab.cdp.session import Json
from browserlab.devices.traffic import masked
from browserlab.guard.redaction import redact, redact_string
from browserlab.guard.traffic import clean_headers, masked_body
from browserlab.known_secrets import remembered, scrub_json
from browserlab.page.console import Message
from browserlab.page.exchange import Exchange
from browserlab.trace.events import Causes, Event, may_cause_events
from browserlab.trace.pictures import Picture
from browserlab.trace.recorder import FollowedTab, RecordedCall, Recorder
from browserlab.trace.step_pictures import View, views_of

FORMAT = 1
MAX_STEP_EVENTS = 200

_BLANK = "#9e9e9e"


@dataclass(frozen=True)
class Contents:
    data: Json
    """A step's `before` and `after` name a picture by its index."""
    pictures: list[Picture]

    def jpeg(self, index: int) -> bytes:
        """A picture, with its secret fields greyed out."""
        from PIL import Image, ImageDraw

        picture = self.pictures[index]
        if not picture.blanks:
            return picture.jpeg
        image, data = Image.open(io.BytesIO(picture.jpeg)), io.BytesIO()
        scale, draw = image.width / picture.size[0], ImageDraw.Draw(image)
        for x, y, width, height in picture.blanks:
            draw.rectangle([each * scale for each in (x, y, x + width, y + height)], fill=_BLANK)
        image.save(data, "jpeg", quality=80)
        return data.getvalue()


def contents_of(recorder: Recorder, title: str, error: str | None) -> Contents:
    """Call it on the core's loop, unless the recorder has stopped."""
    calls = sorted(recorder.calls, key=lambda call: call.began)
    numbers = {call: number for number, call in enumerate(calls, recorder.dropped_calls + 1)}
    views: dict[RecordedCall, tuple[View, View]] = {}
    for tab in recorder.tabs.values():
        views |= views_of({call: numbers[call] for call in calls if call.tab == tab.id}, tab)
    distinct: dict[object, tuple[int, Picture]] = {}

    def described(view: View) -> Json:
        if view.picture is None:
            return {"note": view.note}
        picture, (width, height) = view.picture, view.picture.size
        index, _ = distinct.setdefault((picture.jpeg, picture.blanks), (len(distinct), picture))
        return {"picture": index, "width": width, "height": height, "box": view.target, "note": view.note}

    no_tab = View(note="The step was not on a page.")
    with remembered(recorder.secrets):
        steps = {call: _step(call, numbers[call], recorder.began) for call in calls}
        for call, step in steps.items():
            step["before"], step["after"] = map(described, views.get(call, (no_tab, no_tab)))
        dropped_events = _add_events(recorder, steps)
        data = {
            "format": FORMAT,
            "title": redact_string(title),
            "error": error and redact_string(error),
            "began": time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime(recorder.began)),
            "dropped": _dropped(recorder, dropped_events),
            "steps": list(steps.values()),
        }
    return Contents(data, [picture for _, picture in distinct.values()])


def _step(call: RecordedCall, number: int, start: float) -> Json:
    record = scrub_json(dict(call.record))  # A secret may have become known since.
    arguments = record["arguments"]
    return {name: record[name] for name in ("actor", "action", "element", "duration", "outcome", "error")} | {
        "step": number,
        "time": call.began,
        "offset": max(0, call.began - start),
        "tab": call.tab,
        "target": record["element"] or _subject(arguments),
        "arguments": arguments,
        "url_before": record["url_before"],
        "url": record["url_after"],
        "words": list(map(redact_string, call.words)),
        "later_words": list(map(redact_string, call.later_words)),
        "events": [],
        "counts": {"console": 0, "requests": 0, "reports": 0},
    }


def _subject(arguments: Json) -> str | None:
    """What a step that found no element was about."""
    given = next(filter(None, map(arguments.get, ("target", "url", "query", "labels"))), None)
    return ", ".join(map(str, given)) if isinstance(given, list) else given


def _add_events(recorder: Recorder, steps: dict[RecordedCall, Json]) -> int:
    """Returns how many were left out. Failures and later steps are the last to go."""
    causes, any_step = Causes[RecordedCall](), Causes[RecordedCall]()
    for call in steps:
        any_step.add(call.tab, call.began, call)
        if may_cause_events(call.record):
            causes.add(call.tab, call.began, call)
    found: dict[RecordedCall, list[tuple[Event, FollowedTab]]] = {call: [] for call in steps}
    for tab in recorder.tabs.values():
        for event in tab.events:
            if cause := causes.of(event.time, tab.id, tab.opener) or any_step.of(event.time, tab.id, tab.opener):
                found[cause].append((event, tab))
                steps[cause]["counts"][_group(event)] += 1
    room = recorder.limits.text_bytes
    for call in reversed(steps):
        for event, tab in sorted(found[call], key=lambda each: not _has_failed(each[0]))[:MAX_STEP_EVENTS]:
            if room > 0:
                steps[call]["events"].append(shown := _event(event, tab, call.began))
                room -= len(json.dumps(shown))
        steps[call]["events"].sort(key=lambda each: each["after"])
    left_out = sum(len(found[call]) - len(step["events"]) for call, step in steps.items())
    return left_out + sum(tab.dropped_events for tab in recorder.tabs.values())


def _group(event: Event) -> str:
    return {"console": "console", "network": "requests"}.get(event.kind, "reports")


def _has_failed(event: Event) -> bool:
    source = event.source
    if isinstance(source, Message):
        return source.level == "error"
    return source.has_failed if isinstance(source, Exchange) else bool(source.error)


def _event(event: Event, tab: FollowedTab, began: float) -> Json:
    source, text = event.source, redact_string(event.summary)
    details: dict[str, Any] = {}
    if isinstance(source, Exchange):
        text = f"{source.method} {redact_string(source.url, url=True)} {source.error or source.status or ''}".strip()
        if not tab.is_private:
            details = {
                "Request headers": _headers(source.request_headers, tab),
                "Request body": _body(source.request_body),
                "Response headers": _headers(source.response_headers, tab),
                "Response body": _body(source.body) if source.type != "document" else None,
            }
    elif not isinstance(source, Message):
        fields = redact(masked(source.report).fields)
        details = {"Fields": fields and json.dumps(fields), "Error": source.error and redact_string(source.error)}
    return {
        "group": _group(event),
        "after": round(event.time - began, 4),
        "text": text,
        "failed": _has_failed(event),
        "details": {name: value for name, value in details.items() if value},
    }


def _headers(headers: dict[str, str], tab: FollowedTab) -> str:
    cleaned = clean_headers(headers, tab.secret_headers)
    return "\n".join(f"{name}: {redact_string(value)}" for name, value in cleaned.items())


def _body(body: str | bytes | None) -> str | None:
    if isinstance(body, bytes):
        return f"{len(body):,} bytes"
    return body and str(masked_body(body))


def _dropped(recorder: Recorder, events: int) -> list[str]:
    limits, notes = recorder.limits, []
    if recorder.dropped_calls:
        notes.append(f"The first {recorder.dropped_calls:,} steps were dropped: it keeps the last {limits.steps:,}.")
    if any(film.dropped_until for film in recorder.films):
        notes.append(f"The oldest pictures were dropped: it keeps {limits.picture_bytes / 2**20:.3g} MiB of them.")
    if events:
        notes.append(f"{events:,} console messages, requests and device reports were dropped for its size limit.")
    return notes
