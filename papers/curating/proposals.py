"""Add words, and answer the proposals that ask for them."""

from django.db import transaction

from papers.catalogue.term_validation import choose_slug, identify
from papers.curating.subjects import draft_term, index_by_key, other_number
from papers.lib.locks import lock
from papers.models import Term
from papers.models.rising import Proposal

MAX_WORDS = 5  # In a phrase that a reader proposes or opens.


def terms_by_key() -> dict[str, Term]:
    return index_by_key(list(Term.objects.all()))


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
            _mark_approved(proposal, term)


@transaction.atomic
def approve_proposal(proposal: Proposal, *, opens: bool) -> Term:
    """Make a proposal a term, unless it is one. With `opens`, it trades once it is counted."""
    lock("terms")
    term = terms_by_key().get(proposal.key)
    if term is None:
        term = _make_term(proposal)
        term.opens_itself = opens
        add_term(term)
    elif opens:
        Term.objects.filter(pk=term.pk).update(opens_itself=True)
    _mark_approved(proposal, term)
    return term


def reject_proposal(proposal: Proposal) -> bool:
    """Reject a proposal, and return whether it was still waiting."""
    waiting = Proposal.objects.waiting().filter(pk=proposal.pk)
    return bool(waiting.update(status=Proposal.Status.REJECTED))


def _mark_approved(proposal: Proposal, term: Term) -> None:
    proposal.status, proposal.term = Proposal.Status.APPROVED, term
    proposal.save(update_fields=["status", "term"])


def _make_term(proposal: Proposal) -> Term:
    """Fill in what a proposal lacks from the papers that use it."""
    name = proposal.name
    in_papers = draft_term(name) or Term(name=name)
    forms = [*proposal.forms, other_number(name), in_papers.name, *in_papers.forms]
    spellings = {identify(form): form for form in reversed(forms) if form}
    spellings.pop(identify(name), None)
    return Term(
        name=name,
        forms=sorted(spellings.values()),
        case_sensitive=name.isupper(),
        field=proposal.field or in_papers.field,
    )
