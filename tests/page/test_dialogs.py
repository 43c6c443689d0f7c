import pytest

import browserlab as bl


def test_an_alert_is_accepted_and_reported(show):
    tab = show("<button onclick='alert(`Saved`); window.after = 1'>Go</button>")
    dialog = tab.click("button").dialog
    assert (dialog.kind, dialog.message, tab.dialog, tab.eval("after")) == ("alert", "Saved", None, 1)


@pytest.mark.parametrize(("answer", "result"), [("accept", True), ("dismiss", False)])
def test_a_confirm_holds_the_page_until_it_is_answered(show, answer, result):
    tab = show("<title>T</title><button onclick='window.result = confirm(`Sure?`)'>Go</button>")
    dialog = tab.click("button").dialog
    assert dialog == tab.dialog
    for call in (lambda: tab.eval("1"), lambda: tab.click("button"), tab.snapshot, tab.reload, tab.screenshot):
        with pytest.raises(bl.DialogOpenError, match=r"'Sure\?'.*tab\.dialog\.accept"):
            call()
    assert tab.title == "T"
    getattr(dialog, answer)()
    assert (tab.eval("result"), tab.dialog) == (result, None)
    with pytest.raises(bl.NotFoundError, match="no longer open"):
        dialog.accept()


def test_prompts_in_a_row_take_a_text_or_their_default(show):
    tab = show("<button onclick='window.result = [prompt(`A`), prompt(`B`, `usual`)]'>Go</button>")
    tab.click("button").dialog.accept("typed").dialog.accept()
    assert tab.eval("result") == ["typed", "usual"]


def test_accepting_waits_for_the_navigation_that_follows(show, site):
    tab = show(f"<a href={site.page('<title>Gone</title>')} onclick='return confirm(`Leave?`)'>Go</a>")
    assert tab.click("a").dialog.accept().navigated
    assert tab.title == "Gone"


def test_a_dialog_opened_by_a_script_or_a_loading_page_hangs_nothing(show, site):
    tab = show("")
    with pytest.raises(bl.DialogOpenError):
        tab.eval("confirm('Now?')")
    tab.dialog.dismiss()
    assert tab.goto(site.page("<script>confirm('Early')</script>")).dialog.message == "Early"
    assert show("<title>Again</title>").title == "Again"


def test_a_dialog_from_a_key_and_from_a_cross_site_frame_is_the_outcome(show, site):
    tab = show(f"<iframe src={site.cross_site('<input aria-label=Q onkeydown=window.sure=confirm(1)>')}></iframe>")
    tab.press("Enter", target=bl.by(name="Q")).dialog.accept()
    assert tab.eval("() => sure", target=bl.by(name="Q")) is True


def test_a_tab_with_an_open_dialog_closes(lab, site):
    tab = lab.open(site.page("<button onclick='confirm(1)'>Go</button>"))
    tab.click("button")
    tab.close()
    assert tab.closed
