"""Store decimals exactly on both databases. SQLite keeps a DecimalField as a float."""

from decimal import Decimal
from typing import Any, ClassVar

from django.db import models
from typing_extensions import TypeVar

# What a field takes and gives. django-stubs adds None to both where it is nullable.
_ST = TypeVar("_ST", contravariant=True, default=Decimal)
_GT = TypeVar("_GT", covariant=True, default=Decimal)


class _DecimalColumn(models.Field[_ST, _GT]):
    empty_strings_allowed = False

    def to_python(self, value: Any) -> Decimal | None:
        if isinstance(value, float):
            raise TypeError(f"{self.name} takes no floats")
        return None if value is None else Decimal(value)


class _FixedField(_DecimalColumn[_ST, _GT]):
    """Stored as a whole number of its smallest unit, so SQL can compare and sum it."""

    PLACES: ClassVar[int]

    def get_internal_type(self) -> str:
        return "BigIntegerField"

    def from_db_value(self, value: int | None, *args: object) -> Decimal | None:
        return None if value is None else Decimal(value).scaleb(-self.PLACES)

    def get_prep_value(self, value: Any) -> int | None:
        amount = self.to_python(value)
        if amount is None:
            return None
        units = amount.scaleb(self.PLACES)
        if units != int(units):
            raise ValueError(f"{self.name} has {self.PLACES} decimal places, and {value} has more")
        return int(units)


class CreditsField(_FixedField[_ST, _GT]):
    PLACES = 2


class SharesField(_FixedField[_ST, _GT]):
    PLACES = 4


class PriceField(_DecimalColumn[_ST, _GT]):
    """Stored as text, with all its digits. To sort by it in SQL, cast it to a float."""

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *args: object) -> Decimal | None:
        return None if value is None else Decimal(value)

    def get_prep_value(self, value: Any) -> str | None:
        price = self.to_python(value)
        return None if price is None else str(price)
