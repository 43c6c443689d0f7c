"""The seeded plan of faults, and the kills. Only descendants of the soak's own kernel are ever touched."""

import contextlib
import random
from dataclasses import dataclass

import psutil

KINDS = ("interrupt", "renderers", "interrupt", "renderers", "interrupt", "browser")


@dataclass(frozen=True)
class Leg:
    """Work up to a step, then the faults, each after its delay. A second one meets the recovery from the first."""

    step: int
    awaits: bool
    faults: list[tuple[float, str]]


def plan(chance: random.Random, steps: int, legs: int) -> list[Leg]:
    firsts = [kind for _ in range(0, legs, len(KINDS)) for kind in chance.sample(KINDS, len(KINDS))]
    return [
        Leg(
            step=int((at + chance.random()) * steps / legs),
            awaits=chance.random() < 1 / 3,
            faults=[(chance.uniform(0, 0.2), first)]
            + [(chance.uniform(0, 1.5), chance.choice(KINDS))] * (first == "browser" or chance.random() < 1 / 3),
        )
        for at, first in enumerate(firsts[:legs])
    ]


class Family:
    """Remembers each descendant that it has seen, since an orphan is one no longer."""

    def __init__(self, kernel: int) -> None:
        self.kernel = psutil.Process(kernel)
        self.seen: set[psutil.Process] = set()

    def look(self) -> list[psutil.Process]:
        self.seen.update(now := self.kernel.children(recursive=True))
        return now

    def kill(self, kind: str, chance: random.Random) -> int:
        """Kill the "browser", or up to a third of its "renderers". Returns how many processes that was."""
        renderers = [each for each in self.look() if "--type=renderer" in _command(each)]
        some = chance.sample(renderers, chance.randint(1, len(renderers) // 3 + 1)) if renderers else []
        killed = 0
        for process in self.kernel.children() if kind == "browser" else some:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
                killed += 1
        return killed


def _command(process: psutil.Process) -> str:
    try:
        return " ".join(process.cmdline())
    except psutil.NoSuchProcess:
        return ""
