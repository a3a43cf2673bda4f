"""Define commands that create users and tokens, and send digests."""
