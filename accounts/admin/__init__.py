from accounts.admin import digests, dismissals, library, profile, watches  # noqa: F401
