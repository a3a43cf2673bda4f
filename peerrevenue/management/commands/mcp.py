"""Serve an assistant over MCP, from the command line."""

from importlib.util import find_spec
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils.module_loading import import_string

from peerrevenue import environment as env


class Command(BaseCommand):
    help = (
        "Serve a running site's API to an assistant, over MCP. "
        "It reads SITE_URL and PEERREVENUE_TOKEN, and speaks on standard input and output."
    )
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        if not find_spec("mcp"):
            raise CommandError(
                "This needs the mcp extra. Install Peer Revenue again with [mcp] after its path, "
                "as in: pip install '.[mcp]'"
            )
        site_url = env.read("SITE_URL", env.site_address, env.DEFAULT_SITE_URL)
        token = env.read("PEERREVENUE_TOKEN", env.api_token, "")
        import_string("peerrevenue.assistant.server.build_server")(site_url, token).run()
