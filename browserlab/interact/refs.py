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
class _DocumentRefs:
    frame: Frame
    refs: dict[int, str] = field(default_factory=dict)
    ids: dict[str, int] = field(default_factory=dict)


class Refs:
    def __init__(self, page: Page, counter: RefCounter) -> None:
        self._counter = counter
        self._by_document: dict[Document, _DocumentRefs] = {}
        page.frames.moved.connect(lambda _: self._forget_old_documents())

    def name(self, frame: Frame, element_id: int) -> str:
        """The ref of an element, given now if it has none yet."""
        return self.namer(frame)(element_id)

    def namer(self, frame: Frame) -> Callable[[int], str]:
        """`name`, for many elements of a frame's present document."""
        known = self._by_document.get(frame.document) or self._by_document.setdefault(
            frame.document, _DocumentRefs(frame)
        )
        refs, ids, counter = known.refs, known.ids, self._counter

        def name(element_id: int) -> str:
            ref = refs.get(element_id)
            if ref is None:
                counter.last += 1
                ref = refs[element_id] = f"e{counter.last}"
                ids[ref] = element_id
            return ref

        return name

    def resolve(self, ref: str) -> tuple[Frame, int]:
        for document, known in self._by_document.items():
            if ref in known.ids and known.frame.document is document:
                return known.frame, known.ids[ref]
        if not 0 < int(ref[1:]) <= self._counter.last:
            raise NotFoundError(f"no element has been given the ref {ref}. Take one from tab.snapshot().")
        raise StaleRefError(f"{ref} is from a page that has been left, or from another tab. Take a new snapshot.")

    def _forget_old_documents(self) -> None:
        self._by_document = {
            document: known for document, known in self._by_document.items() if known.frame.document is document
        }
