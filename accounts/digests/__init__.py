"""Schedule, write and send e-mail digests. docs/operators/digests.md has the design."""
