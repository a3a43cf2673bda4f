"""Mount every app's routers on one API."""

import markets.api
from accounts.digests import api as digests
from accounts.groups import api as groups
from accounts.identity.api_auth import TokenAuth
from accounts.inbox import api as inbox
from accounts.library import api as library
from accounts.profile import api as profile
from accounts.recommending import api as for_you
from accounts.related import api as related
from accounts.watching.api import reading, watches
from papers.api import routes, trends
from peerrevenue.api.root import Api
from peerrevenue.proposals import api as rising

api = Api(
    title="Peer Revenue",
    version="1",
    description="Reading is public. The rest takes `Authorization: Bearer TOKEN`.",
    auth=TokenAuth(),
    urls_namespace="api",
)
api.add_router("", routes.router)
api.add_router("", related.router)
api.add_router("", markets.api.router)
api.add_router("", rising.router)
api.add_router("", trends.router)
api.add_router("", watches.router)
api.add_router("", reading.router)
api.add_router("", library.router)
api.add_router("", inbox.router)
api.add_router("", for_you.router)
api.add_router("", groups.router)
api.add_router("", digests.router)
api.add_router("", profile.router)
