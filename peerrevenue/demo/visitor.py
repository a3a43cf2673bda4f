"""Set up the account that the demo prints: its watches, positions and library."""

from dataclasses import replace
from datetime import date, timedelta

from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.library.saving import save_paper
from accounts.models import Kind, User
from accounts.watching.changes import add_watch
from accounts.watching.targets import find_target
from markets.models import Side
from markets.trading.orders import place_order
from papers.arxiv.records import Record
from papers.models import DaySource, Paper, Term
from papers.storing.ingest import store_papers
from peerrevenue.demo.traders import find_or_invent

HANDLE = "demo-visitor"
CATEGORIES = ("cs.DC", "cs.LG", "math.AG")
ORDERS = (("agent", Side.BUY, 1500), ("federated", Side.BUY, 1000), ("diffusion", Side.SHORT, 500))
# Each tag, and the category and words of the papers that are saved under it.
LIBRARY = (
    ("agents", "cs.DC", "agent"),
    ("training", "cs.DC", "training"),
    ("moduli", "math.AG", "moduli"),
)
PAPERS_A_TAG = 3
NEW_SENTENCE = "This version corrects an error that had overstated the gain."
JOURNAL = "Journal of Invented Results 12, 345"


def prepare_visitor() -> tuple[str, str]:
    """Make sure that the account exists and can curate. Return its address and password."""
    user = find_visitor()
    password = salted_hmac("demo password", HANDLE, algorithm="sha256").hexdigest()[:12]
    if not user.check_password(password):
        user.set_password(password)
    user.is_staff = user.is_superuser = True
    user.save()
    return user.email, password


def find_visitor() -> User:
    user, is_new = find_or_invent(HANDLE)
    for code in CATEGORIES if is_new else ():
        add_watch(user, find_target(Kind.CATEGORY, code))
    return user


def open_positions() -> None:
    user = find_visitor()
    for slug, side, credits in ORDERS:
        term = Term.objects.get(slug=slug)
        place_order(user, term, side, credits=str(credits), key=f"demo {slug}")


def fill_library(today: date) -> None:
    """Save some earlier papers and watch an author. Then revise one of them, and publish one."""
    user, saved = find_visitor(), []
    for tag, category, words in LIBRARY:
        for paper in find_papers(category, words, before=today - timedelta(days=1))[:PAPERS_A_TAG]:
            save_paper(user, paper, tags=[tag])
            saved.append(paper)
    for paper in find_papers("cs.DC", "agent", before=today + timedelta(days=1))[:1]:
        add_watch(user, find_target(Kind.AUTHOR, paper.authors.split(", ")[0]))
    published = [replace(_as_record(paper), journal_ref=JOURNAL) for paper in saved[-1:]]
    store_papers([*published, *map(_revise, saved[:1])])


def find_papers(category: str, words: str, *, before: date) -> list[Paper]:
    """Return the newest few papers of a category that have some words in their titles."""
    papers = Paper.objects.visible().filter(primary_category=category, title__icontains=words)
    return list(papers.filter(listed_on__lt=before).order_by("-listed_on", "arxiv_id")[:10])


def _revise(paper: Paper) -> Record:
    """Return a second version, whose abstract has a new last sentence."""
    abstract = f"{paper.abstract} {NEW_SENTENCE}"
    return replace(_as_record(paper), version=2, abstract=abstract, revised_at=timezone.now())


def _as_record(paper: Paper) -> Record:
    return Record(
        arxiv_id=paper.arxiv_id,
        title=paper.title,
        abstract=paper.abstract,
        authors=paper.authors,
        categories=tuple(paper.categories),
        listed_on=paper.listed_on,
        day_source=DaySource(paper.day_source),
    )
