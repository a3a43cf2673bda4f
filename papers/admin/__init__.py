"""Register the admin pages of papers, listings and fetching."""

from papers.admin import catalogue, fetching, listings, papers  # noqa: F401
