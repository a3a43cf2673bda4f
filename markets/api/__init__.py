"""The market in the API."""

from ninja import Router

router = Router(tags=["Market"])
