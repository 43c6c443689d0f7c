"""`lab.workflows` and `tab.record()` as people type them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from browserlab import loop
from browserlab.blocking import blocking
from browserlab.controller.gate import Call, audited
from browserlab.controller.lab_state import LabState
from browserlab.controller.tab_state import TabState
from browserlab.workflows.operations import AsyncWorkflows
from browserlab.workflows.recorder import Recorder
from browserlab.workflows.state import state_of
from browserlab.workflows.workflow import Workflow

if TYPE_CHECKING:
    from browserlab.ui.workflow_panel import WorkflowPanel


class Workflows:
    """The saved workflows, their runs and their schedules. As a cell's value it is a panel to run them from.

    >>> lab.workflows.save(recording.workflow, name="add-customer")
    >>> lab.workflows.runs()
    """

    def __init__(self, lab: LabState) -> None:
        self._lab = lab
        self.aio = AsyncWorkflows(lab)

    def view(self) -> "WorkflowPanel":
        """The panel as a widget, to place in a layout.

        >>> lab.workflows.view()
        """
        from browserlab.ui.workflow_panel import panel_of

        return panel_of(self._lab)

    def __iter__(self) -> Iterator[str]:
        return (each.name for each, _ in state_of(self._lab).store.all())

    def __getitem__(self, name: str) -> Workflow:
        return self.get(name)

    def __repr__(self) -> str:
        return f"<Workflows: {', '.join(self) or 'none'}>"

    def _ipython_display_(self) -> None:
        self.view().show()

    save = blocking(AsyncWorkflows.save)
    get = blocking(AsyncWorkflows.get)
    export = blocking(AsyncWorkflows.export)
    delete = blocking(AsyncWorkflows.delete)
    runs = blocking(AsyncWorkflows.runs)
    get_run = blocking(AsyncWorkflows.get_run)
    schedules = blocking(AsyncWorkflows.schedules)
    unschedule = blocking(AsyncWorkflows.unschedule)
    templates = blocking(AsyncWorkflows.templates)
    list = blocking(AsyncWorkflows.list)


class Recording:
    """It records from when it is made until its `with` block ends, or until `stop`.

    >>> recording = tab.record()
    >>> workflow = recording.stop()
    """

    def __init__(self, tab: TabState, name: str) -> None:
        self._name, self._recorder = name, Recorder(state_of(tab.lab), tab)

        async def start() -> None:
            with audited(tab.lab, Call("record", {"name": name}), tab):
                Workflow.check_name(name)
                await self._recorder.start()

        loop.run(start())

    @property
    def workflow(self) -> Workflow:
        """What has been recorded so far.

        >>> recording.workflow.save("chore.json")
        """
        return loop.call(lambda: self._recorder.draft.workflow(self._name))

    def stop(self) -> Workflow:
        """End it.

        >>> recording.stop().save("chore.json")
        """
        self.__exit__()
        return self.workflow

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        loop.run(self._recorder.stop())

    def __repr__(self) -> str:
        return f"<Recording of {len(self._recorder.draft.takes)} steps>"

    def _repr_html_(self) -> str | None:
        return self.workflow._repr_html_() if self._recorder.draft.takes else None
