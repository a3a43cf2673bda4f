"""Build an e-mail, and encode it so that any mail server can carry it."""

import quopri
from email.utils import make_msgid
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMultiAlternatives


class Mail(EmailMultiAlternatives):
    def message(self, **options: Any) -> Any:
        self.extra_headers["Auto-Submitted"] = "auto-generated"
        self.extra_headers["Message-ID"] = make_msgid(domain=urlsplit(settings.SITE_URL).hostname)
        message = super().message(**options)
        # Unfolded, or a long subject or unsubscribe link would start with a line break.
        message.policy = message.policy.clone(max_line_length=None)
        return message

    @property
    def html(self) -> str:
        return str(self.alternatives[0][0])

    @cached_property
    def encoded(self) -> bytes:
        """Encode the message in 7 bits: not every server has 8BITMIME, and recoding breaks DKIM."""
        message = self.message()
        for part in message.walk():
            if part["Content-Transfer-Encoding"] == "8bit":
                part.set_payload(quopri.encodestring(part.get_payload(decode=True)).decode())
                part.replace_header("Content-Transfer-Encoding", "quoted-printable")
        return bytes(message.as_bytes(linesep="\r\n"))
