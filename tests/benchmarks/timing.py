"""Times contenders fairly."""

import random
import statistics
import time
from dataclasses import KW_ONLY, dataclass


@dataclass(frozen=True)
class Row:
    operation: str
    ours: float
    theirs: float
    bare: float | None = None
    _: KW_ONLY
    limit: float | None = None
    unit: str = "ms"

    @property
    def ratio(self):
        return self.ours / self.theirs

    @property
    def short(self):
        return self.limit is not None and self.ratio > self.limit

    def __str__(self):
        digits = 2 if self.ours < 10 else 0
        values = (self.ours, self.theirs, self.bare)
        figures = " | ".join("" if value is None else f"{value:,.{digits}f} {self.unit}" for value in values)
        return (
            f"| {self.operation} | {figures} | {self.ratio:.2f} | {self.limit or ''}{' SHORT' if self.short else ''} |"
        )


def race(*contenders, rounds, average=statistics.median, before=lambda: None, after_each=lambda: None, rest=0):
    """Milliseconds for each contender, after one round to warm up.

    The order is random and a pause of up to a frame comes first: a click's time depends on where in a frame it starts.
    Heavy work gets `rest` seconds more, or one contender would share its cores with the other's garbage collection.
    """
    chance, times = random.Random(0), {contender: [] for contender in contenders}
    for _ in range(rounds + 1):
        before()
        for contender in chance.sample(contenders, len(contenders)):
            time.sleep(rest + chance.uniform(0, 1 / 60))
            began = time.perf_counter()
            contender()
            times[contender].append((time.perf_counter() - began) * 1000)
            after_each()
    return [average(each[1:]) for each in times.values()]
