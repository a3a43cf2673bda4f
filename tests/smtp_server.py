"""A real SMTP server on loopback, which can be told to misbehave."""

import asyncio
import socket
from email import message_from_bytes, policy
from threading import Thread

import pytest
from aiosmtpd.smtp import SMTP


class MailServer:
    """Set a fault with `faults[step, address] = reply`, where the step is "RCPT" or "DATA".

    The reply is a line such as "550 No such user", or `DROP`. A mail that is dropped at "DATA"
    has been received. `on_mail` is called with each mail's address before the server answers.
    """

    DROP = "drop"

    def __init__(self):
        self.envelopes = []
        self.faults = {}
        self.attempts = []  # Every address that was offered.
        self.connections = 0
        self.mails_per_connection = None
        self.on_mail = lambda address: None
        self.port = 0
        self._server = None
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        self._thread.start()
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    @property
    def url(self):
        return f"smtp://127.0.0.1:{self.port}"

    @property
    def recipients(self):
        return [address for envelope in self.envelopes for address in envelope.rcpt_tos]

    @property
    def messages(self):
        return [message_from_bytes(e.content, policy=policy.default) for e in self.envelopes]

    def start(self):
        """Listen, on the same port as before if it has been stopped."""
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        self._server = self._run(self._loop.create_server(self._connect, sock=listener))

    def stop(self):
        async def close():
            self._server.close()
            sessions = asyncio.all_tasks() - {asyncio.current_task()}
            for session in sessions:
                session.cancel()
            await asyncio.gather(*sessions, return_exceptions=True)

        self._run(close())

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)

    def _connect(self):
        self.connections += 1
        return SMTP(self, hostname="localhost", loop=self._loop)

    async def handle_MAIL(self, server, session, envelope, address, options):  # noqa: N802
        session.mails = getattr(session, "mails", 0) + 1
        if self.mails_per_connection and session.mails > self.mails_per_connection:
            return "421 Too many mails on one connection"
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        self.attempts.append(address)
        if ("RCPT", address) not in self.faults:
            envelope.rcpt_tos.append(address)
        return self._answer(server, "RCPT", address)

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        address = envelope.rcpt_tos[0]
        if self.faults.get(("DATA", address), self.DROP) == self.DROP:
            self.envelopes.append(envelope)
            await self._loop.run_in_executor(None, self.on_mail, address)
        return self._answer(server, "DATA", address)

    def _answer(self, server, step, address):
        reply = self.faults.get((step, address), "250 OK")
        if reply == self.DROP:
            server.transport.abort()
        return reply


@pytest.fixture
def smtp(settings):
    """The site sends its mail here. For another process, set EMAIL_URL to `smtp.url`."""
    with MailServer() as server:
        settings.SENDS_MAIL = True
        settings.EMAIL_BACKEND = "peerrevenue.ops.mail.SmtpBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        yield server
