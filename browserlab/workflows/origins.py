"""The origins that the user names by starting a workflow."""

import contextlib
import re
from collections.abc import Iterable, Mapping
from typing import Any

from browserlab import urls
from browserlab.errors import BrowserlabError
from browserlab.workflows.steps import Navigate, numbered
from browserlab.workflows.values import filled_url
from browserlab.workflows.workflow import Workflow

_BEFORE_PATH = re.compile(r"(?:[^/]*//)?[^/?#]*")


def named_origins(workflows: Iterable[Workflow], values: Mapping[str, Any]) -> set[str]:
    """Of the addresses in the steps, filled in with a row's values. One that a page supplies is left out."""
    origins = set()
    for workflow in workflows:
        for _, _, step in numbered([*workflow.setup, *workflow.steps]):
            if isinstance(step, Navigate) and (site := _BEFORE_PATH.match(step.url)):
                with contextlib.suppress(BrowserlabError):
                    origins.add(urls.origin(urls.complete(filled_url(site[0], values))))
    return origins - {"null"}
