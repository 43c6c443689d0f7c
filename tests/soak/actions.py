"""What the workload does on a page. Each action checks its own effect."""

import io

from PIL import Image

import browserlab as bl
from tests.soak.pages import FRUITS, ROWS
from tests.soak.seat import Seat, same


def random_word(seat: Seat) -> str:
    return "".join(seat.chance.choices("abcdefghijklmnopqrstuvwxyz0123456789", k=seat.chance.randint(3, 20)))


async def click_once(seat: Seat, target: object) -> None:
    before = await seat.do.eval("+add.dataset.clicks")
    await seat.do.click(target)
    same(await seat.do.eval("+add.dataset.clicks"), before + 1)


async def click(seat: Seat) -> None:
    await click_once(seat, seat.chance.choice(["#add", bl.by(role="button", name="Add")]))


async def click_ref(seat: Seat) -> None:
    refs = [each.ref for each in (await seat.do.snapshot()).elements if each.name == "Add"]
    same(len(refs), 1)
    await click_once(seat, refs[0])


async def click_in_frame(seat: Seat) -> None:
    await seat.do.eval("window.heard = null")
    try:
        await seat.do.click(bl.by(role="button", name="Framed"), timeout=10)
    except bl.NotFoundError:
        requests = await seat.do.network()
        if list(requests[requests.url.str.endswith(f"/frame?{seat.number}")].error)[-1:] == ["net::ERR_ABORTED"]:
            raise bl.NavigationError("the frame stayed empty (ERR_ABORTED).") from None
        raise
    await seat.do.wait(js="window.heard !== null")
    same(await seat.do.eval("heard"), seat.number)


async def type_word(seat: Seat) -> None:
    await seat.do.type(bl.by(label="Word"), word := random_word(seat))
    same(await seat.do.eval("word.value"), word)


async def press(seat: Seat) -> None:
    word = random_word(seat)
    await seat.do.eval("text => { word.value = text; word.focus(); word.setSelectionRange(99, 99) }", word)
    await seat.do.press("Backspace")
    same(await seat.do.eval("word.value"), word[:-1])


async def select(seat: Seat) -> None:
    await seat.do.select("#fruit", fruit := seat.chance.choice(FRUITS))
    same(await seat.do.eval("fruit.value"), fruit)


async def check(seat: Seat) -> None:
    wanted = not await seat.do.eval("agree.checked")
    await seat.do.check("#agree", wanted)
    same(await seat.do.eval("agree.checked"), wanted)


async def hover(seat: Seat) -> None:
    await seat.do.hover("h1")
    await seat.do.eval("window.hovered = false")
    await seat.do.hover("#spot")
    same(await seat.do.eval("hovered"), True)


async def drag(seat: Seat) -> None:
    await seat.do.eval("window.dropped = null")
    await seat.do.drag("#source", "#bin")
    same(await seat.do.eval("dropped"), "cargo")


async def scroll(seat: Seat) -> None:
    await seat.do.eval("scrollTo(0, 0)")
    await seat.do.scroll(dy=(amount := seat.chance.randint(100, 900)))
    same(await seat.do.eval("scrollY"), amount)


async def answer_prompt(seat: Seat) -> None:
    await seat.use((await seat.do.click("#ask")).dialog).accept(word := random_word(seat))
    same(await seat.do.eval("answer"), word)


async def wait(seat: Seat) -> None:
    await seat.do.eval("text => { word.value = text }", word := random_word(seat))
    await seat.do.click("#later")
    await seat.do.expect("#late", text=word)
    same(await seat.do.eval("late.textContent"), word)


async def screenshot(seat: Seat) -> None:
    colour = tuple(seat.chance.randint(128, 255) for _ in range(3))
    await seat.do.eval("colour => { document.body.style.background = colour }", f"rgb{colour}")
    same(Image.open(io.BytesIO((await seat.do.screenshot()).data)).convert("RGB").getpixel((1200, 700)), colour)


async def table(seat: Seat) -> None:
    same((await seat.do.table("table")).to_numpy().tolist(), [[row, seat.number] for row in range(ROWS)])


async def fetch(seat: Seat) -> None:
    number = seat.chance.randrange(10**9)
    same((await seat.do.fetch(f"/plain?{number}")).text, f"<title>Plain {number}</title>")


async def log(seat: Seat) -> None:
    await seat.do.eval("text => console.log(text)", word := random_word(seat))
    same((await seat.do.console())["text"].iloc[-1], word)


async def popup(seat: Seat) -> None:
    opened = (await seat.do.click("#popup", expect="popup")).popup
    await seat.use(opened).wait(js=f"document.title === 'Plain {seat.number}'")
    await seat.use(opened).close()
    same(opened.closed, True)


# Each with its weight, and the record that it must leave in the audit log.
ACTIONS = {
    click: (18, "click"),
    click_ref: (8, "snapshot"),
    click_in_frame: (5, "click"),
    type_word: (14, "type"),
    press: (7, "press"),
    select: (6, "select"),
    check: (6, "check"),
    hover: (5, "hover"),
    drag: (2, "drag"),
    scroll: (4, "scroll"),
    answer_prompt: (4, "click"),
    wait: (4, "expect"),
    screenshot: (3, "screenshot"),
    table: (5, "table"),
    fetch: (4, "fetch"),
    log: (4, "console"),
    popup: (1, "close"),
}
