"""Record a reader's proposal of a word, and list those that they have made."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from papers.catalogue.term_validation import tidy, validate_word
from papers.curating.proposals import MAX_WORDS, terms_by_key
from papers.curating.subjects import key_of
from papers.lib.locks import lock
from papers.models import Proposal, RisingWord
from peerrevenue.models import MAX_REASON_LENGTH, Nomination

MAX_A_DAY = 20


class TooManyError(ValidationError):
    def __init__(self, wait: timedelta) -> None:
        self.rule = f"You can propose {MAX_A_DAY} words a day."
        self.wait = int(wait.total_seconds()) + 1
        super().__init__(f"{self.rule} Try again tomorrow.")


def propose_word(user: User, word: str, reason: str = "") -> Nomination:
    """Queue a word for curators, or raise `ValidationError`. Proposing it twice changes nothing."""
    name, reason = validate_word(word).name, tidy(reason)
    key = key_of(name)
    if not key or len(name.split()) > MAX_WORDS:
        raise ValidationError(f"Propose a word, or a phrase of at most {MAX_WORDS} words.")
    if len(reason) > MAX_REASON_LENGTH or not reason.isprintable():
        raise ValidationError(f"Keep the reason to {MAX_REASON_LENGTH} characters of plain text.")
    with transaction.atomic():
        lock(user)
        proposal = _find_or_add(key, name)
        # Terms are read second, so that one which a curator has just made of it is seen.
        if term := terms_by_key().get(key):
            raise ValidationError(f"“{term}” is already one of our words.")
        if proposal.status == Proposal.Status.REJECTED:
            raise ValidationError(f"The curators have already decided against “{proposal}”.")
        if proposal.status == Proposal.Status.APPROVED:  # Its word has been deleted or renamed.
            proposal.status, proposal.term = Proposal.Status.WAITING, None
            proposal.save(update_fields=["status", "term"])
        nomination, is_new = Nomination.objects.get_or_create(
            user=user, proposal=proposal, defaults={"reason": reason}
        )
        since = timezone.now() - timedelta(days=1)
        today = nominations_of(user).filter(created_at__gt=since)
        if is_new and today.count() > MAX_A_DAY:
            raise TooManyError(today.earliest("created_at").created_at - since)
        Proposal.objects.filter(pk=proposal.pk).update(from_readers=True)
    return nomination


def nominations_of(user: User) -> QuerySet[Nomination]:
    return Nomination.objects.filter(user=user).select_related("proposal__term").order_by("-pk")


def _find_or_add(key: str, name: str) -> Proposal:
    known: dict[str, object] = {"name": name}
    if word := RisingWord.objects.filter(key=key).first():
        known = {"name": word.name, "forms": word.forms, "field": word.field}
        known["evidence"] = word.evidence
    return Proposal.objects.get_or_create(known, key=key)[0]
