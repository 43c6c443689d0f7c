"""Every operation of a tab, as coroutines."""

from browserlab.controller.operations.acting import Acting
from browserlab.controller.operations.extracting import Extracting
from browserlab.controller.operations.filling import Filling
from browserlab.controller.operations.navigating import Navigating
from browserlab.controller.operations.pictures import Pictures
from browserlab.controller.operations.scripting import Scripting
from browserlab.controller.operations.seeing import Seeing
from browserlab.controller.operations.waiting import Waiting


class AsyncTab(Navigating, Seeing, Acting, Filling, Waiting, Scripting, Pictures, Extracting):
    """A tab's methods, to be awaited from any event loop.

    >>> await asyncio.gather(first.aio.reload(), second.aio.reload())
    """
