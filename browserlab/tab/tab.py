"""A tab: `Tab` blocks, and `AsyncTab` is awaited. Each subject's methods are in a file beside this one."""

from typing import TYPE_CHECKING

from browserlab import loop, marimo_cells
from browserlab.blocking import blocking
from browserlab.controller.questions import Panel
from browserlab.controller.tab_state import TabState
from browserlab.tab.cancelled_tabs import CancelledTabs
from browserlab.tab.charts import ChartMethods
from browserlab.tab.clipboard import AsyncClipboard, Clipboard
from browserlab.tab.collecting import UnfinishedRead
from browserlab.tab.data.methods import DataMethods
from browserlab.tab.downloads import DownloadMethods
from browserlab.tab.forms import FormMethods
from browserlab.tab.logins import LoginMethods
from browserlab.tab.logs import LogMethods
from browserlab.tab.navigation import NavigationMethods
from browserlab.tab.outcome import Dialog, open_dialog
from browserlab.tab.pager import PagerMethods
from browserlab.tab.performance import PerformanceMethods
from browserlab.tab.pointer import PointerMethods
from browserlab.tab.responses import ResponseMethods
from browserlab.tab.routes import RouteMethods
from browserlab.tab.scraping import ScrapeMethods
from browserlab.tab.screen import ScreenMethods
from browserlab.tab.screenshot_assertion import ScreenshotAssertion
from browserlab.tab.screenshots import ScreenshotMethods
from browserlab.tab.scripts import ScriptMethods
from browserlab.tab.sharing import SharingMethods
from browserlab.tab.snapshots import SnapshotMethods
from browserlab.tab.storage import AsyncCookies, AsyncStorage, Cookies, Storage
from browserlab.tab.tables import TableMethods
from browserlab.tab.text import TextMethods
from browserlab.tab.waits import WaitMethods
from browserlab.webhid.tab_hid import AsyncHid, Hid

if TYPE_CHECKING:
    import pandas as pd

    from browserlab.ui.inspector import Inspector
    from browserlab.ui.live_view import LiveView
    from browserlab.workflows.recording.recording import Recording


class AsyncTab(
    NavigationMethods,
    SnapshotMethods,
    PointerMethods,
    FormMethods,
    WaitMethods,
    ScriptMethods,
    ScreenshotAssertion,
    ScreenshotMethods,
    DataMethods,
    TableMethods,
    ChartMethods,
    ScrapeMethods,
    ResponseMethods,
    PagerMethods,
    DownloadMethods,
    LogMethods,
    PerformanceMethods,
    RouteMethods,
    ScreenMethods,
    LoginMethods,
    SharingMethods,
    TextMethods,
):
    """A tab's methods, to be awaited from any event loop.

    >>> await asyncio.gather(first.aio.reload(), second.aio.reload())
    """

    @property
    def storage(self) -> AsyncStorage:
        return AsyncStorage(self._tab, "local")

    @property
    def cookies(self) -> AsyncCookies:
        return AsyncCookies(self._tab)

    @property
    def clipboard(self) -> AsyncClipboard:
        return AsyncClipboard(self._tab)

    @property
    def hid(self) -> AsyncHid:
        """The tab's devices."""
        return AsyncHid(self._tab)


class Tab:
    """One browser tab. As a cell's value it shows live. Each method has an awaitable twin on `tab.aio`.

    >>> tab = bl.open("example.com")
    >>> tab.click(bl.by(role="link", name="More information"))
    """

    def __init__(self, state: TabState) -> None:
        self._first = state

    @property
    def _state(self) -> TabState:
        """A call that comes right after Resume in the extension waits until the tab is back."""
        rejoining = self._first.latest.rejoining
        if rejoining and not rejoining.done() and not loop.on_core_thread():
            loop.run(self._first.lab.feature(CancelledTabs).settled())
        return self._first.latest

    @property
    def aio(self) -> AsyncTab:
        """Its methods, to be awaited.

        >>> await tab.aio.reload()
        """
        return self._state.feature(AsyncTab)

    @property
    def id(self) -> str:
        """The tab's id in its Lab and in the audit log, such as "t1".

        >>> lab.tab(tab.id)
        """
        return self._state.id

    @property
    def name(self) -> str | None:
        """The name that it was opened under.

        >>> [tab.name for tab in lab.tabs()]
        """
        return self._state.name

    @property
    def session(self) -> str | None:
        """The name of the session that it is in, if any.

        >>> lab.open(url, session=tab.session)
        """
        return self._state.session

    @property
    def url(self) -> str:
        """The address that it shows.

        >>> assert tab.url.endswith("/cart")
        """
        return self._state.page.url

    @property
    def title(self) -> str:
        """The page's title.

        >>> lab.map(lambda tab: {"title": tab.title}, urls)
        """
        return loop.run(self._state.page.read_title())

    @property
    def closed(self) -> bool:
        """Whether the tab, or its browser, has been closed.

        >>> assert not tab.closed
        """
        return self._state.page.is_closed

    @property
    def dialog(self) -> Dialog | None:
        """The confirm or prompt that is waiting for an answer, if any.

        >>> tab.dialog.accept()
        """
        return open_dialog(self._state)

    @property
    def partial(self) -> "pd.DataFrame | None":
        """The rows that `table` or `scrape` had collected when it failed or was interrupted between pages.

        >>> tab.partial.to_csv("so-far.csv")
        """
        collected = self._state.feature(UnfinishedRead).rows
        return collected.to_frame()[0] if collected else None

    @property
    def storage(self) -> Storage:
        """The page's localStorage, like a dict; `tab.storage.session` is its sessionStorage.

        >>> tab.storage["theme"] = "dark"
        """
        return Storage(self.aio.storage)

    @property
    def cookies(self) -> Cookies:
        """The site's cookies, like a dict.

        >>> tab.cookies.get("consent")
        """
        return Cookies(self.aio.cookies)

    @property
    def clipboard(self) -> Clipboard:
        """The browser's clipboard.

        >>> tab.clipboard.read()
        """
        return Clipboard(self.aio.clipboard)

    @property
    def hid(self) -> Hid:
        """The devices that its pages may use, and their traffic.

        >>> tab.hid.attach(pad)
        """
        return Hid(self._state)

    goto = blocking(AsyncTab.goto)
    back = blocking(AsyncTab.back)
    forward = blocking(AsyncTab.forward)
    reload = blocking(AsyncTab.reload)
    activate = blocking(AsyncTab.activate)
    close = blocking(AsyncTab.close)

    snapshot = blocking(AsyncTab.snapshot)
    find = blocking(AsyncTab.find)
    inspect = blocking(AsyncTab.inspect)
    state = blocking(AsyncTab.state)
    screenshot = blocking(AsyncTab.screenshot)
    pdf = blocking(AsyncTab.pdf)
    data = blocking(AsyncTab.data)
    table = blocking(AsyncTab.table)
    tables = blocking(AsyncTab.tables)
    pager = blocking(AsyncTab.pager)
    chart = blocking(AsyncTab.chart)
    scrape = blocking(AsyncTab.scrape)
    scrape_like = blocking(AsyncTab.scrape_like)
    responses = blocking(AsyncTab.responses)
    embedded = blocking(AsyncTab.embedded)
    read = blocking(AsyncTab.read)
    text = blocking(AsyncTab.text)

    click = blocking(AsyncTab.click)
    hover = blocking(AsyncTab.hover)
    drag = blocking(AsyncTab.drag)
    scroll = blocking(AsyncTab.scroll)
    mouse_move = blocking(AsyncTab.mouse_move)
    mouse_down = blocking(AsyncTab.mouse_down)
    mouse_up = blocking(AsyncTab.mouse_up)

    fill = blocking(AsyncTab.fill)
    type = blocking(AsyncTab.type)
    press = blocking(AsyncTab.press)
    check = blocking(AsyncTab.check)
    select = blocking(AsyncTab.select)
    upload = blocking(AsyncTab.upload)
    login = blocking(AsyncTab.login)

    wait = blocking(AsyncTab.wait)
    expect = blocking(AsyncTab.expect)
    expect_screenshot = blocking(AsyncTab.expect_screenshot)

    emulate = blocking(AsyncTab.emulate)
    resize_window = blocking(AsyncTab.resize_window)
    continue_in_lab = blocking(AsyncTab.continue_in_lab)
    detach = blocking(AsyncTab.detach)
    save_login = blocking(AsyncTab.save_login)
    restore_login = blocking(AsyncTab.restore_login)
    downloads = blocking(AsyncTab.downloads)
    fetch = blocking(AsyncTab.fetch)

    mark = blocking(AsyncTab.mark)
    console = blocking(AsyncTab.console)
    network = blocking(AsyncTab.network)
    performance = blocking(AsyncTab.performance)
    record_performance = blocking(AsyncTab.record_performance)
    response = blocking(AsyncTab.response)
    block = blocking(AsyncTab.block)
    mock = blocking(AsyncTab.mock)
    unroute = blocking(AsyncTab.unroute)
    record_har = blocking(AsyncTab.record_har)
    replay_har = blocking(AsyncTab.replay_har)

    hand_over = blocking(AsyncTab.hand_over)
    annotate = blocking(AsyncTab.annotate)
    highlight = blocking(AsyncTab.highlight)

    eval = blocking(AsyncTab.eval)
    add_init_script = blocking(AsyncTab.add_init_script)
    cdp = blocking(AsyncTab.cdp)

    def record(self, name: str = "recording") -> "Recording":
        """Record what a person, your code or an agent does in the tab and its popups, as a workflow.

        Args:
            name: The workflow's name.

        >>> with tab.record() as recording:
        ...     tab.hand_over("Show the chore once")
        >>> recording.workflow.parameterize().save("chore.json")
        """
        from browserlab.workflows.recording.recording import Recording

        return Recording(self._state, name)

    def view(self) -> "LiveView":
        """The live view, as a widget to place in a layout. The tab as a cell's value shows the same.

        >>> ipywidgets.HBox([first.view(), second.view()])
        """
        from browserlab.ui.live_view import view_of

        return view_of(self._state)

    def inspector(self) -> "Inspector":
        """A screenshot with its snapshot beside it. Pick an element for its line of Python, or fields for a `scrape`.

        >>> tab.inspector()
        """
        from browserlab.ui.inspector import Inspector

        return Inspector(self._state)

    def logs(self) -> Panel:
        """A live view of the tab's requests and console messages, with filters and details. Secrets are masked.

        >>> tab.logs()
        """
        return self._state.lab.panels("logs", self._state)

    def _ipython_display_(self) -> None:
        if self.closed:
            print(repr(self))
        else:
            self.view().show()

    _display_ = marimo_cells.output_of

    def __repr__(self) -> str:
        title = self._state.page.title if loop.on_core_thread() else self.title
        session = f" session={self.session!r}" if self.session else ""
        return f"<Tab {self.id} closed>" if self.closed else f"<Tab {self.id} {title!r}{session}>"
