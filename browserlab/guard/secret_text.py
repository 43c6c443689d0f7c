"""Secrets inside URLs, scripts and messages.

A secret is known by what stands before it, and one with no end runs to the end of the text. So the start of a text
is redacted as the whole text would be, and a long one can be cut first.
"""

import re
from urllib.parse import quote, unquote, unquote_plus

from browserlab.guard.secret_names import looks_secret, looks_secret_in_url
from browserlab.known_secrets import REDACTED as REDACTED
from browserlab.known_secrets import scrub, scrub_fields

_MAX_NESTING = 4
# The second form is a login whose password holds an unescaped / ? or #.
_LOGIN = re.compile(
    r"^(?!mailto:)(?P<scheme>(?:[a-z][a-z0-9+.-]*:)*//)?(?:[^/?#]*|[^/?#:@\[]*:(?!\d*[/?#]|//)[^@]*)@",
    re.I,
)
_PARAMETER = re.compile(r"(?P<lead>[?&;#])(?P<name>[^?&;#=]*)=")
_VALUE_END = re.compile(r"[&#]|;(?=[\w.-]+=)|$")
_PATH_VALUE_END = re.compile(r"[;/?#]|$")
_PLAIN_VALUE = re.compile(r"[^?&;#]*")
_WEB_TOKEN = re.compile(r"(?<![\w-])eyJ[\w-]{8,}\.[\w.-]*")
_SCRIPT_URL = re.compile(r"(data|javascript):", re.I)

_CLUE = re.compile(
    r"""
      (?<=')(?P<quoted_url>[a-z][a-z0-9+.-]{0,20}://(?:[^\s'"<>`]|'(?=\w))+)
    | (?<![a-z0-9])(?P<url>[a-z][a-z0-9+.-]{0,20}://[^\s"<>`]+)
    | (?<![^\s"'`=(])(?P<login>(?!mailto:)[\w.%+-]{1,100}:(?!//)[^\s/"'`]{1,500}@)(?=[\w\[])
    | \b(?P<scheme>Bearer\ +|Basic\ +(?=[\w+/]*[\d=]|\w+[A-Z]))[\w.~+/=-]{6,}
    | (?<![\w$%-])(?P<name>[\w$%-]{1,100}+)(?P<close>\\?["'`]\]?|\])?[ \t]*(?P<sign>[!=]==?|\+?=(?!>)|:|,)\s*
    """,
    re.X,
)
_STRING = r"""\\"(?:(?!\\").)*(?:\\"|$)|"(?:\\.?|[^"\\])*(?:"|$)|'(?:\\.?|[^'\\])*(?:'|$)|`(?:\\.?|[^`\\])*(?:`|$)"""
_PIECE = re.compile(rf"{_STRING}|\w+|\s*\+\s*|.", re.S)
_CLOSING_QUOTE = re.compile(r"""["'`](?:[\s,;)\]}]|$)""")
# The ends of 'textbox "Password:" (e2)' and 'bl.by(label="Password: *")', from the colon on.
_LABEL_END = re.compile(r'\*?"(?: \(\w*e\d+\)|\)(?!\.\w)|, \w+=)')
_LABEL_START = re.compile(r'\w[ =]"[^"\n]*\Z')
_MAX_LABEL = 200
_LITERAL = re.compile(r"""\\?["'`]|[\d\[{]""")
_WHOLE_LINE = re.compile(r"(set-)?cookie|(proxy-)?authorization", re.I)


def redact_url(url: str, *, under_any_name: bool = True) -> str:
    """The URL without its login and the values of secret-looking parameters, in nested URLs too.

    Without `under_any_name`, a password as plain as "admin" is masked only under the name of its own field.
    """
    url = scrub(url)
    if _SCRIPT_URL.match(url):
        plain = unquote(url)
        clean = redact_text(plain)
        return url if clean == plain else clean
    return _redact_url(url, 0, under_any_name=under_any_name)


def redact_text(text: str) -> str:
    """A message or script without the secrets in its URLs and in assignments such as `password = "..."`."""
    text, kept, position = scrub_fields(scrub(text)), [], 0
    while clue := _CLUE.search(text, position):
        end = clue.end()
        if clue["name"]:
            kept.append(text[position:end])
            if _announces_secret(clue) and (stop := _value_end(clue)) > end:
                kept.append(REDACTED)
                end = stop
        elif clue["login"]:
            kept += text[position : clue.start()], f"{REDACTED}@"
        elif clue["scheme"]:
            kept += text[position : clue.end("scheme")], REDACTED
        else:
            kept += text[position : clue.start()], _redact_url(clue[0], 0)
        position = end
    return _WEB_TOKEN.sub(REDACTED, "".join(kept) + text[position:])


def _redact_url(url: str, depth: int, *, under_any_name: bool = True) -> str:
    url = scrub_fields(url, under_any_name=under_any_name)
    # Alone in a parameter, "ann@example.com" is an address and no login.
    if "@" in url and (depth == 0 or ":" in url):
        url = _LOGIN.sub(rf"\g<scheme>{REDACTED}@", url)
    kept, position = [], 0
    while parameter := _PARAMETER.search(url, position):
        start = parameter.end()
        kept.append(url[position:start])
        if looks_secret_in_url(unquote_plus(parameter["name"])):
            in_path = parameter["lead"] == ";" and not re.search(r"[?#]", url[:start])
            position = _end_of((_PATH_VALUE_END if in_path else _VALUE_END).search(url, start))
            kept.append(REDACTED)
        else:
            position = _end_of(_PLAIN_VALUE.match(url, start), after=True)
            kept.append(_redact_nested(url[start:position], depth, under_any_name))
    return _WEB_TOKEN.sub(REDACTED, "".join(kept) + url[position:])


def _end_of(match: re.Match[str] | None, *, after: bool = False) -> int:
    assert match is not None  # These patterns match at the end of any text.
    return match.end() if after else match.start()


def _redact_nested(value: str, depth: int, under_any_name: bool) -> str:
    if not re.search(r"[%=:@]", value):
        return value
    if depth == _MAX_NESTING:
        return REDACTED
    plain = unquote(value)
    if plain.startswith(("{", "[")):
        clean = redact_text(plain)
    elif plain != value and not re.search(r"[=@]", plain):
        clean = _redact_nested(plain, depth + 1, under_any_name)
    else:
        clean = _redact_url(plain, depth + 1, under_any_name=under_any_name)
        if re.match(r"[\w.-]+=", clean):
            clean = _redact_url(f"&{clean}", _MAX_NESTING, under_any_name=under_any_name)[1:]
    return value if clean == plain else quote(clean, safe="[]")


def _announces_secret(clue: re.Match[str]) -> bool:
    name, sign = unquote(clue["name"]), clue["sign"]
    before = clue.string[clue.start() - 1 : clue.start()]
    literal = bool(_LITERAL.match(clue.string, clue.end()))
    if before in ("?", "&") and sign == "=":
        return looks_secret_in_url(name)
    if name == "value" and before == "." and sign in ("=", "+="):
        return literal  # A script types into a field of which nothing is known.
    if sign == ",":
        return bool(clue["close"]) and literal and looks_secret(name)  # setItem("token", "...")
    if sign == ":" and _ends_label(clue):
        return False
    if sign == ":" and not literal:
        # Not a selector ("#password:focus"), nor a message about one ('textbox "Password": it is covered').
        prose = clue["close"] or before in ("#", ".") or name.endswith("Error")
        return not prose and looks_secret(name)
    return looks_secret(name)


def _ends_label(clue: re.Match[str]) -> bool:
    """Whether the colon is the last of a quoted label, so that the quote after it opens no value."""
    text, earliest = clue.string, max(0, clue.start() - _MAX_LABEL)
    return bool(_LABEL_END.match(text, clue.end()) and _LABEL_START.search(text, earliest, clue.start("sign")))


def _value_end(clue: re.Match[str]) -> int:
    """Where the expression after a secret's name ends: strings and brackets are taken whole."""
    text, start = clue.string, clue.end()
    if clue["sign"] == ":" and _WHOLE_LINE.fullmatch(clue["name"]) and not _LITERAL.match(text, start):
        return len(text) if (newline := text.find("\n", start)) < 0 else newline
    spaced = clue["sign"] != ":" and clue[0][-1].isspace()
    depth = 0
    for piece in _PIECE.finditer(text, start):
        token, at = piece[0], piece.start()
        if token in ("(", "[", "{"):
            depth += 1
        elif depth:
            if token in (")", "]", "}"):
                depth -= 1
        elif (
            token in (",", ";", "&", ")", "]", "}", "\n")
            or (token.isspace() and not spaced)
            or (at > start and text[at - 1].isalnum() and _CLOSING_QUOTE.match(text, at))
        ):
            return at
    return len(text)
