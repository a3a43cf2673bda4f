"""Define the market's errors. Each message is a sentence for the person who asked."""


class MarketError(Exception):
    pass


class InvalidOrderError(MarketError):
    """The order cannot be understood, so it is not recorded."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


class KeyReusedError(MarketError):
    """The idempotency key belongs to a different order."""
