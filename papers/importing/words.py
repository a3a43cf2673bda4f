"""Add and update terms from the rows of a file of words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from django.db import transaction

from papers.catalogue.term_validation import choose_slug, identify
from papers.importing.problems import Refusal
from papers.importing.word_files import WordRow
from papers.lib.locks import lock
from papers.models import CacheVersion, Term

# Why a term's forms cannot change, or nothing if they can. Called inside the transaction.
ChangeRule = Callable[[Term], str]


@dataclass
class WordTally:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    refusals: list[Refusal] = field(default_factory=list)


@transaction.atomic
def store_words(rows: Sequence[WordRow], why_frozen: ChangeRule) -> WordTally:
    """Add or update words, all at once. `count_new_terms()` then counts them in stored papers.

    An empty cell changes nothing, so a plain list never strips a word of its forms.
    """
    # Two imports take turns, so that they cannot choose the same slug.
    lock("terms")
    stored = list(Term.objects.order_by("-pk"))
    terms = {identify(term.name): term for term in stored}
    # Older words may share an identity, as Łojasiewicz and Lojasiewicz can. Each keeps its name.
    by_name = {term.name.casefold(): term for term in stored}
    slugs = {term.slug for term in stored}
    tally = WordTally()
    new = []
    for row in rows:
        word, identity = row.word, identify(row.word.name)
        if (term := by_name.get(word.name.casefold()) or terms.get(identity)) is None:
            terms[identity] = term = Term(name=word.name, slug=choose_slug(word.name, slugs))
            _apply(term, _find_changes(term, row))
            slugs.add(term.slug)
            new.append(term)
        elif not (changes := _find_changes(term, row)):
            tally.unchanged += 1
        elif "counted_at" in changes and (reason := why_frozen(term)):
            tally.refusals.append(Refusal(row.line, reason, word.name))
        else:
            _apply(term, changes)
            term.save(update_fields=changes if term.pk else None)
            tally.updated += 1
    tally.added = len(new)
    if Term.objects.bulk_create([term for term in new if term.pk is None], batch_size=500):
        CacheVersion.objects.renew(Term.VERSION_NAME)
    return tally


def _find_changes(term: Term, row: WordRow) -> dict[str, object]:
    word = row.word
    changes: dict[str, object] = {}
    if word.forms and {word.name, term.name, *word.forms} != {word.name, term.name, *term.forms}:
        changes["forms"] = list(word.forms)
    if word.exceptions and set(word.exceptions) != set(term.exceptions):
        changes["exceptions"] = list(word.exceptions)
    if row.states_case and word.case_sensitive != term.case_sensitive:
        changes["case_sensitive"] = word.case_sensitive
    if word.only_in and set(word.only_in) != set(term.only_in):
        changes["only_in"] = list(word.only_in)
    if changes:
        changes["counted_at"] = None
    if word.field and word.field != term.field:
        changes["field"] = word.field
    if not term.opens_itself:
        changes["opens_itself"] = True
    return changes


def _apply(term: Term, changes: dict[str, object]) -> None:
    for name, value in changes.items():
        setattr(term, name, value)
