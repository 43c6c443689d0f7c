"""What `tab.record()` returns."""

from typing import Self

from browserlab import loop
from browserlab.controller.call import Call
from browserlab.controller.gate import gate
from browserlab.controller.permission import check_access
from browserlab.controller.tab_state import TabState
from browserlab.workflows.recording.recorder import Recorder
from browserlab.workflows.state import WorkflowState
from browserlab.workflows.workflow import Workflow


class Recording:
    """It records from when it is made until its `with` block ends, or until `stop`.

    >>> recording = tab.record()
    >>> workflow = recording.stop()
    """

    def __init__(self, tab: TabState, name: str) -> None:
        self._name, self._recorder = name, Recorder(tab.lab.feature(WorkflowState), tab)

        async def start() -> None:
            async with gate(tab.lab, Call("record", {"name": name}), tab):
                Workflow.check_name(name)
                await self._recorder.start()

        loop.run(start())

    @property
    def workflow(self) -> Workflow:
        """What has been recorded so far.

        >>> recording.workflow.save("add-customer.json")
        """
        return loop.call(lambda: self._recorder.draft.workflow(self._name))

    def stop(self) -> Workflow:
        """End it.

        >>> recording.stop().save("add-customer.json")
        """
        self.__exit__()
        return self.workflow

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        check_access(self._recorder.tab.lab, Call("record"))
        loop.run(self._recorder.stop())

    def __repr__(self) -> str:
        return f"<Recording of {len(self._recorder.draft.recorded)} steps>"

    def _repr_html_(self) -> str | None:
        return self.workflow._repr_html_() if self._recorder.draft.recorded else None
