from django.test import Client

from accounts.groups.membership import join_group
from tests.factories import bearer, make_user


class Person:
    """A signed-in reader with a token. Paths are relative to their group's."""

    def __init__(self, handle, group=None):
        self.user, self.group = make_user(f"{handle}.private@example.org", handle=handle), group
        self.client = Client(headers=bearer(self.user))
        self.client.force_login(self.user)

    def join(self, group):
        self.group = join_group(self.user, group.invite_code).group
        return self

    def get(self, page="", **query):
        return self.client.get(f"/groups/{self.group.pk}/{page}", query)

    def post(self, page, **data):
        data.setdefault("next", self.group.get_absolute_url())
        return self.client.post(f"/groups/{self.group.pk}/{page}/", data, follow=True)

    def suggest(self, paper, reason=""):
        data = {"group_id": self.group.pk, "paper": paper.arxiv_id, "reason": reason}
        return self.client.post("/groups/suggest/", data | {"next": "/groups/"}, follow=True)

    def api(self, method, path="", **body):
        send, url = getattr(self.client, method), f"/api/v1/groups/{self.group.pk}{path}"
        return send(url, body, content_type="application/json") if body else send(url)

    def agenda(self):
        items = self.api("get", "/papers").json()["items"]
        return [(item["paper"]["id"], item["votes"]) for item in items]
