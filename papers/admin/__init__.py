from papers.admin import catalogue, fetching, listings, papers  # noqa: F401
