"""Sign readers up and in, and manage their addresses, passwords and API tokens."""
