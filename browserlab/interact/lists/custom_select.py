"""Selecting from a list that the page draws: add what is missing, remove the rest, and confirm what it then shows."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from browserlab.cdp.session import Json
from browserlab.deadline import NotYet
from browserlab.errors import AmbiguousTargetError, InputError, NotActionableError, NotFoundError
from browserlab.interact.lists.dropdown import Dropdown, ListGone
from browserlab.interact.lists.shown_choices import Choice, ShownChoices
from browserlab.interact.outcome_watcher import PAGE_MOVED_ON
from browserlab.interact.targets import folded

_MOST_REMOVALS = 500


@dataclass
class Selection:
    """One call of `select`."""

    dropdown: Dropdown
    _options: dict[str, Json] = field(default_factory=dict)
    """The option that each wanted label or value has turned out to mean."""
    _shown_as: dict[str, str] = field(default_factory=dict)
    """The words with which the closed list shows an option, where they are not its label."""

    async def make(self, wanted: Sequence[str]) -> str:
        """Make these the chosen options, close the list, and return their labels."""
        wanted = list(dict.fromkeys(wanted))
        try:
            before = await self.dropdown.shown()
            try:
                await self._change(wanted, before)
            except (NotFoundError, NotActionableError, AmbiguousTargetError) as error:
                await self._give_up(error, before)
                raise
            await self._confirm(wanted, before)
        except (ListGone, *PAGE_MOVED_ON) as error:
            # A page may answer the last choice by moving on.
            if not self.dropdown.has_sent_input and isinstance(error, ListGone):
                raise NotYet(NotFoundError("the page keeps replacing it. Wait for the page to settle.")) from None
            if not self.dropdown.has_sent_input:
                raise
            if missing := [each for each in wanted if each not in self._options and not before.has(each)]:
                raise InputError(f"the page moved on before {missing} could be chosen. Take a snapshot.") from None
        return ", ".join(self._labels(wanted))

    def _labels(self, wanted: Sequence[str]) -> list[str]:
        return [self._options[each]["label"] if each in self._options else each for each in wanted]

    def _expected(self, wanted: Sequence[str]) -> list[str]:
        return [self._shown_as.get(label, label) for label in self._labels(wanted)]

    async def _change(self, wanted: Sequence[str], before: ShownChoices) -> None:
        if (await self.dropdown.survey())["opensDialog"] and not before.are(wanted):
            await self.dropdown.open()
            if (await self.dropdown.survey())["confirmButton"]:
                await self._change_in_dialog(wanted)
                return
        if before.is_multiple and wanted:  # First, since it may take only so many.
            await self._remove_chips(wanted, only_options=True)
        for each in wanted:
            await self._add(each)
        shown = await self.dropdown.shown()
        if not wanted or shown.is_multiple or shown.more or len(shown.choices) > 1:
            await self._remove_others(wanted)

    async def _change_in_dialog(self, wanted: Sequence[str]) -> None:
        """The list shows nothing new until its dialog is confirmed, so the marks are all there is to go by."""
        dropdown = self.dropdown
        for each in wanted:
            option = await dropdown.find(each)
            if not option["selected"]:
                await dropdown.click_option(each)
                await dropdown.wait_for_page()
            self._options[each] = option
            await dropdown.undo_search()
        if (await dropdown.survey())["multiple"]:
            for label in await self._marked_labels():
                if label not in self._labels(wanted):
                    await dropdown.find(label)
                    await dropdown.click_option(label)
                    await dropdown.wait_for_page()
        await dropdown.click_confirm_button()

    async def _give_up(self, error: Exception, before: ShownChoices) -> None:
        """Leave the list closed, and add to the error what it holds if that has changed."""
        if not self.dropdown.has_sent_input:
            return
        with contextlib.suppress(ListGone, *PAGE_MOVED_ON):
            await self.dropdown.undo_search()
            await self.dropdown.close()
            now = await self.dropdown.shown()
            if now.description != before.description:
                error.args = (f"{error.args[0]} It now holds {now.description}.", *error.args[1:])

    async def _add(self, wanted: str) -> None:
        dropdown = self.dropdown
        shown = await dropdown.shown()
        if shown.has(wanted) and not shown.is_typed:
            return
        was_open = (await dropdown.survey())["isOpen"]
        option = await dropdown.find(wanted)
        label = option["label"]
        if shown.is_typed:
            is_chosen = option["selected"] and shown.has(label) and not was_open
        else:
            is_chosen = shown.has(label) or (option["selected"] and await self._mark_means_chosen(option))
        if not is_chosen:  # A click would take it out again.
            await dropdown.click_option(wanted)
        self._options[wanted] = option

        async def has_changed() -> bool:
            now = await dropdown.shown()
            return now.has(label) or now.description != shown.description or await self._is_marked(label)

        if not is_chosen:
            await dropdown.until(has_changed)
        now = await dropdown.shown()
        words = None if now.has(label) else self._words_for(option, now)
        if words and (is_chosen or not shown.has(words)):
            self._shown_as[label] = words
        if now.is_multiple or is_chosen:
            await dropdown.undo_search()
        else:
            dropdown.keep_search()

    async def _mark_means_chosen(self, option: Json) -> bool:
        """A mark may only follow the highlight, so what the box shows must agree, or leave room for it."""
        shown = await self.dropdown.shown()
        if shown.has(option["label"]) and not shown.is_typed:  # An open list may show the chips behind its "+2".
            return True
        return (shown.is_multiple and not shown.is_complete) or bool(self._words_for(option, shown))

    async def _is_marked(self, label: str) -> bool:
        survey = await self.dropdown.survey()
        return survey["multiple"] and any(each["selected"] for each in survey["options"] if each["label"] == label)

    @staticmethod
    def _words_for(option: Json, shown: ShownChoices) -> str | None:
        """The words that stand for an option without being its label: one of its lines, or its label and more."""
        in_words = re.compile(rf"(?<![\w-]){re.escape(folded(option['label']))}(?![\w-])")
        parts = set(map(folded, [*option["names"], *option["parts"]]))
        for choice in shown.choices:
            if not choice.is_option and (folded(choice.label) in parts or in_words.search(folded(choice.label))):
                return choice.label
        return None

    async def _remove_others(self, wanted: Sequence[str]) -> None:
        """By each means that a list may offer, the gentlest first."""

        async def is_done() -> bool:
            shown = await self.dropdown.shown()
            return not shown.more and not shown.others(self._expected(wanted))

        if await is_done():
            return
        await self._remove_chips(wanted)
        if not wanted and not await is_done() and await self.dropdown.click_clear_button():
            await self.dropdown.until(is_done)
        if not await is_done():
            await self._unmark_options(wanted)
        shown = await self.dropdown.shown()
        if not await is_done() and (shown.is_complete or not wanted):
            await self._erase_from_end(wanted)

    async def _remove_chips(self, wanted: Sequence[str], *, only_options: bool = False) -> None:
        """With `only_options`, a chip stays if it may be a wanted option under another name."""
        for _ in range(_MOST_REMOVALS):
            shown = await self.dropdown.shown()
            chips = [each for each in shown.others(self._expected(wanted)) if each.remove_button]
            if only_options:
                chips = [each for each in chips if each.is_option and shown.values]
            if not chips or not await self._remove_chip(chips[0]):
                return

    async def _remove_chip(self, chip: Choice) -> bool:
        async def attempt() -> bool:
            buttons = [each.remove_button for each in (await self.dropdown.shown()).choices if each.label == chip.label]
            with contextlib.suppress(NotYet):
                if buttons and buttons[0]:
                    await self.dropdown.click(buttons[0])
                return True
            return False

        async def is_removed() -> bool:
            return not (await self.dropdown.shown()).has(chip.label)

        if not await attempt():  # Its own popup may lie over it.
            await self.dropdown.close()
            if not await self.dropdown.until(attempt):
                return False
        return await self.dropdown.until(is_removed)

    async def _unmark_options(self, wanted: Sequence[str]) -> None:
        dropdown = self.dropdown
        before = await dropdown.shown()
        marked = await self._marked_labels()
        is_multiple = (await dropdown.survey())["multiple"] or len(marked) > 1
        for label in marked:
            if label not in self._labels(wanted) and (is_multiple or before.has(label)):
                await dropdown.find(label)
                await dropdown.click_option(label)
                await dropdown.wait_for_page()
                await dropdown.undo_search()

    async def _marked_labels(self) -> list[str]:
        await self.dropdown.open()
        marked = []
        async for survey in self.dropdown.screens():
            marked += [option["label"] for option in survey["options"] if option["selected"]]
        return list(dict.fromkeys(marked))

    async def _erase_from_end(self, wanted: Sequence[str]) -> None:
        """Backspace removes the last choice, or first only marks it. Wanted ones that it takes are added again."""
        idle_presses = 0
        while idle_presses < 2 and (shown := await self.dropdown.shown()).others(self._expected(wanted)):
            if not await self.dropdown.press("Backspace"):
                return
            await self.dropdown.wait_for_page()
            has_changed = (await self.dropdown.shown()).description != shown.description
            idle_presses = 0 if has_changed else idle_presses + 1
        for each in wanted:
            await self._add(each)

    async def _confirm(self, wanted: Sequence[str], before: ShownChoices) -> None:
        dropdown = self.dropdown
        if not dropdown.has_sent_input and before.are(self._expected(wanted)):
            await dropdown.close()
            return
        await dropdown.close()
        if (await dropdown.shown()).is_typed:
            await dropdown.leave()
        await dropdown.wait_for_page()

        async def shows_wanted() -> bool:
            return (await dropdown.shown()).are(self._expected(wanted))

        shown = await dropdown.shown()
        if shown.are(self._expected(wanted)) or self._was_menu_command(wanted, shown):
            return
        if not shown.is_complete and await self._marks_confirm(wanted, before, shown):
            return
        if not await dropdown.until(shows_wanted):
            raise InputError(self._mismatch(wanted, await dropdown.shown()))

    def _was_menu_command(self, wanted: Sequence[str], shown: ShownChoices) -> bool:
        """The item of a menu is not kept as a choice, unless the menu's button shows one."""
        options = [self._options.get(each) for each in wanted]
        is_menu = bool(options) and all(option and option["isCommand"] for option in options)
        return is_menu and not any(choice.is_option for choice in shown.choices)

    async def _marks_confirm(self, wanted: Sequence[str], before: ShownChoices, shown: ShownChoices) -> bool:
        """For a list that shows a summary or a code: whether just the wanted options are marked in it."""
        labels = self._labels(wanted)
        if any(choice.is_option for choice in shown.others(self._expected(wanted))):
            return False
        if shown.values and wanted:
            return shown.are(wanted) or {self._options[each]["value"] for each in self._options} == set(shown.values)
        marked = await self._marked_labels()
        is_multiple = (await self.dropdown.survey())["multiple"] or len(marked) > 1
        await self.dropdown.close()
        if is_multiple:
            return set(marked) == set(labels)
        if not wanted:
            return not marked and shown.description != before.description
        # A highlight is no choice, so the list must also show that something has changed.
        return marked == labels and shown.description != before.description

    def _mismatch(self, wanted: Sequence[str], shown: ShownChoices) -> str:
        if not wanted:
            return f"it still holds {shown.description}, and offers no way to empty it. Choose another option."
        if len(wanted) > 1 and len(shown.choices) == 1 and not shown.is_multiple:
            return f"it takes one option, and now holds {shown.description}. Pass just one."
        return f"it holds {shown.description}, not {self._labels(wanted)}. Look for a message on the page."
