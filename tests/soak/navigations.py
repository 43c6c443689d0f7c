"""How the workload changes a tab's page. Each way returns the number of the page that must then be showing."""

from tests.soak.seat import Seat, same


async def goto(seat: Seat, left: int) -> int:
    number, url = seat.pick_page()
    same((await seat.do.goto(url)).status, 200)
    seat.earlier = [left]
    return number


async def follow_link(seat: Seat, left: int) -> int:
    same((await seat.do.click("#next", expect="navigation")).navigated, True)
    seat.earlier = [left]
    return left + 1


async def back(seat: Seat, _: int) -> int:
    await seat.do.back()
    return seat.earlier.pop()


async def reload(seat: Seat, left: int) -> int:
    await seat.do.eval("window.isOld = true")
    await seat.do.reload()
    same(await seat.do.eval("'isOld' in window"), False)
    return left


async def replace_tab(seat: Seat, left: int) -> int:
    await seat.do.close()
    return await reopen(seat, left)


async def reopen(seat: Seat, _: int | None) -> int:
    """What re-running the opening cell does. It must work whatever has become of the tab and its browser."""
    number, url = seat.pick_page()
    seat.earlier = []
    seat.tab = await seat.use(seat.lab).open(url, name=seat.name)
    return number


# Each with its weight, and the record that it must leave in the audit log.
NAVIGATIONS = {
    goto: (8, "goto"),
    follow_link: (5, "click"),
    back: (8, "back"),
    reload: (3, "reload"),
    replace_tab: (2, "close"),
}
