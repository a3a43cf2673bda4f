"""Going through the account pages as a visitor does."""

import re

from django.contrib.auth import get_user
from django.core import mail

from accounts.mail.outbox import send_queued_mail
from tests.factories import PASSWORD


def sign_up(client, email="ann@example.org", password=PASSWORD, **fields):
    return client.post("/accounts/signup/", {"email": email, "password1": password, **fields})


def sign_in(client, email, password=PASSWORD, **fields):
    return client.post("/accounts/login/", {"login": email, "password": password, **fields})


def is_signed_in(client):
    return get_user(client).is_authenticated


def mailed_link():
    send_queued_mail()
    return re.search(r"http://testserver(/\S+)", mail.outbox[-1].body)[1]
