"""Checkboxes and switches that are drawn by hand, redrawn, or changed back."""

import time

import pytest

import browserlab as bl

TOPPINGS = """<div id=list></div><script>names = ['olives', 'leek', 'capers']; chosen = new Set(); clicks = 0;
    draw = () => list.innerHTML = names.map(name =>
      `<p><label><input type=checkbox class=${name} ${chosen.has(name) ? 'checked' : ''}> ${name}</label>`).join('');
    list.onchange = ({target}) => { clicks++; answer(target.className) }; draw()</script>"""


@pytest.mark.parametrize(
    "answer",
    [
        "chosen.add(name); draw()",
        "chosen.add(name); names.reverse(); names.unshift('ham'); draw()",
        "draw(); setTimeout(() => { chosen.add(name); draw() }, 100)",
        "chosen.add(name); names.shift(); draw()",
        "chosen.add(name); names[0] = 'ham'; draw()",
    ],
)
def test_a_box_is_found_again_after_a_redraw(show, answer):
    tab = show(f"{TOPPINGS}<script>answer = name => {{ {answer} }}</script>")
    tab.check(".olives" if "reverse" in answer or "shift()" in answer else ".leek")
    assert tab.eval("[chosen.size, clicks]") == [1, 1]


@pytest.mark.parametrize(
    "answer",
    [
        "draw()",
        "chosen.add('leek'); names.shift(); names.push('olives'); draw()",
        "setTimeout(draw, 150)",
        "list.innerHTML = 'Saving'; setTimeout(draw, 150)",
    ],
)
def test_a_box_that_is_redrawn_unchecked_is_an_error(show, answer):
    tab = show(f"{TOPPINGS}<script>answer = name => {{ {answer} }}</script>")
    with pytest.raises(bl.InputError, match="It is not checked now"):
        tab.check(".olives", timeout=2)
    assert tab.eval("clicks") == 1


def test_a_change_that_is_taken_back_after_a_request_is_an_error(show, site):
    def refuse(request):
        time.sleep(0.3)
        request.reply("{}", status=500)

    site.route(refuse, "/refused-topping")
    tab = show(f"{TOPPINGS}<script>answer = () => fetch('/refused-topping', {{method: 'POST'}}).then(draw)</script>")
    with pytest.raises(bl.InputError, match=r"answered 500\. It is not checked now"):
        tab.check(".leek")


TRACK = """<style>.track { display: inline-block; position: relative; width: 44px; height: 22px; background: gray }
    .track i, .pseudo::before { content: ''; position: absolute; left: 2px; top: 2px; width: 18px; height: 18px;
      background: white; transition: .1s }
    .x i, .x.pseudo::before, :checked + .pseudo::before { transform: translateX(22px) }</style><script>on = false</script>"""
FLIP = "onclick='on = this.classList.toggle(`x`)'"
DRAWN = {
    "a knob": f"<div id=f class=track {FLIP}><i></i></div>",
    "a generated knob": f"<div id=f class='track pseudo' {FLIP}></div>",
    "a button": f"<button id=f class=track {FLIP}><i></i></button>",
    "its words": f"<p><span id=f>Alerts</span> <span class=track {FLIP}><i></i></span>",
    "redrawn": "<p id=f onclick='on = !on; innerHTML = `<b class=\"track ${on ? `x` : ``}\"><i></i></b>`'><b class=track><i></i></b>",
    "beside a hidden input": "<p><input id=f type=checkbox hidden><b class='track pseudo' onclick='on = f.checked = !on'></b>",
    "a box beside a hidden input": "<p><input id=f type=checkbox hidden><b onclick='on = f.checked = !on'>☐</b>",
    "its input out of step": "<p><input id=f type=checkbox checked aria-checked=false hidden><b class=track onclick='f.ariaChecked = on = classList.toggle(`x`)'><i></i></b>",
}  # fmt: skip


@pytest.mark.parametrize("kind", DRAWN)
def test_a_switch_without_a_role_is_set_by_what_it_shows(show, kind):
    tab = show(TRACK + DRAWN[kind])
    for wanted in (False, True, True, False):
        tab.check("#f", wanted)
        assert tab.eval("on") is wanted


@pytest.mark.parametrize(
    "html", ["<button id=f>Save</button><input type=checkbox>", "<p id=f>Alerts</p><input type=checkbox>"]
)
def test_a_neighbour_of_a_box_is_not_taken_for_it(show, html):
    with pytest.raises(bl.NotActionableError, match="not a checkbox"):
        show(html).check("#f")


def nameless_radios(input_style):
    """The label hears the click, and the transparent input keeps its own clicks from it."""
    options = "".join(
        f"""<label onclick="event.preventDefault(); choose(this)" style="display: flex; position: relative">
          <input type=radio name="" id={size} onclick="event.stopPropagation()" {"checked" if size == "S" else ""}
            style="position: absolute; margin: 0; opacity: 0; {input_style}">
          <span style="position: relative; top: 4px; width: 18px; height: 18px; background: teal"></span>{size}</label>"""
        for size in "SML"
    )
    return f"""<div id=sizes>{options}</div><script>size = 'S'; choose = label => setTimeout(() => {{
      size = label.control.id; for (const each of [S, M, L]) each.checked = each.id === size }})</script>"""


@pytest.mark.parametrize("action", ["check", "click"])
def test_a_transparent_radio_is_not_pressed_where_it_sticks_out(show, action):
    tab = show(nameless_radios(""))
    getattr(tab, action)("#L")
    tab.wait(js="size === 'L'")


@pytest.mark.slow
def test_a_radio_is_not_confirmed_while_another_of_its_group_is_checked(show):
    tab = show(nameless_radios("z-index: 1"))
    for _ in range(2):
        with pytest.raises(bl.InputError, match="along with another of its group"):
            tab.check("#L", timeout=2)


def test_a_checked_radio_of_another_group_is_no_objection(show):
    tab = show("""<div><input type=radio id=post><input type=radio>
      <div><input type=radio checked><input type=radio></div></div>""")
    tab.check("#post")
    assert tab.eval("post.checked")


ROUND_SWITCH = """<div id=wrapper role=checkbox aria-checked=false style="width: 48px; height: 28px">
  <input type=checkbox id=inner onchange="wrapper.ariaChecked = checked"
    style="appearance: none; display: block; margin: 0; width: 100%; height: 100%; border-radius: 30px"></div>"""


@pytest.mark.parametrize("action", ["check", "click"])
def test_a_wrapper_that_a_control_fills_is_pressed_in_its_middle(show, action):
    tab = show(ROUND_SWITCH)
    getattr(tab, action)("#wrapper")
    assert tab.eval("inner.checked")


CUSTOM_RADIOS = """<div role=radiogroup aria-label=Size>
  <x-radio id=S></x-radio><label for=S>Small</label><x-radio id=L></x-radio><label for=L>Large</label>
  <x-radio id=X></x-radio><label for=X>Sold out</label></div>
<style>x-radio { display: inline-block; width: 20px; height: 20px; background: teal }</style>
<script>choose = id => { size = id; for (const each of [S, L, X]) each.internals.ariaChecked = each.id === id };
customElements.define('x-radio', class extends HTMLElement {
  static formAssociated = true;
  internals = Object.assign(this.attachInternals(), {role: 'radio'});
  connectedCallback() { this.onclick = () => this.id === 'X' || choose(this.id) }
}); choose('S')</script>"""


def test_radios_whose_role_is_in_their_internals_are_chosen_and_read_back(show, request):
    tab = show(CUSTOM_RADIOS)
    if request.node.callspec.id == "relayed":  # The extension does not relay the accessibility tree.
        with pytest.raises(bl.NotActionableError, match="Use click"):
            tab.check("#L", timeout=2)
        return
    tab.check(bl.by(label="Large"))
    assert tab.eval("size") == "L"
    tab.select(bl.by(label="Size"), "Small")
    assert tab.eval("size") == "S"
    tab.eval("choose('L')")
    tab.fill({"Size": "Small"})
    assert tab.eval("size") == "S"
    with pytest.raises(bl.InputError, match="did not change it"):
        tab.check("#X", timeout=2)
