"""A message and its bytes."""

import secrets
from dataclasses import dataclass
from email.generator import BytesGenerator
from io import BytesIO
from typing import Any

from django.core.mail import EmailMultiAlternatives


class Message(EmailMultiAlternatives):
    def message(self, **options: Any) -> Any:
        message = super().message(**options)
        # Unfolded, or a long subject or unsubscribe link would start with a line break.
        message.policy = message.policy.clone(max_line_length=None)
        message.set_boundary(f"=_{secrets.token_hex(16)}")  # Spares a search of both parts.
        return message

    def encode(self) -> bytes:
        """As it goes to a mail server."""
        output = BytesIO()
        _Generator(output, mangle_from_=False).flatten(self.message(), linesep="\n")
        return output.getvalue().replace(b"\n", b"\r\n")


class _Generator(BytesGenerator):
    def _write_lines(self, lines: str) -> None:
        """All at once. Line by line takes longer than choosing and rendering the papers."""
        self.write(lines.replace("\r\n", "\n").replace("\r", "\n"))


@dataclass(frozen=True)
class Mail:
    message: Message
    html: str
    encoded: bytes
