from io import StringIO

import pytest
from django.core.management import call_command

from papers import typesetting
from papers.models import Paper
from papers.storing import retypesetting
from tests.factories import make_paper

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
