"""Lists that a page draws itself, one small page for each mechanism."""

import pytest

import browserlab as bl

TREE = bl.by(label="Tree")
STYLE = """<style>.box { border: 1px solid; width: 240px; min-height: 24px; cursor: pointer }
    ul { position: absolute; margin: 0; background: white } .chip { background: #ddd; margin: 2px }</style>"""
WITHOUT_ROLES = f"""{STYLE}<div>Tree</div>
    <div class=box id=box onclick='list.hidden = !list.hidden'><span id=shown>Oak</span><i style='float: right'>▾</i></div>
    <ul id=list hidden onclick='hidden = true; take(event.target.textContent)'><li>Oak<li>Elm<li>Ash</ul>
    <script>let take = label => shown.textContent = label</script>"""
CHIPS = f"""{STYLE}<label for=field>Tree</label>
    <div class=box onclick='list.hidden = false'><span id=chips></span><input id=field role=combobox aria-controls=list
        style='border: 0; width: 30px' onkeydown='if (event.key == "Escape") list.hidden = true'></div>
    <ul id=list role=listbox hidden onclick='chosen.push(event.target.textContent); draw()'></ul>
    <script>
      const chosen = ["Oak", "Elm", "Ash"];
      const remove = index => {{ chosen.splice(index, 1); draw(); event.stopPropagation() }};
      function draw() {{
        const chip = (label, index) => `<span class=chip>${{label}} <b onclick="remove(${{index}})">×</b></span>`;
        chips.innerHTML = chosen.slice(0, 2).map(chip).join("") + (chosen[2] ? `<span class=chip>+${{chosen.length - 2}}</span>` : "");
        const offered = ["Oak", "Elm", "Ash", "Yew"].filter(label => !chosen.includes(label));
        list.innerHTML = offered.map(label => `<li role=option>${{label}}`).join("");
      }}
      draw();
    </script>"""


def test_a_list_without_roles_is_found_by_the_label_beside_it(show):
    tab = show(WITHOUT_ROLES)
    tab.expect(TREE, value="Oak")
    assert tab.select(TREE, "Elm").value == tab.eval("shown.textContent") == "Elm"


@pytest.mark.parametrize("force", [False, True])
@pytest.mark.parametrize(
    "take", ["() => {}", "label => { shown.textContent = label; setTimeout(() => shown.textContent = 'Oak', 100) }"]
)
def test_a_choice_that_the_page_does_not_keep_is_an_error(show, take, force):
    tab = show(f"{WITHOUT_ROLES}<script>take = {take}</script>")
    with pytest.raises(bl.InputError, match=r"holds \['Oak'\], not \['Elm'\]"):
        tab.select(TREE, "Elm", force=force)


def test_a_list_for_one_choice_refuses_two(show):
    with pytest.raises(bl.InputError, match=r"takes one option, and now holds \['Ash'\]"):
        show(WITHOUT_ROLES).select(TREE, ["Elm", "Ash"])


@pytest.mark.parametrize("force", [False, True])
def test_a_hidden_native_list_is_set_through_what_is_drawn_for_it(show, force):
    native = "<label for=f>Kind</label><select id=f hidden><option>Oak<option value=e>Elm</select>"
    drawn = "<div tabindex=0 class=box"
    tab = show(WITHOUT_ROLES.replace("<div>Tree</div>", native).replace("<div class=box", drawn))
    assert tab.select(bl.by(label="Kind"), "e", force=force).value == tab.eval("shown.textContent") == "Elm"


@pytest.mark.parametrize("wanted", [["Yew"], ["Elm", "Yew"], []])
def test_chips_that_are_not_wanted_are_removed_with_those_behind_a_count(show, wanted):
    tab = show(CHIPS)
    tab.select(TREE, wanted)
    assert tab.eval("chosen") == wanted
    tab.expect(TREE, value=wanted[::-1])
    with pytest.raises(bl.ExpectationError):
        tab.expect(TREE, value=[*wanted, "Oak"], timeout=0)


@pytest.mark.slow
def test_an_error_says_what_a_list_holds_after_it_has_changed(show):
    tab = show(f"{CHIPS}<script>chosen.length = 0; draw()</script>")
    with pytest.raises(bl.NotFoundError, match=r"no option 'Fir'.*now holds \['Yew'\]"):
        tab.select(TREE, ["Yew", "Fir"], timeout=2)
    assert tab.eval("field.value") == ""


def test_a_list_is_closed_without_closing_its_dialog(show):
    closes = "addEventListener('click', event => event.target == panel && (list.hidden = true))"
    tab = show(f"<dialog id=panel style='height: 200px'>{CHIPS}</dialog><script>panel.showModal(); {closes}</script>")
    tab.select(TREE, ["Oak", "Yew"])
    assert tab.eval("[chosen, panel.open, list.hidden]") == [["Oak", "Yew"], True, True]


def test_a_radio_button_is_selected_by_its_label(show):
    tab = show("""<form id=f><fieldset><legend>Tree</legend><label><input type=radio name=tree value=o checked>Oak</label>
        <label><input type=radio name=tree value=e>Elm</label></fieldset></form>""")
    for target, wanted, value in [(TREE, "Elm", "e"), ("#f", "Oak", "o")]:
        tab.select(target, wanted)
        assert tab.eval("f.tree.value") == value
        tab.expect(target, value=wanted)


def test_a_label_beside_a_field_does_not_pass_to_one_with_its_own(show):
    tab = show("<p>Tree <input id=f><p>Town <input id=g><label for=g>Street</label>")
    tab.type(TREE, "Oak")
    assert tab.eval("f.value") == "Oak"
    tab.expect(bl.by(label="Town"), count=0)


def test_the_chips_of_a_neighbour_whose_field_is_transparent_are_left_alone(show):
    neighbour = CHIPS.replace("border: 0;", "border: 0; opacity: 0;")
    tab = show(f"""<div><input id=f role=combobox aria-controls=towns onclick='towns.hidden = false'>
        <ul id=towns role=listbox hidden onclick='hidden = true; f.value = "Lima"'><li role=option>Lima</ul>
        {neighbour}</div>""")
    tab.select("#f", "Lima")
    assert tab.eval("[f.value, chosen]") == ["Lima", ["Oak", "Elm", "Ash"]]


ROW_STYLE = """<style>.row { display: flex; gap: 24px; margin: 4px }
    .track { width: 40px; height: 20px; background: grey; cursor: pointer }
    .track b { display: block; width: 16px; height: 16px; background: white } .track.on b { margin-left: 24px }</style>"""


def test_a_bare_label_means_the_switch_without_a_role_in_its_row(show):
    tab = show(f"""{ROW_STYLE}<div class=row><label>Alerts</label>
        <div class=track id=track onclick='classList.toggle("on")'><b></b></div></div><div class=row><input type=checkbox></div>""")
    tab.check(bl.by(label="Alerts"))
    assert tab.eval("[track.className, document.querySelector('input').checked]") == ["track on", False]


@pytest.mark.parametrize(
    "rows",
    [
        "<div class=row><label>Alerts</label><canvas width=60 height=20></canvas></div><div class=row><input></div>",
        "<div class=row><label>Alerts</label></div><div class=row><label>Size</label><input></div>",
    ],
)
def test_a_bare_label_does_not_mean_the_field_of_a_later_row(show, rows):
    with pytest.raises(bl.NotFoundError):
        show(ROW_STYLE + rows).type(bl.by(label="Alerts"), "x", timeout=2)


def test_a_label_may_follow_the_field_that_it_is_drawn_above(show):
    row = "<div style='position: relative; padding-top: 18px'><input id={0}><label style='{1}'>{0}</label></div>"
    tab = show("".join(row.format(name, "position: absolute; left: 0; top: 0") for name in ("first", "second")))
    tab.type(bl.by(label="first"), "x")
    assert tab.eval("[first.value, second.value]") == ["x", ""]


def test_fill_selects_from_a_read_only_input_with_an_arrow(show):
    tab = show(f"""{STYLE}<div>Tree</div><div><div class=box style='cursor: auto' onclick='list.hidden = false'>
        <input id=field readonly value=Oak style='border: 0; cursor: pointer'><i style='float: right'>▾</i></div></div>
        <ul id=list hidden onclick='hidden = true; field.value = event.target.textContent'><li>Oak<li>Elm</ul>""")
    tab.fill({"Tree": "Elm"})
    assert tab.eval("field.value") == "Elm"


def test_a_label_that_floats_in_the_control_is_no_choice(show):
    control = "<div class=box id=box role=combobox aria-label=Tree onclick='list.hidden = false'><div>Tree</div>"
    tab = show(f"""{STYLE}{control}<div id=shown>Oak</div></div>
        <ul id=list hidden onclick='hidden = true; shown.textContent = event.target.textContent'><li>Oak<li>Elm</ul>""")
    tab.expect(TREE, value="Oak")
    assert tab.select(TREE, "Elm").value == tab.eval("shown.textContent") == "Elm"


CHIPS_APART = """<ul id=list role=listbox aria-multiselectable=true hidden style='left: 300px; top: 0'
        onclick='chosen.push(event.target.textContent); hidden = true; draw()'><li role=option>Oak<li role=option>Elm<li role=option>Ash</ul>
    <script>
      const chosen = ["Oak"];
      const remove = index => { chosen.splice(index, 1); draw(); event.stopPropagation() };
      const chip = (label, index) => `<span class=chip>${label} <b onclick="remove(${index})">×</b></span>`;
      const draw = () => chips.innerHTML = chosen.map(chip).join("");
      draw();
    </script>"""
CHIPS_BELOW = """<div><button class=box aria-label=Tree aria-haspopup=listbox aria-controls=list
    onclick='list.hidden = false'>Choose some</button><div id=chips></div></div>"""
CHIPS_OVER = """<div class=box style='position: relative' onclick='list.hidden = false'>
    <div role=combobox aria-label=Tree aria-controls=list style='position: absolute; inset: 0'></div>
    <div style='position: relative'><span id=chips></span><input style='border: 0; width: 20px'></div></div>"""


@pytest.mark.parametrize("control", [CHIPS_BELOW, CHIPS_OVER], ids=["below", "over"])
def test_chips_may_be_outside_the_control(show, control):
    tab = show(STYLE + control + CHIPS_APART)
    tab.select(TREE, ["Elm", "Ash"])
    assert tab.eval("chosen") == ["Elm", "Ash"]


@pytest.mark.parametrize(("kind", "wanted"), [("radio", ["Elm"]), ("checkbox", ["Elm", "Ash"])])
def test_a_dialog_of_options_is_confirmed(show, kind, wanted):
    rows = "".join(
        f"<label><input type={kind} name=tree value={each}>{each}</label><br>" for each in ("Oak", "Elm", "Ash")
    )
    tab = show(f"""{STYLE}<button class=box id=shown aria-label=Tree aria-haspopup=dialog onclick='ask.showModal()'>Oak</button>
        <dialog id=ask><h2>Trees</h2>{rows}<button onclick='ask.close()'>Cancel</button><button onclick='keep()'>OK</button></dialog>
        <script>
          ask.querySelector("input").checked = true;
          function keep() {{
            shown.textContent = [...ask.querySelectorAll(":checked")].map(each => each.value).join(", ");
            ask.close();
          }}
        </script>""")
    tab.select(TREE, wanted)
    assert tab.eval("[shown.textContent, ask.open]") == [", ".join(wanted), False]


def test_chips_in_several_lines_below_the_box_are_all_read_and_are_no_popup(show):
    tab = show(f"""{STYLE}{CHIPS_BELOW}{CHIPS_APART.replace("span", "li")}
        <style>.chip {{ width: 80px; height: 40px }}</style><script>chosen.push("Yew", "Fir"); draw()</script>""")
    tab.expect(TREE, value=["Oak", "Yew", "Fir"])
    tab.select(TREE, ["Oak", "Elm"])
    assert tab.eval("chosen") == ["Oak", "Elm"]


def test_a_list_that_ignores_escape_is_closed_by_its_box(show):
    tab = show(WITHOUT_ROLES.replace("hidden = true; ", ""))
    tab.select(TREE, "Elm")
    assert tab.eval("[shown.textContent, list.hidden]") == ["Elm", True]
