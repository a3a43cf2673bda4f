import pytest
from django.apps import apps
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission

from markets.models import Stock, Trader
from markets.reports.portfolio import value_portfolio
from tests.factories import make_user
from tests.markets.helpers import assert_books_agree, order, settle, stock
from tests.pages import text_of

ADMIN = "/admin/markets/"


@pytest.fixture
def boss(client, agent, user):
    order(user, "buy", 20)
    settle(agent=80)
    client.force_login(make_user(is_staff=True, is_superuser=True))
    return client


def act(client, row, action, **extra):
    data = {"action": action, "_selected_action": row.pk, **extra}
    return client.post(f"{ADMIN}{row._meta.model_name}/", data, follow=True)


@pytest.mark.slow
def test_every_model_can_be_read_and_none_added_to_or_deleted(boss, user):
    user.openings.create(term=Stock.objects.get().term)
    for model in apps.get_app_config("markets").get_models():
        url, row = f"{ADMIN}{model._meta.model_name}/", model.objects.first()
        for page in ("", "?q=agent", "?o=3", f"{row.pk}/change/"):
            assert boss.get(url + page).status_code == 200
        assert boss.get(f"{url}add/").status_code == 403
        assert boss.post(f"{url}{row.pk}/delete/", {"post": "yes"}).status_code == 403
        if model not in {Stock, Trader}:
            assert boss.post(f"{url}{row.pk}/change/").status_code == 403


def test_a_form_cannot_change_money(boss, user):
    boss.post(f"{ADMIN}trader/{user.trader.pk}/change/", {"cash": "99999", "excluded": "on"})
    boss.post(f"{ADMIN}stock/{stock().pk}/change/", {"price": "1", "note": "Watch this."})
    assert (Trader.objects.get().excluded, stock().note) == (True, "Watch this.")
    assert_books_agree()


def test_halting_reopening_and_retiring_are_logged_and_retiring_asks_first(boss, user):
    row = stock()
    assert "is not halted" in text_of(act(boss, row, "reopen"))
    act(boss, row, "halt")
    assert stock().status == "halted"
    act(boss, row, "reopen")
    assert "agent: 1 position" in text_of(act(boss, row, "retire"))
    assert stock().status == "open"
    act(boss, row, "retire", confirmed="Retire", note="Too broad.")
    assert (value_portfolio(user).positions, Stock.objects.get().note) == ([], "Too broad.")
    logged = LogEntry.objects.order_by("pk").values_list("change_message", flat=True)
    assert list(logged) == ["Halted.", "Reopened.", "Retired."]


@pytest.mark.slow
def test_a_curator_sees_opposite_trades_and_excludes_a_trader(boss, user):
    other = make_user(handle="puppet")
    for _ in range(3):
        order(other, "short", 1)
        order(user, "buy", 1)
    assert "puppet" in text_of(boss.get(f"{ADMIN}trader/opposite/"))
    assert "puppet" in text_of(boss.get(f"{ADMIN}transfer/?trader__id__in={other.trader.pk}"))
    act(boss, other.trader, "exclude_from_tables")
    assert Trader.objects.get(excluded=True).user == other
    act(boss, other.trader, "restore_to_tables")
    assert not Trader.objects.filter(excluded=True).exists()


def test_staff_who_may_only_look_cannot_act(client, agent):
    viewer = make_user(is_staff=True)
    viewer.user_permissions.add(Permission.objects.get(codename="view_stock"))
    client.force_login(viewer)
    act(client, stock(), "halt")
    assert stock().status == "open"
    assert client.get(f"{ADMIN}trader/opposite/").status_code == 403
