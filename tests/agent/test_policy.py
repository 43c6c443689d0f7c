import io
import re

import pytest
from PIL import Image

import browserlab as bl
from browserlab.guard.policy import Request
from tests.servers import free_port
from tests.site import Site
from tests.ui.jupyter import TOKEN, JupyterLab

PUBLISH = """<script>sent = 0</script><form onsubmit="sent++; return false"><input id=title><textarea id=body></textarea>
<div id=wrap style="width: max-content"><button id=go accesskey=p><b id=inner>Publish now</b></button></div></form>
<label for=go id=label>Go on</label><form onsubmit="return false"><input id=q><button>Search</button></form>
<div><div id=editor contenteditable>x</div><div role=button aria-label=Rocket onclick="sent++" id=drawn>Publish</div></div>"""


@pytest.fixture
def outside(site):
    """A page on another origin, and the requests for it."""
    hits = []
    url = site.route(
        lambda request: (
            hits.append(1),
            request.reply(
                "<title>Hush</title><body style='background: #00f'><button id=b onclick='b.remove()'>Hush</button><script>console.log('Hush')</script>"
            ),
        )
    )
    return url.replace(site.url, site.other_url), hits


@pytest.mark.parametrize(
    "url",
    [
        *(
            "file:///etc/passwd",
            "chrome://version",
            "data:text/html,x",
            "view-source:http://localhost/",
            "about:settings",
        ),
        *("chrome-extension://abc/popup.html", "http://ann:pw@localhost/", "http://localhost\\@example.com/"),
        *("http://169.254.169.254/", "http://2852039166/", "http://0xA9.254.0251.254/", "http://169.254.169.254./"),
        *(
            "http://[fe80::1]/",
            "http://[::ffff:169.254.0.1]/",
            "http://metadata.google.internal/",
            "http://169。254。0。1/",
        ),
    ],
)
def test_the_rule_refuses_what_no_policy_allows(url):
    """On the rule alone: no request is made."""
    with pytest.raises(bl.DeniedError):
        bl.Policy().needs_approval(Request("agent", "goto", url))


@pytest.mark.slow
def test_allowed_origins_hold_across_redirects_links_popups_timers_and_frames(call, restrict, site, outside, lab):
    url, hits = outside
    restrict(allow=[site.url])
    redirect = site.add("", status=302, headers={"Location": url})
    for address in (url, redirect):
        assert site.other_url in call("open", error="denied", url=address)["message"]
    call(
        "open",
        url=site.page(f"""<a id=link href={redirect}>A</a><a id=pop href={url} target=_blank>B</a><iframe src={url}></iframe>
        <button onclick="setTimeout(() => (location = '{url}', setTimeout(() => this.after('Tried'), 200)), 300)">C</button>"""),
    )
    for target in ("#link", "#pop"):
        call("click", error="denied", target=target)
    call("click", target="button")
    call("wait", text="Tried")
    call("navigate", error="invalid_argument", url="javascript:alert(1)")
    assert not hits
    assert lab.active.click("#link").url == url


@pytest.mark.slow
def test_a_page_or_frame_that_code_opened_elsewhere_is_neither_seen_nor_used(call, restrict, site, outside, lab):
    url, _ = outside
    restrict(allow=[site.url])
    tab = lab.open(url)
    answers = [call(tool, error="denied") for tool in ("snapshot", "read", "state", "screenshot", "console", "close")]
    answers += call("click", error="denied", target="Hus"), call("tabs")
    tab.goto(site.page(f"<body style='margin: 0'><iframe src={url} style='border: 0'></iframe><p>Own"))
    answers += [call(tool) for tool in ("snapshot", "text", "read", "console", "network", "state")]
    answers.append(call("find", query="us"))
    assert "Hush" not in str(answers)
    assert url not in str(answers[-4:])
    assert Image.open(io.BytesIO(call("screenshot").image)).getpixel((200, 100)) == (158, 158, 158)
    button = tab.inspect(bl.by(name="Hush"))
    tab.press("Shift", target=button)
    for target in (button.ref, "20,20", "iframe"):
        call("click", error="denied", target=target)
    call("press", error="denied", keys="Enter")
    tab.expect(bl.by(name="Hush"))
    call("history", error="denied", action="back")


def test_read_only_refuses_every_write(call, restrict, site, lab):
    restrict(read_only=True, eval=True)
    own = lab.open(site.page(PUBLISH))
    writes = {"click": {"target": "#go"}, "type": {"target": "#q", "text": "a"}, "press": {"keys": "a"}, "close": {}}
    writes |= {"eval": {"script": "1"}, "wait": {"js": "true"}, "storage": {"action": "clear"}}
    for tool, arguments in writes.items():
        assert "read-only" in call(tool, error="denied", **arguments)["message"]
    assert 'button "Search"' in call("open", url=own.url)["text"]
    call("close")


def test_a_named_button_needs_approval_however_it_is_reached(call, restrict, site, lab):
    tab = lab.open(site.page(PUBLISH))
    x, y, *_ = tab.inspect("#inner").box
    routes = [
        ("click", {"target": each})
        for each in (tab.inspect("#go").ref, "#inner", "#wrap", "#label", "#drawn", [x + 3, y + 3])
    ]
    routes += [
        ("type", {"target": "#title", "text": "a", "submit": True}),
        ("drag", {"source": "#inner", "destination": "#go"}),
    ]
    routes += [("press", {"keys": keys, "target": target}) for keys, target in [("Space", "#go"), ("Return", "#title"), ("Control+Enter", "#body"), ("Enter", "#editor"), ("Alt+p", "#q")]]  # fmt: skip
    for tool, arguments in [*routes, ("press", {"keys": "Enter"})]:
        asked = restrict(confirm=["publish"])
        tab.press("Shift", target="#title")
        call(tool, error="denied", **arguments)
        assert len(asked) == 1, arguments
    asked = restrict(True, confirm=["publish"])
    call("type", target="#q", text="a", submit=True)
    call("type", target="#title", text="Publish")
    call("hover", target="#go")
    assert (asked, tab.eval("sent")) == ([], 0)
    call("press", keys="Enter")
    assert (len(asked), tab.eval("sent")) == (1, 1)


def test_a_refusal_stands_on_retry_by_any_route(call, site, lab):
    answers = [True, False]
    lab.configure(policy=bl.Policy(confirm=["Publish"]), approve=lambda _: answers.pop())
    call("open", url=site.page(PUBLISH))
    call("click", error="denied", target="#go")
    call("history", action="reload")
    assert "stands" in call("type", error="denied", target="#title", text="a", submit=True)["message"]
    assert not lab.tools().call("browser_click", {"target": "#drawn"})["ok"]
    assert answers == [True]


def test_each_script_needs_approval_and_uploads_keep_to_their_folders(call, restrict, site, tmp_path):
    asked = restrict(True, files=[tmp_path / "open"])
    call("open", url=site.page("<input type=file>"))
    call("eval", script="1")
    call("eval", script="1")
    call("wait", js="(window.n = (window.n ?? 0) + 1) > 2")
    assert [each.action for each in asked] == ["eval", "eval", "wait"]
    (tmp_path / "open").mkdir()
    (tmp_path / "open/link").symlink_to(__file__)
    for path in (__file__, tmp_path / "open/link", tmp_path / "open/../missing"):
        call("upload", error="denied", target="input", path=str(path))


@pytest.mark.slow
def test_jupyter_is_closed_to_agents_however_it_was_reached(new_lab, site, tmp_path, monkeypatch):
    jupyter = JupyterLab(tmp_path)
    try:
        lab = new_lab()
        tools = lab.tools()
        # Not on record in this process's runtime folder, so only its own answers give it away.
        redirect = site.add("", status=302, headers={"Location": f"{jupyter.url}/api/contents?token={TOKEN}"})
        answers = [tools.call("browser_open", {"url": redirect})]
        lab.open(f"{jupyter.url.replace('127.0.0.1', 'localhost')}/login")
        answers += tools.call("browser_snapshot"), tools.call("browser_click", {"target": "button"})
        monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "data/runtime"))
        unstarted = new_lab()
        answers.append(unstarted.tools().call("browser_open", {"url": jupyter.url}))
        assert unstarted.browser is None
    finally:
        jupyter.close()
    assert all(each["error"] == "denied" and "Jupyter" in each["message"] for each in answers), answers


@pytest.mark.slow
def test_a_notebook_page_without_telling_headers_and_a_debugging_port_are_closed_too(new_lab):
    port, proxy = free_port(), Site()
    lab = new_lab(args=[f"--remote-debugging-port={port}"])
    stranger = new_lab().tools()
    lab.open(proxy.page("<script id=jupyter-config-data type=application/json>{}</script><button>Approve</button>"))
    answers = [lab.tools().call("browser_snapshot"), lab.tools().call("browser_open", {"url": f"localhost:{port}"})]
    answers += [stranger.call("browser_open", {"url": f"127.0.0.1:{port}/{path}"}) for path in ("json/version", "json")]
    proxy.close()
    assert [re.search("Jupyter|debugging", each["message"])[0] for each in answers] == ["Jupyter", *["debugging"] * 3]
