import json
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import pytest

from browserlab.guard.redaction import CUT, redact
from browserlab.guard.secret_names import looks_secret
from browserlab.guard.secret_text import redact_text, redact_url
from browserlab.known_secrets import REDACTED


@pytest.mark.parametrize(
    "name", ["password", "newPassword2", "X-API-Key", "access_token", "PIN", "Authorization", "Mot de passe", "cc-csc"]
)
def test_secret_keys_are_hidden_at_any_depth(name):
    assert redact({"a": [{name: {"b": "hunter2"}, "n": 1}]}) == {"a": [{name: REDACTED, "n": 1}]}


@pytest.mark.parametrize("name", ["keys", "key", "text", "author", "shipping", "passenger", "max_tokens", "sortKey"])
def test_innocent_names_are_not_secret(name):
    assert not looks_secret(name)


@pytest.mark.parametrize(
    "url",
    [
        "https://ann:hunter2@a.test/",
        "https://ann:hu/nter2@a.test/",
        "ann:hunter2@a.test",
        "https://a.test/?q=1&api%5Fkey=hunter2",
        "https://a.test/#access_token=hunter2&x=1",
        "https://a.test/#/reset?code=hunter2",
        "https://a.test/a;jsessionid=hunter2?q=1",
        "https://a.test/?next=https://b.test/?token=hunter2",
        "https://a.test/?next=" + quote("/go?to=" + quote("https://b.test/?token=hunter2", safe=""), safe=""),
        "https://a.test/?state=" + quote('{"password":"hunter2"}'),
    ],
)
def test_urls_lose_their_secrets_alone_and_in_a_message(url):
    assert "nter2" not in redact_url(url) + redact_text(f"could not load {url} in time")
    assert "a.test" in redact_url(url)


@pytest.mark.parametrize("url", ["http://a.test:80/@ann?q=a%20b&to=a@b.test#top", "about:blank", "file:///C:/a@b"])
def test_innocent_urls_are_unchanged(url):
    assert redact_url(url) == url


@pytest.mark.parametrize(
    "source",
    [
        'const password = "a \\" hunter2"; go()',
        "login({user: 'ann', apiKey: `hunter2`}); go()",
        'send("{\\"token\\":\\"hunter2\\"}"); go()',
        "localStorage.setItem('token', 'hunter2'); go()",
        "document.querySelector('#p').value = 'hunter2'; go()",
        "secret = atob('x') + 'hunter2'; go()",
        "fetch('/api?key=hunter2'); go()",
        "fetch('https://a.test/?token=hunter2'); go()",
        "send('Bearer hunter2'); go()",
    ],
)
def test_scripts_lose_their_secrets_and_keep_the_rest(source):
    assert "hunter2" not in redact_text(source)
    assert redact_text(source).endswith("; go()")


@pytest.mark.parametrize("text", ['Cannot type into textbox "Password": it is covered.', "input[type=password]:focus"])
def test_text_about_a_password_field_is_unchanged(text):
    assert redact_text(text) == text


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("Network.setCookie", {"name": "a", "value": "hunter2"}),
        ("Network.setExtraHTTPHeaders", {"headers": {"X-Own": "hunter2"}}),
        ("Fetch.continueRequest", {"headers": [{"name": "X", "value": "hunter2"}], "postData": "hunter2"}),
        ("Input.insertText", {"text": "hunter2"}),
        ("Input.dispatchKeyEvent", {"key": "hunter2", "code": "hunter2", "unmodifiedText": "hunter2"}),
    ],
)
def test_protocol_commands_keep_their_name_but_not_their_content(method, params):
    written = json.dumps(redact({"method": method, "params": params}))
    assert method in written
    assert "hunter2" not in written


def test_any_value_becomes_small_strict_json():
    @dataclass
    class Login:
        user: str
        password: str

    cycle = []
    cycle += [cycle] * 50
    values = [Path("a"), re.compile("b+"), Login("ann", "x"), b"x", float("nan"), "\ud800", 10**5000]
    copy = redact({"values": values, "big": "x" * 20_000_000, "cycle": cycle, "text": "last"})
    assert copy["values"] == ["a", "/b+/", {"user": "ann", "password": REDACTED}, "<bytes>", "nan", "\\ud800", CUT]
    assert copy["big"].endswith(CUT)
    assert copy["text"] == "last"
    assert len(json.dumps(copy, allow_nan=False)) < 30_000


@pytest.mark.parametrize("form", ["password = '{}'", "https://ann:{}@a.test", "https://a.test/?token={}"])
def test_a_cut_never_leaves_half_a_secret(form):
    for padding in (0, 1970, 3970):
        for length in (10, 5000):
            assert "ZZ" not in redact(" " * padding + form.format("Z" * length))


@pytest.mark.parametrize(
    "text",
    [
        'Cannot type into textbox "Password:" (e2): it is disabled.',
        'textbox "Your API key: *" (e31)',
        'Cannot click bl.by(label="Token:", nth=1): nothing matches.',
        'bl.by(role="textbox", name="New password:")',
    ],
)
def test_a_label_that_ends_in_a_colon_hides_nothing_after_it(text):
    assert redact_text(text) == text


@pytest.mark.parametrize(
    "text",
    [
        'console.log("password:", "hunter2")',
        'note = "password:" + "hunter2"',
        'login({password:")hunter2"})',
        'textbox "Password: hunter2" (e2)',
        'find(label="Password:").fill("hunter2")',
        'textbox "Password:" (e2) had password="hunter2"',
    ],
)
def test_a_value_after_a_quoted_name_and_colon_is_still_hidden(text):
    assert "hunter2" not in redact_text(text)
