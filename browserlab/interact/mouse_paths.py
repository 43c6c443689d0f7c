"""The path of the pointer from one point to another."""

import math
import random

from browserlab.interact.targets import Point

FRAME_SECONDS = 1 / 60


def straight(start: Point, end: Point, steps: int) -> list[Point]:
    """Evenly spaced points after `start`, the last of them exactly `end`."""
    between = [
        (start[0] + (end[0] - start[0]) * n / steps, start[1] + (end[1] - start[1]) * n / steps)
        for n in range(1, steps)
    ]
    return [*between, end]


def human(start: Point, end: Point, speed: float, rng: random.Random) -> list[Point]:
    """One point for each frame of a hand's movement: slow at both ends, a little bowed and a little uneven."""
    across, down = end[0] - start[0], end[1] - start[1]
    distance = math.hypot(across, down)
    if distance < 2:
        return [end]
    seconds = (0.12 + 0.09 * math.log2(1 + distance / 30)) / speed  # After Fitts's law.
    steps = max(3, round(seconds / FRAME_SECONDS))
    bow = rng.choice((-1, 1)) * rng.uniform(0.03, 0.12)
    points = []
    for step in range(1, steps):
        time = step / steps
        along = time**3 * (10 - 15 * time + 6 * time**2)  # The curve with the least jerk.
        aside = math.sin(math.pi * along) * (bow + rng.uniform(-1.5, 1.5) / distance)
        points.append((start[0] + across * along - down * aside, start[1] + down * along + across * aside))
    return [*points, end]
