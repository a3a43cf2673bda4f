"""Gather the API routes about papers, for the API's root to mount."""

from ninja import Router

from papers.api import authors, listings, papers, similar, status

router = Router(auth=None)
# First, or "papers/abc/similar" would be read as an old id.
router.add_router("", similar.router)
router.add_router("", papers.router)
router.add_router("", listings.router)
router.add_router("", authors.router)
router.add_router("", status.router)
