import pytest

import browserlab as bl

LIST = """<select id=f onchange='window.changes = (window.changes ?? 0) + 1'>
    <option value=0>1<option value=1>2<option value=pt>  Portugal <option disabled>Atlantis</select>"""
NAMES = "window.got = [...files].map(file => file.name)"


@pytest.mark.parametrize(
    ("html", "reader"),
    [
        ("<input id=f type=checkbox>", "f.checked"),
        ("<label id=f><input id=box type=checkbox hidden>I accept <a href=/x>the very long terms of this site</a></label>", "box.checked"),
        ("<div id=f role=switch aria-checked=false onclick='setTimeout(() => ariaChecked = ariaChecked != `true`, 60)'>On</div>", "f.ariaChecked == 'true'"),
        ("<input id=f type=checkbox checked><script>f.indeterminate = true</script>", "f.checked"),
    ],
)  # fmt: skip
def test_check_clicks_only_when_the_state_must_change(show, html, reader):
    tab = show(html)
    for wanted in (True, True, False, False):
        tab.check("#f", wanted)
        assert tab.eval(reader) is wanted


@pytest.mark.slow
def test_a_box_that_does_not_change_is_an_error_after_one_click(show):
    tab = show(
        "<input id=f type=checkbox onclick='window.n = (window.n ?? 0) + 1; return false'><input id=r type=radio checked>"
    )
    with pytest.raises(bl.InputError, match="did not change"):
        tab.check("#f", timeout=2)
    assert tab.eval("n") == 1
    with pytest.raises(bl.NotActionableError, match="cannot be unchecked"):
        tab.check("#r", False)


def test_an_option_is_chosen_by_label_or_value_and_the_page_hears_of_it(show):
    tab = show(LIST)
    assert [tab.select("#f", wanted).value for wanted in ("portugal", "pt", 2, "1")] == [
        "Portugal",
        "Portugal",
        "2",
        "1",
    ]
    assert tab.eval("[f.value, changes]") == ["0", 3]


def test_a_missing_or_disabled_option_is_an_error(show):
    tab = show(LIST)
    with pytest.raises(bl.NotFoundError, match=r"no option 'Spain'.*Portugal"):
        tab.select("#f", "Spain", timeout=0)
    with pytest.raises(bl.NotActionableError, match="'Atlantis' is disabled"):
        tab.select("#f", "Atlantis", timeout=0)


def test_several_options_and_options_that_come_late(show):
    tab = show(
        "<select id=f multiple><option selected>a<option>b</select><script>setTimeout(() => f.add(new Option('c')), 200)</script>"
    )
    tab.select("#f", ["c", "b"])
    assert tab.eval("[...f.selectedOptions].map(option => option.text)") == ["b", "c"]


def test_a_list_that_the_page_draws_is_opened_and_clicked(show):
    tab = show("""<div id=f role=combobox aria-expanded=false onclick='setTimeout(() => list.hidden = false, 100)'>Pick</div>
        <ul id=list role=listbox hidden onclick='f.textContent = event.target.textContent; hidden = true'>
        <li role=option>Oak</li><li role=option>Elm</li></ul>""")
    tab.select("#f", "Elm")
    assert tab.eval("f.textContent") == "Elm"


@pytest.fixture
def files(tmp_path):
    paths = [tmp_path / "résumé 1.txt", tmp_path / "b.txt"]
    for path in paths:
        path.write_text("x")
    return paths


@pytest.mark.parametrize(
    "html",
    [
        f"<input id=f type=file multiple hidden onchange='{NAMES}'>",
        f"<label id=f for=i>Attach</label><input id=i type=file multiple hidden onchange='{NAMES}'>",
        f"<button id=f onclick='setTimeout(() => i.click(), 50)'>Attach</button><input id=i type=file multiple hidden onchange='{NAMES}'>",
        f"<div id=f ondragover='return false' ondrop='const {{files}} = event.dataTransfer; {NAMES}; return false'>Drop here</div>",
    ],
    ids=["input", "label", "chooser", "drop zone"],
)  # fmt: skip
def test_files_reach_the_page(show, files, html):
    tab = show(html)
    tab.upload("#f", files)
    assert tab.eval("window.got") == ["résumé 1.txt", "b.txt"]


def test_an_upload_that_cannot_work_says_why_and_the_page_stays(show, files):
    tab = show("<input type=file><p>Just text</p>")
    with pytest.raises(bl.InvalidArgumentError, match=r"nowhere\.txt does not exist"):
        tab.upload("input", "nowhere.txt")
    with pytest.raises(bl.InvalidArgumentError, match="one file, not 2"):
        tab.upload("input", files)
    with pytest.raises(bl.InputError, match="no file chooser"):
        tab.upload("p", files[0], timeout=3)
    assert tab.url.startswith("http")


def test_a_miss_in_a_long_list_says_that_not_every_option_is_named(show):
    tab = show("<select id=f>" + "".join(f"<option>Tea {n}" for n in range(20)))
    with pytest.raises(bl.NotFoundError, match=r"'Tea \d+'\] and 8 more"):
        tab.select("#f", "Samovar", timeout=0)
