"""Register each feature's admin pages. Django finds them by importing this package."""

import accounts.digests.admin
import accounts.groups.admin
import accounts.identity.admin
import accounts.library.admin
import accounts.recommending.admin
import accounts.watching.admin  # noqa: F401
