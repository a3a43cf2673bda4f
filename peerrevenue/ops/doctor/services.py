"""Check the settings, the database, the disk, the queue and the mail server."""

from email.utils import parseaddr
from smtplib import SMTP, SMTPResponseException

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.mail.backends.smtp import EmailBackend
from django.db import Error as DatabaseError
from django.db import connection

from papers.models import Paper
from peerrevenue import environment
from peerrevenue.ops import health, storage
from peerrevenue.ops.database import prepare_database
from peerrevenue.ops.doctor.results import Level, Result

LITTLE_SPACE = 1_000_000_000
MAIL_SECONDS = 10


def check_settings() -> Result:
    """Report what is allowed but surprising. A wrong value stops every command before this."""
    notes = []
    if not (settings.ARXIV_FETCH or settings.DEMO):
        notes.append("ARXIV_FETCH is off, so papers come only by `fetch` or `import_papers`.")
    if settings.DEBUG:
        notes.append("PEERREVENUE_DEBUG is on, which shows visitors the site's insides.")
    if environment.is_weak_key(settings.SECRET_KEY):
        notes.append(f"SECRET_KEY is weak: {environment.KEY_ADVICE}")
    if notes:
        return Result(Level.NOTE, "Settings", " ".join(notes))
    return Result(Level.OK, "Settings", f"All are valid. The site is at {settings.SITE_URL}.")


def check_database() -> tuple[Result, bool]:
    """Return the result, and whether the checks that need the database can use it."""
    try:
        name = f"{connection.display_name} {'.'.join(map(str, connection.get_database_version()))}"
        if not (settings.USES_DEFAULT_DATABASE or connection.introspection.table_names()):
            advice = "is empty, as on a new site. Run `peerrevenue migrate`."
            return Result(Level.NOTE, "Database", f"{name} {advice}"), False
        prepare_database()
        papers = Paper.objects.count()
    except ImproperlyConfigured as error:
        return Result(Level.FAIL, "Database", str(error)), False
    except DatabaseError as error:
        advice = "Check DATABASE_URL and its server or, without one, the data folder."
        return Result(Level.FAIL, "Database", f"It cannot be used: {error}. {advice}"), False
    if storage.write_status() != "ok":
        advice = "cannot be written. Check its disk and its permissions."
        return Result(Level.FAIL, "Database", f"{name} {advice}"), False
    if not papers:
        return Result(Level.NOTE, "Database", f"{name} has no papers yet, as on a new site."), True
    return Result(Level.OK, "Database", f"{name} is up to date, with {papers:,} papers."), True


def check_disk() -> Result:
    free = storage.free_bytes()
    text = f"{free // 1_000_000:,} MB are free in {storage.data_folder()}."
    if free < storage.MIN_FREE_BYTES:
        return Result(Level.FAIL, "Disk", f"It is full: {text} Make room.")
    if free < LITTLE_SPACE:
        return Result(Level.NOTE, "Disk", f"Only {text} Make room soon.")
    return Result(Level.OK, "Disk", text)


def check_queue() -> Result:
    if not settings.REDIS_URL:
        text = "Without REDIS_URL the worker is part of `up`, so work is done only while that runs."
        return Result(Level.NOTE, "Queue", text)
    queue = health.check_queue()
    if queue["status"] == "unreachable":
        return Result(Level.FAIL, "Queue", "Redis does not answer. Start it, or mend REDIS_URL.")
    idle = queue["idle_seconds"]
    if silent := [
        name for name in idle if idle[name] is None or idle[name] > health.LONGEST_SILENCE
    ]:
        text = f"Redis answers, but no worker takes {', '.join(silent)}. Start a worker and beat."
        return Result(Level.NOTE, "Queue", text)
    return Result(Level.OK, "Queue", "Redis answers, and every queue has a worker.")


def check_mail() -> Result:
    """Sign in to the mail server and offer it a mail, but send none."""
    if not settings.SENDS_MAIL:
        text = f"EMAIL_URL is not set, so mail is written to {settings.EMAIL_FILE_PATH}."
        return Result(Level.NOTE, "Mail", text)
    server = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    try:
        with EmailBackend(timeout=MAIL_SECONDS) as backend:
            assert backend.connection
            _offer_mail(backend.connection)
    except SMTPResponseException as error:
        reply = error.smtp_error
        reason = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
        advice = "Check EMAIL_URL's user and password, and that DEFAULT_FROM_EMAIL may send."
        return Result(Level.FAIL, "Mail", f"{server} said {error.smtp_code} {reason}. {advice}")
    except OSError as error:  # Which every other SMTP error is.
        advice = "Check that it is running, and EMAIL_URL's scheme, host and port."
        return Result(Level.FAIL, "Mail", f"{server} failed: {error.strerror or error}. {advice}")
    return Result(Level.OK, "Mail", f"{server} takes mail from {settings.DEFAULT_FROM_EMAIL}.")


def _offer_mail(smtp: SMTP) -> None:
    smtp.ehlo_or_helo_if_needed()
    code, reply = smtp.mail(parseaddr(settings.DEFAULT_FROM_EMAIL)[1])
    if code < 400 and settings.ADMIN_EMAIL:
        code, reply = smtp.rcpt(settings.ADMIN_EMAIL)
    if code >= 400:
        raise SMTPResponseException(code, reply)
