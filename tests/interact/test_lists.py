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


def test_an_error_says_what_a_list_holds_after_it_has_changed(show):
    tab = show(f"{CHIPS}<script>chosen.length = 0; draw()</script>")
    with pytest.raises(bl.NotFoundError, match=r"no option 'Fir'.*now holds \['Yew'\]"):
        tab.select(TREE, ["Yew", "Fir"], timeout=1)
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
