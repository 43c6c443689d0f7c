"""Tabs of one session share cookies and storage, and sessions share nothing."""

import asyncio
import os
import signal

import pytest
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

import browserlab as bl
from browserlab import loop
from browserlab.agent.idle import IdleTimer
from tests.browsers.rig import listening_browser, until
from tests.site import LOOPBACK_ONLY
from tests.workflows.test_exporting import run_pytest

slow = pytest.mark.slow


@pytest.fixture
def lab(lab):
    yield lab
    for name in lab.sessions():
        lab.close_session(name)


@pytest.fixture(scope="module")
def whoami(site):
    """A page that shows the user whose cookie it was sent."""

    def answer(request):
        users = [each[4:] for each in request.headers.get("Cookie", "").split("; ") if each.startswith("who=")]
        request.reply(f"<title>Who</title><p>{users[0] if users else 'nobody'}</p><a href=?next>Next</a>")

    return site.route(answer)


def log_in(lab, url, name):
    tab = lab.open(url, session=name)
    tab.cookies["who"] = tab.storage["who"] = name
    return tab


def user_of(tab):
    return tab.eval("document.querySelector('p').textContent")


def test_a_session_has_its_own_cookies_and_storage_until_it_is_closed(lab, whoami):
    ann, bob, plain = log_in(lab, whoami, "ann"), log_in(lab, whoami, "bob"), lab.open(whoami)
    assert (user_of(plain), plain.storage.get("who"), plain.session) == ("nobody", None, None)
    assert repr(ann) == f"<Tab {ann.id} 'Who' session='ann'>"
    assert "<p>ann</p>" in ann.fetch(whoami).text
    assert [each["value"] for each in ann.save_login(all_sites=True).cookies] == ["ann"]
    bob.cookies.clear(all_sites=True)
    ann.close()

    again = lab.open(whoami, session="ann")
    assert (user_of(again), again.storage["who"], bob.cookies.to_dict()) == ("ann", "ann", {})
    lab.close_session("ann")
    assert again.closed
    assert lab.sessions() == ["bob"]
    assert user_of(lab.open(whoami, session="ann")) == "nobody"


def test_bad_sessions_are_refused_by_name(lab):
    for name in ("", True):
        with pytest.raises(bl.InvalidArgumentError, match="is not a name"):
            lab.open(session=name)
    for name in ("nobody", None):
        with pytest.raises(bl.NotFoundError, match="no session is named"):
            lab.close_session(name)
    with pytest.raises(bl.UnsupportedError, match="everyday browser"):
        lab.open(session="ann", browser="user")


@slow
def test_each_session_has_its_own_tab_names(lab):
    ann, bob = lab.open(name="shop", session="ann"), lab.open(name="shop", session="bob")
    assert lab.open(name="shop", session="ann").id == ann.id != bob.id
    with pytest.raises(bl.InvalidArgumentError, match="tabs are named"):
        lab.tab("shop")
    assert lab.open(name="shop").id == lab.tab("shop").id


@slow
def test_popups_and_downloads_stay_in_the_session(lab, site, whoami):
    ann = log_in(lab, whoami, "ann")
    file = site.add("a,b\n1,2\n", headers={"Content-Disposition": "attachment; filename=ann.csv"})
    links = f"<a id=new href={whoami} target=_blank>New</a> <a id=file href={file}>File</a>"
    ann.goto(site.page(links))
    assert ann.click("#file", expect="download").download.path.read_text() == "a,b\n1,2\n"
    popup = ann.click("#new", expect="popup").popup
    popup.expect("p", text="ann")
    assert popup.session == "ann"


@slow
def test_map_and_crawl_work_in_a_session(lab, whoami):
    log_in(lab, whoami, "ann")

    def read(tab):
        return {"user": user_of(tab)}

    assert list(lab.map(read, [whoami], session="ann", progress=False).user) == ["ann"]
    assert set(lab.crawl(whoami, read, session="ann", progress=False).user) == {"ann"}
    assert list(lab.map(read, [whoami], progress=False).user) == ["nobody"]


@slow
def test_tools_in_a_session_reach_nothing_outside_it(lab, whoami):
    bob, plain = log_in(lab, whoami, "bob"), lab.open(whoami)
    tools = lab.tools("all", session="ann")
    assert tools.call("browser_tabs")["text"] == "No tab is open."
    for other in (bob, plain):
        assert "No open tab is" in tools.call("browser_snapshot", {"tab": other.id})["message"]
    for name, arguments in [("browser_open", {"url": whoami}), ("browser_tabs", {})]:
        assert "confined to the session" in tools.call(name, arguments | {"browser": "user"})["message"]

    opened = tools.call("browser_navigate", {"url": whoami})
    assert "nobody" in opened["text"]
    assert lab.tab(opened["tab"]).session == "ann"
    assert tools.call("browser_tabs")["text"] == f'{opened["tab"]} lab session="ann" "Who" {whoami}'
    assert f'{bob.id} lab session="bob"' in lab.tools().call("browser_tabs")["text"]


@slow
def test_an_agents_workflows_and_crawls_run_in_its_session(lab, site, whoami):
    log_in(lab, whoami, "ann")
    log_in(lab, whoami, "bob")
    senders = []

    def note_sender(request):
        senders.append(request.headers.get("Cookie"))
        request.reply("<p>Noted</p>")

    url = site.route(note_sender)
    lab.workflows.save({"name": "visit-as", "steps": [{"kind": "navigate", "url": url}]})
    lab.run("visit-as", progress=False)  # It leaves a spare tab, which is in no session.
    senders.clear()
    calls = [ToolCallPart("browser_workflow_run", {"name": "visit-as"}), ToolCallPart("browser_crawl", {"url": url})]

    def model(*_):
        return ModelResponse([calls.pop(0) if calls else TextPart("Done")])

    try:
        lab.agent(FunctionModel(model), groups="all", session="ann").run("Visit it", show=False)
    finally:
        lab.workflows.delete("visit-as")
    assert senders == ["who=ann", "who=ann"]


@slow
def test_a_session_is_never_lost_in_silence(new_lab, whoami):
    lab = new_lab()
    log_in(lab, whoami, "ann").close()
    tools = lab.tools(session="ann")
    tools.call("browser_open", {"url": whoami})
    loop.run(lab._state.feature(IdleTimer)._release())
    assert lab.tabs() == []
    assert "ann" in tools.call("browser_snapshot")["text"]

    lab.configure(args=[*lab.settings.current().args, "--lang=de"])
    with pytest.raises(bl.InvalidArgumentError, match="close_session"):
        lab.open(whoami, session="ann")
    lab.configure(args=lab.settings.current().args[:-1])
    tab = lab.open(whoami, session="ann")
    assert user_of(tab) == "ann"

    os.kill(lab.browser.pid, signal.SIGKILL)
    with pytest.raises(bl.BrowserGoneError):
        tab.eval("new Promise(() => {})", timeout=60)
    assert lab.sessions() == []
    with pytest.warns(bl.BrowserlabWarning, match="'ann' ended with its browser"):
        assert user_of(lab.open(whoami, session="ann")) == "nobody"


@slow
def test_a_session_in_a_joined_browser_has_none_of_its_logins_and_can_download(new_lab, site, whoami, tmp_path):
    file = site.add("a,b", headers={"Content-Disposition": "attachment; filename=ann.csv"})
    with listening_browser(tmp_path / "profile") as (_, port, _), new_lab(connect=int(port)) as lab:
        lab.open(whoami).cookies["who"] = "owner"
        ann = lab.open(whoami, session="ann")
        assert user_of(ann) == "nobody"
        ann.goto(site.page(f"<a href={file}>File</a>"))
        assert ann.click("a", expect="download").download.path == lab.home / "downloads" / "ann.csv"
        assert lab.audit.to_frame().query("action == 'open'").arguments.iloc[-1]["context"] == "ann"


SHARED_LAB = """
import pytest
import browserlab as bl

@pytest.fixture(scope="module")
def lab():
    with bl.Lab(args=[{flag!r}], timeout=60) as lab:
        yield lab

@pytest.mark.parametrize("user", ["ann", "bob"])
def test_it_starts_afresh(lab, tab, user):
    assert len(lab.tabs()) == 1
    tab.goto("{url}")
    assert (tab.cookies.to_dict(), tab.storage.to_dict()) == ({{}}, {{}})
    assert tab.clipboard.read() == ""
    tab.clipboard.write(user)
    tab.cookies["who"] = tab.storage["who"] = user
    lab.open("{url}").expect("p", text=user)
    lab.open("{url}", session="other").expect("p", text="nobody")

def test_it_fails(tab):
    tab.expect(title="Never", timeout=0)
"""


@slow
def test_the_tab_fixture_is_isolated_and_traced_in_a_lab_that_tests_share(whoami, tmp_path):
    (tmp_path / "test_users.py").write_text(SHARED_LAB.format(url=whoami, flag=LOOPBACK_ONLY))
    printed = run_pytest(tmp_path).stdout
    assert "1 failed, 2 passed" in printed, printed
    assert {each.suffix for each in tmp_path.glob("browserlab-failures/*/*")} == {".html", ".csv", ".png"}


@slow
def test_a_session_that_is_interrupted_as_it_starts_leaves_no_context(new_lab):
    (lab := new_lab()).open()

    async def contexts():
        return (await lab.browser.connection.root.send("Target.getBrowserContexts"))["browserContextIds"]

    os.kill(lab.browser.pid, signal.SIGSTOP)
    try:
        with pytest.raises(TimeoutError):
            loop.run(asyncio.wait_for(lab.aio.open(session="late"), 0.3))
    finally:
        os.kill(lab.browser.pid, signal.SIGCONT)
    until(lambda: loop.run(contexts()) == [])
    assert lab.sessions() == []
