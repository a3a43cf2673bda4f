"""The market in the API."""

from ninja import Router

from markets.api import trading, words

router = Router(tags=["Market"])
router.add_router("", words.router)
router.add_router("", trading.router)
