import datetime as dt
from html import escape

import pytest
from babel.dates import format_date
from babel.numbers import format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

import browserlab as bl
from browserlab.extract.columns import typed_frame
from tests.frames import columns, day

TYPED = [
    ("", ["19,90", "5,00"], [19.9, 5.0]),
    ("", ["1.234,5", "12"], [1234.5, 12]),
    ("", ["1,234,567", "12"], [1234567, 12]),
    ("de", ["1.234", "2.500"], [1234, 2500]),
    ("en", ["1.234", "2.500"], [1.234, 2.5]),
    ("de", ["0.125", "2.500"], [0.125, 2.5]),
    ("fr", ["1\u202f234,50 €", "12\xa0€"], [1234.5, 12]),
    ("de-CH", ["1’234.50", "CHF 20.–"], [1234.5, 20]),
    ("en-IN", ["₹12,34,567", "₹999"], [1234567, 999]),
    ("en", ["−5", "–6", "(1,200)", "7-", "+8"], [-5, -6, -1200, -7, 8]),
    ("en", ["-$5.50", "$(2.25)", "—", "n/a", ""], [-5.5, -2.25, None, None, None]),
    ("en", ["12%", "7.5 %"], [12, 7.5]),
    ("ar", ["١٢٫٥", "٣"], [12.5, 3]),
    ("ja", ["１，２００円", "３００円"], [1200, 300]),
    ("en", ["1.5e-3", "2"], [0.0015, 2]),
    ("en", ["00417", "12345"], ["00417", "12345"]),
    ("en", ["1234567890123456789", "1"], ["1234567890123456789", "1"]),
    ("en", ["+4915112345678", "+4930123456"], ["+4915112345678", "+4930123456"]),
    ("en", ["10.100.100.100", "192.168.100.200"], ["10.100.100.100", "192.168.100.200"]),
    ("en", ["NA", "ZA"], ["NA", "ZA"]),
    ("en", ["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"]),
    ("", ["03/04/2026", "25/04/2026"], [day("2026-04-03"), day("2026-04-25")]),
    ("en-US", ["03/04/2026", "-"], [day("2026-03-04"), None]),
    ("de", ["03.04.2026 14:30", "3. März 2026"], [day("2026-04-03T14:30"), day("2026-03-03")]),
    ("en", ["APRIL 3RD, 2026 2:05 pm", "4-apr-26"], [day("2026-04-03T14:05"), day("2026-04-04")]),
    ("ko", ["2026. 4. 3. 오후 3:00", "2026年4月3日 上午9:05"], [day("2026-04-03T15:00"), day("2026-04-03T09:05")]),
    ("en", ["5 Jan 65 10:00 GMT+2"], [day("1965-01-05T08:00Z")]),
    ("en", ["Sept. 3, 2026, 4 a.m.", "May 4, 2026 12PM"], [day("2026-09-03T04:00"), day("2026-05-04T12:00")]),
    ("en", ["May 3, 2026, midnight", "May 4, 2026 at noon"], [day("2026-05-03"), day("2026-05-04T12:00")]),
    ("en", ["True", "false", "-"], [True, False, None]),
    ("en", ["True", "Partly"], ["True", "Partly"]),
    ("zh", ["2026年4月3日"], [day("2026-04-03")]),
    ("en", ["2026-04-03T10:00+02:00"], [day("2026-04-03T08:00Z")]),
]
DOUBTFUL = [
    ("", ["1.234", "2.500"], "locale="),
    ("en", ["03/04/2026", "05/06/2026"], "locale="),
    ("en", ["1.5", "2,5"], "points and commas"),
    ("en", ["3.9", "3.10", "3.11"], "versions"),
    ("en", ["$5", "€6"], "mixes units"),
    ("en", ["1", "2", "3", "4k"], "'4k' is not a number"),
    ("en", ["25/04/2026", "04/25/2026"], "some with the month"),
]


def page(language, values):
    return f"<html lang='{language}'><table><tr><th>Row<th>Value" + "".join(
        f"<tr><td>r<td>{escape(each)}" for each in values
    )


@pytest.mark.parametrize(("language", "texts", "values"), TYPED, ids=lambda each: str(each)[:25])
def test_a_column_gets_its_right_values(show, language, texts, values):
    assert columns(show(page(language, texts)).table())["Value"] == values


@pytest.mark.parametrize(("language", "texts", "words"), DOUBTFUL, ids=lambda each: str(each)[:25])
def test_a_doubtful_column_stays_text_with_a_warning(show, language, texts, words):
    with pytest.warns(bl.BrowserlabWarning, match=f"'Value' stays text: .*{words}"):
        assert show(page(language, texts)).table()["Value"].tolist() == texts


def test_locale_decides_and_raw_keeps_text(show):
    tab = show("<html lang=en><table><tr><th>Day<th>Sum<tr><td>03/04/2026<td>1.234")
    assert columns(tab.table(locale="de")) == {"Day": [day("2026-04-03")], "Sum": [1234]}
    assert columns(tab.table(raw=True)) == {"Day": ["03/04/2026"], "Sum": ["1.234"]}
    with pytest.raises(bl.InvalidArgumentError, match="en_GB"):
        tab.table(locale="Klingon")


def test_a_language_that_another_column_belies_is_not_trusted(show):
    with pytest.warns(bl.BrowserlabWarning, match="'Sold'"):
        frame = show("<html lang=en><table><tr><th>Price<th>Sold<tr><td>19,90<td>1.234").table()
    assert columns(frame) == {"Price": [19.9], "Sold": ["1.234"]}


LOCALES = st.sampled_from(["en_US", "en_GB", "en_IN", "de", "de_CH", "fr", "es", "pt_BR", "sv", "ru", "ja", "nl", "pl"])


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.decimals(-(10**8), 10**8, places=3), min_size=1, max_size=4), LOCALES, st.booleans())
def test_a_number_is_read_rightly_or_left_as_text(numbers, locale, stated):
    texts = [format_decimal(each, locale=locale) for each in numbers]
    frame, warnings = typed_frame({"n": texts}, language=locale if stated else None)
    assert frame["n"].tolist() == (texts if warnings and not stated else [float(each) for each in numbers])


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.dates(dt.date(1990, 1, 1), dt.date(2049, 1, 1)), min_size=1, max_size=3),
    LOCALES,
    st.sampled_from(["short", "medium", "long"]),
)
def test_a_date_is_read_as_its_page_writes_it(dates, locale, form):
    frame, _ = typed_frame({"d": [format_date(each, form, locale) for each in dates]}, language=locale)
    assert [each.date() for each in frame["d"]] == dates
