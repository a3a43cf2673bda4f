"""Serve the API of groups. To anyone but a member, each route of a group answers 404."""

from ninja import Router

from accounts.groups.api import groups, papers

router = Router(tags=["Groups"])
router.add_router("", groups.router)
router.add_router("", papers.router)
