"""Replace Django's `sendtestemail` with one that reports the outcome."""

from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.management.commands import sendtestemail


class Command(sendtestemail.Command):
    help = "Send a test mail, and say what became of it."

    def handle(self, *args: Any, **options: Any) -> None:
        if not (options["email"] or (options["admins"] and settings.ADMINS)):
            raise CommandError("There is nobody to send it to. Give an address.")
        server = f"The mail server at {settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
        try:
            super().handle(*args, **options)
        except OSError as error:  # Which every SMTP error is.
            place = server if settings.SENDS_MAIL else "The mail folder"
            raise CommandError(f"{place} did not take it: {error.strerror or error}.") from None
        if settings.SENDS_MAIL:
            self.stdout.write(f"{server} took it, from {settings.DEFAULT_FROM_EMAIL}.")
        else:
            self.stdout.write(f"Without EMAIL_URL, it was written to {settings.EMAIL_FILE_PATH}.")
