"""Real code editors and rich text. Each page gives what its library holds as `held()`."""

import pytest

import browserlab as bl

pytestmark = pytest.mark.slow

CODE_EDITORS = [
    "codemirror5",
    "codemirror5?setup=editable",
    "codemirror6",
    "codemirror6?setup=bare",
    "ace",
    "monaco",
    "monaco?setup=textarea",
]
RICH_TEXT = ["quill", "tiptap", "lexical", "trix", "jodit", "tinymce", "draft", "slate"]
BODY = bl.by(label="Body")
CODE = 'def f(a):\n    if (a["b"]):\n\t\treturn "<p>é 東京"\n\n\n  }  \nprin\n'
LETTER = "# Dear Ann,\n\n  - one  **two** _three_\n\n\n1. <b>Bob</b> 👩‍👩‍👧"
LONG = "\n".join(f"\tline_{index} = {index}" for index in range(2000))


def held(tab):
    tab.click("#notes")
    return tab.eval("held()")


@pytest.mark.parametrize("page", CODE_EDITORS + RICH_TEXT)
def test_text_is_replaced_added_to_and_emptied(form_page, page):
    tab = form_page(f"editors/{page}")
    text = CODE if page in CODE_EDITORS else LETTER
    steps = [(text, True, text), (" and\n\n**more**", False, f"{text} and\n\n**more**"), ("", True, "")]
    steps += [("Thanks, Ann.", True, "Thanks, Ann."), ("!", False, "Thanks, Ann.!"), ("a **b**", True, "a **b**")]
    for typed, clear, whole in steps:
        tab.type(BODY, typed, clear=clear)
        assert held(tab) == whole
        assert tab.text(BODY) == whole
        tab.expect(BODY, value=whole)


@pytest.mark.slow
@pytest.mark.parametrize("slowdown", [2, 3, 4])
def test_text_is_added_at_the_end_of_an_editor_that_hears_of_the_caret_late(form_page, slowdown):
    tab = form_page("editors/slate")
    tab.cdp("Emulation.setCPUThrottlingRate", rate=slowdown)
    tab.type(BODY, LETTER)
    assert held(tab) == LETTER
    tab.type(BODY, " and\n\n**more**", clear=False)
    assert held(tab) == f"{LETTER} and\n\n**more**"


@pytest.mark.parametrize("page", CODE_EDITORS + RICH_TEXT)
def test_an_editor_is_one_field_that_each_of_its_targets_fills(form_page, page):
    tab = form_page(f"editors/{page}")
    elements = tab.snapshot().elements
    editor, notes = (each for each in elements if each.role == "textbox")
    assert (editor.value, editor.states, notes.name) == ("old words", (), "Notes")
    assert [each.role for each in elements if each.name == "Body"] == ["iframe" if page == "tinymce" else "textbox"]
    tab.click(editor)
    for number, target in enumerate([editor, "#box", "label[for=box]"]):
        tab.type(target, f"one\n  {number}")
        assert held(tab) == f"one\n  {number}"
    assert tab.text("#box") == "one\n  2"


@pytest.mark.parametrize("page", CODE_EDITORS)
def test_lines_that_are_not_drawn_are_read_and_replaced(form_page, page):
    tab = form_page(f"editors/{page}{'&' if '?' in page else '?'}long")
    assert "line_1000" not in tab.text()
    drawn = next(each.value for each in tab.snapshot().elements if each.name == "Body")
    assert [line.strip() for line in drawn.split("\n")[:2]] == ["line_0 = 0", "line_1 = 1"]
    tab.click("#notes")
    assert tab.text("#box") == LONG
    tab.expect("#notes", state="focused")
    tab.type(BODY, "\nlast", clear=False)
    assert held(tab) == f"{LONG}\nlast"
    tab.type(BODY, LONG.upper())
    assert held(tab) == LONG.upper()


@pytest.mark.parametrize(
    "page",
    [f"{name}?setup=readonly" for name in ("codemirror5", "codemirror6", "ace", "monaco")]
    + ["codemirror6?setup=locked"],
)
def test_read_only_code_is_read_whole_and_not_changed(form_page, page):
    tab = form_page(f"editors/{page}&long")
    for force in (False, True):
        with pytest.raises((bl.NotActionableError, bl.InputError), match="read-only"):
            tab.type(BODY, "new", force=force, timeout=3)
    assert tab.text(BODY) == held(tab) == LONG


@pytest.mark.parametrize("name", ["quill", "tiptap", "tinymce", "draft", "slate"])
def test_read_only_rich_text_is_an_error(form_page, name):
    tab = form_page(f"editors/{name}?setup=readonly")
    with pytest.raises((bl.NotActionableError, bl.InputError), match=r"read-only|takes no text"):
        tab.type("#box", "new\nwords", timeout=2)
    assert held(tab) == "old words"


@pytest.mark.parametrize(("name", "left"), [("quill", "This is far too\nlong"), ("codemirror6", "old words")])
def test_a_length_limit_is_an_error_that_says_what_is_held(form_page, name, left):
    tab = form_page(f"editors/{name}?setup=limited")
    with pytest.raises(bl.InputError) as raised:
        tab.type(BODY, "This is far too\nlong for the editor.")
    assert held(tab) == left
    assert repr(left) in str(raised.value)


@pytest.mark.parametrize("page", ["codemirror5", "monaco", "quill", "tinymce"])
def test_fill_finds_an_editor_by_its_label(form_page, page):
    tab = form_page(f"editors/{page}")
    tab.fill({"Body": LETTER, "Notes": "urgent"})
    assert held(tab) == LETTER
