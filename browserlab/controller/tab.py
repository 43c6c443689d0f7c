"""Every operation of a tab, as coroutines."""

from browserlab.controller.operations.acting import Acting
from browserlab.controller.operations.emulating import Emulating
from browserlab.controller.operations.extracting import Extracting
from browserlab.controller.operations.forms import Forms
from browserlab.controller.operations.hid import Connecting
from browserlab.controller.operations.keeping import Keeping
from browserlab.controller.operations.logins import Logins
from browserlab.controller.operations.monitoring import Monitoring
from browserlab.controller.operations.navigating import Navigating
from browserlab.controller.operations.pictures import Pictures
from browserlab.controller.operations.reading import Reading
from browserlab.controller.operations.rerouting import Rerouting
from browserlab.controller.operations.scripting import Scripting
from browserlab.controller.operations.seeing import Seeing
from browserlab.controller.operations.sharing import Sharing
from browserlab.controller.operations.signing_in import SigningIn
from browserlab.controller.operations.transferring import Transferring
from browserlab.controller.operations.waiting import Waiting


class AsyncTab(
    Navigating,
    Seeing,
    Acting,
    Forms,
    Waiting,
    Scripting,
    Pictures,
    Extracting,
    Transferring,
    Monitoring,
    Rerouting,
    Emulating,
    Keeping,
    Logins,
    Sharing,
    Reading,
    SigningIn,
    Connecting,
):
    """A tab's methods, to be awaited from any event loop.

    >>> await asyncio.gather(first.aio.reload(), second.aio.reload())
    """
