import datetime

import pandas as pd
import pytest

import browserlab as bl

FORM = """<form id=form>
<label>Name * <input name=name></label>
<input name=nick placeholder=Nickname value=old>
<label>Age <input name=age oninput="value = value.replace(/\\D/g, '')"></label>
<label>Born <input name=born type=date></label>
<label>Country <select name=country onchange="form.city.value = ''"><option>Chile<option>Peru</select></label>
<label>City <input name=city></label>
<label>Gift <input name=gift type=checkbox></label>
<label>Photo <input name=photo type=file hidden></label>
<label>Password <input name=word type=password></label>
<label>Code <input name=code onblur="value = value.slice(0, 3)"></label>
<fieldset><legend>Size</legend>
  <label><input type=radio name=size value=s checked> Small</label><label><input type=radio name=size value=l> Large</label>
</fieldset>
<fieldset><legend>Extras</legend>
  <label><input type=checkbox name=extra value=card checked> Card</label>
  <label><input type=checkbox name=extra value=bow> Bow</label>
</fieldset>
</form>"""


def sent(tab):
    return tab.eval("Object.fromEntries([...new FormData(form)].map(([key, value]) => [key, value.name ?? value]))")


def test_each_control_gets_the_action_that_suits_it(show, tmp_path):
    photo = tmp_path / "ada.png"
    photo.write_bytes(b"picture")
    tab = show(FORM)
    values = {"Name": "Ada", "Nickname": "", "Age": 36, "Born": datetime.date(1815, 12, 10), "Country": "Peru"}
    values |= {"City": "Lima", "Gift": True, "Password": "plum-42", "Size": "Large", "Extras": ["Bow"], "Photo": photo}
    assert isinstance(tab.fill(values), bl.Outcome)
    assert sent(tab) == {
        "name": "Ada",
        "nick": "",
        "age": "36",
        "born": "1815-12-10",
        "country": "Peru",
        "city": "Lima",
        "gift": "on",
        "photo": "ada.png",
        "word": "plum-42",
        "code": "",
        "size": "l",
        "extra": "bow",
    }


def test_a_row_is_filled_without_its_missing_values(show):
    people = pd.DataFrame({"Age": [36, None], "Gift": ["yes", "no"], "Nickname": [None, "Bo"]})
    people["Born"] = pd.to_datetime(["1815-12-10", None])
    tab = show(FORM)
    tab.fill(people.iloc[0])
    assert sent(tab).items() >= {"age": "36", "gift": "on", "nick": "old", "born": "1815-12-10"}.items()


def test_the_last_field_keeps_the_focus(show):
    tab = show(FORM)
    tab.fill({"Gift": True, "Name": "Ada"})
    assert tab.eval("document.activeElement.name") == "name"


@pytest.mark.parametrize(
    ("values", "error", "words"),
    [
        ({"City": "Lima", "Country": "Peru"}, bl.InputError, "'City' now holds ''.*give that value first"),
        ({"Code": "abcdef"}, bl.InputError, "'Code' now holds 'abc'"),
        ({"Nmae": "Ada"}, bl.NotFoundError, "Cannot fill 'Nmae'.*Name"),
        ({"Gift": "perhaps"}, bl.InvalidArgumentError, "Cannot fill 'Gift'.*no yes or no"),
        ({"Name": True}, bl.InvalidArgumentError, "text field"),
        ({"Extras": ["Ribbon"]}, bl.NotFoundError, "'Card', 'Bow'"),
        (pd.DataFrame({"Name": ["Ada", "Bo"]}), bl.InvalidArgumentError, "2 rows"),
        (["Ada"], bl.InvalidArgumentError, "labels with their values"),
    ],
)
def test_a_form_that_does_not_take_the_values_is_an_error(show, values, error, words):
    with pytest.raises(error, match=words):
        show(FORM).fill(values, timeout=3)


def test_a_suggestion_with_the_same_text_is_taken_and_other_text_stays(show):
    tab = show("""<label>Town <input id=f role=combobox aria-controls=towns oninput="towns.hidden = false"></label>
    <ul id=towns role=listbox hidden><li role=option onclick="window.taken = true; towns.hidden = true">Lima</ul>""")
    tab.fill({"Town": "Cusco"})
    assert tab.eval("[f.value, window.taken]") == ["Cusco", None]
    tab.fill({"Town": "Lima"})
    assert tab.eval("[f.value, window.taken]") == ["Lima", True]


def test_one_of_two_forms_is_named(show):
    tab = show("<form><label>City <input id=a></label></form><form id=second><label>City <input id=b></label></form>")
    with pytest.raises(bl.AmbiguousTargetError):
        tab.fill({"City": "Lima"})
    tab.fill({"City": "Lima"}, within="#second")
    assert tab.eval("[a.value, b.value]") == ["", "Lima"]


def test_a_password_stays_out_of_the_log(show, lab):
    show(FORM).fill({"Password": "plum-4242"})
    assert "plum-4242" not in lab.audit.to_frame().to_csv()


def test_keys_go_to_the_caret(show):
    tab = show("<input id=f value=ad><input id=next>")
    tab.press("Home", target="#f")
    tab.press("ArrowRight")
    assert tab.type(None, "bç").value == "abçd"
    tab.type(None, "!\tnext")
    assert tab.eval("[f.value, next.value]") == ["abç!d", "next"]


def test_keys_that_go_on_into_a_password_field_are_not_logged(show, lab):
    tab = show("<input id=f><input id=word type=password>")
    tab.click("#f")
    tab.type(None, "ann\tfig")
    assert tab.eval("word.value") == "fig"
    assert "fig" not in str(lab.audit.to_frame().iloc[-2].arguments)


def test_keys_reach_a_page_without_a_field(show):
    tab = show("<canvas></canvas><script>keys = []; onkeydown = ({key}) => keys.push(key)</script>")
    tab.type(None, "g i", submit=True)
    assert tab.eval("keys") == ["g", " ", "i", "Enter"]


def test_keys_that_the_focused_field_drops_are_an_error(show):
    tab = show("<input id=f maxlength=2>")
    tab.click("#f")
    with pytest.raises(bl.InputError, match="holds 'ab'"):
        tab.type(None, "abc")


def test_a_switch_with_a_knob_is_not_taken_for_a_slider(show):
    tab = show("""<button id=alerts role=switch aria-label=Alerts aria-checked=false onclick='ariaChecked = true'
        style='position: relative; width: 80px; height: 20px; border: 0; background: grey'><span
        style='position: absolute; left: 2px; top: 2px; width: 16px; height: 16px; background: white'></span></button>""")
    tab.fill({"Alerts": True})
    assert tab.eval("alerts.ariaChecked") == "true"
