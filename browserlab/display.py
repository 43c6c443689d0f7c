"""Static HTML for results. Whatever goes in comes out as text, never as markup."""

import base64
import html
from collections.abc import Iterable, Mapping, Sequence

from browserlab.known_secrets import scrub

# The classes keep MathJax from typesetting what stands between two dollar signs.
_PLAIN = 'class="tex2jax_ignore mathjax_ignore"'


def escape(text: str) -> str:
    return html.escape(scrub(text)).encode(errors="replace").decode()


def text_block(text: str, *, wrap: bool = False) -> str:
    """Preformatted text that scrolls when it is long."""
    # JupyterLab would break lines in the middle of a word.
    style = "max-height:28em;overflow:auto;margin:0;line-height:1.4;word-break:normal"
    if wrap:
        style += ";white-space:pre-wrap"
    return f'<pre {_PLAIN} style="{style}">{escape(text)}</pre>'


def fact_table(title: str, facts: Mapping[str, object]) -> str:
    """A title over rows of name and value. Facts that are None or empty are left out."""
    rows = "".join(
        f'<tr><th style="text-align:right">{escape(name)}</th>'
        f'<td style="text-align:left">{escape(str(value))}</td></tr>'
        for name, value in facts.items()
        if value not in (None, "", (), [], {})
    )
    return f'<div {_PLAIN}><b>{escape(title)}</b><table style="margin:.3em 0">{rows}</table></div>'


def pictures(captioned: Mapping[str, bytes | None]) -> str:
    """PNG pictures side by side."""
    figures = "".join(
        f'<figure style="margin:0"><figcaption>{escape(caption)}</figcaption>{image(data) if data else ""}</figure>'
        for caption, data in captioned.items()
    )
    return f'<div {_PLAIN} style="display:flex;flex-wrap:wrap;gap:1em">{figures}</div>'


def image(png: bytes) -> str:
    return f'<img alt="" style="max-width:100%;border:1px solid #8884" src="{data_url(png)}">'


def data_url(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        inner = "".join(f'<{tag} style="text-align:left">{escape(str(cell or ""))}</{tag}>' for cell in cells)
        return f"<tr>{inner}</tr>"

    return f"<table {_PLAIN}>{line('th', header)}{''.join(line('td', row) for row in rows)}</table>"


def fact_line(title: str, facts: Mapping[str, object]) -> str:
    """A title and its facts on one quiet line. Facts that are None or empty are left out."""
    parts = "".join(f" · {escape(name)} <code>{escape(str(value))}</code>" for name, value in facts.items() if value)
    return f'<div {_PLAIN} style="opacity:.8">{escape(title)}{parts}</div>'
