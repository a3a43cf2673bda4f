"""Approve or reject proposed words."""

from django.db import transaction

from papers.catalogue.term_validation import choose_slug
from papers.lib.locks import lock
from papers.models import Term
from papers.models.rising import Proposal
from papers.search.tokens import tokenise

MAX_KEY_LENGTH = 200
MAX_WORDS = 5  # In a phrase that a reader proposes or opens.


def key_of(phrase: str) -> str:
    """Return the key that a phrase shares with its plural and its other spellings."""
    return " ".join(tokenise(phrase))[:MAX_KEY_LENGTH]


def terms_by_key() -> dict[str, Term]:
    return {key_of(form): term for term in Term.objects.all() for form in term.as_word().forms}


def add_term(term: Term) -> None:
    """Save a new term under a free slug, in the caller's transaction."""
    # Writers take turns, so that two cannot choose the same slug.
    lock("terms")
    term.slug = choose_slug(term.name, set(Term.objects.values_list("slug", flat=True)))
    term.save()
    close_answered_proposals()


def close_answered_proposals() -> None:
    """Mark as approved the waiting proposals whose words are now terms."""
    terms = terms_by_key()
    for proposal in Proposal.objects.waiting():
        if term := terms.get(proposal.key):
            _decide(proposal, Proposal.Status.APPROVED, term)


@transaction.atomic
def approve_proposal(proposal: Proposal, *, opens: bool) -> Term:
    """Make a proposal a term, unless it is one. With `opens`, it trades once it is counted."""
    lock("terms")
    term = terms_by_key().get(proposal.key)
    if term is None:
        term = Term(
            name=proposal.name,
            forms=proposal.forms,
            case_sensitive=proposal.name.isupper(),
            field=proposal.field,
            opens_itself=opens,
        )
        add_term(term)
    elif opens:
        Term.objects.filter(pk=term.pk).update(opens_itself=True)
    _decide(proposal, Proposal.Status.APPROVED, term)
    return term


def reject_proposal(proposal: Proposal) -> bool:
    """Reject a proposal, and return whether it was still waiting."""
    waiting = Proposal.objects.waiting().filter(pk=proposal.pk)
    return bool(waiting.update(status=Proposal.Status.REJECTED))


def _decide(proposal: Proposal, status: Proposal.Status, term: Term) -> None:
    proposal.status, proposal.term = status, term
    proposal.save(update_fields=["status", "term"])
