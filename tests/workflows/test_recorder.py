import json
from urllib.parse import parse_qs

import pytest

import browserlab as bl
from tests.everyday import until

# The stand-in for a person sends input with tab.cdp, which a recording names as a call that it has no step for.
pytestmark = pytest.mark.filterwarnings("ignore:These calls are not in the recording. cdp")

FORM = """<form action="{done}"><label for={a}>Name</label><input id={a} name={a} class={b}>
<label for={b}>Size</label><select id={b} name={b}><option>S<option>M</select>
<label><input type=checkbox id={c} name={c}> Wrap</label><span>Town</span><input name={d} class={d}>
<button id=go{a} class={c}><b>Send</b></button></form>"""
RENAMED = """<main><form action="{done}"><div><span>Town</span><input name={d} class=q1></div>
<div><label><input type=checkbox id=x7 name={c}> Wrap</label></div><button id=x9 class=q2>Send</button>
<div><label for=x8>Size</label><select id=x8 name={b}><option>M<option selected>S</select></div>
<div><label for=x6>Name</label><input id=x6 name={a} class=q3></div></form></main>"""


class PersonInput:
    """A person at the browser's window: input that the gate does not know as an action."""

    def __init__(self, tab):
        self.tab = tab

    def click(self, target, count=1):
        box = self.tab.inspect(target).box
        place = {"x": box.x + box.width / 2, "y": box.y + box.height / 2, "button": "left"}
        for at in range(count):
            for kind in ("mousePressed", "mouseReleased"):
                self.tab.cdp("Input.dispatchMouseEvent", type=kind, clickCount=at + 1, **place)

    def keys(self, *keys):
        codes = {"Enter": 13, "Backspace": 8, "ArrowDown": 40, "Tab": 9}
        for key in keys:
            text = {"text": key} if len(key) == 1 else {"text": "\r"} if key == "Enter" else {}
            for kind in ("keyDown", "keyUp"):
                self.tab.cdp(
                    "Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=codes.get(key, 0), **text
                )


def words(workflow):
    return workflow.to_frame()["words"].tolist()


@pytest.fixture(params=["shared_lab", "relayed_lab"])
def any_lab(request):
    lab = request.getfixturevalue(request.param)
    yield lab
    for tab in lab.tabs():
        tab.close()


@pytest.mark.parametrize("actor", ["person", "code"])
@pytest.mark.slow
def test_a_recording_replays_after_ids_classes_and_order_have_changed(any_lab, site, actor):
    names = {"done": site.page("Sent"), "a": "n", "b": "s", "c": "w", "d": "t"}
    tab = any_lab.open(url := site.page(FORM.format(**names)))
    with tab.record() as recording:
        if actor == "person":
            person_input = PersonInput(tab)
            person_input.click("#n")
            person_input.keys(*"Adx", "Backspace", "a", "Tab", "ArrowDown")
            person_input.click("#w")
            person_input.click(".t")
            person_input.keys(*"Graz")
            person_input.click("b")
            tab.wait(text="Sent")
        else:
            tab.type("#n", "Ada"), tab.select("#s", "M"), tab.check("#w"), tab.type(".t", "Graz"), tab.click("b")
            tab.wait(text="Sent")
    assert words(recording.workflow)[:5] == [
        f"Go to {url}",
        'Type "Ada" into the field "Name"',
        'Choose "M" from the list "Size"',
        'Tick the checkbox "Wrap"',
        'Type "Graz" into the field after "Town"',
    ]
    site.page(RENAMED.format(**names), url.removeprefix(site.url))
    workflow = recording.workflow.parameterize()
    result = any_lab.run(workflow, {"name": "Bo & Co", "size": "M", "town": "Brno"}, tab=tab)
    assert result.ok, result.error
    assert tab.url == f"{names['done']}?t=Brno&w=on&s=M&n=Bo+%26+Co"


@pytest.mark.parametrize("actor", ["person", "code"])
@pytest.mark.slow
def test_it_follows_navigations_frames_and_new_tabs(lab, run, site, actor):
    entries = []
    note = site.route(lambda request: request.reply(entries.append(request.path.partition("=")[2]) or "Noted"))
    popup = site.page(f"<form action={note}><input name=a aria-label=Last></form>")
    framed = site.cross_site(f"<form action={note}><input name=a aria-label=Inner></form>")
    second = site.page(f"<iframe src={framed}></iframe><a href={popup} target=_blank>More</a>")
    tab = lab.open()
    with tab.record() as recording:
        tab.goto(site.page(f"<a href={second}>Next</a>"))
        if actor == "person":
            PersonInput(tab).click("a")
            until(lambda: tab.url == second and tab.find("Inner"))
            until(
                lambda: (
                    PersonInput(tab).click(bl.by(name="Inner")) or "focused" in tab.inspect(bl.by(name="Inner")).states
                )
            )
            PersonInput(tab).keys(*"in", "Enter")
            until(lambda: entries)
            PersonInput(tab).click("a")
            opened = until(lambda: next((each for each in lab.tabs() if each.url == popup and each.find("Last")), None))
            PersonInput(opened).click("input")
            PersonInput(opened).keys(*"out", "Enter")
        else:
            tab.click("a")
            tab.type(bl.by(name="Inner"), "in", submit=True)
            tab.click("a").popup.type("input", "out", submit=True)
        until(lambda: len(entries) == 2)
    assert words(recording.workflow)[1:] == [
        'Click the link "Next"',
        'Type "in" into the field "Inner", and press Enter',
        'Click the link "More"',
        'Go to tab "2"',
        'Type "out" into the field "Last", and press Enter',
    ]
    run(recording.workflow, tab=lab.open())
    assert entries == ["in", "out"] * 2


@pytest.mark.parametrize("actor", ["person", "code"])
@pytest.mark.slow
def test_a_password_becomes_a_reference_and_the_login_runs_once(new_lab, shop, tmp_path, actor):
    tab = (lab := new_lab()).open(f"{shop.url}/login")
    with pytest.warns(bl.BrowserlabWarning, match="lab.secrets.add"), tab.record() as recording:
        if actor == "person":
            PersonInput(tab).click("[name=username]")
            PersonInput(tab).keys(*"clerk", "Tab", *shop.password, "Enter")
            until(lambda: tab.url.endswith("/orders"))
        else:
            tab.type("[name=username]", "clerk")
            tab.type("[type=password]", shop.password, submit=True)
        tab.goto(f"{shop.url}/news")
        tab.type(bl.by(label="Title"), "Sale", submit=True)
    saved = recording.workflow.parameterize(title="Sale").save(tmp_path / "a.json").read_text()
    assert shop.password not in saved
    assert json.loads(saved)["setup"][1]["then"][1]["value"] == "127.0.0.1 clerk"
    other = new_lab(home=tmp_path / "other")
    assert "127.0.0.1 clerk" in other.run(tmp_path / "a.json", {"title": "x"}).error
    other.secrets.add("127.0.0.1 clerk", origin=shop.url, password=shop.password, persist=False)
    assert other.run(tmp_path / "a.json", rows=[{"title": "A"}, {"title": "B"}]).ok
    assert [title for title, _ in shop.news] == ["B", "A", "Sale"]
    assert not [each for each in lab.home.rglob("*.json*") if shop.password in each.read_text()]


def test_only_calls_that_worked_are_steps_and_checks_and_tables_are_kept(show, run):
    tab = show("<ul><li>Pot <button>Edit</button><li>Mug <button onclick=\"out.append('mug')\">Edit</button></ul>"
               "<p id=out></p><table><tr><th>a</table><table id=b><tr><th>n<tr><td>7</table>")  # fmt: skip
    with pytest.warns(bl.BrowserlabWarning, match="not in the recording: eval"), tab.record() as recording:
        with pytest.raises(bl.NotFoundError):
            tab.click("#none", timeout=0)
        with bl.acting_as("agent"):
            tab.click(tab.find("Edit")[1])
        tab.eval("1")
        tab.expect("#out", text="mug")
        tab.table("#b")
    assert words(recording.workflow)[1] == 'Click the button "Edit" beside "Mug"'
    assert [each.kind for each in recording.workflow.steps] == ["navigate", "action", "assert", "extract"]
    assert run(recording.workflow)["rows1"]["n"].tolist() == [7]


def test_double_clicks_and_a_dialog_s_answer_are_kept(show):
    tab = show("<button ondblclick=\"window.answers ??= [confirm('Sure?')]\">Open</button>")
    with tab.record() as recording:
        tab.click("button", count=2)
        tab.dialog.dismiss()
        PersonInput(tab).click("button", 2)
    assert words(recording.workflow)[1:] == [
        'Double-click the button "Open"',
        "Dismiss the page's dialog",
        'Double-click the button "Open"',
    ]


def test_an_option_whose_label_is_shared_is_recorded_by_its_value(show):
    tab = show("<select aria-label=Town><option value=il>Springfield<option value=or>Springfield<option>Salem</select>")
    with tab.record() as recording:
        PersonInput(tab).keys("Tab", "ArrowDown")
        tab.wait(js="document.querySelector('select').value == 'or'")
    assert 'Choose "or" from the list "Town"' in words(recording.workflow)


@pytest.mark.slow
def test_what_a_page_says_is_no_reference_and_its_own_events_are_no_steps(show, run):
    tab = show("<button onclick='other.click()'>${x}</button><button id=other>Other</button>")
    with tab.record() as recording:
        PersonInput(tab).click(bl.by(name="${x}"))
    assert len(recording.workflow.steps) == 2
    assert run(recording.workflow).notes == []


def test_a_token_in_an_address_becomes_a_parameter(lab, site):
    with (tab := lab.open()).record() as recording:
        tab.goto(site.page("page") + "?token=hush-hush-7&page=2")
    assert words(recording.workflow)[0].endswith("?token=${token}&page=2")


def test_an_empty_recording_says_so(lab):
    with pytest.raises(bl.InvalidArgumentError, match="Nothing has been recorded"):
        lab.open().record().stop()


CHOICES = [
    "<p><label>Name <input name=name id=a{id}></label>",
    "<div><label><input type=radio name=plan value=1 id=b{id}> Free</label>"
    "<label><input type=radio name=plan value=2 id=c{id}> Pro</label></div>",
    "<p><label><input type=checkbox name=news id=d{id}> Newsletter</label>",
    "<p><label>Tags <select multiple name=tags id=e{id}><option>a<option>b<option>c</select></label>",
    "<p><input name=code id=f{id}>",
]


@pytest.mark.slow
def test_ticks_options_and_unlabelled_fields_follow_each_row(lab, run, site, tmp_path):
    sent = []

    def done(request):
        sent.append(request.path.partition("?")[2])
        request.reply(f"{parse_qs(sent[-1])['name'][0]} was added")

    def form(fields, id):
        site.page(f"<form action={site.route(done)}>{''.join(fields).format(id=id)}<button>Save</button>", "/choices")

    form(CHOICES, "x")
    tab = lab.open(f"{site.url}/choices")
    with tab.record() as recording:
        tab.type("#ax", "Ada"), tab.check("#cx"), tab.check("#dx"), tab.select("#ex", ["a", "b"]), tab.type("#fx", "7")
        tab.click("button"), tab.wait(text="Ada was added")
    form(CHOICES[::-1], "y")
    (tmp_path / "rows.csv").write_text('Name,Plan,Newsletter,Tags,Code\nBo,Free,,c,01\nCy,Pro,x,"b\nc",02\n')
    run(recording.workflow.parameterize(), rows=tmp_path / "rows.csv")
    assert sent[1:] == ["code=01&tags=c&plan=1&name=Bo", "code=02&tags=b&tags=c&news=on&plan=2&name=Cy"]


def test_one_form_in_the_page_and_in_two_frames_is_told_apart(lab, run, site):
    field = "<label>Name <input></label>"
    tab = lab.open(site.page(field + f"<iframe src={site.page(field)}></iframe>" * 2))
    fields = [bl.by(label="Name", nth=at) for at in range(3)]
    with tab.record() as recording:
        for each, text in zip(fields, "abc", strict=True):
            tab.type(each, text)
    run(recording.workflow.parameterize(), {"name": "x", "name_2": "y", "name_3": "z"}, tab=tab)
    assert [tab.inspect(each).value for each in fields] == ["x", "y", "z"]


def test_a_button_is_not_placed_by_the_text_that_was_typed_before_it(show):
    tab = show("<div contenteditable role=textbox aria-label=Body></div><input type=button value=Save>")
    with tab.record() as recording:
        tab.type("div", "Hello"), tab.click("input")
    assert recording.workflow.parameterize().steps[-1].target.to_dict() == {
        "role": "button",
        "name": "Save",
        "css": "input",
    }


def test_a_filled_form_and_keys_at_the_focus_are_recorded_as_their_steps(lab, site):
    tab = lab.open(site.page("<label>Name <input id=who></label><label>Gift <input id=gift type=checkbox></label>"))
    with tab.record() as recording:
        tab.fill({"Gift": True, "Name": "Ada"})
        tab.type(None, " King")
    tab.reload()
    assert lab.run(recording.workflow, tab=tab).ok
    assert tab.eval("[who.value, gift.checked]") == ["Ada King", True]
