"""Schedule, write and send e-mail digests. The design is in docs/developers/digests.md."""
