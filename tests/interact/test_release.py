"""A click is a press and a release, and the page may change between the two."""

import pytest

import browserlab as bl

LOG = """<script>heard = [];
    for (const type of ['pointerdown', 'mousedown', 'mouseup', 'click'])
      addEventListener(type, event => heard.push(`${type} ${event.target.closest('[id]')?.id}`), true)</script>"""
ONE_CLICK = ["pointerdown go", "mousedown go", "mouseup go", "click go"]
HINT = "<p id=hint hidden style='height: 60px'>Free</p>"

CHANGING = {
    "moved by a hint": f"<input onblur='hint.hidden = false'>{HINT}<p><button id=go>Go</button>",
    "moved by the press": f"<input>{HINT}<p><button id=go onmousedown='hint.hidden = false'>Go</button>",
    "another takes its place": "<input onblur='no.hidden = false'><p><button id=no hidden>Delete all</button><button id=go>Go</button>",
    "moved out of view": "<input onblur='gap.style.height = `3000px`'><div id=gap></div><button id=go>Go</button>",
    "redrawn on blur": "<input onblur='box.innerHTML = box.innerHTML'><p id=box><button id=go>Go</button>",
    "redrawn by each press": "<input><p id=box onmousedown='box.innerHTML = box.innerHTML'><button id=go>Go</button>",
    "its icon redrawn": "<input><button id=go onmousedown='go.innerHTML = go.innerHTML'><b>Go</b></button>",
    "redrawn with other words": "<input onblur='box.innerHTML = `<button id=go>Pay 7</button>`'><p id=box><button id=go>Pay 5</button>",
}  # fmt: skip


@pytest.mark.parametrize("force", [False, True])
@pytest.mark.parametrize("kind", CHANGING)
def test_a_target_that_changes_under_the_press_gets_one_press_and_one_click(show, kind, force):
    tab = show(LOG + CHANGING[kind])
    tab.eval("document.querySelector('input').focus()")
    tab.click("#go", force=force)
    assert tab.eval("heard") == ONE_CLICK


def test_a_target_that_moves_in_a_frame_is_clicked(show, site):
    page = f"<input onblur='hint.hidden = false'>{HINT}<p><button onclick='this.textContent = `Saved`'>Go</button>"
    tab = show(f"<iframe height=400 src={site.cross_site(page)}></iframe>")
    tab.type(bl.by(role="textbox"), "Ada")
    tab.click(bl.by(name="Go"))
    assert tab.inspect(bl.by(role="button")).name == "Saved"


ROWS = """<input onblur='draw(next)'><ul id=list></ul><script>deleted = [];
    draw = names => list.innerHTML = names.map(name =>
      `<li>${name} <i>in stock</i> <button class=${name} onclick="deleted.push('${name}')">Delete</button>`).join('');
    draw(['ash', 'elm', 'oak'])</script>"""


@pytest.mark.parametrize("after", [["fir", "ash", "elm", "oak"], ["elm", "oak", "ash"], ["elm"]])
def test_a_redrawn_button_is_found_by_its_row(show, after):
    tab = show(ROWS)
    tab.eval("names => { window.next = names; document.querySelector('input').focus() }", after)
    tab.click(".elm")
    assert tab.eval("deleted") == ["elm"]


@pytest.mark.parametrize("after", [["ash", "oak"], ["ash", "oak", "fir"]])
def test_the_button_of_another_row_never_gets_the_click(show, after):
    tab = show(ROWS)
    tab.eval("names => { window.next = names; document.querySelector('input').focus() }", after)
    with pytest.raises(bl.InputError, match="got no click"):
        tab.click(".elm")
    assert tab.eval("deleted") == []


@pytest.mark.parametrize("change", ["go.remove()", "go.hidden = true", "go.disabled = true", "veil.hidden = false"])
def test_a_click_that_leaving_a_field_prevents_is_an_error(show, change):
    tab = show(f"""{LOG}<input onblur='{change}'><button id=go>Go</button>
        <div id=veil hidden style='position: fixed; inset: 0'></div>""")
    tab.type("input", "Ada")
    with pytest.raises(bl.InputError, match="got no click"):
        tab.click("#go")
    assert [each for each in tab.eval("heard") if each.startswith("click")] == []


def test_a_submit_button_that_the_press_covers_is_an_error(show):
    tab = show("""<form><button type=submit onmousedown='veil.hidden = false'>Send</button></form>
        <div id=veil hidden style='position: fixed; inset: 0'></div>""")
    with pytest.raises(bl.InputError, match="got no click"):
        tab.click("button")


ACTING_ON_PRESS = {
    "a menu that opens over it": "<input><button id=go onmousedown='acts++; veil.hidden = false'>Menu</button>",
    "an option that closes its list": "<input><p id=go role=option onmousedown='acts++; go.remove()'>Peru",
    "an option whose list closes on blur": "<input id=f onblur='go.hidden = true'><p id=go onmousedown='acts++; f.value = `Peru`'>Peru",
    "an option that redraws its list": "<input><div id=box onmousedown='acts++; box.innerHTML = box.innerHTML'><p id=go role=option>Peru",
    "a tab that moves": f"<input>{HINT}<p id=go role=tab onmousedown='acts++; ariaSelected = true; hint.hidden = false'>Two",
    "a field that opens a picker": "<input><input id=go onfocus='acts++; veil.hidden = false'>",
}  # fmt: skip


@pytest.mark.parametrize("kind", ACTING_ON_PRESS)
def test_a_control_that_acts_on_the_press_acts_once(show, kind):
    veil = "<div id=veil hidden style='position: fixed; inset: 0; z-index: 1'></div><script>acts = 0</script>"
    tab = show(veil + ACTING_ON_PRESS[kind])
    tab.eval("document.querySelector('input').focus()")
    tab.click("#go")
    assert tab.eval("acts") == 1


def test_a_field_that_acts_on_getting_the_focus_counts_as_clicked(show):
    tab = show("""<input id=f onfocus="blur(); cover.hidden = false">
    <div id=cover hidden style="position: fixed; inset: 0">Done</div>""")
    tab.click("#f")
    assert tab.text() == "Done"
