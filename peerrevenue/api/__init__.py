"""The API's root. Each app brings its routers, and this package makes them behave as one."""

import markets.api
from accounts.api import digests, for_you, library, profile, reading, watches
from accounts.api.auth import TokenAuth
from papers.api import routes
from peerrevenue.api import rising
from peerrevenue.api.root import Api

api = Api(
    title="Peer Revenue",
    version="1",
    description="Reading is public. The rest takes `Authorization: Bearer TOKEN`.",
    auth=TokenAuth(),
    urls_namespace="api",
)
api.add_router("", routes.router)
api.add_router("", markets.api.router)
api.add_router("", rising.router)
api.add_router("", watches.router)
api.add_router("", reading.router)
api.add_router("", library.router)
api.add_router("", for_you.router)
api.add_router("", digests.router)
api.add_router("", profile.router)
