"""Gathers the effects for an answer from its tab, and from that tab's popups and opener."""

import contextlib
from collections.abc import Iterator

from browserlab.agent import answers
from browserlab.agent.effect_facts import facts_of
from browserlab.agent.effects import EffectReader
from browserlab.agent.session import ToolCall
from browserlab.cdp.session import Json
from browserlab.controller.lab_state import LabState
from browserlab.controller.tab_state import TabState

LISTS = ("writes", "failed_requests", "page_errors")


class EffectTracker:
    def __init__(self, lab: LabState) -> None:
        self._lab = lab
        self._readers: dict[TabState, EffectReader] = {}

    @contextlib.contextmanager
    def during_call(self, began: int) -> Iterator[None]:
        """A popup may send its request and close again before the answer is made."""
        stop = self._lab.tab_opened.connect(lambda tab: self._reader_of(tab, began))
        try:
            yield
        finally:
            stop()

    async def facts(self, call: ToolCall, began: int, *, is_action: bool) -> Json:
        tab = call.chosen
        if tab is None or not self._lab.allowed_origins.allows_unasked(tab.page.url):
            return {}
        reader = self._reader_of(tab, began)
        related = {each: self._reader_of(each, reader.since) for each in self._popups_and_opener(tab)}
        self._readers = {each: kept for each, kept in self._readers.items() if not each.page.is_closed}
        facts = await facts_of(call, reader.read(began, is_action=is_action))
        for other, its_reader in related.items():
            if await self._may_tell_of(other):
                effects = its_reader.read(began, is_action=is_action)
                self._add(facts, await facts_of(ToolCall(call.session, call.browser, other), effects), other)
        return facts | {"untrusted": answers.UNTRUSTED} if facts else {}

    def _reader_of(self, tab: TabState, since: int) -> EffectReader:
        return self._readers.setdefault(tab, EffectReader(tab, since))

    def _popups_and_opener(self, tab: TabState) -> list[TabState]:
        known = dict.fromkeys([*self._readers, *self._lab.tabs.values()])
        return [each for each in known if each.page.opener is tab.page or tab.page.opener is each.page]

    async def _may_tell_of(self, tab: TabState) -> bool:
        """No call has passed the gate on this tab, so what the gate checks of a page is checked here."""
        origins, page = self._lab.allowed_origins, tab.page
        if not (page.is_closed or page.dialogs.open):
            await origins.examine(page)
        return origins.allows_unasked(page.url) and not self._lab.vault.why_unmasked(page.url)

    def _add(self, facts: Json, others: Json, other: TabState) -> None:
        for name in LISTS:
            if name in others:
                self._lab.private_origins.note_read(other.page.url)
                lines = [f"in {other.id}: {line}" for line in others[name].splitlines()]
                facts[name] = "\n".join([*facts.get(name, "").splitlines(), *lines])
