"""The data behind a page's charts."""

from browserlab.extract.charts.choosing import find_charts, read_main_chart

__all__ = ["find_charts", "read_main_chart"]
