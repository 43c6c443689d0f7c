import asyncio
import warnings

import pytest

import browserlab as bl


def test_tabs_are_listed_found_activated_and_closed(new_lab, site):
    lab = new_lab()
    first, second = lab.open(site.page("<a href='' target=_blank>New</a>")), lab.open(name="notes")
    popup = first.click("a").popup
    assert (lab.tabs(), lab.active, lab.tab("notes"), lab.tab("t1")) == ([first, second, popup], popup, second, first)
    first.activate()
    assert lab.active is first
    first.close()
    assert (lab.tabs(), lab.active) == ([second, popup], popup)
    with pytest.raises(bl.NotFoundError, match=r"t2 \(notes\), t3"):
        lab.tab("t1")


@pytest.mark.slow
def test_fifty_tabs_work_at_once_with_one_warning(new_lab, site):
    lab, url = (
        new_lab(timeout=90),
        site.page("<button onclick='requestAnimationFrame(() => document.title = `done`)'>Go</button>"),
    )
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", bl.BrowserlabWarning)
        tabs = [lab.open(url) for _ in range(50)]
    assert [str(each.message)[:16] for each in caught if each.category is bl.BrowserlabWarning] == ["21 tabs are open"]

    async def use(tab):
        await tab.aio.click("button")
        return await tab.aio.wait(js="document.title === 'done'")

    async def use_all():
        return await asyncio.gather(*map(use, tabs))

    assert asyncio.run(use_all()) == [True] * 50
