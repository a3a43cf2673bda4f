"""Define the user model, and validate its public handle."""

import re
import secrets
from collections import defaultdict
from typing import Any, ClassVar

from allauth.account.models import EmailAddress
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.functional import cached_property

from accounts.models.groups import ReadingGroup, Suggestion
from accounts.timezones import validate_time_zone
from papers.lib.sql import read_column

HANDLE_IS_TAKEN = "Another reader has that handle."
RESERVED_HANDLES = {"admin", "arxiv", "curator", "house", "moderator", "peerrevenue", "staff"}


def validate_handle(handle: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{2,}", handle):
        raise ValidationError(
            "Use 3 to 30 letters, digits, hyphens or underscores, starting with a letter or digit."
        )
    if _letters(handle) in RESERVED_HANDLES:
        raise ValidationError("That handle could be mistaken for the site’s own.")


def _letters(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())


def invent_handle() -> str:
    return f"reader-{secrets.token_hex(4)}"


def invent_link_salt() -> str:
    return secrets.token_hex(16)


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").lower())

    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(email=email.lower(), **fields)
        user.set_password(password)
        user.save(using=self._db)
        return user

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> "User":
        return self.create_user(email, password, is_staff=True, is_superuser=True, **fields)


class User(AbstractBaseUser, PermissionsMixin):
    """A reader, known to the site by e-mail address and to other readers by handle."""

    email = models.EmailField("e-mail address", unique=True)
    handle = models.CharField(max_length=30, default=invent_handle, validators=[validate_handle])
    time_zone = models.CharField(max_length=64, default="UTC", validators=[validate_time_zone])
    just_the_papers = models.BooleanField(
        default=False, help_text="No prices, ticker or highlights, on pages or in mail."
    )
    is_active = models.BooleanField("active", default=True)
    is_staff = models.BooleanField("staff", default=False, help_text="May sign in to the admin.")
    date_joined = models.DateTimeField(default=timezone.now)
    # Part of the signature of every mailed link, and renewed whenever the address changes.
    link_salt = models.CharField(max_length=32, default=invent_link_salt, editable=False)
    # The button that was pressed before signing up, until the address is confirmed.
    pending_action = models.JSONField(null=True, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("handle"),
                name="handle_is_unique",
                violation_error_message=HANDLE_IS_TAKEN,
            ),
        ]

    def __str__(self) -> str:
        """Return the handle, so that printing a user never reveals their address."""
        return self.handle

    def save(self, *args: Any, **options: Any) -> None:
        """Void mailed links on a new address, and a pending address on a new password.

        It is done here since allauth, the admin and `changepassword` share no other step.
        """
        stored = User.objects.filter(pk=self.pk)
        before = stored.values("email", "password").first()
        super().save(*args, **options)
        if before is None:
            return
        after = stored.values("email", "password").get()
        if before["email"] != after["email"]:
            self.link_salt = invent_link_salt()
            stored.update(link_salt=self.link_salt)
        if before["password"] != after["password"]:
            unconfirmed = EmailAddress.objects.filter(user=self, verified=False)
            unconfirmed.exclude(email=after["email"]).delete()

    @cached_property
    def watched_subjects(self) -> list[str]:
        """List the codes of the categories and archives that the reader watches."""
        sql = "SELECT value FROM accounts_watch WHERE kind = 'category' AND user_id = %s"
        return read_column(sql, self.pk)

    def read_saved_ids(self) -> set[int]:
        sql = "SELECT paper_id FROM accounts_savedpaper WHERE user_id = %s"
        return set(read_column(sql, self.pk))

    @cached_property
    def reading_groups(self) -> list[ReadingGroup]:
        """List the groups that the reader is in, in the order of joining."""
        sql = """
            SELECT joined.* FROM accounts_readinggroup joined
            JOIN accounts_membership member ON member.group_id = joined.id
            WHERE member.user_id = %s ORDER BY member.id
        """
        return list(ReadingGroup.objects.raw(sql, [self.pk]))

    @cached_property
    def group_names_by_paper(self) -> dict[int, list[str]]:
        """Name the reader's groups that have each paper, by its id."""
        names = defaultdict(list)
        suggestions = Suggestion.objects.filter(group__in=self.reading_groups)
        for paper_id, name in suggestions.values_list("paper", "group__name"):
            names[paper_id].append(name)
        return dict(names)

    def name_groups_with(self, paper_id: int) -> str | None:
        """Name the reader's groups that have a paper. Return None if they are in no group."""
        return (
            ", ".join(self.group_names_by_paper.get(paper_id, ())) if self.reading_groups else None
        )

    @property
    def has_invented_handle(self) -> bool:
        return bool(re.fullmatch(r"reader-[0-9a-f]{8}", self.handle))

    @property
    def accepts_unbound_links(self) -> bool:
        """Tell whether links from the first release, which signed only an id, still work."""
        return not self.link_salt

    def clean(self) -> None:
        self.email = self.email.lower()
        if self.email and _letters(self.handle) == _letters(self.email):
            raise ValidationError({"handle": "A handle is public, so it cannot be your address."})
