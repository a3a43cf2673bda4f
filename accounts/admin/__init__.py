from accounts.admin import digests, library, profile, watches  # noqa: F401
