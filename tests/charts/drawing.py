"""The data that the tests give to every library, and the tables that it must come back as."""

from pandas import Timestamp

NAMES = """
const M = ["Jan", "Feb", "Mar"], A = [1.5, null, 3], B = [4, 5, 6];
const WIDE = M.map((m, i) => ({ m, A: A[i], B: B[i] }));
const LONG = WIDE.flatMap((row) => ["A", "B"].map((s) => ({ m: row.m, s, v: row[s] })));
const pairs = (values) => M.map((m, i) => [m, values[i]]);
const points = (values) => M.map((x, i) => ({ x, y: values[i] }));
"""

SALES = [["A", "B"], ["Jan", 1.5, 4], ["Feb", None, 5], ["Mar", 3, 6]]
SLICES = [["B"], ["Jan", 4], ["Feb", 5], ["Mar", 6]]
CODES = [["B"], ["2021", 4], ["007", 5], ["-", 6]]
YEARS = [["B"], [2021, 4], [2022, 5], [2023, 6]]
SCATTERED = [["A", "B"], [1, 10, None], [1, 11, None], [2, None, 20], [3, 0.1 + 0.2, 30]]
DAYS = [["A"], [Timestamp("2024-03-01"), 1], [Timestamp("2024-07-01"), 2]]
HOURS = [["A"], [Timestamp("2024-03-01 09:30"), 1], [Timestamp("2024-07-01 18:00"), 2]]


def draw(tab, config, box="addBox()"):
    """`config` is JavaScript, which may use `NAMES`. The page keeps the chart as `handle`."""
    tab.eval(f"async () => {{ {NAMES}; window.handle = await draw({box}, {config}); }}", timeout=60)


def table_of(frame):
    """The series' names, then the rows."""
    return [list(frame.columns)[1:], *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]
