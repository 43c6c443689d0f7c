"""What `tab.performance()` returns, and how it shows itself."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from browserlab import display
from browserlab.interact.elements import Element

if TYPE_CHECKING:
    import pandas as pd

# Up to the first value a metric is good, and above the second it is poor, as in the web-vitals library.
_THRESHOLDS = {"lcp": (2.5, 4.0), "cls": (0.1, 0.25), "inp": (0.2, 0.5), "fcp": (1.8, 3.0), "ttfb": (0.8, 1.8)}
_SHOWN_REQUESTS, _SHOWN_TASKS = 20, 8
_LONGEST_LABEL = 48
_BLUE, _ORANGE, _RED, _GREEN = "#3b82f6", "#e08a1e", "#e5484d", "#30a46c"


@dataclass(frozen=True, repr=False, eq=False)
class Performance:
    """How fast a page has been since it began to load. Times are seconds, and None means that there is no value yet.

    >>> tab.performance().requests.head()
    """

    lcp: float | None
    """Largest Contentful Paint: when the largest picture or text was drawn, before the first input."""
    cls: float | None
    """Cumulative Layout Shift: the score of the worst burst of shifts that no input explains."""
    inp: float | None
    """Interaction to Next Paint: how long the slowest click or key took to show, but for one in every 50."""
    fcp: float | None
    """First Contentful Paint."""
    ttfb: float | None
    """When the first byte of the document came."""
    lcp_element: Element | None
    cls_element: Element | None
    """What moved in the largest shift. The cause is often just above it."""
    inp_element: Element | None
    requests: "pd.DataFrame"
    """Slowest first. A `pending` one has its duration so far."""
    long_tasks: "pd.DataFrame"
    """What held the page for 50 ms or more, longest first, each with the script that ran longest in it."""
    scripts: "pd.DataFrame"
    """Each run of a script in a slow frame, longest first."""
    shifts: "pd.DataFrame"
    """The shifts that add up to `cls`, largest first."""
    notes: tuple[str, ...]
    """What could not be measured."""

    def to_frame(self) -> "pd.DataFrame":
        """A row for each metric, with its rating and the element behind it.

        >>> tab.performance().to_frame()
        """
        import pandas as pd

        return pd.DataFrame(self._metrics()).astype({"value": "float64"})

    def _metrics(self) -> list[dict[str, Any]]:
        elements = {"lcp": self.lcp_element, "cls": self.cls_element, "inp": self.inp_element}
        descriptions = {name: element.description for name, element in elements.items() if element}
        values = {name: getattr(self, name) for name in _THRESHOLDS}
        return [
            {"metric": name, "value": value, "rating": _rating(name, value), "element": descriptions.get(name)}
            for name, value in values.items()
        ]

    def __repr__(self) -> str:
        counts = f"long_tasks={len(self.long_tasks)}, requests={len(self.requests)}"
        return f"Performance(lcp={self.lcp}, cls={self.cls}, inp={self.inp}, {counts})"

    def _repr_html_(self) -> str:
        rows = [
            (each["metric"].upper(), _shown(each["metric"], each["value"]), each["rating"], each["element"])
            for each in self._metrics()
        ]
        notes = "".join(display.fact_line(note, {}) for note in self.notes)
        return display.table(("Metric", "Value", "Rating", "Element"), rows) + _waterfall(self) + notes


def _rating(metric: str, value: float | None) -> str | None:
    if value is None:
        return None
    good, poor = _THRESHOLDS[metric]
    if value <= good:
        return "good"
    return "needs improvement" if value <= poor else "poor"


def _shown(metric: str, value: float | None) -> str:
    if value is None:
        return "none yet"
    return f"{value:.3f}" if metric == "cls" else f"{value:.3f} s"


@dataclass(frozen=True)
class _Bar:
    label: str
    start: float
    duration: float
    color: str
    remark: str = ""


def _bars(report: Performance) -> list[_Bar]:
    bars = []
    for row in report.requests.head(_SHOWN_REQUESTS).astype(object).fillna(False).to_dict("records"):
        failure = row["error"] or (str(row["status"]) if row["status"] >= 400 else "")
        remark = "pending" if row["pending"] else failure
        bars.append(_Bar(_short(row["url"]), row["start"], row["duration"], _RED if failure else _BLUE, remark))
    for row in report.long_tasks.head(_SHOWN_TASKS).astype(object).fillna("").to_dict("records"):
        source = " in ".join(filter(None, (row["function"], _short(row["script"]))))
        label = f"Long task: {source}" if source else "Long task"
        bars.append(_Bar(label, row["start"], row["duration"], _ORANGE))
    return sorted(bars, key=lambda bar: bar.start)


def _short(url: str) -> str:
    path = url.partition("?")[0].rstrip("/")
    return path.rpartition("/")[2][-_LONGEST_LABEL:]


def _waterfall(report: Performance) -> str:
    bars = _bars(report)
    if not bars:
        return ""
    end = max(report.lcp or 0, 0.001, *(bar.start + bar.duration for bar in bars))
    lcp_line = _span(report.lcp / end, 0, f"top:0;bottom:0;background:{_GREEN}") if report.lcp else ""
    cells = "".join(
        f'<div style="overflow:hidden;text-overflow:ellipsis">{display.escape(bar.label)}</div>'
        '<div style="position:relative;background:rgba(128,128,128,.1)">'
        f"{_span(bar.start / end, bar.duration / end, f'top:20%;bottom:20%;background:{bar.color}')}{lcp_line}</div>"
        f"<div>{bar.duration:.3f} s {display.escape(bar.remark)}</div>"
        for bar in bars
    )
    keys = {"request": _BLUE, "failed": _RED, "long task": _ORANGE, "LCP": _GREEN}
    legend = " ".join(f'<span style="color:{color}">■</span> {name}' for name, color in keys.items())
    axis = f'<div style="display:flex;justify-content:space-between"><span>0</span><span>{end:.2f} s</span></div>'
    layout = "display:grid;grid-template-columns:minmax(8em,20em) minmax(10em,1fr) auto;gap:1px 1em;max-width:64em"
    hidden = len(report.requests) + len(report.long_tasks) - len(bars)
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="{layout};white-space:nowrap;margin:.6em 0">'
        f"<div>{legend}</div>{axis}<div></div>{cells}</div>"
    ) + (display.fact_line(f"{hidden} quicker ones are in .requests and .long_tasks.", {}) if hidden else "")


def _span(left: float, width: float, style: str) -> str:
    return f'<div style="position:absolute;left:{left:.2%};width:{width:.2%};min-width:2px;{style}"></div>'
