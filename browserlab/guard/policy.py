"""Who is calling, and what agents and workflows may do."""

import contextlib
import os
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args
from urllib.parse import urlsplit

from browserlab import context, urls
from browserlab.context import Actor
from browserlab.errors import BrowserlabWarning, DeniedError, InvalidArgumentError
from browserlab.guard import blocked_addresses

RESTRICTED_ACTORS = ("agent", "workflow")
READ_ONLY_REFUSAL = "the policy is read-only. Only the Lab's owner can change that."


def current_actor() -> Actor:
    return context.current().actor


def policy_applies() -> bool:
    """Whether the policy applies to whoever makes the current call."""
    return current_actor() in RESTRICTED_ACTORS


def serves_agent() -> bool:
    """Whether an agent makes the current call, or a workflow that an agent has started."""
    return context.current().serves_agent


@contextlib.contextmanager
def acting_as(actor: Actor) -> Iterator[None]:
    """Make calls on behalf of another actor. The Lab's policy binds "agent" and "workflow".

    Args:
        actor: "code", "person", "agent" or "workflow".

    >>> with bl.acting_as("agent"):
    ...     tab.click(target_chosen_by_a_model)
    """
    if actor not in get_args(Actor):
        raise InvalidArgumentError(f"{actor!r} is not an actor. Use one of {', '.join(get_args(Actor))}.")
    is_for_agent = actor == "agent" or (actor == "workflow" and serves_agent())
    with context.changed(actor=actor, serves_agent=is_for_agent):
        yield


@dataclass(frozen=True)
class Request:
    """A call as the policy sees it, and as `approve(request)` receives it.

    >>> bl.Lab(approve=lambda request: request.action == "click" and request.name == "Publish")
    """

    actor: Actor
    action: str
    url: str
    """Where it happens: the target's frame, or the destination of a navigation."""
    writes: bool = False
    target: str | None = None
    name: str | None = None
    """The target's accessible name."""
    script: str | None = None
    files: tuple[Path, ...] = ()
    controls: tuple[str, ...] = ()
    """The names of the controls that it may set off, such as the button that Enter stands for."""
    text: str | None = None
    """What it types, chooses or agrees to, unless that is secret."""
    reason: str | None = None
    """What a workflow asks, in its own words, or why an agent needs approval for an address."""


@dataclass(frozen=True, kw_only=True)
class Policy:
    """What agents and workflows may do. Your own code is not bound by it.

    Args:
        allow: The origins that they may use. None allows every http(s) origin.
        read_only: Refuse whatever could change a site or the Lab's own data.
        confirm: Words in the names of controls that need approval.
        files: The folders that they may upload from.
        eval: Whether their scripts run without approval.

    Raises:
        InvalidArgumentError: An entry of `allow` is not a whole origin, or a string is given for a list.

    >>> bl.Lab(policy=bl.Policy(allow=["https://example.com"], confirm=["Publish"]))
    """

    allow: Sequence[str] | None = None
    read_only: bool = False
    confirm: Sequence[str] = ()
    files: Sequence[str | os.PathLike[str]] = ()
    eval: bool = False

    def __post_init__(self) -> None:
        for name in ("allow", "confirm", "files"):
            if isinstance(value := getattr(self, name), str | os.PathLike):
                raise InvalidArgumentError(f"{name}= takes a list. Write {name}=[{value!r}].")
            object.__setattr__(self, name, value and tuple(value))
        for each in self.allow or ():
            if "*" in str(each) or not urls.complete(each).startswith(("http://", "https://")):
                raise InvalidArgumentError(f'{each!r} is not an origin. List each in full: "https://example.com".')
            if urlsplit(urls.complete(each)).path.strip("/"):
                words = f"allow= goes by origins, not paths, so all of {urls.origin(urls.complete(each))} is allowed."
                warnings.warn(words, BrowserlabWarning, stacklevel=3)

    def needs_approval(self, request: Request) -> bool:
        """Whether a person must agree first. DeniedError if nobody can."""
        if request.actor not in RESTRICTED_ACTORS:
            return False
        if request.url != "about:blank":
            self.check_address(request.url)
        if request.writes and self.read_only:
            raise DeniedError(READ_ONLY_REFUSAL)
        self.check_files(request.files)
        if request.script is not None:
            return not self.eval
        return self.confirmed_name(request) is not None

    def check_files(self, files: Sequence[Path]) -> None:
        folders = [Path(folder).expanduser().resolve() for folder in self.files]
        for file in files:
            if not any(file.resolve().is_relative_to(folder) for folder in folders):
                remedy = f" Give the full path of a file in {' or '.join(map(str, folders))}." if folders else ""
                raise DeniedError(f"{file.name} is outside the folders that Policy(files=...) allows.{remedy}")

    def confirmed_name(self, request: Request) -> str | None:
        """The entry of `confirm` that names a control which the request would use."""
        if not request.writes:
            return None
        for name in self.confirm:
            words = re.compile(rf"(?<![a-z0-9]){re.escape(_folded(name))}(?![a-z0-9])")
            if _folded(request.name or "") == _folded(name) or any(map(words.search, map(_folded, request.controls))):
                return name
        return None

    def check_address(self, url: str) -> None:
        """Raise DeniedError unless agents and workflows may use the address."""
        if url == urls.HIDDEN:
            raise DeniedError(urls.HIDDEN_WORDS)
        origin = urls.origin(url)
        if not origin.startswith(("http://", "https://")):
            raise DeniedError("agents and workflows use http(s) pages only.")
        if re.match(r"[^/]*//[^/?#]*@", url):
            raise DeniedError("agents and workflows use no address with a login in it.")
        if blocked_addresses.forbidden_kind(url, {}) == blocked_addresses.LINK_LOCAL:
            raise DeniedError(f"that is {blocked_addresses.LINK_LOCAL}, which agents and workflows never use.")
        if self.allow is not None and origin not in (urls.origin(urls.complete(each)) for each in self.allow):
            raise DeniedError(f"{origin} is not among the origins that Policy(allow=...) lists.")


def _folded(name: str) -> str:
    return " ".join(name.split()).casefold()
