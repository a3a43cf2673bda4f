"""Every route about papers, for the API's root to mount."""

from ninja import Router

from papers.api import authors, listings, papers

router = Router(auth=None)
router.add_router("", papers.router)
router.add_router("", listings.router)
router.add_router("", authors.router)
