from accounts.models import digests, dismissals, library  # noqa: F401
from accounts.models.tokens import ApiToken
from accounts.models.users import User
from accounts.models.watches import Watch

__all__ = ["ApiToken", "User", "Watch"]
