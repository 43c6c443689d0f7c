"""Which part of a conversation goes into a request. The conversation itself is never changed.

A provider caches a request's prefix, and any edit ends that prefix. So nothing is edited until a limit is passed, and
then enough goes to leave room for several steps. The result depends on the messages alone, so a later request, even
from a resumed chat, makes the same edits at the same places.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pydantic_ai as ai

from browserlab.agent import budget
from browserlab.cdp.session import Json

_SHORT_TEXT = 500
# A screenshot costs about as many tokens as this many characters.
_PICTURE_SIZE = 6000
# The ids, roles and brackets around a part.
_PART_OVERHEAD = 100
_SNAPSHOT_TOOLS = {"browser_snapshot", "browser_open", "browser_navigate", "browser_history"}
_REF = re.compile(r"\[e\d+")

_SHORTENED = "Shortened to save room. Read the page again if you need the rest, but do not repeat an action."
_PICTURE_LEFT_OUT = "(A picture was left out to save room.)"
_STEPS_LEFT_OUT = "(The oldest steps and messages were left out to save room. Look before you repeat an action.)"


@dataclass(eq=False)
class _Turn:
    """What stays or goes as a whole: a message of the person's, or a response with the answers to its calls."""

    messages: list[ai.ModelMessage]
    size: int = field(init=False)
    is_short: bool = False

    def __post_init__(self) -> None:
        self.size = size_of(self.messages)

    @property
    def calls(self) -> list[ai.ToolCallPart]:
        return [part for each in self.messages for part in each.parts if isinstance(part, ai.ToolCallPart)]

    @property
    def answers(self) -> dict[str, Json]:
        """By the id of the call."""
        parts = (part for each in self.messages for part in each.parts if isinstance(part, ai.ToolReturnPart))
        return {part.tool_call_id: dict(part.content) for part in parts if isinstance(part.content, dict)}

    def shorten(self, room: int = _SHORT_TEXT, *, keep_pictures: bool = False) -> None:
        """Responses stay as they are, since providers sign their reasoning."""
        self.messages = [
            replace(each, parts=[_shortened(part, room, keep_pictures) for part in each.parts])
            if isinstance(each, ai.ModelRequest)
            else each
            for each in self.messages
        ]
        self.size = size_of(self.messages)
        self.is_short = room == _SHORT_TEXT and not keep_pictures


class _History:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.turns: list[_Turn] = []
        self.task: _Turn | None = None
        self.has_gap = False
        self._snapshots: dict[str, list[_Turn]] = {}
        self._stale: list[_Turn] = []

    @property
    def size(self) -> int:
        return sum(each.size for each in self.turns if each is not self.task)

    def add(self, turn: _Turn) -> None:
        self.turns.append(turn)
        self._note_snapshots(turn)
        is_full = self.size > self.limit
        if is_full or sum(each.size for each in self._stale) > self.limit // 3:
            for each in self._stale:
                each.shorten()
            self._stale = []
        if is_full:
            self._make_room()

    def _note_snapshots(self, turn: _Turn) -> None:
        """A tab's snapshots are stale once there is a newer one that is more than a part or a further page."""
        answers = turn.answers
        for call in turn.calls:
            answer = answers.get(call.tool_call_id, {})
            if not _REF.search(answer.get("text", "")):
                continue
            earlier = self._snapshots.setdefault(answer.get("tab", ""), [])
            arguments = call.args_as_dict()
            if call.tool_name in _SNAPSHOT_TOOLS and not (arguments.get("offset") or arguments.get("within")):
                self._stale += [each for each in earlier if each is not turn and not each.is_short]
                earlier.clear()
            # A turn that also read something else is left to `_make_room`.
            if len(answers) == 1:
                earlier.append(turn)

    def _make_room(self) -> None:
        """Oldest first: answers and huge messages are shortened, then steps go, and only then what was said."""
        newest = self.turns[-1]
        older = [each for each in self.turns[:-1] if each is not self.task]
        excess = self.size - self.limit // 2
        for turn in older:
            is_long = turn.calls or turn.size > self.limit // 4
            if excess > 0 and is_long and not turn.is_short:
                excess -= turn.size
                turn.shorten()
                excess += turn.size
        # The newest answer can be shortened next time, so older turns give way to it only as far as the limit demands.
        newest_size = 0 if newest is self.task else newest.size
        room = min(self.limit // 2, max(self.limit // 4, self.limit - newest_size))
        excess = sum(each.size for each in older) - room
        for turn in sorted(older, key=lambda each: not each.calls):
            if excess > 0:
                excess -= turn.size
                self.turns.remove(turn)
                self.has_gap = True
        self._fit(newest)

    def _fit(self, newest: _Turn) -> None:
        """Several long answers at once, or one for a small model, may be too much by themselves."""
        room = budget.MAX_ANSWER
        while newest is not self.task and self.size > self.limit and room > _SHORT_TEXT:
            room = max(room * 3 // 4, _SHORT_TEXT)
            newest.shorten(room, keep_pictures=room > _SHORT_TEXT)


def trimmed(messages: Sequence[ai.ModelMessage], task: object, limit: int) -> list[ai.ModelMessage]:
    """About `limit` characters at most, besides `task`, the content of the prompt that is being worked on."""
    turns = _turns(messages)
    history = _History(limit)
    history.task = next(each for each in reversed(turns) if _prompt_of(each) == task)
    for turn in turns:
        history.add(turn)
    kept = [message for turn in history.turns for message in turn.messages]
    return [ai.ModelRequest([ai.UserPromptPart(_STEPS_LEFT_OUT)]), *kept] if history.has_gap else kept


def size_of(messages: Sequence[ai.ModelMessage]) -> int:
    return sum(_PART_OVERHEAD + _size_of_part(part) for each in messages for part in each.parts)


def _size_of_part(part: object) -> int:
    if isinstance(part, ai.ToolCallPart):
        return budget.size(part.args_as_json_str())
    if isinstance(part, ai.ToolReturnPart):
        return budget.size(part.model_response_str())
    if isinstance(part, ai.UserPromptPart) and not isinstance(part.content, str):
        return sum(budget.size(each) if isinstance(each, str) else _PICTURE_SIZE for each in part.content)
    return budget.size(str(getattr(part, "content", "")))


def _turns(messages: Sequence[ai.ModelMessage]) -> list[_Turn]:
    """One request may hold both the answer to a step that was stopped and the person's next message."""
    groups: list[list[ai.ModelMessage]] = []
    for message in messages:
        if isinstance(message, ai.ModelResponse):
            groups.append([message])
            continue
        if answers := [part for part in message.parts if not _is_prompt(part)]:
            groups[-1].append(replace(message, parts=answers))
        groups += [[replace(message, parts=[part])] for part in message.parts if _is_prompt(part)]
    return [_Turn(each) for each in groups]


def _is_prompt(part: object) -> bool:
    """A tool's picture comes as a prompt too, but without words."""
    return isinstance(part, ai.UserPromptPart) and isinstance(part.content[0], str)


def _prompt_of(turn: _Turn) -> object:
    return next((part.content for part in turn.messages[0].parts if isinstance(part, ai.UserPromptPart)), None)


def _shortened(part: Any, room: int, keep_pictures: bool) -> Any:
    if isinstance(part, ai.UserPromptPart):
        if isinstance(part.content, str):
            return replace(part, content=budget.clipped(part.content, room))
        return part if keep_pictures else replace(part, content=_PICTURE_LEFT_OUT)
    if not (isinstance(part, ai.ToolReturnPart) and isinstance(part.content, dict)):
        return part
    answer = part.content
    long = {name: budget.clipped(answer[name], room) for name in ("text", "message") if name in answer}
    if all(answer[name] == text for name, text in long.items()):
        return part
    return replace(part, content=answer | long | {"next_offset": None, "left_out": _SHORTENED})
