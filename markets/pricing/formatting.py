"""Format prices, credits and shares for readers."""

from decimal import Decimal

Number = Decimal | float

MINUS = "−"


def show_price(price: Number | None) -> str:
    """Format a price. A rare word gets more decimals, or its moves would not show."""
    if price is None:
        return "–"
    places = 2 if not price or price >= 1 else 3 if price >= 0.1 else 4
    return f"{price:,.{places}f}"


def show_roughly(rate: Number) -> str:
    return f"{rate:,.0f}" if rate >= 10 else f"{float(rate):.2g}"


def show_credits(amount: Number) -> str:
    return f"{amount:,.2f}".replace("-", MINUS)


def show_shares(shares: Decimal) -> str:
    return f"{shares.normalize():,f}".replace("-", MINUS)


def show_signed(amount: Number, places: int = 2) -> str:
    """Format an amount with its sign, unless it rounds to nothing."""
    rounded = round(Decimal(amount), places)
    sign = "+" if rounded > 0 else MINUS if rounded < 0 else ""
    return f"{sign}{abs(rounded):,.{places}f}"
