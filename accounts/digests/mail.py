"""A message and its bytes."""

import quopri
import secrets
from dataclasses import dataclass
from email.utils import formatdate
from typing import Any

from django.core.mail import EmailMultiAlternatives
from django.core.mail.message import forbid_multi_line_headers

LONGEST_LINE = 998  # In bytes (RFC 5322).


class Message(EmailMultiAlternatives):
    def message(self, **options: Any) -> Any:
        message = super().message(**options)
        # Unfolded, or a long subject or unsubscribe link would start with a line break.
        message.policy = message.policy.clone(max_line_length=None)
        return message

    def encode(self) -> bytes:
        """As it goes to a mail server. The `email` package would take a third of a sweep's time."""
        boundary = f"=_{secrets.token_hex(16)}"
        headers = {
            "Content-Type": f'multipart/alternative; boundary="{boundary}"',
            "MIME-Version": "1.0",
            "Subject": self.subject,
            "From": self.from_email,
            "To": ", ".join(self.to),
            "Date": formatdate(),
            **self.extra_headers,
        }
        head = "".join(
            f"{name}: {forbid_multi_line_headers(name, str(value), 'utf-8')[1]}\n"
            for name, value in headers.items()
        )
        parts = [(self.body, "text/plain"), *self.alternatives]
        pieces = [head.encode(), *(_encode_part(str(text), kind) for text, kind in parts)]
        whole = f"\n--{boundary}\n".encode().join(pieces) + f"\n--{boundary}--\n".encode()
        return whole.replace(b"\n", b"\r\n")


def _encode_part(text: str, media_type: str) -> bytes:
    body = text.encode().replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    encoding = "7bit" if body.isascii() else "8bit"
    if max(map(len, body.split(b"\n"))) > LONGEST_LINE:
        body, encoding = quopri.encodestring(body), "quoted-printable"
    head = f'Content-Type: {media_type}; charset="utf-8"\nContent-Transfer-Encoding: {encoding}\n\n'
    return head.encode() + body


@dataclass(frozen=True)
class Mail:
    message: Message
    html: str
    encoded: bytes
