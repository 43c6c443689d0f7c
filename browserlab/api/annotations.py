"""`lab.annotations` as people type it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from browserlab.annotations import markdown
from browserlab.annotations.model import Annotation
from browserlab.blocking import blocking
from browserlab.controller.annotating import AsyncAnnotations

if TYPE_CHECKING:
    import pandas as pd

    from browserlab.ui.annotation_list import AnnotationList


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

    def view(self) -> "AnnotationList":
        """The list as a widget, to place in a layout.

        >>> ipywidgets.HBox([tab.view(), lab.annotations.view()])
        """
        from browserlab.ui.annotation_list import list_of

        return list_of(self.aio)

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
