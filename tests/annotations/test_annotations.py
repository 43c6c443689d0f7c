import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import browserlab as bl
from browserlab.annotations.annotations import Annotations
from browserlab.annotations.markdown import to_markdown

PINK, GREY = (216, 27, 96), (138, 138, 138)
BUTTON = "<button id=pay style='position: absolute; left: 100px; top: 100px; width: 200px; height: 60px'>Pay</button>"


@pytest.fixture
def notes(lab):
    yield lab.annotations
    lab.annotations.clear()


def until(tab, condition):
    for _ in range(200):
        if condition():
            return
        tab.wait(seconds=0.05)
    assert condition()


def drawn(tab, colour):
    """The box around all that has a colour, in the tab's picture."""
    import numpy as np

    ys, xs = np.nonzero((np.asarray(tab.screenshot().to_image()) == colour).all(axis=2))
    return (int(xs.max()), int(ys.max())) if len(xs) else None


def point_at(tab, x, y):
    """As a person in the browser's own window does."""
    for kind in ("mouseMoved", "mousePressed", "mouseReleased"):
        tab.cdp("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)


def test_an_annotation_holds_what_is_needed_to_find_and_fix_the_element(show, notes):
    tab = show(f"<title>Basket</title><main><p>Two kettles.</p>{BUTTON}</main><style>#pay {{ color: #eee }}</style>")
    note = notes.add(tab, bl.by(name="Pay"), "Too pale")
    assert (note.number, note.note, note.status, note.tab, note.url) == (1, "Too pale", "draft", tab.id, tab.url)
    assert (note.title, note.tag, note.role, note.name, note.text) == ("Basket", "button", "button", "Pay", "Pay")
    assert (note.selector, note.xpath) == ("#pay", "/html[1]/body[1]/main[1]/button[1]")
    assert (note.attributes["id"], note.styles["color"], note.box) == ("pay", "rgb(238, 238, 238)", (100, 100, 200, 60))
    assert "Two kettles." in note.nearby
    assert note.html.startswith('<button id="pay"')
    assert notes.compare(1).before.to_image().size == (248, 108)
    assert notes.to_frame()[["number", "note", "gone"]].to_numpy().tolist() == [[1, "Too pale", False]]
    assert notes.to_lines() == f'#1 draft: "Too pale" on button "Pay" at "#pay" in {tab.url}'


def test_every_selector_and_xpath_finds_its_element_alone(show, notes):
    tab = show("""<ul><li><b class=x>a</b><b class=x>b</b><li><b class="x 1:2">c</b></ul><b id=twin>d</b><b id=twin>e</b>
        <form><input name=id><b id='a"b]'>f</b></form><svg><a><text y=20 class=x>g</text></a></svg>""")
    for letter in "abcdefg":
        note = notes.add(tab, bl.by(text=letter))
        found = tab.eval(
            """(css, path) => [[...document.querySelectorAll(css)].map(each => each.textContent),
                               document.evaluate(path, document, null, 9).singleNodeValue.textContent]""",
            note.selector,
            note.xpath,
        )
        assert found == [[letter], letter]


def test_no_secret_of_a_field_is_kept(show, notes, lab):
    tab = show("""<form id=f><input type=password id=p value=preset-secret data-token=tok-secret aria-label=Password>
        <input type=hidden name=csrf value=hidden-secret><input id=c autocomplete=cc-number aria-label=Card>
        <a href="/x?token=url-secret">Link</a></form>""")
    tab.type("#p", "typed-secret")
    tab.type("#c", "4111111111111111")
    for target in ("#p", "#f", "#c", "a"):
        notes.add(tab, target)
    kept = notes.to_markdown() + "".join(path.read_text() for path in (lab.home / "annotations").glob("*.json"))
    assert not re.findall(r"\w+-secret|4111", kept)
    card = notes.compare(3).before.to_image()
    assert len(card.crop((30, 30, 120, 40)).getcolors()) == 1


@pytest.mark.slow
def test_a_badge_follows_layout_returns_after_a_reload_and_greys_when_its_element_goes(show, notes, site):
    tab = show(f"{BUTTON}<style>div, browserlab-overlay, [popover] {{ display: none !important }}</style>")
    before, url = tab.snapshot().text, tab.url
    notes.add(tab, "#pay")
    assert drawn(tab, PINK) == (301, 161)
    assert tab.snapshot().text == before
    tab.click("#pay")
    tab.eval("pay.style.top = '300px'")
    until(tab, lambda: drawn(tab, PINK) == (301, 361))
    tab.goto(site.page(BUTTON))
    assert drawn(tab, PINK) is None
    tab.goto(url)
    until(tab, lambda: drawn(tab, PINK) == (301, 161))
    tab.eval("pay.remove()")
    until(tab, lambda: notes.to_frame()["gone"].all())
    assert (drawn(tab, PINK), bool(drawn(tab, GREY))) == (None, True)
    notes.delete(1)
    assert tab.eval("document.querySelector('browserlab-overlay')") is None


@pytest.mark.slow
def test_clicks_in_the_window_pin_across_tabs_and_frames_and_never_reach_the_page(lab, site, notes):
    clickable = BUTTON.replace("id=pay", "id=pay onclick='document.title = 1' onpointerdown='document.title = 1'")
    first = lab.open(site.page(f"<title>0</title>{clickable}<div style='height: 3000px'></div>"))
    frame = f"<body style='margin: 0'><iframe src={site.cross_site(BUTTON)} width=600 height=400 style='border: 0; margin: 50px'>"
    second = lab.open(site.page(frame))
    for count, (tab, point) in enumerate([(first, (200, 130)), (second, (250, 180))], 1):
        tab.annotate()
        point_at(tab, *point)
        until(tab, lambda count=count: len(notes) == count)
        tab.cdp("Input.insertText", text=f"Note {count}")
        tab.cdp("Input.dispatchKeyEvent", type="keyDown", key="Enter")
        until(tab, lambda count=count: notes[count].note == f"Note {count}")
    assert [(each.number, each.tab, bool(each.frame_url)) for each in notes] == [
        (1, first.id, False),
        (2, second.id, True),
    ]
    assert notes[2].box == (100, 100, 200, 60)
    second.annotate(False)
    second.reload()
    until(second, lambda: drawn(second, PINK) == (351, 211))

    first.cdp("Input.dispatchMouseEvent", type="mouseWheel", x=500, y=500, deltaX=0, deltaY=40)
    first.wait(js="scrollY == 40")
    assert first.title == "0"
    first.annotate(False)
    first.click("#pay")
    assert first.title == "1"


def test_a_double_click_pins_once_and_escape_takes_the_pin_back(lab, site, notes):
    tab = lab.open(site.page(f"{BUTTON}<h1>Basket</h1>"))
    tab.annotate()

    def write(text, key):
        tab.cdp("Input.insertText", text=text)
        tab.cdp("Input.dispatchKeyEvent", type="keyDown", key=key)

    for text in ("", "Never mind"):
        point_at(tab, 40, 30)
        write(text, "Escape")
    point_at(tab, 200, 130)
    point_at(tab, 201, 130)
    write("Too pale", "Enter")
    until(tab, lambda: any(each.note for each in notes))
    assert [(each.number, each.name, each.note) for each in notes] == [(1, "Pay", "Too pale")]


def test_code_is_told_that_a_click_would_only_pin(lab, site, notes):
    tab = lab.open(site.page(BUTTON))
    tab.annotate()
    with pytest.raises(bl.NotActionableError, match=r"annotate\(False\)"):
        tab.click("#pay", timeout=0)
    assert len(notes) == 0


def test_an_element_in_a_closed_shadow_root_is_found_again(show, notes):
    tab = show(
        f"<div id=host></div><script>host.attachShadow({{mode: 'closed'}}).innerHTML = {json.dumps(BUTTON)}</script>"
    )
    assert notes.add(tab, bl.by(name="Pay")).selector == "#host >>> #pay"
    tab.reload()
    until(tab, lambda: drawn(tab, PINK) == (301, 161))


def test_statuses_and_the_pictures_before_and_after_a_fix(show, notes):
    tab = show(f"{BUTTON}<h1>Title</h1>")
    notes.add(tab, "#pay", "Make it red")
    notes.add(tab, "h1")
    notes.submit()
    notes.retract(2)
    notes.edit(2, "Fine")
    assert [(each.status, each.note) for each in notes] == [("submitted", "Make it red"), ("draft", "Fine")]
    assert not notes.compare(1).after.diff(notes.compare(1).before)
    tab.eval("pay.style.background = 'red'")
    fixed = notes.resolve(1)
    assert (fixed.annotation.status, fixed.after.to_image().getpixel((50, 50))) == ("resolved", (255, 0, 0))
    assert fixed.before.to_image().getpixel((50, 50)) != (255, 0, 0)
    tab.eval("document.querySelector('h1').remove()")
    assert notes.compare(2).after is None


def test_a_later_lab_has_the_notes_and_refuses_a_newer_format(new_lab, site):
    first = new_lab()
    note = first.annotations.add(first.open(site.page(BUTTON)), "#pay", "Keep 茶")
    first.close()
    assert list(new_lab().annotations) == [note]
    path = first.home / "annotations/1.json"
    path.write_text(newer := json.dumps(json.loads(path.read_text()) | {"format": 2}))
    with pytest.raises(bl.StorageError, match="newer browserlab"):
        new_lab().annotations.edit(1, "Lost")
    assert path.read_text() == newer


def test_bad_arguments_name_themselves_and_change_nothing(show, notes):
    tab = show(BUTTON)
    notes.add(tab, "#pay")
    with pytest.raises(bl.NotFoundError, match="no annotation 7"):
        notes.delete(1, 7)
    with pytest.raises(bl.InvalidArgumentError, match="20,000"):
        notes.add(tab, "#pay", "x" * 20_001)
    with pytest.raises(bl.InvalidArgumentError, match="open tab"):
        notes.add("#pay", "A note")
    with pytest.raises(bl.StorageError, match="format line"):
        notes.from_markdown("# Notes")
    assert len(notes) == 1


@pytest.mark.slow
def test_highlight_frames_an_element_for_a_while(show):
    tab = show(f"<div style='height: 2000px'></div><div style='position: relative; height: 300px'>{BUTTON}</div>")
    tab.highlight("#pay", seconds=2)
    assert drawn(tab, (230, 81, 0))
    tab.wait(js="!document.querySelector('browserlab-overlay')")


TRICKY = st.lists(
    st.sampled_from(["```", "````json\n", "\n```note\n", "\r", "\n", "\r\n", "## 2", "\ud800", "-->", " "]) | st.text()
).map("".join)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(TRICKY, TRICKY), max_size=3))
@pytest.mark.slow
def test_markdown_parses_back_whatever_a_note_or_a_page_holds(texts):
    fields = ("time", "tab", "url", "title", "tag", "role", "name", "selector", "xpath", "text", "nearby", "html")
    annotations = [
        bl.Annotation(number=at, note=note, box=(1, 2.5, 3, 4), attributes={page: page}, **dict.fromkeys(fields, page))
        for at, (note, page) in enumerate(texts, 1)
    ]
    markdown = to_markdown(annotations).encode().decode()
    assert Annotations.from_markdown(markdown) == annotations
    assert Annotations.from_markdown("\ufeff" + markdown.replace("\n", "\r\n")) == annotations
    assert all(len(each.line.splitlines()) == 1 for each in annotations)


@pytest.mark.slow
def test_notes_go_to_their_own_pins_across_frames_and_past_a_focus_trap(lab, site, notes):
    trap = "<input id=q><script>addEventListener('focusin', () => q.focus(), true)</script>"
    frame = f"<iframe src={site.cross_site(BUTTON)} width=600 height=400 style='position: absolute; left: 500px; top: 0; border: 0'></iframe>"
    tab = lab.open(site.page(BUTTON + trap + frame))
    tab.annotate()
    for count, x in enumerate([700, 200, 700], 1):
        point_at(tab, x, 110)
        until(tab, lambda count=count: len(notes) == count)
        tab.cdp("Input.insertText", text=f"Note {count}")
    tab.annotate(False)
    until(tab, lambda: [each.note for each in notes] == ["Note 1", "Note 2", "Note 3"])
    assert tab.eval("q.value") == ""


def test_a_neighbour_is_not_taken_for_an_element_that_has_gone(show, notes):
    rows = "".join(f"<li>{name} <button>Delete</button>" for name in ("Kettle", "Mug", "Tray"))
    tab = show(f"<ul>{rows}</ul><div><p>Intro<p>Teh typo<p>End</div>")
    notes.add(tab, bl.by(name="Delete", nth=1))
    notes.add(tab, bl.by(text="Teh typo"))
    tab.eval("['li', 'p'].forEach(tag => document.querySelectorAll(tag)[1].remove())")
    until(tab, lambda: notes.to_frame()["gone"].all())
    assert [notes.compare(number).after for number in (1, 2)] == [None, None]


def test_frames_at_one_address_keep_their_own_badges(show, notes):
    tab = show("".join(f"<iframe srcdoc='<button>{name}</button>'></iframe>" for name in ("One", "Two", "Three")))
    notes.add(tab, bl.by(name="Two"))
    tab.reload()
    marked = "[0, 1, 2].map(at => !!frames[at].document.querySelector('browserlab-overlay'))"
    until(tab, lambda: tab.eval(marked) == [False, True, False])
    assert not notes.compare(1).after.diff(notes.compare(1).before)


def test_a_badge_ignores_the_pages_zoom_and_goes_when_the_store_is_cleared(show, notes, lab):
    tab = show(f"<style>html {{ zoom: 1.5 }}</style>{BUTTON}")
    notes.add(tab, "#pay", "half an emoji: \ud83d")
    assert drawn(tab, PINK) == (451, 241)
    assert "?" in (repr(notes) + notes[1]._repr_html_()).encode().decode()
    issue = f'```json\n{{"mine": 1}}\n```\n{notes.to_markdown()}```json\n[]\n```\n'
    assert notes.from_markdown(issue) == list(notes)
    lab.clear_stored("annotations")
    assert drawn(tab, PINK) is None


def test_secrets_in_editors_names_and_handlers_are_not_kept(show, notes):
    tab = show("""<form id=f><div id=c contenteditable role=textbox aria-label=Password>edit-secret</div>
        <a href=/ onclick="login({password: 'code-secret'})">http://localhost/r?token=link-secret</a></form>""")
    for target in ("#c", "#f", "a"):
        notes.add(tab, target)
    assert not re.findall(r"\w+-secret", notes.to_markdown())
