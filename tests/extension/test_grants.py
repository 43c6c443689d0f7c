"""What the service worker refuses. `raw` goes straight down the bridge, past every check of the kernel's."""

import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

import browserlab as bl
from tests.everyday import until

RED = "<body bgcolor=red><title>Private</title><input autofocus onkeydown='top.postMessage(1, `*`)'>Private words"


def raw(tab, method, /, **params):
    async def send():
        session = tab._state.page.session
        return await (session.connection.root if method.startswith(("Browser.", "Target.")) else session).send(
            method, params
        )

    return bl.loop.run(send())


def script(tab, name, args=None, frame=None):
    return raw(tab, "Browserlab.runScript", frameId=frame or tab._state.page.target_id, name=name, args=args)


def refused(words, tab, method, /, **params):
    with pytest.raises(bl.DeniedError, match=f"(?i){words}"):
        raw(tab, method, **params)


def has_red(picture):
    return any(red > 225 and green + blue < 60 for _, (red, green, blue) in picture.convert("RGB").getcolors(1 << 24))


@pytest.fixture
def wire(lab, user, monkeypatch):
    """All that the extension sends."""
    heard, connection = [], lab.extension.aio.bridge.browsers["user:chrome"].connection
    for name in ("deliver_event", "deliver_reply"):
        deliver = getattr(type(connection.root), name)

        def note(session, *message, deliver=deliver):
            heard.extend([json.dumps(message)] * (session.connection is connection))
            deliver(session, *message)

        monkeypatch.setattr(type(connection.root), name, note)
    return heard


@pytest.mark.slow
def test_read_only_reads_in_the_background_and_refuses_the_rest(lab, user, site, tmp_path):
    page = "<title>Teas</title><table><tr><th>Tea<tr><td>Green</table><p>Words<li><b>One</b></li><input id=f type=file><input id=t><input id=c type=checkbox checked><button onclick='this.remove()'>Next</button>"
    front = lab.extension.tabs().query("active").id.tolist()
    tab = lab.open(site.page(""), browser="user")
    tab.goto(site.page(page))
    assert (tab.title, tab.table().Tea[0], tab.scrape("li", {"b": "b"}).b[0]) == ("Teas", "Green", "One")
    assert all(
        "Words" in each for each in (tab.text(), tab.read().text, tab.snapshot().text, tab.find("words")[0].text)
    )
    assert tab.wait(text="Green")
    assert all(tab.screenshot().size[0] > 1000 for _ in range(3))
    shots = []
    bl.loop.core_loop().call_soon_threadsafe(tab._state.page.screencast.watch, shots.append)
    until(lambda: shots)
    (tmp_path / "a").write_text("a")
    for write in (
        lambda: tab.eval("1"), lambda: tab.wait(js="true"), lambda: tab.click("button"), lambda: tab.click((5, 5)),
        lambda: tab.type("#t", "a"), lambda: tab.press("a"), lambda: tab.check("#c"), lambda: tab.upload("#f", tmp_path / "a"),
        lambda: tab.table(next="button"), tab.activate, lambda: tab.storage["a"],
    ):  # fmt: skip
        with pytest.raises(bl.DeniedError, match="input is not allowed"):
            write()
    assert lab.extension.tabs().query("active").id.tolist() == front
    assert set(lab.audit.to_frame().query("tab == @tab.id").browser) == {"user:chrome"}


@pytest.mark.slow
def test_read_only_holds_against_commands_sent_straight_down(lab, user, site, wire):
    tab = lab.extension.use()
    for method, params in {
        "Input.dispatchMouseEvent": {"type": "mousePressed", "x": 1, "y": 1},
        "Input.dispatchKeyEvent": {"type": "keyDown", "text": "a"},
        "Input.insertText": {"text": "a"},
        "Input.dispatchDragEvent": {},
        "Page.bringToFront": {},
        "Page.handleJavaScriptDialog": {"accept": True},
        "Page.setInterceptFileChooserDialog": {"enabled": True},
        "Emulation.setUserAgentOverride": {"userAgent": "a"},
        "Network.getResponseBody": {"requestId": "1"},
        "Network.streamResourceContent": {"requestId": "1"},
        "Network.setCookie": {"name": "a", "value": "b", "url": site.url},
    }.items():
        refused("input is not allowed", tab, method, **params)
    for name in ("browserlabEvaluate", "writeStorage", "readStorage", "setFieldValue", "startFetch", "typingProgress", "giveFiles", "callByName"):  # fmt: skip
        with pytest.raises(bl.DeniedError, match="Allow input"):
            script(tab, name)
    own = user.hands.tab("own")
    own.eval("document.body.innerHTML = '<input type=password value=typed-1234>', fetch('/', {method: 'POST', body: 'sent-1234', headers: {Authorization: 'token-1234'}}).then(() => {})")  # fmt: skip
    own.type("input", "keyed-1234", submit=True)
    node = script(tab, "documentNode")["value"]
    (
        raw(tab, "DOM.getOuterHTML", backendNodeId=node),
        raw(tab, "DOM.describeNode", backendNodeId=node, depth=-1),
        tab.snapshot(),
    )
    until(lambda: "POST" in str(wire))
    assert "-1234" not in str(wire)


@pytest.mark.slow
def test_no_switch_opens_what_is_not_on_the_list(lab, user, site):
    user.switch("Allow input")
    user.switch("Allow all sites")
    tab = lab.extension.use()
    for method in """Runtime.callFunctionOn Runtime.terminateExecution Page.addScriptToEvaluateOnNewDocument Page.close Page.disable Page.setBypassCSP
        Page.getResourceContent Page.captureSnapshot DOMSnapshot.captureSnapshot DOM.getDocument DOM.setFileInputFiles
        Accessibility.getFullAXTree Debugger.enable Network.getAllCookies Network.getCookies Network.setExtraHTTPHeaders
        Storage.clearDataForOrigin DOMStorage.getDOMStorageItems Fetch.fulfillRequest Security.setIgnoreCertificateErrors
        Target.getTargets Target.attachToTarget Browser.close constructor __proto__""".split():  # noqa: SIM905
        refused("does not allow", tab, method)
    refused("runs no code", tab, "Runtime.evaluate", expression="1")
    for url in ("file:///", "chrome://settings", "javascript:1", "data:,a", f"view-source:{site.url}", user.popup.url):
        refused("site is not allowed", tab, "Page.navigate", url=url)
    for name, words in {"alert": "no such script", "callByName": "own"}.items():
        with pytest.raises(bl.DeniedError, match=words):
            script(tab, name, ["alert", "1"])
    with pytest.raises(bl.DeniedError, match="site is not allowed"):
        lab.extension.use(lab.extension.tabs().query("not allowed").id.iloc[0])  # The popup.
    for lacking in (lambda: tab.mock("*"), lambda: tab.block(), lambda: tab.cookies.to_frame(all_sites=True)):
        with pytest.raises(bl.UnsupportedError):
            lacking()


@pytest.mark.slow
def test_a_site_without_a_grant_shows_nothing_however_the_tab_gets_there(lab, user, site, wire):
    private = site.cross_site(f"{RED}<script>console.log('Private log')</script>")
    user.hands.open(private)
    listed = lab.extension.tabs()
    assert listed.title.dropna().tolist() == ["Theirs"]
    redirect = site.add("", status=302, headers={"Location": private})
    count = len(user.targets())
    for go in (lambda: lab.extension.use(listed.id.iloc[-1]), lambda: lab.open(private, browser="user"), lambda: lab.open(redirect, browser="user")):  # fmt: skip
        with pytest.raises(bl.DeniedError, match="site is not allowed"):
            go()
    until(lambda: len(user.targets()) == count)
    user.switch("Allow input")
    tab = lab.extension.use()
    refused("site is not allowed", tab, "Page.navigate", url=private)
    user.hands.tab("own").goto(private)
    until(lambda: tab.url == "about:not-allowed")
    assert tab.title == ""
    for method in ("Page.captureScreenshot", "Page.printToPDF", "Page.reload", "Page.getNavigationHistory", "Input.insertText", "DOM.getOuterHTML", "Storage.getCookies"):  # fmt: skip
        refused("site is not allowed", tab, method)
    refused("site is not allowed", tab, "Page.navigate", url=site.url)
    for read in (tab.snapshot, lambda: tab.eval("1")):
        with pytest.raises(bl.DeniedError, match="site is not allowed"):
            read()
    raw(tab, "Page.getFrameTree")
    user.hands.tab("own").back()
    until(lambda: tab.title == "Theirs")
    entries = raw(tab, "Page.getNavigationHistory")["entries"]
    refused("site is not allowed", tab, "Page.navigateToHistoryEntry", entryId=entries[-1]["id"])
    assert "Own tab" in tab.text()
    assert [each for each in wire if "Private" in each or site.other_url in each] == []


@pytest.mark.parametrize("process", ["other", "same"])
@pytest.mark.slow
def test_a_frame_without_a_grant_is_unread_unseen_and_untouched(lab, user, site, wire, request, process):
    other = type(site)()
    request.addfinalizer(other.close)
    private = (other.cross_site if process == "other" else other.page)(RED)
    page = f"<script>onmessage = () => document.title = 'typed'</script><div style='height: 900px'></div><iframe src={private} style='position: absolute; left: 100px; top: 1000px'></iframe><button>Go</button>"
    user.switch("Allow input")
    tab = lab.open(site.page(page), browser="user")
    tab.scroll(to="bottom")
    assert "unreadable" in tab.snapshot().text
    x, y, *_ = tab.inspect("iframe").box
    shots = []
    bl.loop.core_loop().call_soon_threadsafe(tab._state.page.screencast.watch, shots.append)
    pictures = [tab.screenshot(**options).to_image() for options in ({}, {"full_page": True}, {"target": "iframe"})]
    for end in ("top", "bottom") * 2:
        tab.scroll(to=end)
    for picture in [*pictures, *(Image.open(io.BytesIO(each.jpeg)) for each in list(until(lambda: shots)))]:
        assert not has_red(picture)
    frame = next(each for each in tab._state.page.frames if each.parent)
    with pytest.raises(bl.ScriptError, match="not allowed"):
        bl.loop.run(frame.run("visibleText"))
    refused("into a frame", tab, "Input.dispatchMouseEvent", type="mousePressed", x=x + 30, y=y + 20, button="left")
    tab.eval("document.querySelector('iframe').focus()")
    refused("into a frame", tab, "Input.dispatchKeyEvent", type="keyDown", text="a", x=1, y=1)
    refused("holds a frame", tab, "Page.printToPDF")
    tab.click("button")
    assert (frame.url, "Private" in str(wire)) == ("about:not-allowed", False)
    user.switch("Allow all sites")
    assert tab.wait(text="Private words")
    assert has_red(tab.screenshot().to_image())


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize("move", ["scrollTo(0, away * 300)", "holder.style.left = away * 500 + 'px'"])
@pytest.mark.slow
def test_a_frame_without_a_grant_stays_unseen_while_it_moves_to_and_fro(lab, user, site, request, move, nested):
    other = type(site)()
    request.addfinalizer(other.close)
    # It is away only while the page is drawn, so no question asked before or after a picture finds it there.
    page = f"""<body style='height: 3000px'><iframe id=holder src={other.cross_site(RED)} style='position: absolute; top: 400px'></iframe><script>
      const place = (away) => {{ {move} }};
      const back = () => {{ place(0); requestAnimationFrame(swing) }};
      const swing = () => {{ place(1); scheduler.postTask(back, {{priority: 'user-blocking'}}) }};
      swing()</script>"""
    if nested:
        page = f"<iframe src={site.page(page)} width=900 height=600></iframe>"
    tab = lab.open(site.page(f"<style>html {{background: blue}}</style>{page}"), browser="user")
    for options in [{}, {"full_page": True}] * 3:
        picture = tab.screenshot(**options).to_image().convert("RGB")
        assert not has_red(picture)
        assert picture.getpixel((1100, 50)) == (0, 0, 255)


@pytest.mark.slow
def test_revoking_acts_at_once_and_a_new_grant_resumes(lab, user, site):
    tab = lab.extension.use()
    tab.annotate()
    assert (tab.title, until(lambda: user.popup.eval("chrome.action.getBadgeText({})"))) == ("Theirs", "ON")
    user.press(f"Revoke {site.url}")
    until(lambda: tab.url == "about:not-allowed")
    assert (tab._state.page.title, tab.title, lab.extension.tabs().allowed.any()) == ("", "", False)
    assert "Theirs" not in repr(tab) + str(lab.tools().call("browser_tabs"))
    with pytest.raises(bl.DeniedError):
        tab.text()
    user.hands.tab("own").click("button")  # Annotate mode no longer swallows it.
    user.popup.reload()
    user.press("Allow this site")
    assert "Go1" in tab.text()
    user.press("Revoke all")
    tab.detach()
    until(lambda: not user.popup.eval("chrome.action.getBadgeText({})"))


def test_only_its_own_tabs_are_closed_and_only_if_the_popup_says_so(lab, user, site):
    theirs = lab.extension.use()
    assert lab.extension.use() is theirs
    refused("theirs to close", theirs, "Target.closeTarget", targetId=theirs._state.page.target_id)
    refused("not this kernel's", theirs, "Target.closeTarget", targetId=user.popup._state.page.target_id)
    with pytest.raises(bl.DeniedError):
        theirs.close()
    first, second = (lab.open(site.page(f"<title>{name}</title>"), browser="user") for name in ("First", "Second"))
    first.close()
    user.switch("May close the tabs that it opened", False)
    refused("closing tabs", second, "Target.closeTarget", targetId=second._state.page.target_id)
    user.switch("May open tabs", False)
    refused("opening tabs", second, "Target.createTarget", url="about:blank")
    assert sorted(lab.extension.tabs().title.dropna()) == ["Second", "Theirs"]


@pytest.mark.parametrize("fate", ["crashed", "unloaded"])
def test_a_tab_without_a_page_says_so_until_the_user_reloads_it(lab, user, site, fate):
    def has_status(status):
        return user.popup.eval("async id => (await chrome.tabs.get(id)).status", number) == status

    own = user.hands.tab("own")
    if fate == "crashed":
        number = user.popup.eval("async () => (await chrome.tabs.query({title: 'Theirs'}))[0].id")
        with pytest.raises(bl.TabCrashedError):
            own.cdp("Page.crash")
    else:
        number = user.popup.eval("async url => (await chrome.tabs.create({url, active: false})).id", own.url)
        until(lambda: has_status("complete"))
        number = user.popup.eval("async id => (await chrome.tabs.discard(id)).id", number)
    until(lambda: has_status("unloaded"))
    with pytest.raises(bl.NotFoundError, match=f"{fate}.* Reload it"):
        lab.extension.use(f"chrome:{number}")
    user.popup.eval("id => chrome.tabs.reload(id)", number)
    until(lambda: has_status("complete"))
    assert "Own tab" in lab.extension.use(f"chrome:{number}").snapshot().text


def test_input_raises_the_tab_and_gives_way_to_the_users_typing(lab, user, site):
    user.switch("Allow input")
    tab = lab.open(site.page("<title>New</title><input>"), browser="user")
    assert tab.type("input", "several keys").value == "several keys"
    assert "New" in lab.extension.tabs().query("active").title.tolist()
    theirs = lab.extension.use(lab.extension.tabs().query("title == 'Theirs'").id.iloc[0])
    user.hands.tab("own").type("input", "a")
    refused("user is typing", theirs, "Input.insertText", text="b")
    with pytest.raises(bl.DeniedError, match="user is typing"):
        theirs.click("button")


def test_input_fails_and_says_so_when_the_tab_cannot_be_raised(lab, user, site):
    user.switch("Allow input")
    tab = lab.open(site.page("<button onclick='this.append(1)'>Go</button>"), browser="user")
    user.in_worker("self.update = chrome.tabs.update; chrome.tabs.update = () => Promise.reject(); 0")
    try:
        with pytest.raises(bl.InputError, match="could not be brought to the front"):
            tab.click("button")
    finally:
        user.in_worker("chrome.tabs.update = self.update; 0")
    assert tab.text() == "Go"


def test_an_alert_of_the_users_own_is_left_for_them(lab, user, site):
    tab = lab.extension.use()
    user.hands.tab("own").eval("void setTimeout(() => confirm('Sure?'))")
    assert until(lambda: tab.dialog).message == "Sure?"
    with pytest.raises(bl.DeniedError, match="input is not allowed"):
        tab.dialog.accept()
    until(lambda: user.hands.tab("own").dialog).dismiss()
    until(lambda: not tab.dialog)
    assert "Hello" in lab.open(site.page("<script>alert(1)</script>Hello"), browser="user").text()


@pytest.mark.slow
def test_a_login_moves_to_the_lab_only_with_its_own_consent(lab, user, site, wire):
    echo = site.route(
        lambda request: request.reply(
            f"<p>{request.headers['Cookie']}<script>document.write('/', localStorage.k)</script>"
        )
    )
    user.hands.open(site.add("", headers={"Set-Cookie": "other=bank-1234"}).replace(site.url, site.other_url)).close()
    own = user.hands.tab("own")
    own.goto(site.add("<script>localStorage.k = 'stored'</script>", headers={"Set-Cookie": "id=ann; HttpOnly"}))
    own.goto(echo)
    tab = lab.extension.use()
    with pytest.raises(bl.DeniedError, match="Share login"):
        tab.continue_in_lab()
    user.switch(f"Share login of {site.url}")
    moved = tab.continue_in_lab()
    assert (moved.text(), moved.url, moved._state.browser_name) == ("id=ann/stored", echo, "lab")
    user.switch("Allow input")
    refused("another site's", tab, "Network.setCookie", name="a", value="b", url=site.other_url)
    refused("another site's", tab, "Network.deleteCookies", name="other", domain="localhost")
    assert "bank-1234" not in str(wire)


@pytest.mark.slow
def test_downloads_and_popups_are_reported(lab, user, site):
    user.switch("Allow input")
    file = site.add("a,b\n1,2", headers={"Content-Disposition": "attachment; filename=list.csv"})
    links = f"<a id=a href={file}>a</a> <a id=b href={file} target=_blank>b</a> <a id=c href={site.page('Popup')} target=_blank>c</a>"
    tab = lab.open(site.page(links), browser="user")
    assert tab.click("#a", expect="download").download.wait() == user.downloads / "list.csv"
    assert tab.click("#b").download.wait().read_text() == "a,b\n1,2"
    assert tab.click("#c", expect="popup").popup.text() == "Popup"


def test_an_agent_lists_and_reads_the_users_tabs_under_the_policy(lab, user, site):
    tools = lab.tools()
    listed = tools.call("browser_tabs", {"browser": "user"})["text"]
    which = next(line for line in listed.splitlines() if "Theirs" in line).split()[0]
    answer = tools.call("browser_snapshot", {"tab": which})
    assert (answer["browser"], "Own tab" in answer["text"]) == ("user:chrome", True)
    assert "Allow input" in tools.call("browser_click", {"target": "button"})["message"]
    user.switch("Allow input")
    lab.configure(policy=bl.Policy(allow=[site.url]))
    tools.call("browser_navigate", {"url": site.page(f"<a href={site.cross_site('')}>Away</a>")})
    assert tools.call("browser_click", {"target": "a"})["error"] == "denied"
    lab.configure(policy=bl.Policy(allow=[site.other_url]))
    assert site.url not in tools.call("browser_tabs", {"browser": "user"})["text"]
    assert tools.call("browser_text", {"tab": which})["error"] == "denied"


def test_cancelling_the_debugging_bar_stops_everything_until_resume(lab, user, site):
    [which] = lab.extension.tabs().query("allowed").id
    tab, tab_id = lab.extension.use(which), which.partition(":")[2]
    # A headless browser draws no bar, so its Cancel is played in the worker.
    user.in_worker(f"chrome.debugger.onDetach.dispatch({{tabId: {tab_id}}}, 'canceled_by_user'), chrome.debugger.detach({{tabId: {tab_id}}})")  # fmt: skip
    until(lambda: tab.closed)
    for call in (tab.text, lambda: lab.open(site.url, browser="user")):
        with pytest.raises(bl.DeniedError, match="cancelled the debugging bar"):
            call()
    user.press("Resume")
    assert lab.extension.use().title == "Theirs"


@pytest.mark.slow
def test_a_background_tab_keeps_drawing_while_it_is_read(lab, user, site):
    """Left alone it would draw once a second, and miss the deadline."""
    page = "<p id=p></p><script>(function draw(n) { p.append('.'); n ? requestAnimationFrame(() => draw(n - 1)) : p.append('Done') })(60)</script>"
    assert lab.open(site.page(page), browser="user").wait(text="Done")


@pytest.mark.slow
def test_errors_tell_of_a_site_not_yet_open_a_page_of_the_browser_and_a_script_that_cannot_be_stopped(lab, user, site):
    for url, words in {f"{site.other_url}/a": "go to that address", "chrome://version": "Only http"}.items():
        with pytest.raises(bl.DeniedError, match=words):
            lab.open(url, browser="user")
    theirs = lab.extension.use()
    with ThreadPoolExecutor() as pool, pytest.raises(bl.TabClosedError, match="no extension may enter"):
        waiting = pool.submit(theirs.wait, text="Never")
        user.hands.tab("own").cdp("Page.navigate", url="chrome://version")
        waiting.result()
    user.switch("Allow input")
    tab = lab.open(site.page(""), browser="user")
    with pytest.raises(bl.DeadlineError, match="lets no extension stop it"):
        tab.eval("for (;;);", timeout=1.5)
    tab.close()
