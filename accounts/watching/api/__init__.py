"""Watches, mutes and the papers that they bring, in the API."""
