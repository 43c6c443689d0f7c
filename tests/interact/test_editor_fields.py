"""Editors and their mechanisms, on small pages. tests/inputs has the real libraries."""

import pytest

import browserlab as bl

# It draws three lines beside their numbers, closes brackets that are typed, and knows the usual keys.
CODE_EDITOR = """<label for=source>Query</label><textarea id=source hidden></textarea>
<div id=editor style="position: relative; overflow: hidden; height: 90px; font-family: monospace">
  <textarea id=keys style="position: absolute; opacity: 0; width: 1px; height: 1px"></textarea>
  <div id=numbers style="float: left; text-align: right; white-space: pre">1\n2\n3</div>
  <div id=lines style="white-space: pre; cursor: text"></div>
</div><input id=other aria-label=Other>
<script>
  code = "a\\n  b\\nc\\nd\\n\\te", from = 0, to = 0, limit = 100;
  const draw = () => lines.replaceChildren(...code.split("\\n").slice(0, 3).map(
    (line) => Object.assign(document.createElement("div"), { textContent: line })));
  const put = (text) => {
    code = (code.slice(0, from) + text + code.slice(to)).slice(0, limit), from = to = from + text.length;
    draw();
  };
  keys.onkeydown = (event) => {
    if (/Home|Up/.test(event.key)) from = to = 0;
    else if (/End|Down/.test(event.key)) to = code.length, from = event.shiftKey ? from : to;
    else if (event.key === "Backspace") put("");
    else if (event.key.length === 1) put(event.key === "(" ? "()" : event.key);
    return false;
  };
  keys.onpaste = (event) => (put(event.clipboardData.getData("text/plain")), false);
  keys.oncopy = (event) => (event.clipboardData.setData("text/plain", code.slice(from, to)), false);
  editor.onmousedown = () => (keys.focus(), false);
  draw();
</script>"""
LETTER = "Dear Ann,\n\n  one  two\n\tthree\nBob"


def test_a_code_editor_is_one_field_with_its_label_and_no_line_numbers(show):
    snapshot = show(CODE_EDITOR).snapshot()
    assert [(each.role, each.name, each.value) for each in snapshot.elements] == [
        ("textbox", "Query", "a\n  b\nc"),
        ("textbox", "Other", ""),
    ]
    assert "text:" not in str(snapshot)


@pytest.mark.parametrize("target", ["#editor", "#keys", "#source", "#lines", "label", bl.by(name="Query")], ids=str)
def test_each_part_of_a_code_editor_stands_for_it(show, target):
    tab = show(CODE_EDITOR)
    tab.type(target, "f(\r\n\t1)")
    tab.type(target, "\n\nend\n", clear=False)
    assert tab.eval("code") == "f(\n\t1)\n\nend\n"


def test_lines_that_are_not_drawn_are_read_and_the_focus_stays(show):
    tab = show(CODE_EDITOR)
    tab.click("#other")
    assert tab.text("#editor") == "a\n  b\nc\nd\n\te"
    tab.expect("#editor", value="a\n  b\nc\nd\n\te", text="a b c d e")
    tab.expect("#other", state="focused")


def test_an_editor_that_does_not_copy_is_not_read_in_part(show):
    tab = show(CODE_EDITOR + "<script>keys.oncopy = null</script>")
    with pytest.raises(bl.NotActionableError, match="all of its text"):
        tab.text("#editor")


def test_a_click_on_a_hidden_input_lands_on_its_editor(show):
    tab = show(CODE_EDITOR)
    tab.click(bl.by(role="textbox", name="Query"))
    tab.expect("#keys", state="focused")


@pytest.mark.parametrize("force", [False, True])
def test_a_length_limit_is_an_error(show, force):
    tab = show(CODE_EDITOR + "<script>limit = 5</script>")
    with pytest.raises(bl.InputError, match="took 5 of 8 characters: 'abcde'"):
        tab.type("#editor", "abcdefgh", force=force)


def test_text_that_the_page_takes_back_a_moment_later_is_an_error(show):
    tab = show("<div id=f contenteditable oninput='setTimeout(() => f.textContent = `old`, 150)'>old</div>")
    with pytest.raises(bl.InputError, match="still holds 'old'"):
        tab.type("#f", "one\ntwo")


def test_line_breaks_do_not_send_a_message(show):
    tab = show("<div id=f contenteditable onkeydown='event.key == `Enter` && this.remove()'><h1>old</h1></div>")
    tab.type("#f", LETTER)
    assert tab.text("#f") == LETTER
    assert tab.eval("f.children.length") >= 4


def test_plain_words_are_typed_key_by_key(show):
    tab = show("<div id=f contenteditable onkeypress='keys += event.key'></div><script>keys = ''</script>")
    tab.type("#f", "Hi @an")
    assert tab.eval("keys") == "Hi @an"


def test_what_a_paste_got_wrong_is_taken_away_before_the_next_way(show):
    tab = show("""<div id=f contenteditable><b>Kept</b></div><script>f.onpaste = (event) => {
        document.execCommand("insertText", false, event.clipboardData.getData("text/plain").replace(/\\n+/g, " "));
        return false;
    }</script>""")
    tab.type("#f", " one\n\ntwo", clear=False)
    assert tab.text("#f") == "Kept one\n\ntwo"
    assert tab.eval("f.querySelector('b').textContent").startswith("Kept")


@pytest.mark.parametrize("inside", ["<body contenteditable>old", "old<script>document.designMode = `on`</script>"])
def test_an_editor_in_a_frame_is_filled_by_its_frame_or_label(show, inside):
    tab = show(
        f"<label for=t>Body</label><textarea id=t hidden></textarea><div><iframe srcdoc='{inside}'></iframe></div>"
    )
    for target in ("iframe", "div", bl.by(label="Body")):
        tab.type(target, f"{LETTER} {target}")
        assert tab.text("iframe") == f"{LETTER} {target}"


def test_two_editors_keep_their_own_labels(show):
    tab = show("""<label for=a>First</label><textarea id=a hidden></textarea><div><div id=x contenteditable>1</div></div>
        <textarea id=b hidden></textarea><div><div id=y contenteditable>2</div></div><label for=b>Second</label>
        <label>Third <div id=z contenteditable>3</div></label>""")
    for label in ("First", "Second", "Third"):
        tab.type(bl.by(label=label), label.lower())
    assert tab.eval("[x, y, z].map((each) => each.textContent)") == ["first", "second", "third"]


def test_a_field_inside_an_editor_is_a_field_of_its_own(show):
    tab = show(CODE_EDITOR + "<script>editor.insertAdjacentHTML('afterbegin', '<input id=search>')</script>")
    tab.type("#search", "b")
    assert tab.eval("[search.value, code.length]") == ["b", 12]


def test_text_beside_an_editor_is_still_read(show):
    assert show("<main><h1>Post</h1><div contenteditable>words</div></main>").text("main") == "Post\nwords"


def test_an_error_does_not_quote_a_secret(show):
    tab = show("<div id=f contenteditable aria-label='API key' onpaste='return false'>old-key-1</div>")
    with pytest.raises(bl.InputError) as raised:
        tab.type("#f", "new-key-2", clear=False)
    assert "key-1" not in str(raised.value)


OWN_COVERS = {
    "its chosen text": "<input id=f><span style='position: absolute; inset: 0'>Peru</span>",
    "its chips": "<input id=f style='position: absolute'><div style='position: relative; height: 200px'>Red, Green</div>",
    "its label": "<div id=f role=combobox aria-labelledby=l>&nbsp;</div><b id=l style='position: absolute; inset: 0'>A</b>",
}
OTHER_COVERS = {
    "a veil": "<input id=f><span style='position: absolute; inset: 0'></span>",
    "a status": "<input id=f><span role=status style='position: absolute; inset: 0'>Saving</span>",
    "a panel": "<input id=f><p style='height: 200px'></p><span style='position: absolute; inset: 0'>Sign in</span>",
}


def covered_field(show, markup):
    return show(f"<div style='position: relative' onclick='window.clicked = true'>{markup}</div>")


@pytest.mark.parametrize("markup", OWN_COVERS.values(), ids=OWN_COVERS)
def test_a_field_is_not_covered_by_its_own_parts(show, markup):
    tab = covered_field(show, markup)
    assert "covered" not in str(tab.snapshot())
    tab.click("#f")
    assert tab.eval("window.clicked")


@pytest.mark.parametrize("markup", OTHER_COVERS.values(), ids=OTHER_COVERS)
def test_a_field_is_covered_by_anything_else(show, markup):
    with pytest.raises(bl.NotActionableError, match="covered"):
        covered_field(show, markup).click("#f", timeout=2)
