"""A reader who has one of everything, each marked with the word "secret"."""

from accounts.groups.agenda import add_comment, suggest
from accounts.groups.membership import create_group
from accounts.identity.tokens import issue_token
from accounts.library.importing import start_import
from accounts.library.references import Reference
from accounts.library.saving import save_paper
from papers.models import Paper
from tests.accounts.watching.helpers import mute, watch
from tests.factories import make_paper, make_user
from tests.markets.helpers import open_agent, order


def make_owner():
    owner = make_user("secret@example.org", handle="owner")
    open_agent()
    assert order(owner, "buy", 10, key="secret-key").status == "filled"
    watch(owner, "author", "Ann Secret")
    mute(owner, "author", "Bo Secret")
    issue_token(owner, "secret token")
    save_paper(owner, make_paper(arxiv_id="2603.99999"), tags=["secret tag"], note="secret note")
    start_import(owner, [Reference("secret line")], "secret.bib")
    member = create_group(owner, "secret group")
    suggest(member, Paper.objects.get(arxiv_id="2603.99999"), "secret reason")
    add_comment(member, member.group.suggestions.get(), "secret comment")
    return owner
