"""Serve the API for rising words and readers' proposals."""

from datetime import date, datetime

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate

from accounts.lib.api import caller
from papers.api.errors import ApiError, RateLimitedError
from papers.api.paging import CursorPaging
from papers.catalogue.term_validation import MAX_LENGTH
from papers.models import Proposal, RisingWord
from peerrevenue.models import MAX_REASON_LENGTH, Nomination
from peerrevenue.proposals.nominations import TooManyError, nominations_of, propose_word

router = Router(tags=["Rising words"])


class RisingWordOut(Schema):
    word: str = Field(validation_alias="name")
    forms: list[str]
    related: list[str] = Field(description="Overlapping phrases that rose with it.")
    field: str
    day: date = Field(description="The latest listing.")
    listings: int = Field(description="How many listings the rise spans.")
    papers: int = Field(description="How many of their papers used it.")
    expected: float = Field(description="How many would have, at its earlier rate.")
    doubt: float = Field(description="The false discovery rate of the list down to this word.")
    beyond_chance: bool = Field(validation_alias="is_beyond_chance")
    rates: list[float] = Field(description="Papers in a thousand, by listing, oldest first.")
    examples: list[str] = Field(description="arXiv ids.")


class ProposalIn(Schema):
    word: str = Field(min_length=1, max_length=MAX_LENGTH, examples=["model merging"])
    reason: str = Field("", max_length=MAX_REASON_LENGTH, description="Only curators see it.")


class ProposalOut(Schema):
    id: int
    word: str = Field(validation_alias="proposal.name")
    status: Proposal.Status = Field(validation_alias="proposal.status")
    reason: str
    created_at: datetime


@router.get("rising-words", auth=None, response=list[RisingWordOut])
@paginate(CursorPaging)
def list_rising_words(request: HttpRequest) -> QuerySet[RisingWord]:
    """The strongest first. Those that are not `beyond_chance` are only early signs."""
    return RisingWord.objects.shown()


@router.get("proposals", response=list[ProposalOut])
@paginate(CursorPaging)
def list_proposals(request: HttpRequest) -> QuerySet[Nomination]:
    """The words that you have proposed, newest first."""
    return nominations_of(caller(request))


@router.post("proposals", response={201: ProposalOut})
def propose(request: HttpRequest, body: ProposalIn) -> Status[Nomination]:
    """Ask the curators to add a word. Proposing it again changes nothing."""
    try:
        return Status(201, propose_word(caller(request), body.word, body.reason))
    except TooManyError as error:
        raise RateLimitedError(error.rule, error.wait) from None
    except ValidationError as error:
        raise ApiError(422, "invalid", " ".join(error.messages)) from None
