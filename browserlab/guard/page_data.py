"""What is masked in the data that a call takes from a page."""

import json
from typing import Any

from browserlab.guard.policy import serves_agent
from browserlab.known_secrets import REDACTED, any_known, scrub_json
from browserlab.loop import warn


def masked_for_caller(data: Any) -> Any:
    """What was merely typed, such as 123456, may equal real data, so it is masked for agents alone."""
    return scrub_json(data, typed_too=serves_agent())


def warn_of_masks(data: Any, *, made_by_agent: bool = False) -> None:
    """For rows or text that a call returns, where a mask is easily missed."""
    if any_known(typed_too=made_by_agent or serves_agent()) and REDACTED in json.dumps(data, default=str):
        warn(
            f"The result has {REDACTED} where the page's text equals a secret, so it is not the true data. "
            "The user's own tab.eval and tab.fetch mask nothing."
        )
