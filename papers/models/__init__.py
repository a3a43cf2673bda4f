"""Define the tables of papers, authors, categories, terms and listings."""

from papers.models.authors import Author, Authorship
from papers.models.cache_versions import CacheVersion
from papers.models.categories import Category, Filing
from papers.models.changes import PaperChange
from papers.models.fetching import (
    Block,
    Fetch,
    FetchState,
    Lease,
    Outage,
    PaperRequest,
    SetAside,
    Source,
)
from papers.models.listings import Backfill, Listing
from papers.models.papers import DaySource, Paper
from papers.models.rising import FieldTrend, PhraseCount, Proposal, RisingWord
from papers.models.terms import Mention, Term, TermCount
from papers.models.vectors import Vector

__all__ = [
    "Author",
    "Authorship",
    "Backfill",
    "Block",
    "CacheVersion",
    "Category",
    "DaySource",
    "Fetch",
    "FetchState",
    "FieldTrend",
    "Filing",
    "Lease",
    "Listing",
    "Mention",
    "Outage",
    "Paper",
    "PaperChange",
    "PaperRequest",
    "PhraseCount",
    "Proposal",
    "RisingWord",
    "SetAside",
    "Source",
    "Term",
    "TermCount",
    "Vector",
]
