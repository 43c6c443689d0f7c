"""The protocol log: each command, answer and event, at DEBUG level of the logger "browserlab.protocol".

A secret cannot be recognised while it is being typed, and a page may repeat it anywhere. So text is shown only under
the names that are listed here, and all other text is masked.
"""

import json
import logging
import re
from typing import Any

from browserlab.known_secrets import REDACTED, scrub

log = logging.getLogger("browserlab.protocol")

_LONGEST_LINE = 1000
_MOST_ITEMS = 10
_DEEPEST = 6
_SHOWN_TEXT = re.compile(
    r"(browserContext|frame|loader|opener|parentFrame|request|session|target|unique|uniqueContext)Id"
    r"|button|errorReason|errorText|functionDeclaration|kind|method|mimeType|name|problem|reason|state|(resourceT|t)ype"
)
_HIDDEN_WHOLE = re.compile(r"headers|cookie", re.IGNORECASE)
_HIDDEN_NUMBERS = ("value", "args", "data")
_WEB_ADDRESS = re.compile(r"(?P<scheme>(http|ws)s?://)([^/?#]*@)?(?P<place>[^?#;]*)(?P<rest>.*)", re.DOTALL)


def log_message(direction: str, message: dict[str, Any]) -> None:
    """Write one line, such as `-> #12 [3F2A] Page.navigate {"url": "https://example.com/"}`."""
    method = message.get("method", "")
    content = message.get("params") or message.get("result") or {}
    if "error" in message:
        method, shown = "error", message["error"].get("message")
    elif method == "Input.dispatchKeyEvent":  # Its numbers and flags tell the key too.
        shown = {"type": _masked(content.get("type"), "type"), "key": REDACTED}
    elif "browserlabEvaluate" in (content.get("functionDeclaration"), content.get("name")):
        shown = {"name": "browserlabEvaluate", "args": REDACTED}
    else:
        shown = _masked(content)
    number = f"#{message['id']}" if "id" in message else ""
    session = f"[{message['sessionId'][:4]}]" if "sessionId" in message else ""
    line = scrub(" ".join(filter(None, (direction, number, session, method, json.dumps(shown)))))
    log.debug("%s", line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…")


def _masked(value: Any, name: str = "", depth: int = 0) -> Any:
    if value is None or isinstance(value, bool):
        return value
    if _HIDDEN_WHOLE.search(name):
        return REDACTED
    if depth > _DEEPEST:
        return "…"
    if isinstance(value, dict):
        return {key: _masked(each, str(key), depth + 1) for key, each in value.items()}
    if isinstance(value, list | tuple):
        items = [_masked(each, name, depth + 1) for each in value[:_MOST_ITEMS]]
        return [*items, "…"] if len(value) > _MOST_ITEMS else items
    if not isinstance(value, str):
        return REDACTED if name in _HIDDEN_NUMBERS else value
    if name in ("url", "documentURL", "origin"):
        return _masked_url(value)
    return value if _SHOWN_TEXT.fullmatch(name) else REDACTED


def _masked_url(url: str) -> str:
    """The address without its login, query and fragment."""
    if not (parts := _WEB_ADDRESS.fullmatch(url)):
        return url if url in ("", "about:blank") else REDACTED
    address = parts["scheme"] + parts["place"]
    return f"{address}?{REDACTED}" if parts["rest"] else address
