"""E-mail digests. docs/readers/digests.md explains why none is lost or sent twice."""
