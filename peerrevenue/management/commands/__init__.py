"""Define the commands that serve, fetch, import, check and back up the site."""
