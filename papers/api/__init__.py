"""Papers in the API, and the paging and errors that every app's routes share."""
