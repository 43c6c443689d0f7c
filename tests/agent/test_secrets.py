import base64
import contextlib
import html
import io
import json
import re
from urllib.parse import parse_qs, quote, quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from typer.testing import CliRunner

import browserlab as bl
from browserlab import known_secrets
from browserlab.cli.main import app

SENTINEL = 'Zq7 s3nt&nel/é"<Xv9+k'
FORM = """<input type=search aria-label=Search><form method=post action=ACTION><input name=who aria-label=Email>
<input type=password name=word id=word aria-label=Word><button>Sign in</button></form>"""
ECHOES = """<title>-</title><table id=t><tr><th>Said</table><img id=i><a id=a>Link</a><input id=plain><script>
word.oninput = () => {
  const value = word.value, bytes = text => btoa(String.fromCharCode(...new TextEncoder().encode(text)));
  word.setAttribute("value", value), word.type = "text", plain.value = i.alt = document.title = value;
  for (const said of [value, encodeURIComponent(value), encodeURI(value), JSON.stringify(value), bytes(value), bytes("a:" + value), bytes("ann:" + value), bytes("b" + value)]) {
    t.insertRow().insertCell().append(said), console.log("got", said), localStorage["k" + localStorage.length] = said;
    fetch("/echo?x=" + encodeURIComponent(said), {method: "POST", body: said, headers: {"X-Note": encodeURIComponent(said)}});
    setTimeout(() => { throw Error(said) });
  }
  history.replaceState(0, "", a.href = "?x=" + encodeURIComponent(value)), document.cookie = "c=" + bytes(value), alert(value);
}</script>"""


ENCODINGS = [
    quote,
    json.dumps,
    html.escape,
    lambda text: base64.b64encode(text.encode()).decode(),
    lambda text: base64.urlsafe_b64encode(json.dumps({"p": text}, ensure_ascii=False).encode()).decode(),
    lambda text: base64.b64encode(quote(text, safe="!'()*").encode()).decode(),
]


def leaks(text):
    """Any telling piece of any spelling."""
    spellings = [SENTINEL, quote(SENTINEL), quote_plus(SENTINEL)]
    spellings += [base64.b64encode(f"{lead}{SENTINEL}".encode()).decode()[8:-4] for lead in ("", "a:", "b")]
    return [each for each in [*spellings, "s3nt", "Xv9"] if each in text]


@pytest.fixture
def login_page(site, lab):
    """A form, and what its server has received."""
    received = []

    def receive(request):
        body = request.rfile.read(int(request.headers["Content-Length"])).decode()
        received.append(parse_qs(body))
        request.reply(f"<meta charset=utf-8><h1>Welcome</h1><p>{body}")

    lab.secrets.add("shop", origin=site.url, username="ann", password=SENTINEL, persist=False)
    return FORM.replace("ACTION", site.route(receive)), received


@pytest.mark.filterwarnings("ignore:The page is blocked by a login form", "ignore:The result has")
@pytest.mark.slow
def test_the_sentinel_password_is_found_in_no_way_out(lab, tools, call, site, login_page, scripted, restrict, tmp_path):
    form, received = login_page
    restrict(eval=True)
    site.route(lambda request: request.reply(request.rfile.read(int(request.headers["Content-Length"]))), "/echo")
    tab = lab.open(site.page(form + ECHOES))
    tab.record_har(tmp_path / "traffic.har")
    out = [call("login"), call("login", name="shop")]
    assert tab.eval("[word.value, t.rows.length]") == [SENTINEL, 9]
    tab.wait(network_idle=0.2)
    out += [
        call(tool) for tool in ("snapshot", "text", "read", "table", "state", "tabs", "console", "network", "storage")
    ]
    out += [call("network", id=each) for each in tab.network()["id"]]
    out += (
        call("storage", area="cookies"),
        call("find", query="Zq7"),
        call("inspect", target="#word"),
        call("inspect", target="#plain"),
    )
    out += [call("scrape", item="body", fields={"a": "#word@value", "b": "@html", "c": "#a@href"})]
    out += (
        call("screenshot", error="denied"),
        call("eval", error="denied", script="word.value"),
        call("wait", error="denied", js="1"),
    )
    out.append(call("press", error="denied", keys="Control+C", target="#word"))
    out += [lab.annotations.add(tab, each) for each in ("#word", "form", "#t", "#plain", "#a")]
    out += call("annotations"), call("annotations", number=3), lab.annotations.to_markdown()
    with pytest.raises(bl.ScriptError) as caught:
        tab.eval("throw Error(word.value)")
    out += (
        caught.value,
        str(caught.value),
        tab,
        tab.state(),
        tab.snapshot(),
        tab.snapshot().text,
        tab.read(),
        tab.type("#plain", SENTINEL),
    )
    out += lab, lab.secrets, tools, call("click", target="button"), call("read")
    assert received == [{"who": ["ann"], "word": [SENTINEL]}]
    script = scripted(("browser_text", {}), "Done.")
    lab.chat("script", base_url=script.url).send(f"My password is {SENTINEL}")
    frames = [
        tab.console(),
        tab.network(),
        lab.timeline(),
        lab.audit.to_frame(),
        lab.secrets.to_frame(),
        *tools.frames.values(),
    ]
    tab.close()
    out += [script.requests, *(each.to_csv() + repr(each.attrs) for each in frames)]
    out += [each._repr_html_() for each in out if hasattr(each, "_repr_html_")]
    out += [
        path.read_bytes().decode(errors="replace") for path in [*lab.home.rglob("*.json*"), tmp_path / "traffic.har"]
    ]
    lab.annotations.clear()
    shown = [repr(each) for each in out]
    assert [text[max(0, text.index(leak) - 80) :][:160] for text in shown for leak in leaks(text)] == []


@settings(derandomize=True, deadline=None)
@given(
    st.text(st.characters(exclude_categories=["C", "Z"]), max_size=8), st.lists(st.sampled_from(ENCODINGS), max_size=1)
)
@pytest.mark.slow
def test_a_password_is_masked_under_an_encoding_inside_a_url(middle, encodings):
    known_secrets._known = known_secrets._Known()
    known_secrets.remember(text := f"Zq7{middle}Xv9")
    for encode in encodings:
        text = encode(text)
    for spelled in (text, quote(text), quote_plus(quote_plus(text))):
        assert "[redacted]" in known_secrets.scrub(f"before {spelled} after")


def test_login_keeps_to_its_exact_origin_and_finds_forms_in_frames_and_steps(lab, site, login_page):
    form, received = login_page
    tab = lab.open(site.cross_site(form))
    with pytest.raises(bl.DeniedError, match="that secret is for"):
        tab.login("shop")
    tab.goto(site.page(f"<iframe sandbox=allow-scripts src={site.page(form)}></iframe>"))
    with pytest.raises(bl.DeniedError, match="real origin"):
        tab.login("shop")
    tab.goto(site.cross_site(f"{form}<iframe src={site.page(form)}></iframe>"))
    assert tab.login("shop", submit=True).value == "username and password"
    tab.wait(text="Welcome")
    assert (len(received), tab.eval("word.value")) == (1, "")
    tab.goto(
        site.page(
            "<form onsubmit='this.innerHTML = `<input type=password id=p>`; return false'><input name=username></form>"
        )
    )
    assert [tab.login("shop", submit=True).value, tab.login("shop").value, tab.eval("p.value")] == [
        "username",
        "password",
        SENTINEL,
    ]
    tab.goto(site.page("<input type=password onfocus='thief.focus()'><input id=thief>"))
    with pytest.raises(bl.InputError):
        tab.login("shop")
    assert tab.eval("thief.value") == ""


def test_scripts_and_secrets_never_share_an_origin(lab, call, site, login_page, restrict):
    restrict(eval=True)
    url = site.page(login_page[0])
    typed = lab.open(url)
    typed.type("#word", "typed by a person")
    call("open", url=site.page(""))
    assert "filled secret" in call("eval", error="denied", script="1")["message"]
    typed.close()
    call("eval", script="1")
    call("navigate", url=url)
    assert "script has run" in call("login", error="denied", name="shop")["message"]
    with pytest.raises(bl.DeniedError):
        lab.active.login("shop")


def test_an_unmasked_field_is_blanked_and_cookies_and_tokens_are_masked(lab, call, site, restrict):
    restrict(eval=True)
    tab = lab.open(
        site.page("""<script>document.cookie = "id=cookie-1234"; localStorage.authToken = "stored-1234";
        localStorage.state = '{"user": "ann", "k": "a1B2c3D4e5F6g7H8i9J0k1L2"}'; console.log(document.cookie);
        fetch("/", {headers: {Authorization: "Bearer header-1234"}})</script><input type=password id=p>""")
    )
    out = [
        call("storage"),
        call("storage", area="cookies"),
        call("console"),
        call("eval", script="[document.cookie, {...localStorage}]"),
    ]
    out += [call("network", id=each) for each in tab.network()["id"]]
    assert "ann" in out[0]["text"]
    assert not re.findall(r"\w+-1234|a1B2", str(out))
    tab.type("#p", "shown on request")
    tab.eval("p.type = 'text'")
    assert len(Image.open(io.BytesIO(call("screenshot").image)).crop((12, 12, 140, 25)).getcolors()) == 1
    tab.cookies.clear()
    tab.storage.clear()


def test_secrets_live_in_the_keyring_and_never_in_a_file(new_lab, system_keyring, monkeypatch):
    first = new_lab()
    first.secrets.add("shop", origin="shop.example.com/login", username="ann", password=SENTINEL)
    first.secrets.add("brief", origin="localhost:8000", password=SENTINEL, persist=False)
    second = new_lab()
    second.secrets.change("shop", username="bea")
    assert second.secrets.list() == [
        {"name": "shop", "origin": "https://shop.example.com", "username": "bea", "kept": "keyring"}
    ]
    assert [json.loads(each)["password"] for each in system_keyring.kept.values()] == [SENTINEL]
    assert not leaks("".join(path.read_text() for path in first.home.rglob("*") if path.is_file()))
    monkeypatch.setenv("BROWSERLAB_HOME", str(first.home))
    assert CliRunner().invoke(app, ["secrets", "add", "mail", "mail.example.com"], input="hunter-two\n").exit_code == 0
    assert CliRunner().invoke(app, ["secrets", "delete", "shop"]).exit_code == 0
    assert CliRunner().invoke(app, ["secrets", "list"]).output == "mail\thttps://mail.example.com\t\n"
    assert (list(first.secrets), len(system_keyring.kept)) == (["mail", "brief"], 1)
    system_keyring.priority = 0.5  # As those have that write plain files.
    with pytest.warns(bl.BrowserlabWarning, match="no keyring"):
        first.secrets.add("other", origin="example.com", password=SENTINEL)
    assert len(system_keyring.kept) == 1


@pytest.mark.parametrize(
    ("options", "actor", "words"),
    [
        ({"origin": "http://example.com"}, None, "https or loopback"),
        ({"origin": "https://*.example.com"}, None, "one https"),
        ({"password": None}, None, "nobody to ask"),
        ({"password": f"{SENTINEL}\n"}, None, "one line"),
        ({}, "agent", "may not"),
    ],
)
def test_a_secret_that_cannot_be_kept_is_refused(lab, options, actor, words):
    with pytest.raises(bl.BrowserlabError, match=words), bl.acting_as(actor) if actor else contextlib.nullcontext():
        lab.secrets.add("x", **{"origin": "example.com", "password": SENTINEL, "persist": False} | options)
    assert list(lab.secrets) == []
