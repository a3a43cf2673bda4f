from papers.admin import fetching, listings  # noqa: F401
