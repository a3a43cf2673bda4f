"""Serve the API for papers, and provide the paging and errors that all routes share."""
