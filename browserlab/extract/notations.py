"""Figures whose sign, cents or power is not written in plain characters, read where the column supports it."""

import re

from browserlab.extract.verdicts import Doubt

_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_POWER = re.compile(rf"(?<=\d) ?[×x·] ?10([⁻⁺]?[{_RAISED}]+)$")
_CENTS = re.compile(
    r"(?P<before>[^\d.,]{0,5})(?P<whole>\d+|\d{1,3}(?:[.,' ]\d{3})+)"
    rf"(?:(?P<between> ?€)(?P<beside>\d\d|[{_RAISED}]{{2}})"
    rf"|(?P<raised>[{_RAISED}]{{2}})(?P<after>[^\d{_RAISED}]{{0,5}}))"
)
_MONEY = re.compile(r"(?i)[$€£\u20a0-\u20c0]|\b(kr|zł|kč|lei|chf|usd|eur|gbp|price|cost|preis|prix|precio|prijs)\b")
_UP, _DOWN = r"[▲△▴↑↗⬆]\ufe0f?|(?i:up)", r"[▼▽▾↓↘⬇]\ufe0f?|(?i:down)"
_ARROW = re.compile(rf"^(?:{_UP}|(?P<down>{_DOWN}))\s*|\s*(?:{_UP}|(?P<down_after>{_DOWN}))$")
_CHANGE_HEADING = re.compile(
    r"(?i)\b(change|chg|delta|diff|difference|growth|move|movement|gain|return|yoy|qoq|mom|ytd|vs"
    r"|(ver)?änderung|variation|variación|variação|variazione|évolution|изменение)\b|\+/-|[±Δ]|涨跌|등락"
)
_PERIOD_HEADING = re.compile(r"(?i)\W*\d+ ?[hdwmy]\W*")


def in_plain_characters(texts: list[str], heading: str, decimal: str) -> list[str]:
    """With powers of ten and raised cents written as a program would write them."""
    if all(map(str.isascii, texts)):
        return texts
    texts = [_POWER.sub(lambda power: f"e{int(power[1].translate(_LOWERED)):+}", text) for text in texts]
    return _with_cents(texts, heading, decimal)


def _with_cents(texts: list[str], heading: str, decimal: str) -> list[str]:
    prices = {text: match for text in texts if (match := _CENTS.fullmatch(text))}
    cents = {text: (price["beside"] or price["raised"]).translate(_LOWERED) for text, price in prices.items()}
    # Two raised digits may also be a power or a footnote, but those are taken to lie between 10 and 48.
    is_evident = any(prices[text]["beside"] or not "10" <= each < "49" for text, each in cents.items())
    if not is_evident or not _MONEY.search(" ".join([heading, *prices])):
        return texts
    if any(re.search("[.,]", text) for text in texts if text not in prices):
        return texts
    plain = {}
    for text, price in prices.items():
        whole = re.sub(r"\D", "", price["whole"])
        plain[text] = f"{price['before']}{whole}{decimal}{cents[text]}{price['between'] or price['after']}"
    return [plain.get(text, text) for text in texts]


def without_arrows(texts: list[str]) -> list[str]:
    return [_ARROW.sub("", text, count=1) for text in texts]


def signed_by_arrows(texts: list[str], heading: str, language: str | None) -> list[str] | Doubt:
    """An arrow is a sign only in a column of changes. Beside a price or a rate it shows the trend."""
    figures = without_arrows(texts)
    is_period = _PERIOD_HEADING.fullmatch(heading) and any("%" in figure for figure in figures)
    is_change = bool(_CHANGE_HEADING.search(heading) or is_period)
    has_signs = any(re.search("[-+(]", figure) for figure in figures)
    signed = []
    for text, figure in zip(texts, figures, strict=True):
        arrow = _ARROW.search(text)
        is_negative = bool(re.search("[-(]", figure))
        if not re.search("[1-9]", figure):
            is_clear = True
        elif arrow is None:
            is_clear = is_negative or "+" in figure
        elif arrow["down"] or arrow["down_after"]:
            is_clear = is_negative or (is_change and "+" not in figure)
            figure = figure if is_negative else f"-{figure}"
        elif language in ("ja", "ko") and text[0] in "▲△":  # In accounts there, it is a minus.
            is_clear = "+" in figure
        else:
            is_clear = not is_negative and (is_change or has_signs)
        if not is_clear:
            return Doubt(f"its arrows may be signs or trends, as in {text[:40]!r}. Split them off, then convert.")
        signed.append(figure)
    return signed
