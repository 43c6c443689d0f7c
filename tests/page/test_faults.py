"""Every fault gives its own error. The deadlines here are long, so that a fault found by timing out would fail."""

import asyncio
import concurrent.futures
import gc
import signal
import time
from functools import partial

import psutil
import pytest

import browserlab as bl
from browserlab import loop
from tests.browsers.rig import BALLAST, heaviest_renderer, kill_renderers, signal_renderers
from tests.site import BUSY

FOR_EVER = "new Promise(() => { window.waiting = true })"


@pytest.fixture
def pending():
    """Starts a call that never ends by itself, and gives its future once the page has it."""
    with concurrent.futures.ThreadPoolExecutor() as pool:

        def start(tab):
            future = pool.submit(tab.eval, FOR_EVER, timeout=60)
            tab.wait(js="window.waiting")
            return future

        yield start


async def crash(session):
    await session.send("Page.crash")


@pytest.mark.parametrize("revive", ["goto", "reload"])
def test_a_crashed_renderer_fails_pending_and_later_calls_until_it_is_revived(new_lab, site, pending, revive):
    lab, url = new_lab(), site.page("<button onclick='this.id = `hit`'>Go</button>")
    tab = lab.open(url)
    call = pending(tab)
    kill_renderers(lab)
    assert isinstance(call.exception(), bl.TabCrashedError)
    for later in (lambda: tab.click("button"), tab.snapshot, tab.screenshot, lambda: tab.wait(url="never")):
        with pytest.raises(bl.TabCrashedError, match="revives"):
            later()
    tab.goto(url) if revive == "goto" else tab.reload()
    tab.click("button")
    assert tab.eval("[hit.id, innerWidth]") == ["hit", 1280]


@pytest.mark.parametrize("way", ["goto", "reload", "click"])
def test_a_renderer_that_dies_while_the_server_is_asked_is_reported_as_a_crash(new_lab, site, way):
    lab, url = new_lab(), site.page("<a href=?again>Again</a>")
    tab = lab.open(url)
    site.route(lambda _: (kill_renderers(lab), site.stopping.wait()), url.removeprefix(site.url))
    with pytest.raises(bl.TabCrashedError):
        {"goto": lambda: tab.goto(f"{url}?again"), "reload": tab.reload, "click": lambda: tab.click("a")}[way]()


@pytest.mark.slow
def test_a_renderer_that_dies_before_it_shows_the_next_site_fails_the_goto_and_the_old_page_stays(new_lab, site):
    lab = new_lab()
    tab = lab.open(site.page(f"<title>Kept</title>{BALLAST}"))
    own = heaviest_renderer(lab)

    def answer_to_the_dying(request):
        time.sleep(2)  # Meanwhile the browser starts a renderer for the site.
        signal_renderers(lab, signal.SIGSTOP, but=own)
        request.reply("<title>Lost</title>")
        time.sleep(1)
        kill_renderers(lab, but=own)

    with pytest.raises(bl.NavigationError, match="renderer died"):
        tab.goto(site.route(answer_to_the_dying).replace(site.url, site.other_url), timeout=60)
    assert tab.title == "Kept"


def test_a_miss_says_that_a_frame_has_crashed(new_lab, site):
    frame = site.cross_site("<button>Go</button><table><tr><th>Tea<th>Tins<tr><td>Green<td>3</table>")
    tab, go = new_lab().open(site.page(f"<iframe src={frame}></iframe>")), bl.by(name="Go")
    tab.click(go)
    with pytest.raises(bl.BrowserlabError):
        loop.run(crash(tab._state.page.sessions[1]))
    assert "unreadable" in tab.snapshot().text
    for call in (partial(tab.click, go), partial(tab.wait, text="Green"), tab.table):
        with pytest.raises(bl.BrowserlabError, match="frame of the page has crashed"):
            call(timeout=0)
    tab.reload()
    tab.click(go)
    with pytest.raises(bl.NotFoundError) as miss:
        tab.click("a", timeout=0)
    assert "crashed" not in str(miss.value)


def test_a_killed_browser_fails_its_calls_and_the_next_open_starts_another(new_lab, site, pending):
    lab = new_lab()
    tab = lab.open(site.page(""))
    call = pending(tab)
    psutil.Process(lab.browser.pid).kill()
    assert isinstance(call.exception(), bl.BrowserGoneError)
    with pytest.raises(bl.BrowserGoneError):
        tab.goto(site.page(""))
    head = lab.audit.head
    tab.close()
    assert (tab.closed, lab.audit.head) == (True, head)
    again = lab.open(site.page("<title>New</title>"))
    assert (lab.tabs(), again.title) == ([again], "New")


def test_closing_a_tab_rejects_what_waits_on_it_and_what_comes_later(lab, site, pending):
    tab = lab.open(site.page(""))
    call = pending(tab)
    tab.close()
    tab.close()
    assert isinstance(call.exception(), bl.TabClosedError)
    with pytest.raises(bl.TabClosedError, match=r'Cannot click "a": the tab is closed\. Open a new one'):
        tab.click("a")
    assert tab.closed
    assert tab not in lab.tabs()


def test_a_closed_lab_says_so(new_lab):
    lab = new_lab()
    tab = lab.open()
    lab.close()
    for call in (lab.open, lambda: tab.eval("1")):
        with pytest.raises(bl.BrowserGoneError, match="Lab is closed"):
            call()


@pytest.mark.parametrize(
    "hang", [lambda tab: tab.eval("for (;;);", timeout=0.5), lambda tab: tab.click("button", timeout=3)]
)
@pytest.mark.slow
def test_an_endless_loop_is_stopped_and_the_page_keeps_its_state(show, hang):
    tab = show("<button onclick='for (;;);'>Spin</button><script>state = 7</script>")
    with pytest.raises(bl.DeadlineError, match="was stopped"):
        hang(tab)
    assert tab.eval("state") == 7


def test_a_loop_that_the_page_started_does_not_keep_goto_from_leaving(show, site):
    tab = show("")
    tab.eval("setTimeout(() => { for (;;); })")
    tab.goto(site.page("<title>Free</title>"), timeout=5)
    assert tab.title == "Free"


def test_goto_lets_a_busy_page_finish_its_work(show, site):
    tab = show(BUSY)
    tab.eval("void setTimeout(() => { work(600); sessionStorage.saved = 'all' })")
    time.sleep(0.05)
    tab.goto(site.page("Next"))
    assert tab.eval("sessionStorage.saved") == "all"


def test_a_cancelled_endless_script_is_stopped(show):
    tab = show("")

    async def cancel():
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(tab.aio.eval("for (;;);"), 0.3)

    asyncio.run(cancel())
    assert tab.eval("1") == 1


def test_a_promise_that_never_settles_meets_the_deadline(show):
    with pytest.raises(bl.DeadlineError, match=r"within 0\.3 s"):
        show("").eval(FOR_EVER, timeout=0.3)


def test_reads_try_again_when_the_document_is_replaced_under_them(show, site):
    hops = "<script>setTimeout(() => { const n = +location.search.slice(1); if (n < 8) location.search = n + 1 }, 15)</script>"
    tab = show("")
    tab.goto(site.page(f"<button>Stay</button>{hops}"), wait_until="commit")
    while not tab.url.endswith("?8"):
        tab.snapshot()
    assert tab.wait(target=bl.by(name="Stay"))


def test_a_browser_that_dies_while_a_popup_loads_fails_the_click(new_lab, site):
    lab = new_lab()

    def kill(request):
        time.sleep(0.5)  # Until the click has only the popup left to wait for.
        psutil.Process(lab.browser.pid).kill()

    tab = lab.open(site.page(f"<a href={site.route(kill)} target=_blank>Go</a>"))
    with pytest.raises(bl.BrowserGoneError):
        tab.click("a", expect="popup", timeout=60)


@pytest.mark.slow
def test_reading_frames_leaves_nothing_unawaited_wherever_it_is_cancelled(lab, site, recwarn):
    tab = lab.open(site.page("<iframe srcdoc='<iframe srcdoc=Deep></iframe>'></iframe>" * 2))

    async def cancel_at_each_turn(call):
        for turn in range(100):
            task, begun = asyncio.create_task(call()), set()
            # As the frames' readers are made, before they have run.
            while not task.done() and len(begun) <= turn:
                await asyncio.sleep(0)
                begun |= {each for each in asyncio.all_tasks() if each.get_coro().__name__ == "unless_stuck"}
            if not task.cancel():
                break
            await asyncio.wait([task])
        return turn

    for call in (tab.aio.snapshot, partial(tab.aio.wait, text="Deep")):
        assert loop.run(cancel_at_each_turn(call)) > 1
    gc.collect()
    assert [str(each.message) for each in recwarn if "never awaited" in str(each.message)] == []
