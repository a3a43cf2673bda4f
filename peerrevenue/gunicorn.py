"""Configure gunicorn: `gunicorn -c python:peerrevenue.gunicorn`. Its flags override this."""

import os

wsgi_app = "peerrevenue.wsgi"
bind = "127.0.0.1:8000"
workers = int(os.environ.get("WEB_CONCURRENCY") or min(os.cpu_count() or 1, 8))
threads = 4  # Each keeps one connection to the database.
preload_app = True  # A wrong setting stops it once, and a lost process is replaced at once.
graceful_timeout = 20
limit_request_line = 8190
forwarded_allow_ips = ""  # The site reads proxy headers itself, by TRUSTED_PROXIES.
control_socket_disable = True
