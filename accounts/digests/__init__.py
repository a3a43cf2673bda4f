"""E-mail digests. docs/digests.md explains why none is lost or sent twice."""
