"""Serve the API for watches, mutes and the papers that they match."""
