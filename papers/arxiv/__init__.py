"""arXiv's ids and formats. Everything here is pure: no network and no database."""
