"""What a person can do with a list that the page draws: open it, look for an option, click, and close it."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.deadline import NotYet
from browserlab.errors import InputError, NotActionableError, NotFoundError
from browserlab.interact import pointing
from browserlab.interact.actionability import run_checked
from browserlab.interact.after_input import wait_after_input
from browserlab.interact.elements import Node
from browserlab.interact.input import Input
from browserlab.interact.keys import character_key, named_key
from browserlab.interact.lists.native_select import option_index, options_named
from browserlab.interact.lists.shown_choices import ShownChoices
from browserlab.interact.targets import Point

# How many screens of a list are looked through: before typing into one that filters, and in any other.
_SCREENS_BEFORE_TYPING = 30
_MOST_SCREENS = 2000
# In seconds: how long a list may take to open or close, and a search to begin, with no sign of work on the page.
_REACTION = 0.5
_DEBOUNCE = 2.0


class ListGone(Exception):
    """The page has removed the list, and drawn none in its place."""


@dataclass
class Dropdown:
    """`node` is the control that `examineSelect` has named."""

    inputs: Input
    node: Node
    force: bool
    has_sent_input: bool = False
    _seen: dict[str, Json] = field(default_factory=dict)
    _text_before_search: str | None = None

    async def _run(self, script: str, request: object = None) -> Json:
        deadline.current().next_step(deadline.current().cause)
        reply: Json | None = await self.node.frame.run(script, request or self.node.id)
        if reply is None:
            raise ListGone
        return reply

    async def survey(self) -> Json:
        survey = await self._run("describeList")
        self._seen |= {option["label"]: option for option in survey["options"]}
        return survey

    async def shown(self) -> ShownChoices:
        return ShownChoices.of_drawn_list(await self._run("shownChoices"))

    async def wait_for_page(self) -> None:
        await wait_after_input(self.inputs.page, self.node.frame)

    async def until(self, holds: Callable[[], Awaitable[bool]], seconds: float = _REACTION) -> bool:
        """Whether something comes true within `seconds`, or while the page is still answering the input."""
        give_up = time.monotonic() + min(seconds, max(deadline.current().remaining, _REACTION))
        while time.monotonic() < give_up:
            if await holds():
                return True
            await self.node.frame.run("nextFrame")
        answer = asyncio.ensure_future(self.wait_for_page())
        try:
            while not answer.done():
                if await holds():
                    return True
                await self.node.frame.run("nextFrame")
            await answer
        finally:
            answer.cancel()
        return await holds()

    async def click(self, element_id: int, offset: Point | None = None) -> None:
        """Raises NotYet if the element cannot be clicked."""
        node = Node(self.node.frame, element_id, self.node.element)
        await pointing.click(self.inputs, node, force=self.force, offset=offset)
        self.has_sent_input = True

    async def press(self, key: str) -> bool:
        """Press a key in the list. False if it does not take the focus."""
        if await self.node.frame.run("focusList", {"id": self.node.id, "filter": None}) is None:
            return False
        await self.inputs.keyboard.press(named_key(key))
        self.has_sent_input = True
        return True

    async def _is_open(self) -> bool:
        survey = await self.survey()
        return bool(survey["isOpen"] and survey["saysOpen"] is not False)

    async def _is_at_rest(self) -> bool:
        return not (await self.survey())["isAnimating"]

    async def open(self) -> None:
        """Click its box. Some open only by their button or a key, and some only once there is text to look for."""
        await self.until(self._is_at_rest)
        if await self._is_open():
            return
        await deadline.current().retry(self._click_box)
        if await self.until(self._has_options):
            return
        survey = await self.survey()
        if survey["isOpen"]:
            return
        if survey["toggler"]:
            await deadline.current().retry(lambda: self.click(survey["toggler"]))
            await self.until(self._has_options)
        elif survey["filter"] and await self.press("ArrowDown"):
            await self.until(self._has_options)

    async def _has_options(self) -> bool:
        return bool((await self.survey())["options"])

    async def _click_box(self) -> None:
        if (await self.survey())["isDisabled"] and not self.force:
            raise NotYet(NotActionableError("it is disabled. Do what the page asks for first.", "disabled"))
        spot = await run_checked(self.inputs, self.node.frame, "prepareToOpenList", self.node.id)
        await self.click(spot["box"], tuple(spot["offset"]))

    async def screens(self, most: int = _MOST_SCREENS, *, load_more: bool = False) -> AsyncIterator[Json]:
        """The survey of each part of an open list that draws only the options in view."""
        yield await self.survey()
        for screen in range(most):
            request = {"id": self.node.id, "start": screen == 0, "more": load_more}
            if not await self.node.frame.run("scrollListPage", request):
                return
            yield await self.survey()

    async def find(self, wanted: str) -> Json:
        """Bring an option into the open list, by scrolling and then by searching."""
        await self.open()
        can_search = bool((await self.survey())["filter"])
        if not can_search:
            await self._scroll_to(wanted, _MOST_SCREENS, load_more=True)
        elif not await self._scroll_to(wanted, _SCREENS_BEFORE_TYPING, load_more=False):
            await self._search_for(wanted)

        async def look_again() -> Json:
            if not options_named((await self.survey())["options"], wanted):
                await self._scroll_to(wanted, _MOST_SCREENS, load_more=True)
            return await self._option(wanted)

        return await deadline.current().retry(look_again)

    async def _scroll_to(self, wanted: str, most: int, *, load_more: bool) -> bool:
        async for survey in self.screens(most, load_more=load_more):
            if options_named(survey["options"], wanted):
                return True
        return False

    async def _search_for(self, wanted: str) -> None:
        """A server may know only a label's first word, and a list may filter by something other than its labels."""

        async def is_offered() -> bool:
            return bool(options_named((await self.survey())["options"], wanted))

        first_word = wanted.replace(",", " ").split()[:1]
        # A list may not filter by the very text of its present choice.
        whole = wanted[:-1] if (await self.shown()).has(wanted) else wanted
        for query in dict.fromkeys([whole, *first_word]):
            if not await self._type(query) or await self.until(is_offered, _DEBOUNCE):
                return
            if await self._scroll_to(wanted, _MOST_SCREENS, load_more=True) or await self.until(is_offered, 0):
                return
            if deadline.current().remaining <= 0:
                return
        await self._type("")

    async def _type(self, text: str) -> bool:
        """Replace the text of the search field. It is typed over, since emptying it may empty the list too."""
        search_field = (await self.survey())["filter"]
        if not search_field:
            return False
        before = await self.node.frame.run("focusList", {"id": self.node.id, "filter": search_field})
        if before is None:
            return False
        if self._text_before_search is None:
            self._text_before_search = before
        keyboard = self.inputs.keyboard
        if text[:-1]:
            await keyboard.insert(text[:-1])
            await self.node.frame.run("nextTask")
        if text and text[-1] <= "\uffff":
            await keyboard.press(character_key(text[-1]))
        elif text:  # An emoji has no key.
            await keyboard.insert(text[-1])
        elif before:
            await keyboard.press(named_key("Backspace"))
        return True

    async def undo_search(self) -> None:
        """Text that is left in the search field would hide options, or be taken for a new one."""
        before, self._text_before_search = self._text_before_search, None
        if before is not None:
            await self._type(before)
            self._text_before_search = None
            await self.wait_for_page()

    def keep_search(self) -> None:
        """The search field of a list for one choice now shows that choice."""
        self._text_before_search = None

    async def _option(self, wanted: str) -> Json:
        options = (await self.survey())["options"]
        if not self._seen:
            raise NotYet(NotFoundError("it shows no options. Click it, and take a snapshot to see what it opens."))
        if not options_named(options, wanted):
            option_index(list(self._seen.values()), wanted)  # It raises an error that lists the options.
            raise NotYet(NotFoundError(f"its option {wanted!r} is no longer shown. Wait for the page to settle."))
        option: Json = options[option_index(options, wanted)]
        return option

    async def click_option(self, wanted: str) -> None:
        """The option is named anew for each attempt, since a list may use one element for one option after another."""

        async def attempt() -> None:
            option = await self._option(wanted)
            if await self.node.frame.run("revealOption", {"id": self.node.id, "option": option["id"]}):
                option = await self._option(wanted)
            await self.click(option["id"])

        await self.until(self._is_at_rest)
        await deadline.current().retry(attempt)

    async def click_clear_button(self) -> bool:
        """False if it has none."""
        with contextlib.suppress(NotYet):
            box = Node(self.node.frame, (await self.survey())["box"], self.node.element)
            await pointing.hover(self.inputs, box, force=self.force)
            if button := await self.node.frame.run("clearButtonOf", self.node.id):
                await self.click(button)
                return True
        return False

    async def click_confirm_button(self) -> None:
        async def attempt() -> None:
            if button := (await self.survey())["confirmButton"]:
                await self.click(button)

        await deadline.current().retry(attempt)
        await self.until(self._is_closed)

    async def _is_closed(self) -> bool:
        survey = await self.survey()
        return bool(survey["isAlwaysOpen"] or not survey["isOpen"])

    async def close(self) -> None:
        """A list that is left open covers what is to be used next."""
        if await self._is_open() and not await self._is_closed():
            await self.wait_for_page()
            await self.until(self._is_at_rest)
        if await self._is_open() and not await self._is_closed():
            await self._dismiss()
        if await self.until(self._is_closed):
            return
        await self.leave()
        if not await self.until(self._is_closed) and self.has_sent_input and await self._is_open():
            await self._close_by_box()

    async def _close_by_box(self) -> None:
        """For a list that reacts to neither Escape nor the loss of the focus."""
        with contextlib.suppress(NotYet):
            await self._click_box()
            if not await self.until(self._is_closed):
                await self._dismiss()

    async def _dismiss(self) -> None:
        around = await self._run("blankSpotInDialog")
        if not around["isInDialog"]:
            await self.inputs.keyboard.press(named_key("Escape"))
        elif spot := around["spot"]:
            with contextlib.suppress(NotYet, InputError):
                await self.click(spot["id"], tuple(spot["offset"]))

    async def leave(self) -> None:
        await self.node.frame.run("blurList", self.node.id)
