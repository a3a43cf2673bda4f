"""Call a site's API, and turn each failure into a sentence that an assistant can act on."""

from typing import Any

import httpx
from mcp.server.mcpserver.exceptions import ToolError

TIMEOUT = 30  # Seconds.

Json = dict[str, Any]


class NotFoundError(ToolError):
    """The site has no such thing."""


class ApiClient:
    def __init__(self, site_url: str, token: str) -> None:
        self.site_url = site_url
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._http = httpx.Client(base_url=f"{site_url}/api/v1/", headers=headers, timeout=TIMEOUT)

    def get(self, route: str, **filters: object) -> Json:
        """Read a route, leaving out the filters that are blank."""
        params = {name: str(value) for name, value in filters.items() if value}
        return self.send("GET", route, params=params or None)

    def send(self, method: str, route: str, **options: Any) -> Json:
        try:
            response = self._http.request(method, route, **options)
        except httpx.HTTPError as error:
            raise ToolError(
                f"{self.site_url} cannot be reached ({error}). Is it up? Is SITE_URL right?"
            ) from None
        if response.headers.get("Content-Type", "").partition(";")[0] != "application/json":
            raise ToolError(
                f"{self.site_url} answered {response.status_code}, and not as Peer Revenue's API "
                "does. Is SITE_URL right, http or https included?"
            )
        reply: Json = response.json()
        if response.is_success:
            return reply
        if response.status_code == 401:
            raise ToolError(
                f"This needs a valid token. Make one at {self.site_url}/accounts/tokens/, "
                "and set PEERREVENUE_TOKEN to it."
            )
        failure = NotFoundError if response.status_code == 404 else ToolError
        raise failure(reply.get("detail", response.reason_phrase))
