"""Create a verified account from the command line."""

import secrets
from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.identity.users import create_user


class Command(BaseCommand):
    help = "Create a verified account, whatever SIGNUP says."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")
        parser.add_argument(
            "--staff",
            action="store_true",
            help="make an operator: a superuser, with the whole admin",
        )
        parser.add_argument("--password", help="without it, one is made up and printed")

    def handle(self, email: str, staff: bool, password: str | None, **options: Any) -> None:
        if password == "":
            raise CommandError("The password is empty. Leave --password out to have one made up.")
        chosen = password or secrets.token_urlsafe(12)
        try:
            user = create_user(email.strip(), chosen, operator=staff)
        except ValidationError as error:
            raise CommandError(f"Cannot create {email}. {' '.join(error.messages)}") from None
        self.stdout.write(f"Created the {'operator' if staff else 'reader'} {user.email}.")
        if password is None:
            self.stdout.write(f"Password: {chosen}")
        try:
            validate_password(chosen, user)
        except ValidationError as error:  # The operator's choice stands.
            self.stderr.write(f"Warning: {' '.join(error.messages)}", self.style.WARNING)
