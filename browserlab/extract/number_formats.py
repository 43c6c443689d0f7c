"""Excel's number formats that make a code of a number, such as 00000-0000 for a ZIP code."""

import functools
import re

# A colour or a locale in brackets, quoted text, an escaped sign, padding, or any one sign.
_TOKEN = re.compile(r'\[[^]]*]|"[^"]*"|[\\_*].|.', re.S)
_CONDITION = re.compile(r"\[(<=?)(\d+)]")
_DIGITS = ("0", "#")


def shown_code(number: int, number_format: str) -> str | None:
    """The code as Excel shows it, or None if the format is that of a quantity."""
    tokens = _section_for(number, number_format)
    if number < 0 or not _is_code(tokens):
        return None
    digits = str(number)
    first_digit = next(at for at, token in enumerate(tokens) if token in _DIGITS)
    parts: list[str] = []
    for at, token in reversed(list(enumerate(tokens))):
        if token not in _DIGITS:
            parts.append(_literal(token))
        elif digits:
            taken = digits if at == first_digit else digits[-1]
            parts.append(taken)
            digits = digits.removesuffix(taken)
        elif token == "0":
            parts.append("0")
    return "".join(reversed(parts)).strip()


def _section_for(number: int, number_format: str) -> tuple[str, ...]:
    """The first section, unless it has a condition that the number fails, as in [<=99999]00000;00000-0000."""
    for section in _sections(number_format):
        condition = next(filter(None, map(_CONDITION.fullmatch, section)), None)
        if not condition or number < int(condition[2]) or (condition[1] == "<=" and number == int(condition[2])):
            return section
    return ()


@functools.lru_cache(maxsize=256)
def _sections(number_format: str) -> list[tuple[str, ...]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return [tuple(section) for section in sections]


@functools.lru_cache(maxsize=256)
def _is_code(tokens: tuple[str, ...]) -> bool:
    """It pads with zeros, or has dashes among its digits; and it has no decimals, thousands, percent or fraction."""
    if any(token in ".,%/?@Ee" or token.startswith("[>") for token in tokens):
        return False
    shape = "".join(token if token in _DIGITS else re.sub("[0#]", "x", _literal(token)) for token in tokens)
    return bool(re.search(r"0.*[0#]|[0#].*-.*[0#]", shape))


def _literal(token: str) -> str:
    if token.startswith(("[", "_", "*")):
        return ""
    return token.strip('"') if token.startswith('"') else token[-1]
