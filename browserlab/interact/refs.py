"""Refs: short names that stay with one element and are never given out again."""

from collections.abc import Callable
from dataclasses import dataclass, field

from browserlab.errors import NotFoundError, StaleRefError
from browserlab.page.frames import Document, Frame
from browserlab.page.page import Page


@dataclass
class RefCounter:
    """Shared by a Lab's tabs."""

    last: int = 0


@dataclass
class _Book:
    """The refs of one document."""

    frame: Frame
    refs: dict[int, str] = field(default_factory=dict)
    ids: dict[str, int] = field(default_factory=dict)


class Refs:
    def __init__(self, page: Page, counter: RefCounter) -> None:
        self._counter = counter
        self._books: dict[Document, _Book] = {}
        page.frames.moved.connect(lambda _: self._forget_old_documents())

    def name(self, frame: Frame, element_id: int) -> str:
        """The ref of an element, given now if it has none yet."""
        return self.namer(frame)(element_id)

    def namer(self, frame: Frame) -> Callable[[int], str]:
        """`name`, for many elements of a frame's present document."""
        book = self._books.get(frame.document) or self._books.setdefault(frame.document, _Book(frame))
        refs, ids, counter = book.refs, book.ids, self._counter

        def name(element_id: int) -> str:
            ref = refs.get(element_id)
            if ref is None:
                counter.last += 1
                ref = refs[element_id] = f"e{counter.last}"
                ids[ref] = element_id
            return ref

        return name

    def resolve(self, ref: str) -> tuple[Frame, int]:
        for document, book in self._books.items():
            if ref in book.ids and book.frame.document is document:
                return book.frame, book.ids[ref]
        if not 0 < int(ref[1:]) <= self._counter.last:
            raise NotFoundError(f"no element has been given the ref {ref}. Take one from tab.snapshot().")
        raise StaleRefError(f"{ref} is from a page that has been left, or from another tab. Take a new snapshot.")

    def _forget_old_documents(self) -> None:
        self._books = {document: book for document, book in self._books.items() if book.frame.document is document}
