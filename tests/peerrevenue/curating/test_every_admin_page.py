import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.admin.utils import quote
from django.contrib.auth.models import Group, Permission
from django.db import models
from django.utils import timezone

from accounts.models import Digest
from markets.models import Trader
from papers.curating.papers import amend_papers
from papers.models.rising import Proposal
from peerrevenue.curators import GROUP, keep_curator_group
from tests.accounts.belongings import make_owner
from tests.factories import MONDAY, make_paper, make_user
from tests.markets.helpers import settle
from tests.pages import attributes, links, select, text_of, texts

OUR_APPS = ("peerrevenue", "accounts", "markets", "papers")
PLAIN_VALUES = {
    models.DateTimeField: timezone.now,
    models.DateField: lambda: MONDAY,
    models.JSONField: list,
    models.IntegerField: lambda: 1,
    models.FloatField: lambda: 1,
    models.BinaryField: bytes,
    models.Field: lambda: "1",
}


def some_row(model):
    """The latest row, or else one with a plain value in each column that needs one."""
    if row := model.objects.order_by("pk").last():
        return row
    values = {}
    for field in model._meta.fields:
        if field.auto_created or field.null or field.has_default() or field.blank:
            continue
        if field.is_relation:
            values[field.name] = some_row(field.related_model)
        elif field.choices:
            values[field.name] = field.choices[0][0]
        else:
            values[field.name] = next(v for k, v in PLAIN_VALUES.items() if isinstance(field, k))()
    return model.objects.create(**values)


@pytest.fixture
def pages(db):
    """Each registered model's list, searches, add page, and a row's own pages."""
    owner = make_owner()
    make_paper(abstract="An agent.")
    settle(agent=60)
    Proposal.objects.create(key="widget", name="widget")
    LogEntry.objects.log_actions(owner.pk, [owner.emailaddress_set.get()], 2)
    LogEntry.objects.log_actions(owner.pk, [Trader.objects.get()], 2)
    found = {}
    for model in admin.site._registry:
        path = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        row = f"{path}{quote(some_row(model).pk)}"
        searches = [f"{path}?q={q}" for q in ("agent", "2603.99999", "%22%5C%25$")]
        found[model] = [path, *searches, f"{row}/change/", f"{row}/history/"], f"{path}add/"
    return found


def test_every_model_of_ours_is_registered_unless_it_is_private_or_bookkeeping():
    secrets = {"QueuedMail", "Webhook"}
    bookkeeping = {"Inbox", "InboxSnapshot", "ImportUpload", "PaperChange"}
    groups_own = {"Membership", "Suggestion", "Vote", "Comment", "GroupWatch"}
    ours = [model for app in OUR_APPS for model in apps.get_app_config(app).get_models()]
    left_out = {model.__name__ for model in ours if not admin.site.is_registered(model)}
    assert left_out == secrets | bookkeeping | groups_own


@pytest.mark.slow
def test_a_superuser_can_open_every_page(client, pages):
    client.force_login(make_user(is_staff=True, is_superuser=True))
    for model, (reading, adding) in pages.items():
        for page in reading:
            assert client.get(page).status_code == 200, page
        may_add = client.get(reading[0]).context["has_add_permission"]
        assert client.get(adding).status_code == (200 if may_add else 403), adding
        if model._meta.app_label == "markets":
            assert not may_add
            assert client.post(reading[-2].replace("change", "delete")).status_code == 403


@pytest.mark.slow
def test_a_curator_opens_just_their_pages_and_reads_nothing_private(curator, pages):
    for model, (reading, adding) in pages.items():
        label = model._meta.label
        is_open = model._meta.app_label in ("papers", "markets", "peerrevenue")
        is_open |= label in ("admin.LogEntry", "accounts.Digest")
        for page in reading:
            response = curator.get(page)
            assert response.status_code == (200 if is_open else 403), page
            assert "secret" not in response.text.lower().replace("secret-key", ""), page
        may_add = label in ("papers.Term", "papers.Listing")
        assert curator.get(adding).status_code == (200 if may_add else 403), adding


def test_a_curator_cannot_raise_their_rights_or_probe_an_address(curator):
    group = Group.objects.get(name=GROUP)
    for page in (f"accounts/user/{curator.user.pk}", f"auth/group/{group.pk}"):
        assert curator.post(f"/admin/{page}/change/", {"is_superuser": "on"}).status_code == 403
    assert curator.get("/admin/markets/trader/?user__email__startswith=a").status_code == 400


def test_a_search_keeps_the_filters_and_can_be_cleared(curator):
    amend_papers([make_paper(title="Agents").pk], featured=True)
    assert "Show all" not in text_of(curator.get("/admin/papers/paper/"))
    page = curator.get("/admin/papers/paper/?q=agent&mark=featured").text
    assert "1 found. Show all" in text_of(page)
    assert links(page, "Show all") == ["?"]
    assert select(page, "input[type=hidden][name=mark][value=featured]")


def test_a_long_history_has_pages_and_names_people_by_handle(curator):
    paper, colleague = make_paper(), make_user(handle="colleague")
    LogEntry.objects.log_actions(colleague.pk, [paper] * 101, 2)
    path = f"/admin/papers/paper/{quote(paper.pk)}/history/"
    assert "?p=2" in links(curator.get(path))
    last = curator.get(path, {"p": 2}).text
    assert texts(last, "td").count("colleague") == 1
    assert colleague.email not in last


def test_migrating_puts_the_groups_rights_back(curator):
    group = Group.objects.get(name=GROUP)
    rights = set(group.permissions.all())
    group.permissions.set(Permission.objects.filter(codename="change_user"))
    keep_curator_group()
    assert set(group.permissions.all()) == rights


def test_the_first_page_leads_to_what_is_waiting(curator):
    assert "Nothing is waiting" in text_of(curator.get("/admin/"))
    Proposal.objects.create(key="widget", name="widget")
    make_paper()
    digest = some_row(Digest)
    Digest.objects.filter(pk=digest.pk).update(status="failed")
    chores = curator.get("/admin/").context["chores"]
    assert [chore.label for chore in chores] == [
        "Incomplete listings",
        "Digests that failed in the past day",
        "Proposed words to decide",
    ]
    assert [curator.get(chore.url).context["cl"].result_count for chore in chores] == [1, 1, 1]


def test_the_first_page_leads_with_words_and_offers_only_what_the_curator_may_open(curator):
    page = curator.get("/admin/")
    assert texts(page, ".everyday a")[0] == "Words"
    assert {curator.get(url).status_code for url in attributes(page, ".everyday a", "href")} == {
        200
    }
