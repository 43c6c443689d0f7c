"""One call, as the gate sees it."""

import dataclasses
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from browserlab.controller.actions import ACTIONS, Action
from browserlab.errors import InvalidArgumentError
from browserlab.interact.elements import Node
from browserlab.interact.targets import Target, describe_target


@dataclass
class Intent:
    """What a call is about to do, for the policy and for whoever approves it."""

    destination: str | None = None
    named_url: str | None = None
    """An address whose origin the caller gave. If that is code or a person, it becomes one of the user's origins."""
    script: str | None = None
    keys: str | None = None
    texts: tuple[str, ...] = ()
    """What it types, chooses or agrees to."""
    files: tuple[Path, ...] = ()
    subject: str | None = None
    """What it acts on, if that is no element."""


@dataclass
class Call:
    action: str
    """Its name in `ACTIONS` and in the audit log."""
    arguments: dict[str, Any] = field(default_factory=dict)
    """What the audit log gets. It is read when the call ends, so a method may add what it has found to be safe."""
    timeout: float | None = None
    target: Target | None = None
    at_focus: bool = False
    """Whether it acts on what has the focus, in place of a target."""
    intent: Intent = field(default_factory=Intent)
    given: dict[str, Any] = field(default_factory=dict)
    """For the recorder, the arguments that the audit log does not get as they are."""
    on_revised: list[Callable[[], Awaitable[None]]] = field(default_factory=list)
    """What `revise_given` tells: the recorders that have made a step of it."""
    recorded: bool = True
    """False for a part of an action that is on record, such as a person's pointer moving."""
    browser: str = "lab"
    """For the record of a call that has no tab."""
    found: Node | None = None
    approved: object = None
    """The `approval_key` for which a person has said yes."""
    rules: Action = field(init=False)

    def __post_init__(self) -> None:
        self.rules = ACTIONS[self.action]

    def but(self, **rules: Any) -> "Call":
        """Change rules that depend on the arguments: a `fetch` writes if it posts."""
        self.rules = dataclasses.replace(self.rules, **rules)
        return self

    async def revise_given(self, **given: Any) -> None:
        """For what a call learns after it has passed the gate, as from later pages."""
        self.given |= given
        for listener in self.on_revised:
            await listener()

    def at(self, node: Node | None) -> "Call":
        """The same call on another element."""
        other = dataclasses.replace(self, found=node)
        other.rules = self.rules
        return other

    @property
    def node(self) -> Node:
        """The element that was found for `target`."""
        if self.found is None:
            raise InvalidArgumentError('it needs a target: a ref such as "e12", a CSS selector, or bl.by(...).')
        return self.found

    @property
    def attempt(self) -> str:
        """What follows "Cannot" in an error."""
        if self.found:
            return f"{self.rules.verb} {self.found.element.description}"
        return self.rules.verb if self.target is None else f"{self.rules.verb} {describe_target(self.target)}"
