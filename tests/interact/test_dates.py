import datetime

import pandas as pd
import pytest

import browserlab as bl

DAY = datetime.date(2026, 3, 4)
EVENING = datetime.datetime(2026, 3, 4, 17, 45)

# A calendar with no roles and no labels, in French on a page that says nothing of its language.
CALENDAR = """
<form onsubmit="window.sent = f.value; return false"><input id=f {attributes}></form>
<div id=popup hidden style="position: absolute; background: white"></div>
<script>
  let month = new Date(2026, 5, 1);
  function draw(step) {{
    month.setMonth(month.getMonth() + step);
    const title = month.toLocaleDateString("fr", {{ month: "long", year: "numeric" }});
    const days = Array.from({{ length: 42 }}, (_, at) => new Date(month.getFullYear(), month.getMonth(), at - month.getDay() + 1));
    popup.innerHTML = `<button onclick=draw(-1)>-</button> ${{title.replace(/.+/, "<b>$&</b>")}} <button onclick=draw(1)>+</button>
      <div style="display: grid; grid-template-columns: repeat(7, 30px)"></div>`;
    for (const day of days) {{
      const cell = popup.lastChild.appendChild(document.createElement("button"));
      Object.assign(cell, {{ textContent: day.getDate(), disabled: day.getDay() === 0 }});
      cell.onclick = () => {{ f.value = day.toLocaleDateString("fr"); popup.hidden = true }};
    }}
    popup.hidden = false;
  }}
  f.onclick = () => draw(0);
  onkeydown = ({{ key }}) => {{ if (key === "Escape") popup.hidden = true }};
</script>"""


@pytest.mark.parametrize(
    ("html", "value", "shown"),
    [
        ("<input id=f placeholder=TT.MM.JJJJ>", DAY, "04.03.2026"),
        ("<input id=f placeholder=jj/mm/aaaa>", "2026-03-04", "04/03/2026"),
        ("<input id=f placeholder=m/d/yy>", pd.Timestamp(DAY), "3/4/26"),
        ("<input id=f placeholder=YYYY年MM月DD日>", DAY, "2026年03月04日"),
        ("<input id=f placeholder='MM/DD/YYYY hh:mm aa'>", EVENING, "03/04/2026 05:45 PM"),
        ("<input id=f placeholder=DDMMYYYY>", DAY, "04032026"),
        ("<input id=f placeholder=MM/YYYY>", DAY, "03/2026"),
        ("<label>Due (DD-MMM-YYYY) <input id=f></label>", DAY, "04-Mar-2026"),
        ("<input id=f aria-describedby=h><p id=h>For example, 27/03/2007", DAY, "04/03/2026"),
        ("<input id=f value=12/25/2025>", DAY, "03/04/2026"),
        ("<input id=f value='15. Januar 2026' lang=de>", DAY, "4. März 2026"),
        ("<input id=f value='Thursday, January 15th, 2026'>", DAY, "Wednesday, March 4th, 2026"),
        ("<input id=f value='25/12/2025 08:30'>", DAY, "04/03/2026 08:30"),
        ("<input id=f value='9:30 am'>", datetime.time(0, 5), "12:05 am"),
        ("<input id=f placeholder='Pick a day'>", DAY, "2026-03-04"),
        ("<input id=f placeholder=dd/mm/yyyy oninput='if (/^..(...)?$/.test(value)) value += `/`'>", DAY, "04/03/2026"),
        ("<input id=f placeholder=dd/mm/yyyy aria-invalid=true>", DAY, "04/03/2026"),
        ("<input id=f placeholder=dd/mm/yyyy onblur='value = `4 March 2026`'>", "04/03/2026", "4 March 2026"),
        ("<input id=f type=month>", DAY, "2026-03"),
        ("<input id=f type=datetime-local>", "2026-03-04 17:45:00", "2026-03-04T17:45"),
    ],
)
def test_a_date_is_written_as_the_field_shows_it(show, html, value, shown):
    tab = show(f"<meta charset=utf-8>{html}")
    assert tab.type("#f", value).value == shown
    assert tab.eval("f.value") == shown


@pytest.mark.parametrize(
    ("html", "value", "words"),
    [
        ("<input id=f placeholder=dd/mm/yyyy onblur='value = `10/03/2026`'>", DAY, "holds '10/03/2026'"),
        ("<input id=f placeholder=dd/mm/yyyy onblur='setTimeout(() => value = ``, 200)'>", "04/03/2026", "holds ''"),
        ("<input id=f placeholder=dd/mm/yyyy onblur='value = `03/04/2026`'>", "04/03/2026", "holds '03/04/2026'"),
        ("<input id=f placeholder=dd/mm/yyyy onblur='ariaInvalid = true'>", DAY, "marks as invalid"),
        ("<input id=f onblur='value = `03/04/2026`'>", DAY, "day or the month is first"),
        ("<input id=f type=date min=2026-03-10>", DAY, "holds '2026-03-04'.*or later"),
    ],
)
@pytest.mark.parametrize("force", [False, True])
def test_a_date_that_the_page_does_not_keep_is_an_error(show, html, value, words, force):
    with pytest.raises(bl.InputError, match=words):
        show(html).type("#f", value, force=force)


def test_an_unknown_order_is_an_error_that_leaves_the_field_alone(show):
    tab = show("<input id=f value=01/02/2026>")
    with pytest.raises(bl.InvalidArgumentError, match="31/12/2031"):
        tab.type("#f", DAY)
    assert tab.eval("f.value") == "01/02/2026"


@pytest.mark.parametrize("html", ["<input id=f>", "<textarea id=f placeholder=dd/mm/yyyy></textarea>"])
def test_iso_text_in_another_field_is_plain_text_and_keeps_the_focus(show, html):
    tab = show(html)
    tab.type("#f", "2026-03-04T17:45:00Z")
    assert tab.eval("[f.value, document.activeElement.id]") == ["2026-03-04T17:45:00Z", "f"]


def test_a_button_that_is_no_picker_is_not_pressed(show):
    tab = show("<button id=f onclick='window.pressed = true'>Update</button>")
    with pytest.raises(bl.NotActionableError, match="takes no text"):
        tab.type("#f", DAY)
    assert tab.eval("window.pressed") is None


@pytest.mark.parametrize("attributes", ["readonly", "value=01/02/2026"])
def test_the_calendar_is_used_where_the_format_is_not_shown(show, attributes):
    tab = show(CALENDAR.format(attributes=attributes))
    assert tab.type("#f", DAY).value == "04/03/2026"
    assert tab.eval("[popup.hidden, window.sent]") == [True, None]


def test_a_disabled_day_is_an_error_that_says_what_the_field_holds(show):
    tab = show(CALENDAR.format(attributes="readonly value=01/06/2026"))
    with pytest.raises(bl.InputError, match=r"holds '01/06/2026'.*disabled that day"):
        tab.type("#f", "2026-06-07")
    assert tab.eval("popup.hidden")


def test_what_a_date_adds_to_the_page_is_not_taken_for_its_popup(show):
    rows = "".join(f"<p>{year} <input> <button>Select</button>" for year in range(2023, 2030))
    question = (
        "<dialog open><h1>Changed</h1><p>Go on?<p>It costs more.<p><button>No</button><button>OK</button></dialog>"
    )
    tab = show(f"""<input id=f placeholder='dd/mm/yyyy hh:mm' oninput='results.hidden = false'>
        <div id=results hidden onclick='window.touched = true' oninput='window.touched = true'>{rows}{question}</div>""")
    assert tab.type("#f", EVENING).value == "04/03/2026 17:45"
    assert tab.eval("window.touched") is None


def test_a_calendar_in_a_frame_is_used(show, site):
    tab = show(f"<iframe width=500 height=400 src='{site.page(CALENDAR.format(attributes='readonly'))}'></iframe>")
    assert tab.type(bl.by(role="textbox"), "2026-08-04").value == "04/08/2026"


def test_a_date_in_a_secret_field_is_not_shown(show):
    tab = show("<input id=f type=password placeholder=dd/mm/yyyy>")
    assert set(tab.type("#f", "1931-07-19").value) == {"•"}


def test_submit_sends_the_form_with_the_date(show):
    tab = show(CALENDAR.format(attributes=""))
    tab.type("#f", "2026-06-04", submit=True)
    assert tab.eval("sent") == "04/06/2026"


def test_fields_and_lists_for_day_month_and_year_are_one_date(show):
    tab = show("""<fieldset id=f><legend>Born</legend><label>Day <input id=d></label>
        <select id=m aria-label=Month><option>January<option>February<option>March</select>
        <label>Year <input id=y></label></fieldset>""")
    tab.type("#f", DAY)
    assert tab.eval("[d.value, m.value, y.value]") == ["04", "March", "2026"]


@pytest.mark.parametrize("attributes", ["type=date", "placeholder=dd/mm/yyyy"])
def test_a_field_without_a_calendar_keeps_the_focus_for_enter(show, attributes):
    tab = show(f"<form onsubmit='window.sent = true; return false'><input id=f {attributes}><button>Go</button></form>")
    tab.type("#f", "2031-04-09")
    tab.press("Enter")
    assert tab.eval("window.sent")


@pytest.mark.parametrize("attributes", ["", "placeholder=dd/mm/yyyy"])
def test_a_calendar_that_covers_its_field_is_used_instead_of_keys(show, attributes):
    tab = show(f"""{CALENDAR.format(attributes=attributes)}<script>
      f.parentNode.append(popup); f.parentNode.style.marginTop = "60px";
      popup.style.cssText = "position: fixed; inset: 0; background: white";
      popup.onclick = event => event.preventDefault()</script>""")
    assert tab.type("#f", DAY).value == "04/03/2026"
    assert tab.eval("[popup.hidden, window.sent]") == [True, None]
