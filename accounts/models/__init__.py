"""Define the models of `accounts`, in one module for each feature."""

from accounts.models.digests import Digest, Frequency, Subscription, Trouble, Weekday
from accounts.models.dismissals import Dismissal
from accounts.models.groups import (
    Comment,
    GroupWatch,
    Membership,
    ReadingGroup,
    Suggestion,
    Vote,
    Webhook,
)
from accounts.models.inbox import Inbox, InboxSnapshot
from accounts.models.library import ImportItem, ImportUpload, LibraryImport, SavedPaper, Tag
from accounts.models.outbox import QueuedMail
from accounts.models.tokens import ApiToken
from accounts.models.users import User
from accounts.models.watches import Kind, Mute, PrivateFeed, Rule, Visit, Watch

__all__ = [
    "ApiToken",
    "Comment",
    "Digest",
    "Dismissal",
    "Frequency",
    "GroupWatch",
    "ImportItem",
    "ImportUpload",
    "Inbox",
    "InboxSnapshot",
    "Kind",
    "LibraryImport",
    "Membership",
    "Mute",
    "PrivateFeed",
    "QueuedMail",
    "ReadingGroup",
    "Rule",
    "SavedPaper",
    "Subscription",
    "Suggestion",
    "Tag",
    "Trouble",
    "User",
    "Visit",
    "Vote",
    "Watch",
    "Webhook",
    "Weekday",
]
