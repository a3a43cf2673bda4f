"""Gather the market's API routes."""

from django.views.decorators.cache import cache_control
from ninja import Router

from markets.api import leaderboard, portfolio, trading, words

router = Router()
# Any order moves a price, so a cache must always ask whether its copy still holds.
router.add_decorator(cache_control(public=True, no_cache=True), mode="view")
for part in (words, trading, portfolio, leaderboard):
    router.add_router("", part.router)
