"""The site's own settings, in a clean environment and a throwaway data folder.

TEST_DATABASE_URL runs the tests on PostgreSQL.
"""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="peerrevenue-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

_OURS = ("PEERREVENUE_", "ARXIV_", "MARKET_", "SITE_URL", "SIGNUP", "SECRET_KEY", "REDIS_URL")
_OURS += ("HISTORY_DAYS",)
_WEB = ("TRUSTED_PROXIES", "HSTS", "LOG_REQUESTS", "REQUESTS_PER_MINUTE", "API_REQUESTS_")
_MAIL = ("EMAIL_URL", "DEFAULT_FROM_EMAIL", "ADMIN_EMAIL")
for _name in [name for name in os.environ if name.startswith(_OURS + _WEB + _MAIL)]:
    del os.environ[_name]
os.environ.update(
    PEERREVENUE_DATA_DIR=_folder,
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
    # Nothing listens here. A test that fetches starts a server of its own.
    ARXIV_FEED_URL="http://127.0.0.1:1",
    ARXIV_OAI_URL="http://127.0.0.1:1/oai",
    ARXIV_DELAY="0",
    ARXIV_FETCH="off",
)

from peerrevenue.settings import *  # noqa: E402, F403
from peerrevenue.settings import DATABASES, USES_DEFAULT_DATABASE  # noqa: E402

if USES_DEFAULT_DATABASE:
    # A file, as in real use: an in-memory database has other locks.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous = OFF"
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Spares each test client a scan of every static file.
