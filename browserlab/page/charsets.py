"""Turns a response's decoded text back into bytes that the browser will read as the same text."""

import contextlib
import email.message
import re

import webencodings

Headers = list[tuple[str, str]]

_DECLARATIONS = {
    "html": re.compile(r"""<meta\b[^>]{0,200}?charset\s*=\s*["']?([\w:.-]+)""", re.I),
    "xml": re.compile(r"""\A<\?xml[^>]{0,200}?encoding\s*=\s*["']([\w:.-]+)"""),
    "css": re.compile(r'\A@charset "([\w:.-]+)"'),
}
_HEAD_CHARACTERS = 8192
_TEXTUAL = re.compile(r"^text/|[/+](json|xml)$|script$")


def is_textual(headers: Headers) -> bool:
    return bool(_TEXTUAL.search(_content_type(headers).get_content_type()))


def encode_body(text: str, headers: Headers) -> tuple[Headers, bytes]:
    """In the charset that the response declares, since a page's forms, links and scripts go by that too.

    Text that declares none, or does not fit it, becomes UTF-8, and the headers then say so.
    """
    content_type = _content_type(headers)
    declared = _declared_encoding(text, content_type)
    charset, body = "utf-8", text.encode(errors="replace")
    if declared:
        with contextlib.suppress(UnicodeError):
            charset, body = declared.name, declared.codec_info.encode(text)[0]
    stated = webencodings.lookup(content_type.get_content_charset(""))
    if stated:
        needs_label = stated.name != charset
    else:
        needs_label = not text.isascii() and is_textual(headers) and "json" not in content_type.get_content_type()
    if not needs_label:
        return headers, body
    others = [(name, value) for name, value in headers if name != "content-type"]
    return [*others, ("content-type", f"{content_type.get_content_type()}; charset={charset}")], body


def _content_type(headers: Headers) -> email.message.Message:
    message = email.message.Message()
    message["content-type"] = dict(headers).get("content-type", "application/octet-stream")
    return message


def _declared_encoding(text: str, content_type: email.message.Message) -> webencodings.Encoding | None:
    if stated := webencodings.lookup(content_type.get_content_charset("")):
        return stated
    for suffix, declaration in _DECLARATIONS.items():
        if content_type.get_content_type().endswith(suffix) and (found := declaration.search(text[:_HEAD_CHARACTERS])):
            # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
            return None if found[1].lower().startswith("utf-16") else webencodings.lookup(found[1])
    return None
