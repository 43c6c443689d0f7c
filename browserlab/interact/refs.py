"""Refs: short names that stay with one element and are never given out again."""

from collections.abc import Iterator

from browserlab.page.page import Page


class Refs:
    def __init__(self, page: Page, numbers: Iterator[int]) -> None:
        self._page = page
        self._numbers = numbers
