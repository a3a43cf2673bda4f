"""Quote, place and fill orders, and post them to the ledger."""
