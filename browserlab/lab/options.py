"""The keyword options of a Lab and of its agents. The docstrings of `Lab` and `Lab.agent` explain them."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, TypedDict

from browserlab.controller.lab_state import Approver
from browserlab.guard.policy import Policy

if TYPE_CHECKING:
    from browserlab.agent.toolbox import Groups


class AgentOptions(TypedDict, total=False):
    base_url: str | None
    api_key: str | None
    groups: "Groups"
    session: str | None
    max_steps: int
    max_history: int | None
    instructions: str


class Options(TypedDict, total=False):
    headless: bool
    executable: str | os.PathLike[str] | None
    args: Sequence[str]
    proxy: str | None
    profile: str | None
    connect: str | int | os.PathLike[str] | None
    viewport: tuple[int, int] | None
    timeout: float
    humanize: bool | float
    headers: Mapping[str, str]
    http_auth: Mapping[str, tuple[str, str]]
    ignore_https_errors: bool
    search_engines: Mapping[str, Mapping[str, str]]
    search_order: Sequence[str]
    search_cooldown: float
    search_budget: float
    answer_timeout: float
    max_screenshots: int
    update_screenshots: bool
    idle_timeout: float
    user_browser: str | None
    bridge_port: int
    policy: Policy | None
    approve: Approver | None
    schedules: bool
