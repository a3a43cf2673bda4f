"""What belongs to a reader, in the API."""
