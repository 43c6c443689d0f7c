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
    ("en", ["2026-04-03 10:00:00-05", "2026-04-03 10:00 -0500"], [day("2026-04-03T15:00Z")] * 2),
    ("en", ["Mar 12, '14", "Mar-12-14", "12MAR14", "Wed, 12 Mar 2014"], [day("2014-03-12")] * 4),
    ("en-GB", ["Fri 03/04/2026", "03/04/2026 (Fri)"], [day("2026-04-03")] * 2),
    ("ja", ["2026年4月5日(日)", "2026年4月5日日曜日", "2026.4.5"], [day("2026-04-05")] * 3),
    ("en", ["2026.04.03", "2026.11.12"], [day("2026-04-03"), day("2026-11-12")]),
    ("en", ["Rp 25.000", "Rp 5.500"], [25000, 5500]),
    ("", ["25.000 ₫", "125.000 ₫"], [25000, 125000]),
    ("", ["$1,299", "$5"], [1299, 5]),
    ("en", ["$3.459", "$3.199"], [3.459, 3.199]),
    ("de", ["1,799 €", "1,659 €"], [1.799, 1.659]),
    ("fr", ["19€99", "1 299€00", "5€"], [19.99, 1299, 5]),
    ("en", ["1.2×10⁻³", "5 × 10⁶"], [0.0012, 5e6]),
    ("en", ["▲ 2.5%", "▼ -1.5%", "0.0%"], [2.5, -1.5, 0]),
]
DOUBTFUL = [
    ("", ["1.234", "2.500"], "locale="),
    ("en", ["03/04/2026", "05/06/2026"], "locale="),
    ("en", ["1.5", "2,5"], "points and commas"),
    ("en", ["3.9", "3.10", "3.11"], "versions"),
    ("en", ["$5", "€6"], "mixes units"),
    ("en", ["1", "2", "3", "4k"], "'4k' is not a number"),
    ("en", ["25/04/2026", "04/25/2026"], "some with the month"),
    ("en", ["3.10", "3.8", "3.12"], "versions"),
    ("en", ["2024.01", "2024.02", "2024.10"], "dates"),
    ("en", ["2024.1.3", "2023.3.12"], "version or a code"),
    ("en-GB", ["20-11-05", "30-12-11"], "version or a code"),
    ("en", ["€1.299", "€2.499"], "two ways"),
    ("en", ["$25.000", "$18.500"], "two ways"),
    ("en", ["$90.978", "$18.512"], "two ways"),
    ("de", ["$1,299", "$2,499"], "two ways"),
    ("ja", ["▲1,200", "-300"], "signs or trends"),
    ("en", ["(1,204)", "(87)"], "brackets"),
    ("en", ["▲ 152.30", "▼ 98.10"], "signs or trends"),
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


@pytest.mark.parametrize(
    "text",
    [
        *[
            "March 12-14",
            "12–14 March",
            "March 12, 14",
            "Mar 12/14",
            "May 2024 - 25",
            "Mar - May 5 2024",
            "1-3 May 2024",
        ],
        *["2031-03-05 09:00-10:00", "5 March 2031 9:00 – 10:00", "5 March 2031 06:15 +1", "2031-03-05T09:00-10:30"],
        *["10-12", "3:1", "3/4", "1½", "1 1/2", "10²", "18+", "<5", "~5", "5±1", "1.2M", "5 kg", "2019–20", "5'11"],
        *["$1,204¹²", "12,345,678,901,234,567.25", "4.5 (120)", "1,234…"],
    ],
)
def test_what_is_not_one_number_or_one_moment_stays_text(text):
    assert typed_frame({"Value": [text]}, language="en-GB")[0]["Value"].tolist() == [text]


@pytest.mark.parametrize(
    ("heading", "texts", "values"),
    [
        ("Change", ["▲ 2.5%", "1.5% ↓", "0.0%"], [2.5, -1.5, 0]),
        ("24h %", ["▼2.5%"], [-2.5]),
        ("Change", ["▲ 2.5%", "1.5%"], None),
        ("Jobless rate", ["▼ 4.2%"], None),
        ("Status", ["Up 99.9%"], None),
        ("Price (Rp)", ["25.000"], [25000]),
        ("Sales (€ bn)", ["12.345"], [12.345]),
        ("Sales (IDR bn)", ["12.345"], None),
        ("Departs", ["9.30", "10.07"], None),
        ("Time", ["9.58", "10.07"], [9.58, 10.07]),
        ("Date", ["12.03", "14.03"], None),
        ("Date", ["2024.1.3"], [day("2024-01-03")]),
        ("Build", ["2024.01.03"], None),
        ("W/D/L", ["10/2/15"], None),
        ("Version", ["PHP 8.1"], None),
    ],
)
def test_a_heading_is_evidence(heading, texts, values):
    assert typed_frame({heading: texts}, language="en-GB")[0][heading].tolist() == (values or texts)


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
