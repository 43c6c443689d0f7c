"""The recorded figures that a run is judged by, and their table in the manual."""

import json
import re
import statistics
from dataclasses import asdict, dataclass
from pathlib import Path

RECORD = Path(__file__).with_name("recorded.json")
MANUAL = Path(__file__).parents[2] / "docs" / "performance.md"
HEADING = f"| Operation | browserlab | Playwright, unless stated | Bare CDP | Ratio | Noise | Goal |\n{'|---' * 7}|"
_TABLE = re.compile(re.escape(HEADING) + r"\n(\|.*\n)*")


@dataclass(frozen=True)
class Figure:
    """One row over several runs. The times are those of the run with the median ratio."""

    ours: float
    theirs: float
    bare: float | None
    unit: str
    ratio: float
    noise: float
    goal: float | None

    @classmethod
    def of(cls, rows):
        """The noise is the range of the runs' ratios or three standard errors of one, whichever is more."""
        ratios = [row.ratio for row in rows]
        middle = rows[ratios.index(statistics.median_high(ratios))]
        noise = max(max(ratios) - min(ratios), *(3 * row.error for row in rows))
        times = (None if each is None else round(each, 2) for each in (middle.ours, middle.theirs, middle.bare))
        return cls(*times, middle.unit, round(middle.ratio, 2), round(noise, 2), middle.goal)

    def is_exceeded_by(self, row):
        return round(row.ratio, 2) > round(self.ratio + self.noise, 2)

    def line(self, operation):
        digits = 2 if self.ours < 10 else 0
        values = (self.ours, self.theirs, self.bare)
        times = " | ".join("" if value is None else f"{value:,.{digits}f} {self.unit}" for value in values)
        goal = f"{self.goal}, missed" if self.goal and self.ratio > self.goal else self.goal or ""
        return f"| {operation} | {times} | {self.ratio:.2f} | {self.noise:.2f} | {goal} |"


def load():
    return {operation: Figure(**fields) for operation, fields in json.loads(RECORD.read_text()).items()}


def table(figures):
    return "\n".join([HEADING, *(figure.line(operation) for operation, figure in figures.items())]) + "\n"


def save(figures):
    fields = {operation: asdict(figure) for operation, figure in figures.items()}
    RECORD.write_text(json.dumps(fields, indent=2) + "\n")
    MANUAL.write_text(_TABLE.sub(lambda _: table(figures), MANUAL.read_text()))


def regressions(rows, recorded):
    """The rows that are worse than their recorded figures by more than the noise."""
    return [row for row in rows if row.operation in recorded and recorded[row.operation].is_exceeded_by(row)]
