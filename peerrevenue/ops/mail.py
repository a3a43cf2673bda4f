"""Provide Django's mail backends: SMTP, or a folder when there is no mail server."""

import secrets
from collections.abc import Sequence

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends import smtp
from django.core.mail.backends.base import BaseEmailBackend
from django.core.mail.message import utf8_charset_qp
from django.utils import timezone


class SmtpBackend(smtp.EmailBackend):
    """Send only 7-bit mail. Django's own sends 8 bits even to a server without 8BITMIME."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            if not message.body.isascii():
                message.encoding = utf8_charset_qp
        return super().send_messages(email_messages)


class FolderBackend(BaseEmailBackend):
    """Write each message to the data folder as an .eml file, which any mail program opens."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        folder = settings.EMAIL_FILE_PATH
        folder.mkdir(exist_ok=True)
        for message in email_messages:
            name = f"{timezone.now():%Y%m%d-%H%M%S}-{secrets.token_hex(6)}.eml"
            (folder / name).write_bytes(message.message().as_bytes())
        return len(email_messages)
