"""Count a phrase or a search over time, as a share of a field. See docs/readers/trends.md."""
