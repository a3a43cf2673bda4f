from datetime import timedelta
from io import StringIO
from threading import Event

import pytest
from django.core.management import call_command

from papers import typesetting
from papers.models import Mention, Paper
from papers.storing import retypesetting
from peerrevenue import tasks
from tests.factories import MONDAY, make_paper
from tests.markets.helpers import word

pytestmark = pytest.mark.django_db


def retypeset(*arguments):
    call_command("retypeset", *arguments, stdout=(out := StringIO()))
    return out.getvalue().strip()


def titles():
    return list(Paper.objects.order_by("pk").values_list("title_text", flat=True))


@pytest.fixture(autouse=True)
def _stale_papers(db):
    for _ in range(3):
        make_paper(title=r"Caf\'e")
    Paper.objects.update(title_text="stale")


def test_only_papers_behind_the_typesetter_are_typeset_again():
    assert retypeset() == "Every paper is up to date."
    Paper.objects.filter(pk=Paper.objects.earliest("pk").pk).update(
        typesetter=typesetting.VERSION - 1
    )
    assert retypeset() == "Papers typeset: 1."
    assert titles() == ["Café", "stale", "stale"]


def test_all_typesets_every_paper():
    assert retypeset("--all") == "Papers typeset: 3."
    assert titles() == ["Café"] * 3


def test_an_interrupted_run_is_resumed(monkeypatch):
    def interrupt(done):
        raise KeyboardInterrupt

    monkeypatch.setattr(retypesetting, "BATCH", 2)
    retypesetting.outdate_all()
    with pytest.raises(KeyboardInterrupt):
        retypesetting.retypeset_outdated(interrupt)
    assert retypeset() == "Papers typeset: 1."
    assert titles() == ["Café"] * 3


def upgrade():
    Paper.objects.update(typesetter=typesetting.VERSION - 1)


def test_a_running_site_sets_its_papers_again_after_an_upgrade():
    upgrade()
    tasks.retypeset_papers()
    assert titles() == ["Café"] * 3
    assert not retypesetting.outdated_papers().exists()


def test_a_turn_ends_on_time_and_takes_the_newest_papers_first(monkeypatch):
    monkeypatch.setattr(retypesetting, "BATCH", 1)
    monkeypatch.setattr(retypesetting, "TURN_SECONDS", 0)
    second = Paper.objects.order_by("pk")[1]
    Paper.objects.filter(pk=second.pk).update(listed_on=MONDAY + timedelta(days=7))
    upgrade()
    retypesetting.retypeset_for_a_turn(Event())
    assert titles() == ["stale", "Café", "stale"]


def test_a_paper_that_comes_out_the_same_is_not_written_again():
    paper = make_paper(title="Plain words")
    upgrade()
    tasks.retypeset_papers()
    after = Paper.objects.get(pk=paper.pk)
    assert (after.typesetter, after.revision) == (typesetting.VERSION, paper.revision)


def test_a_word_that_the_new_typesetter_uncovers_changes_no_count():
    graph = word("graph")
    paper = make_paper(abstract="Let $G be a graph with $n$ vertices.")
    Mention.objects.all().delete()
    paper.abstract_html, paper.counted = "<p>Let G…</p>", True
    paper.save()
    upgrade()
    tasks.retypeset_papers()
    mention = Mention.objects.get(paper=paper, term=graph)
    assert (mention.in_current_text, mention.in_counted_text) == (True, False)
