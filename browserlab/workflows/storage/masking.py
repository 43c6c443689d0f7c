"""Stored files and text from pages have "[redacted]" in place of a secret. A run never sends that to a site."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from browserlab.errors import InvalidArgumentError
from browserlab.known_secrets import REDACTED, is_distinctive, scrub_json
from browserlab.workflows.format.steps import Act, Navigate, Subflow, numbered
from browserlab.workflows.workflow import Workflow

NOT_KEPT = "[redacted: not kept]"
"""What the frame of a stored run shows. Unlike "[redacted]" it is nobody's data, so a new run can refuse it."""


def has_mask(value: Any, mask: str = REDACTED) -> bool:
    return mask in json.dumps(value, default=str)


def replaced(value: Any, old: str, new: str) -> Any:
    """A copy with `new` for `old` in every text of a value that is made of JSON's types."""
    if isinstance(value, dict):
        return {key: replaced(each, old, new) for key, each in value.items()}
    if isinstance(value, list):
        return [replaced(each, old, new) for each in value]
    return value.replace(old, new) if isinstance(value, str) else value


def masked_row(row: Mapping[str, Any], withheld: Sequence[str]) -> dict[str, Any]:
    """As a run's file has it: without the confidential parameters, and with their values masked in the others."""
    kept = {name: value for name, value in row.items() if name not in withheld}
    for name in withheld:
        if is_distinctive(secret := row.get(name, "")):
            kept = replaced(kept, secret, REDACTED)
    return kept


def is_masked_form(stored: Any, whole: Any) -> bool:
    """Whether they are equal, with each mask standing for any text."""
    if isinstance(stored, dict) and isinstance(whole, dict):
        return is_masked_form([*map(list, stored.items())], [*map(list, whole.items())])
    if isinstance(stored, list) and isinstance(whole, list):
        return len(stored) == len(whole) and all(map(is_masked_form, stored, whole))
    if isinstance(stored, str) and isinstance(whole, str) and REDACTED in stored:
        return bool(re.fullmatch(".+".join(map(re.escape, stored.split(REDACTED))), whole, re.DOTALL))
    return bool(stored == whole)


def refuse_masked_steps(workflow: Workflow) -> None:
    """A secret that stood in a workflow was masked when it was saved."""
    sent: dict[str, Any] = {f"the default of {each.name}": each.default for each in workflow.parameters}
    for number, _, step in (*numbered(workflow.setup, "setup "), *numbered(workflow.steps)):
        match step:
            case Navigate():
                sent[f"step {number}"] = step.url
            case Act():
                sent[f"step {number}"] = [step.value, step.options]
            case Subflow():
                sent[f"step {number}"] = step.params
    if masked := [place for place, value in sent.items() if has_mask(value)]:
        raise InvalidArgumentError(
            f"{masked[0]} of {workflow.name} has {REDACTED}, which stands for a secret that no file keeps. "
            "Make it a parameter, and give its value to the run."
        )


def refuse_secret_params(params: Mapping[str, Any], withheld: Sequence[str]) -> None:
    """A schedule's file keeps no secret, and nobody is there to give one again when it fires."""
    kept = scrub_json(masked_row(params, withheld))
    if secret := [name for name, value in params.items() if name not in kept or kept[name] != value]:
        raise InvalidArgumentError(f'a schedule keeps no secret. Make {secret[0]} a stored login, of "type": "secret".')
