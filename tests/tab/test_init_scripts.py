import pytest

import browserlab as bl

pytestmark = pytest.mark.slow

NOTES = "<script>const seen = String(window.notes)</script>"


def note(text):
    return f"(window.notes ??= []).push({text})"


def test_scripts_run_once_and_in_order_before_pages_frames_and_popups_until_stopped(lab, site):
    inner = site.cross_site(f"{NOTES}<button>In</button>")
    tab = lab.open(site.page(f"{NOTES}<iframe src={inner}></iframe><a href='' target=_blank>New</a>"))
    first = tab.add_init_script(note("new Date().getFullYear()"))
    with tab.add_init_script(f"({{a}}, b) => {{ {note('a + b')} }};", {"a": "</script>"}, "'"):
        tab.emulate(time="2031-04-09")
        assert tab.eval("window.notes") is None
        tab.reload()
        popup = tab.click("a").popup
        popup.wait(target="a")
        in_frame = tab.eval("() => seen", target=bl.by(name="In"))
        assert tab.eval("seen") == in_frame == popup.eval("seen") == "2031,</script>'"
    tab.reload()
    assert tab.eval("seen") == "2031"
    first.stop()
    first.stop()
    tab.reload()
    assert tab.eval("seen") == tab.eval("() => seen", target=bl.by(name="In")) == "undefined"


def test_a_bad_script_is_refused_and_one_that_throws_is_in_the_console(lab, site):
    tab = lab.open()
    with pytest.raises(bl.ScriptError, match="SyntaxError"):
        tab.add_init_script("} else {")
    for bad in ([None], ["1", 2], ["a => a", object()]):
        with pytest.raises(bl.InvalidArgumentError):
            tab.add_init_script(*bad)
    tab.add_init_script("(() => { throw new Error('too early') })()")
    tab.goto(site.page(""))
    assert "too early" in tab.console().to_string()


def test_an_agents_script_needs_what_eval_needs_and_stays_on_its_origin(new_lab, site):
    lab = new_lab(policy=bl.Policy(), approve=lambda _: False)
    tab = lab.open(site.page(NOTES))
    owners = tab.add_init_script("1")
    with bl.acting_as("agent"), pytest.raises(bl.DeniedError):
        tab.add_init_script(note(1))
    lab.configure(policy=bl.Policy(eval=True))
    with bl.acting_as("agent"):
        tab.add_init_script(note(2))
        with pytest.raises(bl.DeniedError, match="may not"):
            owners.stop()
    tab.reload()
    assert tab.eval("seen") == "2"
    tab.goto(site.cross_site(NOTES))
    assert tab.eval("seen") == "undefined"
