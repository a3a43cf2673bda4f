from accounts.watching.changes import add_mute, add_watch
from accounts.watching.targets import find_target

HTMX = {"HX-Request": "true"}


def watch(user, kind, text, **options):
    return add_watch(user, find_target(kind, text), **options)[0]


def mute(user, kind, text):
    return add_mute(user, find_target(kind, text))[0]


def watched(user):
    return sorted(user.watches.values_list("kind", "value"))


def muted(user):
    return sorted(user.mutes.values_list("kind", "value"))


def press(client, do, kind, value, *, headers=None, **data):
    data = {"do": do, "kind": kind, "value": value, **data}
    return client.post("/watchlist/change/", data, headers=headers)


def ids(*papers):
    return [paper.arxiv_id for paper in papers]
