"""Selecting from a list that the page draws itself, as a person does: open it, find the option, click it."""

import contextlib
import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.deadline import NotYet
from browserlab.errors import AmbiguousTargetError, NotActionableError, NotFoundError
from browserlab.interact import pointing
from browserlab.interact.actionability import checked
from browserlab.interact.aftermath import PAGE_MOVED_ON
from browserlab.interact.choices import option_index, options_named
from browserlab.interact.elements import Node
from browserlab.interact.entry import Entry
from browserlab.interact.hands import Hands
from browserlab.interact.keys import named_key
from browserlab.interact.locate import node_of

# How many screens of a list are looked through: before typing into one that filters, and in any other.
_SCREENS_BEFORE_TYPING = 30
_MOST_SCREENS = 2000


@dataclass
class DrawnList:
    """One go at a list that `examineSelect` has described. `id` is that of its combobox or listbox."""

    hands: Hands
    node: Node
    id: int
    force: bool
    _seen: dict[str, Json] = field(default_factory=dict)
    _leafed: bool = False
    _typed: bool = False

    async def choose(self, wanted: Sequence[str]) -> str:
        """Make these the chosen options, close the list, and return their labels."""
        retry = deadline.current().retry  # Input is sent, so only each step is retried, never the call.
        labels: list[str] = []
        try:
            for each in wanted:
                self._leafed = self._typed = False
                if not (survey := await self._survey())["open"]:
                    await retry(functools.partial(self._open, survey["frame"]))
                labels.append(await retry(functools.partial(self._pick, each)))
        except (NotFoundError, NotActionableError, AmbiguousTargetError):
            await self._close()
            raise
        with contextlib.suppress(*PAGE_MOVED_ON):
            await self._drop_others(labels)
        await self._close()
        return ", ".join(labels)

    async def _open(self, frame_id: int | None) -> None:
        """The tags of what is chosen may lie over the whole field. A click on the box around both opens it too."""
        try:
            await pointing.click(self.hands, self.node, force=self.force)
        except NotYet as refusal:
            if frame_id is None or getattr(refusal.error, "reason", None) != "covered":
                raise
            await pointing.click(self.hands, Node(self.node.frame, frame_id, self.node.element))

    async def _survey(self) -> Json:
        deadline.current().next_step(deadline.current().cause)
        survey: Json = await self.node.frame.run("surveyList", self.id)
        self._seen |= {option["label"]: option for option in survey["options"]}
        return survey

    async def _pick(self, wanted: str) -> str:
        survey = await self._survey()
        if not options_named(survey["options"], wanted):
            survey = await self._seek(survey, wanted)
        if not self._seen:
            raise NotYet(NotFoundError("it shows no options. Click it, and take a snapshot to see what it opens."))
        if not options_named(survey["options"], wanted):
            option_index(list(self._seen.values()), wanted)  # It says what the list offers.
            raise NotYet(NotFoundError(f"its option {wanted!r} is no longer shown. Wait for the page to settle."))
        option = survey["options"][option_index(survey["options"], wanted)]
        if not option["selected"]:  # A click would take it out again.
            await self._click(option)
        return str(option["label"])

    async def _seek(self, survey: Json, wanted: str) -> Json:
        """Scroll through a list that draws only what is in view; then type into one that filters."""
        frame = self.node.frame
        if survey["options"] and not self._leafed:
            for screen in range(_SCREENS_BEFORE_TYPING if survey["filter"] else _MOST_SCREENS):
                request = {"id": self.id, "start": not screen, "more": not survey["filter"]}
                if not await frame.run("leafThroughList", request):
                    break
                self._leafed, survey = True, await self._survey()
                if options_named(survey["options"], wanted):
                    return survey
        if survey["filter"] and not self._typed:
            text_field = await checked(self.hands, frame, "examineField", survey["filter"])
            await Entry(self.hands, frame, text_field, force=True).fill(wanted, clear=True)
            self._typed, survey = True, await self._survey()
        return survey

    async def _click(self, option: Json) -> None:
        node = await node_of(self.hands.refs, self.node.frame, option["id"])
        if node is None:
            raise NotYet(NotFoundError("the page keeps replacing its options. Wait for the page to settle."))
        await pointing.click(self.hands, node, force=self.force)

    async def _drop_others(self, labels: list[str]) -> None:
        """A list that does not say that it takes several shows it by keeping the others beside the new choice."""

        async def drop(label: str) -> None:
            for option in (await self._survey())["options"]:
                if option["label"] == label and option["selected"]:
                    await self._click(option)

        survey = await self._survey()
        chosen = [option["label"] for option in survey["options"] if option["selected"]]
        if survey["open"] and (survey["multiple"] or set(labels) & set(chosen)):
            for label in itertools.filterfalse(labels.__contains__, chosen):
                await deadline.current().retry(functools.partial(drop, label))

    async def _close(self) -> None:
        """A list that is left open covers what is to be used next."""
        with contextlib.suppress(*PAGE_MOVED_ON):
            if await self.node.frame.run("staysOpen", self.id):
                await self.hands.keyboard.press(named_key("Escape"))
            await self.node.frame.run("listAtRest", self.id)
