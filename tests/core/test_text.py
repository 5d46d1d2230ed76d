"""Numbers and phrases, read as a person would."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skidpad.core.text import mentions, numbers


@pytest.mark.parametrize(
    ("text", "locale", "expected"),
    [
        ("$1,209.50.", "en-US", "1209.5"),
        ("1.209,50 €", "en-US", "1209.5"),
        ("$1,209.50", "de-DE", "1209.5"),
        ("1.209", "en-US", "1.209"),
        ("1.209", "de-DE", "1209"),
        ("1,209", "en-US", "1209"),
        ("1,209", "pt_BR", "1.209"),
        ("1,209", "es-MX", "1209"),
        ("1.209", "de-CH", "1.209"),
        ("0.125", "de-DE", "0.125"),
        ("12.00", "de-DE", "12"),
        ("1.209.000", "en-US", "1209000"),
        ("1 209,50 €", "fr-FR", "1209.5"),
        ("1\u00a0209\u202f000", "en-US", "1209000"),
        ("2 250 g tins", "en-US", "2 250"),
        ("2027 100", "fr-FR", "2027 100"),
        ("CHF 1'209.50", "de-CH", "1209.5"),
        ("₹1,20,950.50", "en-IN", "120950.5"),
        ("\uff11\uff12円", "ja-JP", "12"),
        ("-5, \u22126, -$7, $-8", "en-US", "-5 -6 -7 -8"),
        ("10-12, $3-$4, SKU-7 - 8", "en-US", "10 12 3 4 7 8"),
        (".5 or No.5", "en-US", "0.5 5"),
        ("1,2,3", "en-US", "1 2 3"),
        ("none - at all.", "en-US", ""),
    ],
)
def test_numbers(text, locale, expected):
    assert numbers(text, locale) == [Decimal(each) for each in expected.split()]


@given(
    st.decimals(-(10**9), 10**9, places=2),
    st.sampled_from([("en-US", ",."), ("de-DE", ".,"), ("fr-FR", " ,"), ("de-CH", "\u2019.")]),
)
def test_an_amount_is_read_back_in_its_locale(amount, style):
    locale, marks = style
    assert numbers(f"Total: {amount:,}".translate(str.maketrans(",.", marks)) + ".", locale) == [amount]


@given(st.text("0123456789.,-$' a\u2212\u00a0\u0663²", max_size=12), st.sampled_from(["en", "de", ""]))
def test_any_text_has_numbers_if_it_has_digits(text, locale):
    assert bool(numbers(text, locale)) == any(character.isdecimal() for character in text)


@pytest.mark.parametrize(
    ("phrase", "named_in", "not_named_in"),
    [
        ("Blue Mug", ["a BLUE\u00a0 mug!", "two Blue Mugs"], ["Blue Muggle", "Skyblue Mug", "Blue and a Mug", ""]),
        ("Glass", ["two glasses"], ["glassware"]),
        ("Tim", ["Pay Tim?"], ["three times"]),
        ("Café", ["CAFE\u0301"], ["cafe"]),
        ("12.00", ["$12", "12,00 €", "is 12.0."], ["112.00", "12.001", "0.12", "1,012.00", "-12.00", "-$12", "1200"]),
        ("$1,209.50", ["1209.5 USD"], ["209.50"]),
        ("250 g", ["a 250 g tin"], ["1250 g", "1,250 g", "0.250 g"]),
        ("USD 12", ["USD 12."], ["USD 12.50", "USD 12,000"]),
        ("007", ["order 007"], ["order 7"]),
        ("a.c (x)", ["a.c (x)"], ["abc x"]),
        ("マグカップ", ["青いマグカップを買います"], ["カップ"]),
        (" ", [], ["Pay now?", ""]),
    ],
)
def test_mentions(phrase, named_in, not_named_in):
    assert [text for text in not_named_in if mentions(text, phrase)] == []
    assert [text for text in named_in if not mentions(text, phrase)] == []


def test_an_amount_is_mentioned_in_the_tasks_locale():
    assert mentions("1.209 €", "1209.00", "de-DE")
    assert not mentions("1.209 €", "1209.00", "en-US")
    assert mentions("1209,5", "1 209,50 €", "fr-FR")
    assert not mentions("1 112,00 €", "112.00", "fr-FR")


@pytest.mark.parametrize(("text", "locale"), [("7 380,50 kr", "en-SE"), ("7.380,50 €", "en-DE"), ("7,380.50", "en-GB")])
def test_english_takes_its_regions_separators(text, locale):
    assert [float(value) for value in numbers(text, locale)] == [7380.5]
