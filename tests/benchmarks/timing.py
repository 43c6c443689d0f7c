"""Times contenders fairly."""

import random
import statistics
import time
from dataclasses import KW_ONLY, dataclass


class Timing(float):
    """An average, with its standard error as a share of it."""

    error = 0.0


def timing(samples, average=statistics.median):
    """The error is found by resampling, which works for a median too."""
    result, chance = Timing(average(samples)), random.Random(0)
    resampled = [average(chance.choices(samples, k=len(samples))) for _ in range(200)]
    result.error = statistics.stdev(resampled) / result
    return result


@dataclass(frozen=True)
class Row:
    operation: str
    ours: float
    theirs: float
    bare: float | None = None
    _: KW_ONLY
    goal: float | None = None
    unit: str = "ms"

    @property
    def ratio(self):
        return self.ours / self.theirs

    @property
    def error(self):
        """The ratio's standard error within this run."""
        ours, theirs = (getattr(each, "error", 0) for each in (self.ours, self.theirs))
        return self.ratio * (ours**2 + theirs**2) ** 0.5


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
    return [timing(each[1:], average) for each in times.values()]
