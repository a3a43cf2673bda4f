"""Send mail over SMTP, and tell whose fault a failure is and whether the mail may have gone."""

import re
import smtplib
from contextlib import suppress

from django.core.mail import get_connection
from django.core.mail.backends.smtp import EmailBackend as SmtpBackend
from django.core.mail.message import sanitize_address
from django.utils.encoding import force_str

from accounts.mail.message import Mail
from accounts.models import Trouble

# Replies to RCPT. Servers put off their checks of the client and the sender until then.
UNKNOWN_MAILBOX = re.compile(r"\b5\.1\.1\b")
RELAY_REFUSAL = re.compile(r"^5(30|54) |\b5\.(7\.\d+|1\.[78])\b|relay|authenticat|sender", re.I)


class NotSentError(Exception):
    """The mail surely did not go."""

    def __init__(self, trouble: Trouble, reason: str) -> None:
        super().__init__(reason)
        self.trouble = trouble


class MaybeSentError(Exception):
    """The server was given the whole mail, or may have been, and did not answer."""


class SmtpConnection:
    """Sends any number of mails over one connection, which it opens when it must.

    It speaks SMTP step by step, since `sendmail` does not tell how far it got.
    """

    def __init__(self) -> None:
        self._backend = get_connection()

    def open(self) -> None:
        if not isinstance(backend := self._backend, SmtpBackend):
            return
        try:
            backend.open()
            assert backend.connection
            backend.connection.ehlo_or_helo_if_needed()
        except OSError as error:  # Which every SMTP error is.
            self.close()
            reason = f"Could not use the mail server at {backend.host}:{backend.port}."
            raise NotSentError(Trouble.SERVER, f"{reason} {_explain(error)}") from error

    def send(self, mail: Mail) -> None:
        """Hand a mail over. Call `confirm` before the next, to hear whether it was taken."""
        if not isinstance(self._backend, SmtpBackend):
            try:
                self._backend.send_messages([mail])
            except OSError as error:
                raise NotSentError(Trouble.SERVER, _explain(error)) from error
            return
        try:
            _send_content(self._begin(self._backend, mail), mail)
        except Exception:
            self.close()  # The next mail starts from a known state.
            raise

    def confirm(self) -> None:
        if isinstance(self._backend, SmtpBackend) and self._backend.connection:
            try:
                _read_answer(self._backend.connection)
            except Exception:
                self.close()
                raise

    def close(self) -> None:
        with suppress(OSError):
            self._backend.close()

    def _begin(self, backend: SmtpBackend, mail: Mail) -> smtplib.SMTP:
        """Send the envelope, and return the connection, which then expects the content."""
        if backend.connection:
            try:
                return _send_envelope(backend.connection, mail)
            except NotSentError as error:
                if error.trouble in (Trouble.REFUSED, Trouble.RELAY):
                    raise
                self.close()  # Servers end connections that are old or have carried many mails.
        self.open()
        assert backend.connection
        return _send_envelope(backend.connection, mail)


def _send_envelope(smtp: smtplib.SMTP, mail: Mail) -> smtplib.SMTP:
    sender = sanitize_address(mail.from_email, "utf-8")
    recipient = sanitize_address(mail.to[0], "utf-8")
    try:
        code, reply = smtp.mail(sender)
        if code != 250:
            raise NotSentError(Trouble.SERVER, _quote(code, reply))
        code, reply = smtp.rcpt(recipient)
        if _is_relay_refusal(code, reply):
            raise NotSentError(Trouble.RELAY, _quote(code, reply))
        _expect((code, reply), 250, 251)
        _expect(smtp.docmd("DATA"), 354)
    except OSError as error:
        raise NotSentError(Trouble.DEFERRED, _explain(error)) from error
    return smtp


def _is_relay_refusal(code: int, reply: bytes) -> bool:
    """Tell whether a reply to RCPT objects to us, and not to the recipient."""
    text = f"{code} {_hide_addresses(reply)}"
    return code >= 400 and bool(RELAY_REFUSAL.search(text)) and not UNKNOWN_MAILBOX.search(text)


def _send_content(smtp: smtplib.SMTP, mail: Mail) -> None:
    content = re.sub(rb"\n\.", b"\n..", mail.encoded).removesuffix(b"\r\n")
    try:
        smtp.send(content + b"\r\n.\r\n")
    except OSError as error:
        raise MaybeSentError(_explain(error)) from error


def _read_answer(smtp: smtplib.SMTP) -> None:
    try:
        code, reply = smtp.getreply()
    except OSError as error:
        raise MaybeSentError(_explain(error)) from error
    if 400 <= code < 600:
        _expect((code, reply), 250)
    elif not 200 <= code < 300:
        raise MaybeSentError(_quote(code, reply))


def _expect(answer: tuple[int, bytes], *good: int) -> None:
    code, reply = answer
    if code not in good:
        trouble = Trouble.REFUSED if code >= 500 else Trouble.DEFERRED
        raise NotSentError(trouble, _quote(code, reply))


def _quote(code: int, reply: bytes | str) -> str:
    return f"The server answered: {code} {_hide_addresses(reply)}"


def _hide_addresses(reply: bytes | str) -> str:
    """Remove readers' addresses from a reply, which goes to the log and to curators."""
    words = force_str(reply, errors="replace").split()
    return " ".join("[address]" if "@" in word else word for word in words)


def _explain(error: OSError) -> str:
    if isinstance(error, smtplib.SMTPResponseException):
        return _quote(error.smtp_code, error.smtp_error)
    return f"{error.strerror or error}."
