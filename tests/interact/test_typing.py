import datetime

import pytest

import browserlab as bl
from browserlab.interact.forms.text_comparison import agrees

TEXT = "Déjà vu, 東京 👩‍👩‍👧 ~`'\"<b>"

FIELDS = {
    "plain": ("<input id=f value=old>", TEXT, "f.value", TEXT),
    "lines": ("<textarea id=f onkeydown='event.key == `Enter` && this.remove()'>old</textarea>", "a\n\tb", "f.value", "a\n\tb"),
    "long": ("<textarea id=f></textarea>", "word " * 4000, "f.value", "word " * 4000),
    "number": ("<input id=f type=number value=3>", -12.5, "f.valueAsNumber", -12.5),
    "email": ("<input id=f type=email value=x@y>", "a@example.com", "f.value", "a@example.com"),
    "emptied": ("<input id=f value=old>", "", "f.value", ""),
    "rich text": ("<div id=f contenteditable><p>old</p><p><b>text</b></p></div>", TEXT, "f.innerText.trim()", TEXT),
    "date": ("<input id=f type=date>", datetime.date(2031, 4, 9), "f.value", "2031-04-09"),
    "date and time": ("<input id=f type=datetime-local>", datetime.datetime(2031, 4, 9, 7, 5), "f.value", "2031-04-09T07:05"),
    "range": ("<input id=f type=range>", 70, "f.value", "70"),
    "label": ("<label id=f>Name <input id=real></label>", "Ash", "real.value", "Ash"),
    "drawn placeholder": ("<div style='position: relative'><input id=f><span style='position: absolute; inset: 0'>Name</span></div>", "Ash", "f.value", "Ash"),
    "unlocks on focus": ("<input id=f readonly onfocus='this.readOnly = false'>", "Ash", "f.value", "Ash"),
    "upper-cased": ("<input id=f oninput='value = value.toUpperCase()'>", "ab1 2cd", "f.value", "AB1 2CD"),
    "grouped after four": ("<input id=f oninput='value = value.replace(/ /g, ``).replace(/(.{4})(?=.)/g, `$1 `)'>", "pt50000201", "f.value", "pt50 0002 01"),
    "late mask": ("<input id=f oninput='setTimeout(() => value = value.replace(/^(\\d{3})(\\d)/, `$1-$2`))'>", "5550199", "f.value", "555-0199"),
    "controlled, late": ("<input id=f oninput='const next = value; value = window.state ?? ``; setTimeout(() => value = state = next)'>", "hello world", "state", "hello world"),
}  # fmt: skip


def boxes(advance, attributes="maxlength=1"):
    script = f"<script>for (const box of f.children) box.oninput = () => {advance}</script>"
    return f"<div id=f>{f'<input size=1 {attributes}>' * 6}</div>{script}"


@pytest.mark.parametrize("kind", FIELDS)
def test_the_field_ends_up_holding_the_text(show, kind):
    html, text, reader, wanted = FIELDS[kind]
    tab = show(html)
    tab.type("#f", text)
    assert tab.eval(reader) == wanted


def test_each_character_is_a_trusted_key_and_the_value_is_read_back(show):
    tab = show(
        "<input id=f value=x><script>keys = []; onkeydown = e => keys.push([e.key, e.code, e.shiftKey, e.isTrusted])</script>"
    )
    assert tab.type("#f", "aB?", clear=False).value == "xaB?"
    assert tab.eval("keys") == [["a", "KeyA", False, True], ["B", "KeyB", True, True], ["?", "Slash", True, True]]


def test_a_mask_that_keeps_its_own_state_is_cleared_first(show):
    tab = show("/cases/keydown-mask.html")
    tab.type("#code", "111111")
    assert tab.type("#code", "407193").value == "40-71-93"


@pytest.mark.parametrize("attributes", ["maxlength=1", "", "maxlength=1 type=password", "maxlength=1 value=0"])
@pytest.mark.parametrize(
    "advance", ["box.value && box.nextSibling?.focus()", "box.value && setTimeout(() => box.nextSibling?.focus())"]
)
def test_a_code_split_into_boxes_gets_one_character_in_each(show, advance, attributes):
    tab = show(boxes(advance, attributes))
    tab.type("#f > :first-child", "4a7193")
    assert tab.eval("[...f.children].map(box => box.value)") == list("4a7193")


@pytest.mark.parametrize("event", ["oninput", "onkeydown"])
def test_no_key_lands_in_a_field_that_the_page_moves_the_focus_to(show, event):
    tab = show(f"<input id=f {event}='value.length > 3 && other.focus()'><input id=other>")
    with pytest.raises(bl.InputError, match="moved the focus away after 4"):
        tab.type("#f", "abcdefgh")
    assert tab.eval("[f.value, other.value]") == ["abcd", ""]
    assert tab.type("#other", "free again").value == "free again"


def test_a_password_goes_in_whole_and_only_its_length_comes_back(show):
    tab = show("<input id=f type=password oninput='other.focus()'><input id=other>")
    assert tab.type("#f", "plum-42").value == "•" * 7
    assert tab.eval("[f.value, other.value]") == ["plum-42", ""]


def test_a_code_that_submits_itself_reports_the_navigation(show, site):
    tab = show(f"<form action={site.page('')}><input id=f name=n oninput='value.length == 4 && form.submit()'></form>")
    assert tab.type("#f", "1234").url.endswith("?n=1234")


@pytest.mark.parametrize(
    ("html", "text", "error", "words"),
    [
        ("<input id=f maxlength=8>", "far too long", bl.InputError, "holds 'far too '. It takes 8"),
        ("<input id=f type=number>", "abc", bl.InputError, "holds ''"),
        ("<input id=f value=old oninput='value = `old`'>", "new", bl.InputError, "holds 'old'"),
        ("<input id=f value=old oninput='value = `old`'>", "", bl.InputError, "holds 'old'"),
        ("<input id=f value=old oninput='value = `old`'>", "ol", bl.InputError, "holds 'old'"),
        ("<input id=f readonly>", "x", bl.NotActionableError, "read-only"),
        ("<input id=f disabled>", "x", bl.NotActionableError, "disabled"),
        ("<input id=f><div style='position: fixed; inset: 0'></div>", "x", bl.NotActionableError, "covered"),
        ("<button id=f>Go</button>", "x", bl.NotActionableError, "takes no text"),
        ("<input id=f type=date>", "09/04/2031", bl.InvalidArgumentError, "2031-04-09"),
        ("<input id=f type=range>", 500, bl.InvalidArgumentError, "within its range"),
        ("<input id=f>", "a\n", bl.InvalidArgumentError, "submit=True"),
        ("<input id=f>", float("nan"), bl.InvalidArgumentError, "missing"),
        ("<input id=f>", None, bl.InvalidArgumentError, "missing"),
    ],
)
def test_text_that_does_not_go_in_is_an_error(show, html, text, error, words):
    with pytest.raises(error, match=words):
        show(html).type("#f", text, timeout=0)


@pytest.mark.parametrize(
    ("typed", "held", "same"),
    [
        ("5550199", "(555) 019-9", True),
        ("1234.5", "$1,234.50", True),
        ("1,234", "1234", True),
        ("12.5", "125", False),
        ("-4", "4", False),
        ("abc", "acb", False),
        ("hi 🌽", "hi", False),
        ("+-", "", False),
    ],
)
def test_formatting_is_allowed_and_loss_is_not(typed, held, same):
    assert agrees(typed, held) is same


def test_combinations_edit_and_move(show):
    tab = show(
        "<input id=a value=copy><input id=b><script>onkeydown = e => window.last = [e.key, e.ctrlKey, e.shiftKey]</script>"
    )
    tab.press("Control+A", target="#a")
    assert tab.eval("last") == ["a", True, False]
    for keys in ("ctrl+c", "Tab", "ControlOrMeta+v", "Shift+1", "+", "space", "Shift+a", "Left", "Backspace"):
        tab.press(keys)
    assert tab.eval("b.value") == "copy!+A"
    tab.press("Control+Shift++")
    assert tab.eval("last") == ["+", True, True]
    with pytest.raises(bl.InvalidArgumentError, match='Did you mean "Enter"'):
        tab.press("Entre")
