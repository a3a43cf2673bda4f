"""List and validate the time zones that a reader may choose."""

import zoneinfo
from functools import cache

from django.core.exceptions import ValidationError


@cache
def time_zones() -> list[str]:
    # A name with no region is an abbreviation or a system file such as "localtime".
    return ["UTC", *sorted(name for name in zoneinfo.available_timezones() if "/" in name)]


def validate_time_zone(name: str) -> None:
    if name not in time_zones():
        raise ValidationError("That is not a time zone. One looks like Europe/Oslo.")
