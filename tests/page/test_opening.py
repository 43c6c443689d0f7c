"""A tab that fails to open leaves no window behind. The faults strike at the two stages of its set-up."""

import asyncio
import signal

import pytest

import browserlab as bl
from browserlab.page.page import Page
from browserlab.page.targets import _Targets
from tests.browsers.rig import BALLAST, heaviest_renderer, kill_renderers, renderers, signal_renderers, until


def windows(tab):
    return [each["url"] for each in tab.cdp("Target.getTargets")["targetInfos"] if each["type"] == "page"]


@pytest.fixture(params=["_prepare", "catch_up"])
def strike(request, monkeypatch):
    """Has the next new tab meet a fault, before the Lab has adopted it or after."""
    stage = getattr(Page, request.param)

    def arm(fault):
        async def struck(page, *args):
            monkeypatch.setattr(Page, request.param, stage)
            await stage(page, *args)
            await fault(page)
            if not args:
                await stage(page)

        monkeypatch.setattr(Page, request.param, struck)

    return arm


@pytest.mark.slow
def test_a_tab_whose_renderer_dies_as_it_opens_is_closed(new_lab, site, strike):
    lab, url = new_lab(), site.page("<title>Tea</title>")
    first = lab.open(url)
    killed = []

    async def crash(page):
        killed.extend(renderers(lab))
        kill_renderers(lab)
        await page.until(lambda: page.crashed)

    strike(crash)
    with pytest.raises(bl.TabCrashedError, match=r"crashed as it started\. Try again"):
        lab.open(url, name="shop")
    assert lab.tabs() == [first]
    # Until the browser has collected its dead spare renderer, it would give that one to the next tab.
    until(lambda: not any(process.is_running() for process in killed))
    again = lab.open(url, name="shop")
    assert (again.title, len(windows(again))) == ("Tea", 2)


@pytest.mark.slow
def test_a_popup_whose_renderer_dies_before_its_set_up_is_closed(new_lab, site, monkeypatch):
    lab, prepare = new_lab(), Page._prepare
    # With rel=opener it starts in a renderer that is there already.
    opener = lab.open(site.page(f"<a href={site.page('Shop')} target=_blank rel=opener>Go</a>"))

    async def stalled(page, session):
        signal_renderers(lab, signal.SIGSTOP)
        asyncio.get_running_loop().call_later(0.5, kill_renderers, lab)
        await prepare(page, session)

    monkeypatch.setattr(Page, "_prepare", stalled)
    with pytest.raises(bl.TabCrashedError):
        opener.click("a", expect="popup")
    monkeypatch.setattr(Page, "_prepare", prepare)
    opener.reload()
    until(lambda: (lab.tabs(), windows(opener)) == ([opener], [opener.url]))
    assert opener.click("a", expect="popup").popup.text() == "Shop"


@pytest.mark.slow
def test_a_click_says_that_its_popup_alone_has_crashed(new_lab, site, monkeypatch):
    lab, prepare = new_lab(), Page._prepare
    opener = lab.open(site.page(f"<a href={site.cross_site('Shop')} target=_blank>Go</a>{BALLAST}"))
    own = heaviest_renderer(lab)

    async def stalled(page, session):
        await asyncio.sleep(2)  # Meanwhile the browser starts a renderer for it.
        signal_renderers(lab, signal.SIGSTOP, but=own)
        asyncio.get_running_loop().call_later(1, lambda: kill_renderers(lab, but=own))
        await prepare(page, session)

    monkeypatch.setattr(Page, "_prepare", stalled)
    with pytest.raises(bl.TabCrashedError, match="its popup crashed"):
        opener.click("a", expect="popup", timeout=60)
    until(lambda: (lab.tabs(), windows(opener)) == ([opener], [opener.url]))


@pytest.mark.slow
def test_a_browser_that_dies_as_a_tab_opens_is_what_the_error_names(new_lab, monkeypatch):
    lab, add = new_lab(), _Targets._add
    lab.open()

    def lose_the_browser(targets, *args):
        lab.browser.connection._end()
        return add(targets, *args)

    monkeypatch.setattr(_Targets, "_add", lose_the_browser)
    with pytest.raises(bl.BrowserGoneError):
        lab.open()


def test_a_tab_that_is_given_up_as_it_opens_is_closed(new_lab, site, strike):
    lab = new_lab()
    first = lab.open(site.page(""))

    async def give_up():
        caller = asyncio.get_running_loop()

        async def cancel(_):
            caller.call_soon_threadsafe(opening.cancel)
            await asyncio.sleep(0.5)

        strike(cancel)
        opening = asyncio.create_task(lab.aio.open(name="shop"))
        with pytest.raises(asyncio.CancelledError):
            await opening

    asyncio.run(give_up())
    until(lambda: (lab.tabs(), windows(first)) == ([first], [first.url]))


def test_a_lab_that_closes_as_its_tab_opens_leaves_no_window_in_a_shared_browser(new_lab, site, strike, tmp_path):
    staying, leaving = (new_lab(home=tmp_path, profile="shared") for _ in range(2))
    first = staying.open(site.page(""))
    strike(lambda _: leaving.aio.close())
    with pytest.raises(bl.BrowserGoneError, match="Lab is closed"):
        leaving.open()
    assert windows(first) == [first.url]
