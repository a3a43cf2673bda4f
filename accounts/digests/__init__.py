"""Schedule, write and send e-mail digests. docs/developers/mail.md explains the design."""
