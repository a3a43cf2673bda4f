"""Send mail: the message, the SMTP connection, and the outbox for mail that requests ask for."""
