"""Read the settings from the environment. docs/operators/configuration.md describes each."""

from email.utils import parseaddr
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

from peerrevenue import environment as env
from peerrevenue.ops.release import fingerprint

django_stubs_ext.monkeypatch()  # Lets annotations subscript classes such as ModelAdmin.

PACKAGE_DIR = Path(__file__).resolve().parent

# The site

DEBUG = env.read("PEERREVENUE_DEBUG", env.switch, False)
DEMO = env.read("PEERREVENUE_DEMO", env.switch, False)

_home = env.read("PEERREVENUE_DATA_DIR", Path, user_data_path("peerrevenue", appauthor=False))
DATA_DIR = env.make_folder((_home / "demo" if DEMO else _home).expanduser().absolute())

_site_url = env.read("SITE_URL", env.site_address, "")
SITE_URL_IS_SET = bool(_site_url)
SITE_URL = _site_url or env.DEFAULT_SITE_URL
_site_host = urlsplit(SITE_URL).hostname or ""
_https = SITE_URL.startswith("https://")
LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS = [f"[{_site_host}]" if ":" in _site_host else _site_host, *LOOPBACK_HOSTS]

SECRET_KEY_FILE = DATA_DIR / "secret-key"
_secret_key = env.read("SECRET_KEY", env.strong_key if _https else str, "")
SECRET_KEY_IS_SET = bool(_secret_key)
SECRET_KEY = _secret_key or env.keep_secret(SECRET_KEY_FILE)

INSTALLED_APPS = [
    "peerrevenue",
    "accounts",
    "markets",
    "papers",
    "allauth",
    "allauth.account",
    "corsheaders",
    "csp",
    "django_htmx",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]

MIDDLEWARE = [
    "peerrevenue.ops.logs.log_requests",
    "peerrevenue.middleware.head.drop_head_bodies",
    "peerrevenue.ops.health.answer_probes",
    "peerrevenue.middleware.proxies.read_proxy_headers",
    "peerrevenue.middleware.proxies.shield_probes",
    "django.middleware.security.SecurityMiddleware",
    "peerrevenue.middleware.proxies.unshield_probes",
    "peerrevenue.middleware.static.StaticFilesMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "csp.middleware.CSPMiddleware",
    "peerrevenue.middleware.limits.limit_requests",
    "papers.middleware.read_cache_versions_once",
    "peerrevenue.middleware.view_choice.remember_view",
    "peerrevenue.middleware.caching.cache_listing_pages",
    "peerrevenue.middleware.caching.set_cache_control",
    "peerrevenue.middleware.compression.QuickGZipMiddleware",
    "django.middleware.http.ConditionalGetMiddleware",
    "accounts.identity.middleware.replay_double_clicks",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "accounts.inbox.middleware.mark_opened_papers",
    "peerrevenue.middleware.presses.mark_page_after_press",
    "peerrevenue.middleware.presses.never_store_own_pages",
]

ROOT_URLCONF = "peerrevenue.urls"
WSGI_APPLICATION = "peerrevenue.wsgi.application"

# A wheel carries the templates inside the package; a checkout keeps them at the top.
_templates = PACKAGE_DIR / "templates"
if not _templates.is_dir():
    _templates = PACKAGE_DIR.parent / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_templates],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "peerrevenue.context_processors.site",
            ],
        },
    },
]

STATIC_URL = f"/static/{fingerprint([PACKAGE_DIR / 'static'])}/"
WHITENOISE_STATIC_PREFIX = "/static/"
WHITENOISE_USE_FINDERS = True  # No collectstatic step.

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Services. The demo ignores the real ones, so that it can never touch real data or readers.

_database: dict[str, Any] = {} if DEMO else env.read("DATABASE_URL", env.database, {})
USES_DEFAULT_DATABASE = not _database
_database = _database or {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "db.sqlite3"}
if _database["ENGINE"].endswith("sqlite3"):
    _database["OPTIONS"] = {
        # A transaction takes the write lock as it begins, and so waits for it instead of failing.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        # A paper's row is over half of a default page, whose other half would stay empty.
        "init_command": (
            "PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA cache_size = -32000"
        ),
    }
else:
    _database["OPTIONS"] = {"connect_timeout": 5, **_database.get("OPTIONS", {})}
DATABASES = {"default": {**_database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}

REDIS_URL = "" if DEMO else env.read("REDIS_URL", env.redis_address, "")
CACHES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "peerrevenue.ops.cache.BoundedMemoryCache"}
}
if REDIS_URL:
    _code = [PACKAGE_DIR.parent / app for app in ("peerrevenue", "accounts", "markets", "papers")]
    CACHES["default"] = {
        "BACKEND": "peerrevenue.ops.cache.ResilientRedisCache",
        "LOCATION": REDIS_URL,
        # Redis outlives a release, and new code must not meet what the old cached.
        "KEY_PREFIX": fingerprint(_code, "*.py") + fingerprint([_templates]) + STATIC_URL,
        "OPTIONS": {"socket_connect_timeout": 0.5, "socket_timeout": 0.5},
    }

CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
# Whoever queues a task gives up quickly, while workers and beat try again for ever.
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "max_retries": 0,
    "socket_connect_timeout": 1,
    "socket_timeout": 2,
    "socket_keepalive": True,
}
CELERY_TASK_PUBLISH_RETRY_POLICY = {"max_retries": 1, "interval_start": 0}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BEAT_SCHEDULER = "peerrevenue.ops.beat:Scheduler"
CELERY_IMPORTS = [
    "accounts.digests.tasks",
    "accounts.groups.tasks",
    "accounts.library.tasks",
    "accounts.mail.tasks",
    "peerrevenue.tasks",
    "peerrevenue.ops.workers",
]
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_CONCURRENCY = 12  # More than there are sweeps, so none holds up a settlement.
CELERY_WORKER_REDIRECT_STDOUTS = False
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True  # Celery 6's default.
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
# The in-memory queue stalls under a prefetch limit.
CELERY_WORKER_PREFETCH_MULTIPLIER = 1 if REDIS_URL else 0

# Mail

_mail: dict[str, Any] = {} if DEMO else env.read("EMAIL_URL", env.mail_server, {})
SENDS_MAIL = bool(_mail)
EMAIL_BACKEND = f"peerrevenue.ops.mail.{'SmtpBackend' if SENDS_MAIL else 'FolderBackend'}"
EMAIL_FILE_PATH = DATA_DIR / "mail"
EMAIL_HOST = _mail.get("EMAIL_HOST", "")
EMAIL_HOST_USER = _mail.get("EMAIL_HOST_USER") or ""
EMAIL_HOST_PASSWORD = _mail.get("EMAIL_HOST_PASSWORD") or ""
EMAIL_USE_TLS = _mail.get("EMAIL_USE_TLS", False)
EMAIL_USE_SSL = _mail.get("EMAIL_USE_SSL", False)
EMAIL_PORT = _mail.get("EMAIL_PORT") or (465 if EMAIL_USE_SSL else 587 if EMAIL_USE_TLS else 25)
EMAIL_TIMEOUT = 30
EMAIL_SUBJECT_PREFIX = "[Peer Revenue] "
DEFAULT_FROM_EMAIL = SERVER_EMAIL = env.read(
    "DEFAULT_FROM_EMAIL",
    env.mail_address,
    f"Peer Revenue <digest@{_site_host if SITE_URL_IS_SET else 'localhost'}>",
)
ADMIN_EMAIL = parseaddr(env.read("ADMIN_EMAIL", env.mail_address, ""))[1]
ADMINS = [("Operator", ADMIN_EMAIL)] if ADMIN_EMAIL else []

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
SIGNUP = env.read("SIGNUP", env.signup_rule, env.signup_rule("open"))
SESSION_ENGINE = "accounts.identity.sessions"
SESSION_COOKIE_AGE = 90 * 24 * 3600
if DEMO:  # Browsers share cookies between ports, and the demo may run beside the real site.
    SESSION_COOKIE_NAME = "demo_sessionid"

ACCOUNT_ADAPTER = "accounts.identity.adapter.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "mandatory" if SENDS_MAIL else "none"
ACCOUNT_LOGIN_ON_EMAIL_CONFIRMATION = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = EMAIL_SUBJECT_PREFIX
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_EMAIL_NOTIFICATIONS = True
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False  # Or anyone could have us write to any address.
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_DEFAULT_HTTP_PROTOCOL = urlsplit(SITE_URL).scheme
# A lab of 200 behind one address can all try twice in a minute. `key` is an e-mail address.
ACCOUNT_RATE_LIMITS = {
    "signup": "400/h/ip",  # By the hour, since each sends a mail to an unproven address.
    "login": "400/m/ip",
    "login_failed": "200/m/ip,5/300s/key",
    "reset_password": "400/m/ip,5/m/key",
    "reset_password_from_key": "400/m/ip",
    "confirm_email": None,  # allauth would apply it silently. The adapter applies the next.
    "mail_link": "1/180s/key",
}
ACCOUNT_FORMS = {
    "login": "accounts.identity.forms.sign_in.SignInForm",
    "signup": "accounts.identity.forms.sign_in.SignUpForm",
    "reset_password": "accounts.identity.forms.sign_in.ForgottenPasswordForm",
    "reset_password_from_key": "accounts.identity.forms.sign_in.ResetPasswordForm",
    "add_email": "accounts.identity.forms.credentials.ChangeAddressForm",
    "change_password": "accounts.identity.forms.credentials.ChangePasswordForm",
    "set_password": "accounts.identity.forms.credentials.FirstPasswordForm",
}

# Groups

WEBHOOK_HOSTS = env.read(
    "WEBHOOK_HOSTS", env.hosts, ["hooks.slack.com", "discord.com", "discordapp.com"]
)

# Security

MAX_UPLOAD_BYTES = 20_000_000
DATA_UPLOAD_MAX_MEMORY_SIZE = 2_500_000
REQUESTS_PER_MINUTE = env.read("REQUESTS_PER_MINUTE", env.whole_number, 6_000)
API_REQUESTS_PER_MINUTE = env.read("API_REQUESTS_PER_MINUTE", env.whole_number, 5_000)
# The site speaks no TLS, so with an https address there is a proxy, most often on this machine.
TRUSTED_PROXIES = env.read(
    "TRUSTED_PROXIES", env.networks, env.networks("127.0.0.1,::1" if _https else "none")
)
SECURE_SSL_REDIRECT = _https
SECURE_SSL_HOST = urlsplit(SITE_URL).netloc
_hsts = env.read("HSTS", env.switch, True) and _https
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _hsts else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _hsts
CSRF_TRUSTED_ORIGINS = [SITE_URL]
CSRF_FAILURE_VIEW = "peerrevenue.views.errors.stale_form"
CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = _https
# Any site's pages may call the API's public routes. Browsers will not let them send a token.
CORS_URLS_REGEX = r"^/api/v1/"
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_METHODS = ["GET", "HEAD", "POST"]
CORS_ALLOW_HEADERS = ["content-type", "if-none-match"]
CORS_EXPOSE_HEADERS = ["etag", "retry-after"]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "font-src": [SELF, "data:"],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
    },
}

# arXiv

ARXIV_FEED_URL = env.read("ARXIV_FEED_URL", env.web_address, "https://rss.arxiv.org")
ARXIV_OAI_URL = env.read("ARXIV_OAI_URL", env.web_address, "https://oaipmh.arxiv.org/oai")
ARXIV_FETCH = env.read("ARXIV_FETCH", env.switch, True) and not DEMO
ARXIV_DELAY = env.read("ARXIV_DELAY", env.seconds, 3.0)
if ARXIV_DELAY < 3 and (env.is_arxiv(ARXIV_FEED_URL) or env.is_arxiv(ARXIV_OAI_URL)):
    raise ImproperlyConfigured(
        "ARXIV_DELAY is wrong: arXiv allows one request every 3 seconds. It can be lower only "
        "when ARXIV_FEED_URL and ARXIV_OAI_URL both name another host."
    )
ARXIV_TIMEOUT = env.read("ARXIV_TIMEOUT", env.whole_number, 60)
HISTORY_DAYS: int | None = env.read("HISTORY_DAYS", env.days, None)  # None: see FetchState.

# The market

MARKET_DEPTH = env.read("MARKET_DEPTH", env.whole_number, 250_000)
READERS_OPEN_WORDS = env.read("READERS_OPEN_WORDS", env.switch, True)

# Logs

_log_requests = env.read("LOG_REQUESTS", env.switch, False)
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "class": "peerrevenue.ops.logs.RedactingFormatter",
            "format": "{asctime} {levelname} {name}: {message}",
            "style": "{",
        },
    },
    "filters": {"unknown_host": {"()": "peerrevenue.ops.logs.UnknownHostFilter"}},
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "line"},
        "mail": {"class": "peerrevenue.ops.logs.ErrorMailHandler", "formatter": "line"},
        "plain": {"class": "logging.StreamHandler", "stream": "ext://sys.stdout"},
    },
    "root": {"handlers": ["console", "mail"] if ADMIN_EMAIL else ["console"], "level": "WARNING"},
    "loggers": {
        "bibtexparser": {"level": "ERROR"},  # A reader's broken file is no news to the operator.
        "django": {"handlers": []},  # By default it mails the request, with its secrets.
        "django.request": {"level": "ERROR"},
        # Anyone can cause these, so they are not mailed.
        "django.security": {"handlers": ["console"], "propagate": False},
        "django.security.DisallowedHost": {"filters": ["unknown_host"]},
        "httpx": {"level": "WARNING"},  # Below that it logs addresses, and a webhook's is a secret.
        "peerrevenue.requests": {"level": "INFO" if _log_requests else "WARNING"},
        "peerrevenue.progress": {"level": "INFO", "handlers": ["plain"], "propagate": False},
        "waitress.queue": {"level": "ERROR"},
    },
}
