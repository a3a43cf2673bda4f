"""Serve a site's API to an assistant, over MCP. It needs no settings and no database."""
