"""Read amounts as people type them, and refuse what could mean two things."""

import re
import unicodedata
from decimal import Decimal

from markets.pricing.errors import InvalidOrderError

MAX_AMOUNT = 1_000_000_000
MAX_LENGTH = 40
PLACES = {"credits": 2, "shares": 4, "limit": 6}

_NUMBER = re.compile(
    r"""
    (?P<sign>[-+−]?)
    (?P<whole> [0-9]* | [1-9][0-9]{0,2} (?P<mark>[, ]) [0-9]{3} (?: (?P=mark) [0-9]{3} )* )
    (?: \. (?P<fraction>[0-9]*) )?
    """,
    re.VERBOSE,
)
_ODD_COMMA = re.compile(r"[0-9. ]*,[0-9,. ]*")


def parse_amount(value: str | int | Decimal, field: str) -> Decimal:
    """Read the "shares", "credits" or "limit" of an order, or raise `InvalidOrderError`."""
    try:
        return _parse(value, PLACES[field])
    except ValueError as error:
        raise InvalidOrderError(field, str(error)) from None


def _parse(value: str | int | Decimal, places: int) -> Decimal:
    amount = _read(value) if isinstance(value, str) else Decimal(value)
    if not amount.is_finite():
        raise ValueError("Enter a number, such as 25 or 1,000.50.")
    if amount <= 0:
        raise ValueError("Enter an amount above zero.")
    if amount > MAX_AMOUNT:
        raise ValueError(f"Enter an amount of at most {MAX_AMOUNT:,}.")
    rounded = amount.quantize(Decimal(1).scaleb(-places))
    if rounded != amount:
        raise ValueError(f"Use at most {places} decimal places.")
    return rounded


def _read(text: str) -> Decimal:
    text = text.strip()
    if len(text) > MAX_LENGTH:
        raise ValueError(f"Enter a number of at most {MAX_LENGTH} characters.")
    text = "".join(map(_plain, text))
    match = _NUMBER.fullmatch(text)
    if match and (match["whole"] or match["fraction"]):
        sign = "-" if match["sign"] in {"-", "−"} else ""
        whole = re.sub("[, ]", "", match["whole"])
        return Decimal(f"{sign}0{whole}.{match['fraction'] or 0}")
    if _ODD_COMMA.fullmatch(text):
        raise ValueError("Use a point for decimals, and commas only between thousands: 1,000.50.")
    return Decimal("NaN")


def _plain(character: str) -> str:
    """Normalise any script's digit, space, comma or point. (NFKC would read ² as 2.)"""
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    return " " if character.isspace() else {"，": ",", "．": "."}.get(character, character)
