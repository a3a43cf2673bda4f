"""Export what the site keeps about what one reader has read."""

from accounts.inbox.read_state import load_inbox, unpack_ids
from accounts.models import User
from papers.models import Paper


def export_inbox(user: User) -> dict[str, object]:
    inbox = load_inbox(user)
    read = Paper.objects.only("arxiv_id").in_bulk(unpack_ids(inbox.read))
    return {
        "read": sorted(paper.arxiv_id for paper in read.values()),
        "emptied_on": inbox.emptied_on,
        "lists_shown": list(user.inbox_snapshots.order_by("pk").values("created_at", "day")),
    }
