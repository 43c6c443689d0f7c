"""Known values, as any locale writes them, come back as the same values or as text."""

import datetime as dt
from decimal import Decimal

import pytest
from babel import dates, localedata, numbers
from hypothesis import given, settings
from hypothesis import strategies as st

from browserlab.extract.columns import typed_frame

LOCALES = st.sampled_from(sorted(localedata.locale_identifiers())[1::9])
AMOUNTS = st.lists(st.decimals(-(10**7), 10**7, places=2) | st.integers(0, 99_999).map(Decimal), min_size=1, max_size=3)
MOMENTS = st.datetimes(dt.datetime(1990, 1, 1), dt.datetime(2049, 1, 1)).map(
    lambda moment: moment.replace(second=0, microsecond=0, fold=0)
)
WIDTHS = st.sampled_from(["short", "medium", "long", "full"])
seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def read(texts, language):
    return typed_frame({"value": texts}, language=language)[0]["value"].tolist()


@seeded
@given(AMOUNTS, LOCALES, st.booleans(), st.sampled_from(["latn", "default"]))
def test_a_number(values, locale, is_stated, digits):
    texts = [numbers.format_decimal(each, locale=locale, numbering_system=digits) for each in values]
    assert read(texts, locale if is_stated else None) in (texts, [float(each) for each in values])


@seeded
@given(
    AMOUNTS, LOCALES, st.sampled_from(["USD", "EUR", "INR", "BRL", "CHF"]), st.sampled_from(["standard", "accounting"])
)
def test_an_amount_of_money_whatever_the_page_says_of_its_language(values, locale, currency, kind):
    texts = [numbers.format_currency(each, currency, locale=locale, format_type=kind) for each in values]
    for language in (locale, "en", "de", None):
        assert read(texts, language) in (texts, [float(each) for each in values])


@seeded
@given(
    st.lists(st.integers(0, 999_999), min_size=1, max_size=3), LOCALES, st.sampled_from(["IDR", "VND", "KRW", "CLP"])
)
def test_a_currency_without_fractions_on_an_english_page(values, locale, currency):
    texts = [
        numbers.format_currency(each, "", "#,##0", locale, currency_digits=False) + f" {currency}" for each in values
    ]
    assert read(texts, "en") in (texts, values)


@seeded
@given(AMOUNTS, LOCALES)
def test_a_percentage_and_a_short_form(values, locale):
    for texts in (
        [numbers.format_percent(each / 100, locale=locale, decimal_quantization=False) for each in values],
        [numbers.format_compact_decimal(each, locale=locale, fraction_digits=9) for each in values],
        [numbers.format_scientific(each, locale=locale, decimal_quantization=False) for each in values],
    ):
        assert read(texts, locale) in (texts, [float(each) for each in values])


@seeded
@given(st.lists(MOMENTS, min_size=1, max_size=3), LOCALES, WIDTHS)
@pytest.mark.slow
def test_a_date_and_a_time(moments, locale, width):
    texts = [dates.format_date(each, width, locale) for each in moments]
    assert read(texts, locale) in (texts, [each.replace(hour=0, minute=0) for each in moments])
    texts = [
        f"{text} {dates.format_time(each, 'short', locale=locale)}" for text, each in zip(texts, moments, strict=True)
    ]
    assert read(texts, locale) in (texts, moments)


@seeded
@given(MOMENTS, st.integers(1, 40), LOCALES, st.sampled_from(["MMMd", "yMMMd", "Md", "yMd", "yMMM", "MMMEd"]))
def test_a_span_of_days_is_no_date(start, days, locale, skeleton):
    end = start + dt.timedelta(days)
    text = dates.format_interval(start.date(), end.date(), skeleton, locale=locale)
    assert read([text], locale) == [text]


@seeded
@given(MOMENTS, st.integers(1, 40), LOCALES, st.sampled_from(["-", "–", " - ", " -"]))
def test_a_time_slot_is_no_moment(start, quarters, locale, dash):
    end = start + dt.timedelta(minutes=15 * quarters)
    text = f"{dates.format_date(start, 'medium', locale)} {start:%H:%M}{dash}{end:%H:%M}"
    assert read([text], locale) == [text]
