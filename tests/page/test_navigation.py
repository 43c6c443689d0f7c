import socket

import pytest

import browserlab as bl
from browserlab import urls


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("example.com/a?b=http://c", "https://example.com/a?b=http://c"),
        ("  localhost:8000/x\n", "http://localhost:8000/x"),
        ("127.0.0.1:8001", "http://127.0.0.1:8001"),
        ("[::1]:80", "http://[::1]:80"),
        ("intranet", "http://intranet"),
        ("example.com:443", "https://example.com:443"),
        ("HTTP://Example.com", "HTTP://Example.com"),
        ("about:blank", "about:blank"),
    ],
)
def test_an_address_is_completed_as_an_address_bar_would(typed, url):
    assert urls.complete(typed) == url


def test_an_address_without_a_scheme_opens(lab, site):
    url = site.page("<title>Plain</title>")
    tab = lab.open(url.removeprefix("http://"))
    assert (tab.url, tab.title, repr(tab)) == (url, "Plain", f"<Tab {tab.id} 'Plain'>")


def test_a_file_with_spaces_and_accents_opens_by_its_path(show, tmp_path):
    file = tmp_path / "café #1.html"
    file.write_text("<title>Local</title>")
    tab = show("")
    for address in (file, str(file)):
        tab.goto(address)
        assert tab.title == "Local"


@pytest.mark.parametrize("address", ["", "two words", None, "javascript:alert(1)"])
def test_what_is_no_address_is_refused_and_the_page_stays(show, address):
    tab = show("<title>Kept</title>")
    with pytest.raises(bl.InvalidArgumentError):
        tab.goto(address)
    assert tab.title == "Kept"


def test_a_dead_port_is_named_and_leaves_no_tab(lab):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        before = lab.tabs()
        with pytest.raises(bl.NavigationError, match="nothing is listening"):
            lab.open(f"127.0.0.1:{unused.getsockname()[1]}")
    assert lab.tabs() == before


def test_an_error_page_from_the_server_is_a_page_with_a_status(show, site):
    tab = show("")
    outcome = tab.goto(site.add("<title>Lost</title><h1>Not here</h1>", "/lost", status=404))
    assert (outcome.status, tab.title, repr(outcome)) == (404, "Lost", "Outcome(navigated='/lost', status=404)")
    with pytest.raises(bl.NavigationError, match="answered 500") as caught:
        tab.goto(site.add("", status=500))
    assert caught.value.status == 500


def test_a_server_that_never_answers_is_given_up_and_the_page_stays_usable(show, site):
    tab = show("<title>Kept</title>")
    with pytest.raises(bl.NavigationError, match="did not answer"):
        tab.goto(site.hanging(), timeout=2)
    assert tab.eval("document.title") == "Kept"


def test_an_answer_without_content_is_an_error_for_goto_and_nothing_for_a_click(show, site):
    empty = site.add("", status=204)
    tab = show(f"<a href={empty}>Ping</a>")
    assert not tab.click("a").navigated
    with pytest.raises(bl.NavigationError, match="no content"):
        tab.goto(empty)


@pytest.mark.parametrize("way", ["reload", "back"])
@pytest.mark.slow
def test_a_page_that_has_lost_its_content_is_an_error_and_one_that_became_a_file_is_not(lab, site, way):
    uncached = {"Cache-Control": "no-store"}
    url = site.add("<title>Old</title>", headers=uncached)
    tab, path = lab.open(url), url.removeprefix(site.url)
    if way == "back":
        tab.eval("document.cookie = `changed=${Math.random()}`")  # Or the page would be kept in memory.
        tab.goto(site.page("Later"))
    showing = tab.url
    site.add("", path, status=204, headers=uncached)
    with pytest.raises(bl.NavigationError, match="no content"):
        getattr(tab, way)()
    site.add("a,b", path, headers={"Content-Disposition": "attachment; filename=rows.csv"})
    assert (getattr(tab, way)().download.name, tab.url) == ("rows.csv", showing)


@pytest.mark.slow
def test_an_image_that_hangs_holds_up_only_those_who_ask_for_load(show, site):
    tab, url = show(""), site.page(f"<title>Usable</title><img src={site.hanging()}>")
    assert tab.goto(url, timeout=5).navigated
    assert tab.title == "Usable"
    with pytest.raises(bl.NavigationError, match="still loading"):
        tab.goto(url, wait_until="load", timeout=4)


def test_redirects_by_the_server_and_by_a_script_are_followed(show, site):
    end = site.page("<title>End</title>")
    scripted = site.cross_site(f"<script>location.replace('{end}')</script>")
    tab = show("")
    assert tab.goto(site.add("", status=302, headers={"Location": scripted})).url == end
    assert tab.title == "End"


def test_history_goes_back_and_forward_over_sites_and_fragments(lab, site):
    first, second = site.page("<title>One</title>"), site.cross_site("<title>Two</title>")
    tab = lab.open(first)
    with pytest.raises(bl.NavigationError, match="no earlier page"):
        tab.back()
    tab.goto(second)
    tab.goto(second + "#part")
    assert [tab.back().url, tab.back().url, tab.title] == [second, first, "One"]
    assert [tab.forward().url, tab.forward().url] == [second, second + "#part"]
    with pytest.raises(bl.NavigationError, match="no later page"):
        tab.forward()


def test_only_a_hard_reload_goes_past_the_cache(show, site):
    fetched = []

    def script(request):
        fetched.append(1)
        request.reply("", headers={"Content-Type": "text/javascript", "Cache-Control": "max-age=999"})

    tab = show(f"<script src={site.route(script)}></script>")
    tab.eval("window.mark = 1")
    assert tab.reload().navigated
    assert (tab.eval("window.mark"), len(fetched)) == (None, 1)
    tab.reload(hard=True)
    assert len(fetched) == 2


def test_a_page_that_begs_to_stay_is_left_and_reported(show, site):
    tab = show("<button>Edit</button><script>onbeforeunload = event => event.preventDefault()</script>")
    tab.click("button")
    outcome = tab.goto(site.page("<title>Next</title>"))
    assert (outcome.dialog.kind, tab.title) == ("beforeunload", "Next")
