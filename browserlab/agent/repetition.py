"""Notices that a model repeats its steps and gets the same answers."""

import json
import re

from browserlab.agent.answers import Answer
from browserlab.cdp.session import Json
from browserlab.errors import AgentError

_LONGEST_CYCLE = 4
_ROUNDS_TO_WARN = 3
_ROUNDS_TO_STOP = 6
# Waiting for a slow job, or pressing a key in a canvas, gives the same answer each time and still gets somewhere.
_MAY_REPEAT = {"browser_wait", "browser_press"}
# These differ each time that the same page is opened, or the same picture is taken.
_CHANGING_FIELDS = {"tab", "path"}
_REF = re.compile(r"\be\d+\b")


class LoopDetector:
    """For one task."""

    def __init__(self) -> None:
        self._steps: list[tuple[str, int]] = []
        self._warned_in: int | None = None

    def check(self, tool: str, arguments: Json, answer: Answer, request: int) -> str | None:
        """A warning for the model, if it is in a loop. `request` counts the requests so far.

        Raises:
            AgentError: The model has seen the warning and has gone on.
        """
        facts = {name: value for name, value in answer.items() if name not in _CHANGING_FIELDS}
        outcome = answer.image or _REF.sub("", json.dumps(facts))
        self._steps.append((tool, hash((json.dumps(arguments, sort_keys=True), outcome))))
        length = max(range(1, _LONGEST_CYCLE + 1), key=self._rounds)
        rounds = self._rounds(length)
        if rounds < _ROUNDS_TO_WARN:
            self._warned_in = None
            return None
        if self._warned_in is None:
            self._warned_in = request
        what = "the same step" if length == 1 else f"the same {length} steps"
        may_repeat = any(name in _MAY_REPEAT for name, _ in self._steps[-length:])
        if rounds >= _ROUNDS_TO_STOP and request > self._warned_in and not may_repeat:
            raise AgentError(
                f"the agent is in a loop: it took {what} {rounds} times with the same result. "
                "Tell it another way to do the task, or do that step yourself."
            )
        return f"You took {what} {rounds} times with the same result. Try another way, or say what is in the way."

    def _rounds(self, length: int) -> int:
        """How many times in a row the last `length` steps were taken."""
        cycle, rounds = self._steps[-length:], 1
        while self._steps[-(rounds + 1) * length : -rounds * length] == cycle:
            rounds += 1
        return rounds
