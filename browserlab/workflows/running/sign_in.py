"""The passwords that a run asks for, and whether its steps expect a sign-in page."""

import asyncio
import dataclasses

from browserlab import urls
from browserlab.controller.questions import Question
from browserlab.controller.tab_state import TabState
from browserlab.guard.secret_names import looks_secret
from browserlab.guard.vault import Secret, bound_origin
from browserlab.workflows.format.outline import target_words
from browserlab.workflows.format.steps import Act, Ask, Branch, Step, Subflow, numbered, references
from browserlab.workflows.running.questions import answer_to


async def ensure_secret(tab: TabState, name: str) -> bool:
    """A login that this machine does not have is asked for, and kept until the kernel ends. True if it was."""
    lab = tab.lab
    if name in await asyncio.to_thread(lab.vault.all) or not lab.front_end.is_present():
        return False
    origin = bound_origin(urls.origin(tab.page.url))
    question = Question(f"A workflow needs the password for {name}", {"Site": origin}, wants_text=True, masked=True)
    if password := await answer_to(lab, question, required=True):
        await asyncio.to_thread(lab.vault.put, Secret(name, origin, "", password, False))
    return bool(password)


async def ask_again(tab: TabState, name: str, cause: str) -> bool:
    """After a failed sign-in. False if there is no new password. One in the system's keyring is never replaced."""
    lab = tab.lab
    secret = await asyncio.to_thread(lab.vault.get, name)
    if secret.persist or not lab.front_end.is_present():
        return False
    facts = {"Site": secret.origin, "Cause": cause}
    question = Question(f"The sign-in failed. What is the password for {name}?", facts, wants_text=True, masked=True)
    if password := await answer_to(lab, question):
        await asyncio.to_thread(lab.vault.put, dataclasses.replace(secret, password=password))
    return bool(password)


def asks_for_secret(steps: list[Step]) -> bool:
    return any(isinstance(step, Ask) and step.masked for _, _, step in numbered(steps))


def may_sign_in(steps: list[Step]) -> bool:
    """Whether the steps may deal with a sign-in page themselves."""
    return asks_for_secret(steps) or any(_may_sign_in(step) for _, _, step in numbered(steps))


def _may_sign_in(step: Step) -> bool:
    if not isinstance(step, Act):
        return isinstance(step, Branch | Subflow)
    if step.action == "type":
        return any(map(looks_secret, [*references(step), *target_words(step.target).split('"')]))
    return step.rules.may_sign_in
