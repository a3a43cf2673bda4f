"""Who a reader is: signing up and in, addresses, passwords and API tokens."""
