from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from markets.pricing.amounts import MAX_AMOUNT, parse_amount
from markets.pricing.errors import InvalidOrderError


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1,000", "1000"),
        (" 25 ", "25"),
        ("1,234,567.89", "1234567.89"),
        ("1 000", "1000"),
        ("1\u202f000.5", "1000.5"),
        (".5", "0.5"),
        ("5.", "5"),
        ("+5", "5"),
        ("2.5000", "2.5"),
        ("２５", "25"),
        (25, "25"),
    ],
)
def test_amounts_are_read_as_people_mean_them(typed, meant):
    assert parse_amount(typed, "credits") == Decimal(meant)


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        *[(text, "above zero") for text in ("0", "0.00", "-0", "-5", "−5", -1)],
        *[(text, "Enter a number") for text in ("", ".", "NaN", "inf", "1e3", "1_0", "2²", "1 2")],
        (Decimal("sNaN"), "Enter a number"),
        ("9" * 5000, "at most 40 characters"),
        ("1000000000.01", "at most 1,000,000,000"),
        (Decimal("1e999"), "at most 1,000,000,000"),
        ("0.001", "2 decimal places"),
        ("1." + "0" * 35 + "1", "2 decimal places"),
        *[(text, "Use a point") for text in ("1,5", "1,00", "0,100", "1.000,50", "1,0000", "1,")],
    ],
)
def test_a_bad_or_ambiguous_amount_is_refused_with_the_cause(typed, complaint):
    with pytest.raises(InvalidOrderError, match=complaint) as refusal:
        parse_amount(typed, "credits")
    assert refusal.value.field == "credits"


@given(st.decimals("0.0001", MAX_AMOUNT, places=4))
def test_what_we_print_we_can_read_back(shares):
    assert parse_amount(f"{shares:,f}", "shares") == parse_amount(f"{shares:f}", "shares") == shares


@given(st.text() | st.text("0123456789,. -+e"))
def test_any_text_is_an_amount_in_range_or_a_refusal(text):
    try:
        amount = parse_amount(text, "shares")
    except InvalidOrderError:
        return
    assert 0 < amount <= MAX_AMOUNT
