"""How currencies are written, and what one says about the mark in an amount such as 25.000."""

import re

_CODES = (
    "AED ARS AUD BDT BGN BHD BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JOD JPY KES KRW KWD "
    "KZT MAD MXN MYR NGN NOK NZD OMR PEN PHP PKR PLN QAR RMB RON RSD RUB SAR SEK SGD THB TND TRY TWD UAH USD VND ZAR"
)
CURRENCY = (
    rf"\$ ?(?:US|CA|AU)\b|[A-Z]{{0,3}}[$£¥]|[€¢฿\u20a0-\u20c0﷼]|(?:{_CODES.replace(' ', '|')})(?!-)"
    r"|(?i:kr\.?|zł|kč|lei|euros?|rs\.?|rp\.?|руб\.?|грн\.?|лв\.?)|Ft|S?Fr\.|RM|TL|đ|元|円|원"
)
_IN_HEADING = re.compile(rf"(?<![^\W\d])(?:{CURRENCY})(?![^\W\d])")
_WITHOUT_FRACTIONS = re.compile(r"(?i)rp|idr|₫|đ|vnd|clp\$?|cop\$?|₲|₩|원|krw")
_WITH_DECIMAL_COMMA = re.compile(
    r"(?i)€|eur|euros?|r\$|brl|ars\$?|kr|[dns][koe]k|isk|zł|pln|kč|czk|ft|huf|lei|ron|₺|tl|try"
)
_WITH_DECIMAL_POINT = re.compile(r"(?i)(us|ca?|au?|nz|hk)?\$|(jp|cn)?¥|[£₹円元]|usd|gbp|cad|aud|inr|rs|jpy|cny")


def currency_in(heading: str) -> str | None:
    found = _IN_HEADING.search(heading)
    return found[0].rstrip(".") if found else None


def has_no_fractions(currency: str) -> bool:
    """Whether its unit is so small that three digits after a mark are a group."""
    return bool(_WITHOUT_FRACTIONS.fullmatch(currency))


def usual_decimal(currency: str) -> str | None:
    """The decimal mark of most places that use it."""
    if _WITH_DECIMAL_COMMA.fullmatch(currency):
        return ","
    return "." if _WITH_DECIMAL_POINT.fullmatch(currency) else None
