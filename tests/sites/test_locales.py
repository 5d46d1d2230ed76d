"""Amounts and dates, as each locale writes them and as its fields read them."""

import datetime
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skidpad.sites.common.locales import LOCALES, negotiate

US, DE, SE = (negotiate(tag) for tag in ("en-US", "de-DE", "en-SE"))

locales = st.sampled_from(LOCALES)
pairs = st.sampled_from(list(permutations(LOCALES, 2)))
amounts = st.integers(0, 999_999_999_99)
days = st.dates(datetime.date(1900, 1, 1), datetime.date(2100, 1, 1))


@pytest.mark.parametrize(
    ("cents", "us", "de", "se"),
    [
        (0, "$0.00", "0,00 €", "0,00 kr"),
        (5, "$0.05", "0,05 €", "0,05 kr"),
        (99999, "$999.99", "999,99 €", "999,99 kr"),
        (120900, "$1,209.00", "1.209,00 €", "1 209,00 kr"),
        (123456789, "$1,234,567.89", "1.234.567,89 €", "1 234 567,89 kr"),
        (-5722, "\u2212$57.22", "\u221257,22 €", "\u221257,22 kr"),
    ],
)
def test_prices_are_written_with_spaces_that_do_not_break(cents, us, de, se):
    assert [locale.money(cents) for locale in (US, DE, SE)] == [text.replace(" ", "\u00a0") for text in (us, de, se)]


@pytest.mark.parametrize(
    ("text", "us", "de", "se"),
    [
        ("1209", 120900, 120900, 120900),
        ("1.209", None, 120900, None),
        ("1,209", 120900, None, None),
        ("1 209", None, None, 120900),
        ("1\u202f209,5", None, None, 120950),
        ("12.5", 1250, None, None),
        ("12,5", None, 1250, 1250),
        (" $ 1,209.50 ", 120950, None, None),
        ("1.209,50€", None, 120950, None),
        ("€ 7", None, 700, None),
        ("1 209,50 kr", None, None, 120950),
    ],
)
def test_a_field_reads_only_its_own_spelling(text, us, de, se):
    assert [locale.parse_money(text) for locale in (US, DE, SE)] == [us, de, se]


@pytest.mark.parametrize(
    "text", ["", "$", "-5", "1e3", "12,34,567", "0,125", "0.125", "1$2", "1€2", "1kr2", "$$5", "\u0665", "9" * 10]
)
def test_no_locale_finds_an_amount_in(text):
    assert [locale.parse_money(text) for locale in LOCALES] == [None, None, None]


@given(locales, amounts)
def test_a_price_can_be_copied_into_a_field(locale, cents):
    shown = locale.money(cents)
    for text in (shown, shown.replace("\u00a0", " "), locale.amount(cents)):
        assert locale.parse_money(text) == cents


@given(pairs, amounts)
def test_another_locales_amount_is_refused_or_read_right(pair, cents):
    writer, reader = pair
    assert reader.parse_money(writer.amount(cents)) in (None, cents)


def test_dates():
    assert [each.date(datetime.date(2027, 3, 14)) for each in (US, DE, SE)] == [
        "03/14/2027",
        "14.03.2027",
        "2027-03-14",
    ]
    assert US.parse_date("3/4/2027") == datetime.date(2027, 3, 4)
    assert DE.parse_date(" 3.4.2027 ") == datetime.date(2027, 4, 3)
    for locale, text in [(US, "14/03/2027"), (US, "03/04/27"), (DE, "29.02.2027"), (SE, "2027-03-14 10:00")]:
        assert locale.parse_date(text) is None


@given(pairs, days)
def test_a_date_is_read_by_its_own_locale_and_no_other(pair, day):
    writer, other = pair
    assert writer.parse_date(writer.date(day)) == day
    assert other.parse_date(writer.date(day)) is None


@given(locales, st.text() | st.text("0123456789.,/- $€kr\u00a0"))
def test_no_text_makes_a_field_raise(locale, text):
    assert (locale.parse_money(text) or 0) >= 0
    assert isinstance(locale.parse_date(text), datetime.date | None)


@pytest.mark.parametrize(
    ("header", "tag"),
    [
        ("de-DE,de;q=0.9,en;q=0.8", "de-DE"),
        ("de-AT", "de-DE"),
        (" EN-se ;q=1", "en-SE"),
        ("en-GB", "en-US"),
        ("fr,de;q=0.5", "en-US"),
        ("", "en-US"),
    ],
)
def test_the_first_language_decides(header, tag):
    assert negotiate(header).tag == tag
