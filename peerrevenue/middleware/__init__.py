"""Provide the middleware for proxies, limits, static files, caching and double presses."""
