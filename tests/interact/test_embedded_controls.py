"""What a control inside a label gives to the name of the label's own control."""

import pytest

OPTIONS = "<li role=option>1<li role=option aria-selected=true>2<li role=option>3"
LIST = f"<ul id=list role=listbox>{OPTIONS}</ul>"
HIDDEN_LIST = f"<ul id=list role=listbox hidden>{OPTIONS}</ul>"

EMBEDDED = {
    "holds its list": (f"<div role=combobox><div role=textbox></div>{LIST}</div>", ""),
    "holds a closed list": (f"<div role=combobox>{HIDDEN_LIST}</div>", ""),
    "owns its list": ("<div role=combobox aria-owns=list><div role=textbox></div></div>", LIST),
    "owns a list in the label": (f"<div role=combobox aria-owns=list></div>{LIST}", ""),
    "is owned": ("<span aria-owns=box></span>", f"<div id=box role=combobox aria-owns=list></div>{LIST}"),
    "is a field that owns a list": ("<input role=combobox aria-owns=list>", HIDDEN_LIST),
    "is a field with a value": ("<input role=combobox value=2>", ""),
    "holds a field": ("<div role=combobox><input value=2><ul role=listbox><li role=option>1</ul></div>", ""),
    "shows its choice": ("<span role=combobox aria-label=Count>2</span>", ""),
    "owns its options": ("<div role=listbox aria-owns=two></div>", "<p id=two role=option aria-selected=true>2"),
    "is native": ("<select><option>1<option selected>2</select>", ""),
}


@pytest.mark.parametrize("kind", EMBEDDED)
def test_a_list_in_a_label_gives_only_its_chosen_option(show, kind):
    inside, outside = EMBEDDED[kind]
    tab = show(f"<input id=f type=checkbox><label for=f>Flash {inside} times</label>{outside}")
    assert tab.inspect("#f").name == "Flash 2 times"
