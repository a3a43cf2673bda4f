"""Create an API token from the command line."""

from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.identity.tokens import issue_token
from accounts.models import User


class Command(BaseCommand):
    help = "Create an API token for an account, and print it alone."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")
        parser.add_argument("--read-only", action="store_true", help="Let it change nothing.")

    def handle(self, email: str, **options: Any) -> None:
        user = User.objects.filter(email=email.strip().lower()).first()
        if user is None:
            raise CommandError(f"No account has the address {email}. Make one with create_user.")
        if not user.is_active:
            raise CommandError(f"The account {email} is suspended, so a token would not work.")
        try:
            self.stdout.write(issue_token(user, "Command line", read_only=options["read_only"]))
        except ValidationError as error:
            raise CommandError(error.message) from None
