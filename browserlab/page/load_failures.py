"""Chromium's network errors, in words and with a remedy."""

from browserlab.errors import NavigationError
from browserlab.guard.secret_text import redact_url

_LOGIN = "the server wants a login. Pass http_auth={origin: (user, password)} to the Lab, or check the one given"
_PROXY = "the proxy did not let the request through. Check proxy=, and the login in it"
_ADVICE = {
    "ERR_CONNECTION_REFUSED": "nothing is listening there. Start the server, or check the port",
    "ERR_NAME_NOT_RESOLVED": "the host name is unknown. Check its spelling and your network",
    "ERR_INTERNET_DISCONNECTED": "the browser is offline. Check your network, or undo tab.emulate(offline=True)",
    "ERR_CERT_": "its certificate is not trusted. For a self-signed one, pass ignore_https_errors=True to the Lab",
    "ERR_SSL_PROTOCOL_ERROR": "the server does not speak https. Try http://",
    "ERR_INVALID_AUTH_CREDENTIALS": _LOGIN,
    "ERR_PROXY_": _PROXY,
    "ERR_TUNNEL_": _PROXY,
    "ERR_UNSAFE_PORT": "browsers refuse that port. Serve on another one",
    "ERR_FILE_NOT_FOUND": "there is no such file. Check the path",
    "ERR_TOO_MANY_REDIRECTS": "it redirects in a circle. Clearing the site's cookies may help",
    "ERR_BLOCKED_BY_CLIENT": "the request was blocked. Check the tab's routes and the policy",
    "ERR_ABORTED": "it had no content, another load took its place, or its renderer died. Check it, and try again",
}


def load_error(url: str, failure: str, status: int | None) -> NavigationError:
    code = failure.removeprefix("net::")
    if status in (401, 407):
        advice = _LOGIN if status == 401 else _PROXY
    elif status and status >= 400:
        advice = f"the server answered {status} with an empty page. Check the address"
    else:
        known = (text for prefix, text in _ADVICE.items() if code.startswith(prefix))
        advice = next(known, "the connection failed. Check the address and your network")
    return NavigationError(f"loading {redact_url(url)} failed ({code}): {advice}.", status)
