import pytest
from django.core.management import CommandError, call_command

from accounts.identity.tokens import find_token
from accounts.models import User
from tests.accounts.entrance import is_signed_in, sign_in

pytestmark = pytest.mark.django_db


def test_a_made_up_password_is_printed_and_signs_in_unasked(client, capsys, settings, with_smtp):
    settings.SIGNUP = "closed"
    call_command("create_user", "Ann@Example.org")
    sign_in(client, "ann@example.org", capsys.readouterr().out.split("Password: ")[1].strip())
    assert is_signed_in(client)
    assert client.get("/admin/login/").status_code == 403


def test_staff_may_use_the_whole_admin(client, capsys):
    call_command("create_user", "ann@example.org", "--staff", "--password", "pw")
    output = capsys.readouterr()
    assert "Password" not in output.out
    assert "too short" in output.err
    sign_in(client, "ann@example.org", "pw")
    assert client.get("/admin/accounts/user/").status_code == 200


def test_a_taken_or_malformed_address_is_refused(user):
    with pytest.raises(CommandError, match="already exists"):
        call_command("create_user", user.email.upper())
    with pytest.raises(CommandError, match="valid email address"):
        call_command("create_user", "ann")
    assert User.objects.count() == 1


def test_the_token_is_alone_on_standard_output(user, capsys):
    call_command("create_token", user.email.upper())
    assert find_token(capsys.readouterr().out.removesuffix("\n")).user == user


def test_a_token_needs_an_account():
    with pytest.raises(CommandError, match="No account has"):
        call_command("create_token", "nobody@example.org")
