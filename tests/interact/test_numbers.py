import decimal

import pytest

import browserlab as bl
from browserlab.interact.forms.number_parsing import readings

CLAMPS = "value = Math.min(value, 100)"
TILL = "<input id=f inputmode=decimal oninput='value = (value.replace(/\\D/g, ``) / {}).toFixed({})'>"
SUGGESTS = """<input id=f oninput="setTimeout(() => hints.hidden = false, 100)" onblur="hints.hidden = true">
<ul id=hints hidden style="position: absolute; margin: 0; padding: 0; background: white"><li>94103<li>94104</ul>"""


@pytest.mark.parametrize("number", [250, "250"])
@pytest.mark.parametrize(
    "html",
    [
        f"<input id=f onblur='{CLAMPS}'>",
        f"<input id=f type=number onchange='{CLAMPS}'>",
        f"<input id=f onblur='setTimeout(() => {CLAMPS}, 150)'>",
        f"<input id=f onchange='fetch(location.href).then(answer => answer.text()).then(() => {CLAMPS})'>",
        "<input id=f onchange='setTimeout(() => outerHTML = `<input value=100>`)'>",
    ],
    ids=["on leaving", "on change", "after a timer", "after a request", "in a new field"],
)
def test_a_number_that_the_page_cuts_is_an_error(show, html, number):
    with pytest.raises(bl.InputError, match="holds '100'"):
        show(html).type("#f", number)


@pytest.mark.parametrize(("decimals", "held"), [(2, "0.25"), (3, "0.025")])
def test_a_mask_that_fills_from_the_right_needs_all_decimals(show, decimals, held):
    tab = show(TILL.format(10**decimals, decimals))
    with pytest.raises(bl.InputError, match=f"holds '{held}'.*all of its decimals"):
        tab.type("#f", 25)
    tab.type("#f", f"{25:.{decimals}f}")
    assert float(tab.eval("f.value")) == 25


@pytest.mark.parametrize(
    ("html", "words"),
    [
        ("<input id=f type=number max=100>", "outside its range"),
        ("<input id=f onblur='ariaInvalid = value > 100'>", "marks as invalid"),
    ],
)
def test_a_number_that_stays_but_is_refused_is_an_error(show, html, words):
    tab = show(html)
    with pytest.raises(bl.InputError, match=f"holds '250'.*{words}"):
        tab.type("#f", 250)
    assert tab.type("#f", 25).value == "25"


@pytest.mark.parametrize(
    "html", ["<form novalidate><input id=f type=number max=100></form>", "<input id=f aria-invalid=true>"]
)
def test_a_number_is_left_to_a_form_or_server_that_will_check_it(show, html):
    assert show(html).type("#f", 250).value == "250"


def test_thousands_are_not_taken_for_decimals(show):
    with pytest.raises(bl.InputError, match=r"holds '1\.234'"):
        show(TILL.format(1000, 3)).type("#f", 1234)


def test_a_number_may_be_written_anew_and_keeps_the_focus(show):
    tab = show("<input id=f onchange='value = Number(value).toLocaleString(`de`, {minimumFractionDigits: 2}) + ` €`'>")
    assert tab.type("#f", decimal.Decimal("1234.5")).value == "1.234,50 €"
    assert tab.eval("document.activeElement.id") == "f"


def test_a_cut_number_is_not_submitted(show):
    tab = show(f"<form onsubmit='window.sent = true; return false'><input id=f type=number onblur='{CLAMPS}'></form>")
    with pytest.raises(bl.InputError, match="holds '100'"):
        tab.type("#f", 250, submit=True)
    assert tab.eval("window.sent") is None
    tab.type("#f", 25, submit=True)
    assert tab.eval("window.sent")


@pytest.mark.parametrize("text", ["941", 941, "San"])
def test_suggestions_stay_open(show, text):
    tab = show(SUGGESTS)
    tab.type("#f", text)
    tab.expect("#hints", state="visible")
    assert tab.eval("document.activeElement.id") == "f"


def test_an_open_edit_of_a_cell_is_not_ended(show):
    tab = show("<div role=gridcell><input type=number onblur='remove()'></div>")
    tab.click("input")
    tab.type("input", 7)
    assert tab.eval("document.activeElement.value") == "7"


def test_force_still_reads_back(show):
    tab = show("<input id=f maxlength=3><div style='position: fixed; inset: 0'></div>")
    assert tab.type("#f", "abc", force=True).value == "abc"
    with pytest.raises(bl.InputError, match="holds 'far'"):
        tab.type("#f", "far too long", force=True)


def test_a_slider_without_a_role_or_keys_is_dragged_to_the_number_beside_it(show):
    tab = show("""<p>Step 2 of 3 <output id=shown>10</output>
    <div id=f style="position: relative; width: 300px; height: 8px; background: silver">
      <div id=grip style="position: absolute; left: 30px; margin-left: -8px; width: 16px; height: 16px"></div></div>
    <script>onpointermove = ({buttons, x}) => {
      if (buttons) shown.value = Math.round((x - f.offsetLeft) / 3), grip.style.left = `${shown.value * 3}px`
    }</script>""")
    assert tab.type("#f", 83).value == tab.eval("shown.value") == "83"


@pytest.mark.slow
def test_a_slider_whose_input_is_clipped_away_takes_a_positions_name(show):
    tab = show("""<div style="width: 20px; height: 20px; background: teal">
      <input id=f type=range max=2 value=1 aria-valuetext=M style="position: absolute; clip: rect(0, 0, 0, 0)"
        oninput="ariaValueText = 'SML'[value]"></div>""")
    assert tab.type("#f", "s").value == "S"
    assert tab.eval("f.value") == "0"
    with pytest.raises(bl.InputError, match=r"now holds 'S'. It offers \['S', 'M', 'L'\]"):
        tab.type("#f", "XL")


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("$1,250.50", ["1250.5"]),
        ("1 250,5 kg", ["1250.5"]),
        ("1,250", ["1250", "1.25"]),
        ("0.250", ["0.25"]),
        ("12,34,567", ["1234567"]),
        ("(3)", ["-3"]),
        ("555-0199", []),
        ("4111 1111", []),
        ("", []),
    ],
)
def test_a_shown_number_has_its_readings(text, numbers):
    assert readings(text) == set(map(decimal.Decimal, numbers))


def test_a_slider_with_its_role_on_the_track_and_its_value_on_a_wrapper_is_dragged(show):
    tab = show("""<div id=wrapper aria-valuetext=10>
      <div id=f role=slider style="position: relative; width: 300px; height: 16px; background: silver">
      <div id=grip style="position: absolute; left: 30px; margin-left: -8px; width: 16px; height: 16px"></div></div></div>
    <script>grip.onpointerdown = () => onpointermove = ({buttons, x}) => {
      if (!buttons) return;
      wrapper.ariaValueText = Math.round((x - f.offsetLeft) / 3);
      grip.style.left = `${wrapper.ariaValueText * 3}px`;
    }</script>""")
    assert tab.type("#f", 35).value == tab.eval("wrapper.ariaValueText") == "35"
