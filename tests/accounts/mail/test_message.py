"""Whatever a mail says, the server gets it in 7 bits and the reader gets it whole."""

import pytest
from django.core.mail import BadHeaderError, send_mail

from accounts.mail.message import Mail
from accounts.mail.smtp import SmtpConnection


def send_ours(subject, text):
    connection = SmtpConnection()
    connection.send(Mail(subject, text, to=["a@bücher.example"]))
    connection.confirm()
    connection.close()


def send_djangos(subject, text):
    send_mail(subject, text, None, ["a@bücher.example"])


@pytest.mark.parametrize("send", [send_ours, send_djangos])
@pytest.mark.parametrize("text", ["plain\n", "From é\n\na=41 \n.\n", f"a=b {'é' * 1000}\n"])
def test_mail_goes_in_7_bits_and_reads_the_same(smtp, send, text):
    send(subject := "Ü " * 60 + "end", text)
    content, message = smtp.envelopes[0].content, smtp.messages[0]
    assert content.isascii()
    assert max(map(len, content.splitlines())) <= 998
    assert message["Subject"].strip() == subject
    assert message.get_content() == text.replace("\n", "\r\n")


def test_a_header_cannot_bring_another():
    with pytest.raises(BadHeaderError):
        Mail("One\nBcc: two@example.org", "Text", to=["a@example.org"]).message()
