"""`lab.annotations`: a Lab's one list of notes."""

import asyncio
import dataclasses
from collections.abc import Awaitable, Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from browserlab import display, marimo_cells
from browserlab.annotations import elements, markdown
from browserlab.annotations.finding import find_noted
from browserlab.annotations.model import Annotation, Status, check_note
from browserlab.annotations.store import AnnotationStore
from browserlab.blocking import blocking
from browserlab.controller.call import Call
from browserlab.controller.gate import gate
from browserlab.controller.lab_state import LabState
from browserlab.controller.questions import Panel
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.errors import InvalidArgumentError, NotFoundError
from browserlab.events import Signal
from browserlab.interact.element_picture import picture_of
from browserlab.interact.targets import Target
from browserlab.loop import on_core
from browserlab.page.pictures import Screenshot

if TYPE_CHECKING:
    import pandas as pd


_MARGIN = 24


class Tab(Protocol):
    """A `bl.Tab`, which is defined in a package above this one."""

    _state: TabState


@dataclass(frozen=True, repr=False)
class BeforeAfter:
    """An annotated element's pictures. `after` is None if the element is no longer there.

    >>> lab.annotations.compare(1).after.save("fixed.png")
    """

    annotation: Annotation
    before: Screenshot | None
    after: Screenshot | None

    def __repr__(self) -> str:
        return f"<Before and after annotation {self.annotation.number}>"

    def _repr_html_(self) -> str:
        shots = {"Before": self.before, "After": self.after}
        return display.pictures(
            {name if shot else f"{name}: not there": shot.data if shot else None for name, shot in shots.items()}
        )


class AsyncAnnotations:
    def __init__(self, lab: LabState) -> None:
        self.store = AnnotationStore(lab.home)
        self.changed: Signal[None] = Signal()
        self.gone: set[int] = set()
        """The numbers whose elements were missing when their pages were last open."""
        self.redraws: list[Callable[[], Awaitable[None]]] = []
        """For each open tab, what draws its badges again."""
        self._lab = lab

    def note_presence(self, number: int, *, gone: bool) -> None:
        if gone != (number in self.gone):
            self.gone ^= {number}
            self.changed.emit(None)

    async def refresh(self) -> None:
        self.changed.emit(None)
        await asyncio.gather(*(redraw() for redraw in self.redraws))

    @on_core
    async def add(self, tab: Tab, target: Target, note: str = "", *, timeout: float | None = None) -> Annotation:
        """Pin a numbered note to an element.

        Args:
            tab: The tab that shows the element.
            target: A ref, a CSS selector, `bl.by(...)` or an `Element`.
            note: The note's text.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NotFoundError: Nothing matches the target.

        >>> lab.annotations.add(tab, bl.by(name="Pay"), "Too pale to read")
        """
        state = next((each for each in self._lab.tabs.values() if each is getattr(tab, "_state", None)), None)
        if state is None:
            raise InvalidArgumentError("the first argument must be an open tab of this Lab: add(tab, target, note).")
        return await self.pin(state, target, note, timeout)

    async def pin(self, state: TabState, target: Target, note: str = "", timeout: float | None = None) -> Annotation:
        async def act(call: Call) -> Annotation:
            draft = await elements.describe(state.page, state.id, call.node, check_note(note))
            picture = await picture_of(state.page, state.refs, call.node, margin=_MARGIN)
            annotation = self.store.add(draft, picture.data if picture else None)
            call.arguments["number"] = annotation.number
            return annotation

        annotation = await on_tab(state, Call("annotate", {}, timeout, target), act)
        self.gone.discard(annotation.number)
        await self.refresh()
        return annotation

    @on_core
    async def edit(self, number: int, note: str) -> Annotation:
        """Replace a note.

        Args:
            number: The annotation's number.
            note: The new text.

        Raises:
            NotFoundError: There is no such annotation.

        >>> lab.annotations.edit(1, "Too small, too")
        """
        async with gate(self._lab, Call("annotation_edit", {"number": number})):
            annotation = self.store.save(dataclasses.replace(self.store.get(number), note=check_note(note)))
        self.changed.emit(None)
        return annotation

    @on_core
    async def delete(self, *numbers: int) -> None:
        """Delete annotations, with their pictures.

        Args:
            *numbers: Their numbers.

        Raises:
            NotFoundError: One does not exist. Then none is deleted.

        >>> lab.annotations.delete(2, 3)
        """
        async with gate(self._lab, Call("annotation_delete", {"numbers": numbers})):
            for annotation in [self.store.get(number) for number in numbers]:
                self.store.delete(annotation.number)
        await self.refresh()

    @on_core
    async def clear(self) -> None:
        """Delete them all. Numbers start again at 1.

        >>> lab.annotations.clear()
        """
        await self.delete(*(each.number for each in self.store.all()))

    @on_core
    async def submit(self, *numbers: int) -> None:
        """Mark annotations as ready to be acted on.

        Args:
            *numbers: Their numbers; by default every draft.

        >>> lab.annotations.submit()
        """
        await self._set_status("submitted", numbers or self._numbers("draft"))

    @on_core
    async def retract(self, *numbers: int) -> None:
        """Make annotations drafts again.

        Args:
            *numbers: Their numbers; by default all that are submitted.

        >>> lab.annotations.retract(2)
        """
        await self._set_status("draft", numbers or self._numbers("submitted"))

    @on_core
    async def resolve(self, number: int, *, timeout: float | None = None) -> BeforeAfter:
        """Mark one as fixed, and show it before and after. The new picture needs its page to be open in a tab.

        Args:
            number: The annotation's number.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NotFoundError: There is no such annotation.

        >>> lab.annotations.resolve(1)
        """
        shown = self._tab_showing(self.store.get(number))
        result = await self.compare(number, timeout=timeout) if shown else self._pictures(number)
        await self._set_status("resolved", [number])
        return dataclasses.replace(result, annotation=self.store.get(number))

    @on_core
    async def compare(self, number: int, *, timeout: float | None = None) -> BeforeAfter:
        """Picture an annotated element as it is now, beside how it was.

        Args:
            number: The annotation's number.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NotFoundError: There is no such annotation, or no tab shows its page.

        >>> lab.annotations.compare(1)
        """
        annotation = self.store.get(number)
        tab = self._tab_showing(annotation)
        if tab is None:
            raise NotFoundError(f"no tab shows the page of annotation {number}. Open {annotation.url} first.")

        async def act(_: Call) -> Screenshot | None:
            node = await find_noted(tab, annotation)
            return await picture_of(tab.page, tab.refs, node, margin=_MARGIN) if node else None

        after = await on_tab(tab, Call("annotation_compare", {"number": number}, timeout), act)
        name = self.store.save_picture(number, "after", after.data) if after else None
        self.store.save(dataclasses.replace(self.store.get(number), picture_after=name))
        self.changed.emit(None)
        return self._pictures(number)

    def _pictures(self, number: int) -> BeforeAfter:
        annotation = self.store.get(number)
        before, after = map(self.store.picture, (annotation.picture, annotation.picture_after))
        return BeforeAfter(annotation, Screenshot(before) if before else None, Screenshot(after) if after else None)

    def _tab_showing(self, annotation: Annotation) -> TabState | None:
        page_key = elements.page_key(annotation.url)
        tabs = [tab for tab in self._lab.reachable_tabs() if elements.page_key(tab.page.url) == page_key]
        return next((tab for tab in tabs if tab.id == annotation.tab), tabs[-1] if tabs else None)

    def _numbers(self, status: Status) -> list[int]:
        return [each.number for each in self.store.all() if each.status == status]

    async def _set_status(self, status: Status, numbers: Iterable[int]) -> None:
        call = Call("annotation_status", {"numbers": list(numbers), "status": status}).but(verb=f"mark it as {status}")
        async with gate(self._lab, call):
            for annotation in [self.store.get(number) for number in numbers]:
                self.store.save(dataclasses.replace(annotation, status=status))
        await self.refresh()


class Annotations:
    """The notes on every tab, by number. As a cell's value it is a list to edit them in.

    >>> tab.annotate()
    >>> lab.annotations.to_frame()
    """

    def __init__(self, aio: AsyncAnnotations) -> None:
        self.aio = aio

    add = blocking(AsyncAnnotations.add)
    edit = blocking(AsyncAnnotations.edit)
    delete = blocking(AsyncAnnotations.delete)
    clear = blocking(AsyncAnnotations.clear)
    submit = blocking(AsyncAnnotations.submit)
    retract = blocking(AsyncAnnotations.retract)
    resolve = blocking(AsyncAnnotations.resolve)
    compare = blocking(AsyncAnnotations.compare)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each. Pictures are given by their paths, and `gone` says that the element was missing.

        >>> lab.annotations.to_frame().query("status == 'submitted'")
        """
        import pandas as pd

        frame = pd.DataFrame([each.to_dict() for each in self], columns=list(Annotation.__annotations__))
        for name in ("picture", "picture_after"):
            frame[name] = frame[name].map(lambda file: str(self.aio.store.folder / file), na_action="ignore")
        return frame.assign(gone=frame["number"].isin(self.aio.gone))

    def to_markdown(self) -> str:
        """Text to put in an issue. `from_markdown` gives the same annotations back.

        >>> print(lab.annotations.to_markdown())
        """
        return markdown.to_markdown(self)

    from_markdown = staticmethod(markdown.from_markdown)

    def to_lines(self) -> str:
        """A line for each, to give to a model.

        >>> print(lab.annotations.to_lines())
        """
        return "\n".join(each.line for each in self)

    def view(self) -> Panel:
        """The list as a widget, to place in a layout.

        >>> ipywidgets.HBox([tab.view(), lab.annotations.view()])
        """
        return self.aio._lab.panels("annotations")

    def __getitem__(self, number: int) -> Annotation:
        return self.aio.store.get(number)

    def __iter__(self) -> Iterator[Annotation]:
        return iter(self.aio.store.all())

    def __len__(self) -> int:
        return len(self.aio.store.all())

    def __repr__(self) -> str:
        return "\n".join(map(repr, self)) or "No annotations"

    def _ipython_display_(self) -> None:
        self.view().show()

    _display_ = marimo_cells.output_of
