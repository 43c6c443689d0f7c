import socket
import time

import pytest

import browserlab as bl


@pytest.fixture
def slow_page(site):
    """A page that answers late, and whose load event comes later still."""

    def late(body):
        return site.route(lambda request: (time.sleep(0.15), request.reply(body)))

    return late(f"<title>There</title><img src={late('')}><body onload='window.loaded = true'>")


@pytest.mark.parametrize(
    "html",
    [
        "<a id=go href=URL>Go</a>",
        "<form action=URL method=post><button id=go>Go</button></form>",
        "<button id=go onclick='setTimeout(() => location = `URL`)'>Go</button>",
        "<button id=go onmousedown='location = `URL`'>Go</button>",
    ],
)
def test_a_navigation_that_is_reported_has_been_waited_for(show, slow_page, html):
    tab = show(html.replace("URL", slow_page))
    outcome = tab.click("#go")
    assert (outcome.navigated, outcome.url, outcome.status, tab.eval("window.loaded")) == (True, slow_page, 200, True)


def test_enter_and_a_choice_navigate_too(show, slow_page):
    html = f"<form action={slow_page}><input name=q></form><select onchange='form = document.forms[0].submit()'><option>a<option>b"
    assert show(html).type("input", "x y", submit=True).url == f"{slow_page}?q=x+y"
    assert show(html).press("Enter", target="input").navigated
    assert show(html).select("select", "b").navigated


def test_a_button_that_goes_back_is_followed(show, site):
    tab = show("<title>First</title>")
    tab.goto(site.page("<button onclick='history.back()'>Back</button>"))
    assert tab.click("button", expect="navigation").navigated
    assert tab.title == "First"


@pytest.mark.parametrize(
    "html", ["<a id=go href=javascript:void(0)>Go</a>", "<a id=go href=/x onclick='return false'>Go</a>"]
)
def test_a_click_that_leads_nowhere_says_so(show, html):
    assert repr(show(html).click("#go")) == "Outcome(done)"


def test_a_new_url_without_a_new_document_is_a_navigation(show):
    outcome = show("/cases/spa-pushstate.html").click("#go")
    assert outcome.navigated
    assert outcome.url.endswith("?view=pantry")


def test_a_navigation_in_the_clicked_frame_is_waited_for(show, site, slow_page):
    tab = show(f"<iframe src={site.cross_site(f'<a href={slow_page}>Go</a>')}></iframe>")
    assert tab.click(bl.by(name="Go")).navigated
    assert tab.eval("frames[0].loaded") is True


@pytest.mark.slow
def test_expect_waits_for_a_later_navigation_and_clicks_only_once(show, slow_page):
    tab = show(f"<button onclick='setTimeout(() => location = `{slow_page}`, 300)'>Go</button>")
    assert tab.click("button", expect="navigation").url == slow_page
    tab = show("<button onclick='window.n = (window.n ?? 0) + 1'>Go</button>")
    with pytest.raises(bl.DeadlineError, match="no popup followed"):
        tab.click("button", expect="popup", timeout=2)
    assert tab.eval("n") == 1


def test_a_link_to_a_dead_server_is_an_error_that_says_the_click_happened(show):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        tab = show(f"<a href=http://127.0.0.1:{unused.getsockname()[1]}>Go</a>")
        with pytest.raises(bl.NavigationError, match=r"input was sent, but .* nothing is listening"):
            tab.click("a")


@pytest.mark.parametrize(
    ("html", "options"),
    [
        ("<a id=go href=URL target=_blank>Go</a>", {}),
        ("<a id=go href=URL>Go</a>", {"modifiers": "ControlOrMeta"}),
        ("<button id=go onclick='open(`URL`, `w`, `width=300`)'>Go</button>", {}),
        ("<button id=go onclick='setTimeout(() => window.open(`URL`), 200)'>Go</button>", {"expect": "popup"}),
    ],
)
@pytest.mark.slow
def test_a_popup_is_a_loaded_tab_and_neither_it_nor_its_opener_stalls(show, lab, slow_page, html, options):
    tab = show(html.replace("URL", slow_page))
    outcome = tab.click("#go", **options)
    popup = outcome.popup
    assert (outcome.navigated, popup.title, popup.eval("window.loaded")) == (False, "There", True)
    assert lab.tabs()[-1] is popup
    for each in (tab, popup, tab):
        each.hover((5, 5), timeout=3)
        each.eval("new Promise(requestAnimationFrame)", timeout=3)
        each.wait(seconds=0.3)  # Until it has stopped drawing.
        assert each.screenshot(timeout=4).data


def test_a_popup_that_closes_itself_on_a_click_is_no_error(show, site):
    popup = (
        show(f"<button onclick='window.open(`{site.page('<button onclick=window.close()>Done')}`)'>Go")
        .click("button")
        .popup
    )
    popup.click("button")
    with pytest.raises(bl.TabClosedError):
        popup.wait(text="never")
