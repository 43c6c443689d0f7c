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
    r"|(ver)?änderung|variation|variación|variação|variazione|évolution|изменение)\b|\+/-|[±Δ]|涨跌|前日比|등락"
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
    # Two raised digits may also be a power or a footnote, but those are small and have no leading zero.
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


def signed_by_arrows(texts: list[str], heading: str) -> list[str] | Doubt:
    """An arrow is a sign only in a column of changes. Beside a price or a rate it shows the trend."""
    signed = []
    for text, figure in zip(texts, without_arrows(texts), strict=True):
        arrow = _ARROW.search(text)
        is_fall = bool(arrow and (arrow["down"] or arrow["down_after"]))
        is_change = _CHANGE_HEADING.search(heading) or (_PERIOD_HEADING.fullmatch(heading) and "%" in figure)
        is_negative, is_zero = bool(re.search("[-(]", figure)), not re.search("[1-9]", figure)
        if arrow is None:
            is_clear = is_zero or is_negative or "+" in figure
        elif is_fall and not is_negative and not is_zero:
            is_clear = bool(is_change) and "+" not in figure
            figure = f"-{figure}"
        else:
            is_clear = is_fall or not is_negative
        if not is_clear:
            return Doubt(f"its arrows may be signs or trends, as in {text[:40]!r}. Split them off, then convert.")
        signed.append(figure)
    return signed
