"""Read and validate environment variables. A wrong value stops start-up with its name."""

import math
import os
import re
import secrets
import tempfile
from collections.abc import Callable
from contextlib import suppress
from email.utils import parseaddr
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from environ import Env

T = TypeVar("T")

DEFAULT_SITE_URL = "http://127.0.0.1:8000"
KEY_ADVICE = (
    "it is too easy to guess. Leave it unset to have one made, or use what this prints: "
    "openssl rand -hex 32"
)


def read(name: str, parse: Callable[[str], T], default: T) -> T:
    """Parse a variable, or give the default where it is unset or blank."""
    text = os.environ.get(name, "").strip()
    if not text:
        return default
    try:
        return parse(text)
    except ValueError as error:
        # The value is left out: it may hold a password.
        raise ImproperlyConfigured(f"{name} is wrong: {error}.") from None


def switch(text: str) -> bool:
    if text.lower() in {"on", "true", "yes", "1"}:
        return True
    if text.lower() in {"off", "false", "no", "0"}:
        return False
    raise ValueError("it must be on or off")


def seconds(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(number := float(text)) and number >= 0:
            return number
    raise ValueError("it must be a number of seconds, zero or more")


def whole_number(text: str) -> int:
    if text.isascii() and text.isdigit() and int(text) > 0:
        return int(text)
    raise ValueError("it must be a whole number above zero")


def days(text: str) -> int:
    if text.isascii() and text.isdigit() and int(text) <= 3650:
        return int(text)
    raise ValueError("it must be a whole number of days, from 0 to 3650")


def is_weak_key(text: str) -> bool:
    return len(text) < 32 or len(set(text)) < 5 or text.startswith("django-insecure-")


def strong_key(text: str) -> str:
    if is_weak_key(text):
        raise ValueError(KEY_ADVICE)
    return text


def networks(text: str) -> list[IPv4Network | IPv6Network]:
    if text.lower() == "none":
        return []
    try:
        return [ip_network(part, strict=False) for part in text.replace(",", " ").split()]
    except ValueError:
        raise ValueError("it must be none, or addresses such as 127.0.0.1,10.0.0.0/8") from None


def hosts(text: str) -> list[str]:
    names = [] if text.lower() == "none" else text.lower().replace(",", " ").split()
    if not all(
        re.fullmatch(r"([a-z0-9._-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?", name) for name in names
    ):
        raise ValueError("it must be none, or hosts such as hooks.slack.com,chat.example.org:8065")
    return names


def _check_url(text: str, *schemes: str) -> None:
    try:
        url = urlsplit(text)
        _ = url.port
    except ValueError:
        raise ValueError("its host or port cannot be read") from None
    if url.scheme not in schemes:
        raise ValueError(f"it must start with {' or '.join(f'{s}://' for s in schemes)}")


def web_address(text: str) -> str:
    _check_url(text, "https", "http")
    if not urlsplit(text).hostname:
        raise ValueError("it has no host name")
    return text.rstrip("/")


def site_address(text: str) -> str:
    address = web_address(text)
    if any(urlsplit(address)[2:]) or "@" in address:
        raise ValueError("it must end after the host and port, as in https://papers.example.org")
    return address


def api_token(text: str) -> str:
    if not re.fullmatch(r"[\w-]+", text, re.ASCII):
        raise ValueError("it must be the token alone, which starts with pr_")
    return text


def database(text: str) -> dict[str, Any]:
    _check_url(text, "postgres", "postgresql", "sqlite")
    config = dict(Env.db_url_config(text))
    if config.get("NAME", "") in {"", ":memory:"}:
        raise ValueError("it must end with the name of a database")
    return config


def redis_address(text: str) -> str:
    _check_url(text, "redis", "rediss")
    return text


def mail_server(text: str) -> dict[str, Any]:
    _check_url(text, "smtp", "smtp+tls", "smtps", "smtp+ssl")
    if not urlsplit(text).hostname:
        raise ValueError("it has no host name")
    return dict(Env.email_url_config(text))


def mail_address(text: str) -> str:
    if "\n" in text or not re.fullmatch(r"[^@\s]+@[^@\s]+", parseaddr(text)[1]):
        raise ValueError("it must be an e-mail address")
    return text


def signup_rule(text: str) -> str | list[str]:
    if text.lower() in {"open", "closed"}:
        return text.lower()
    domains = [domain.removeprefix("@") for domain in text.lower().replace(",", " ").split()]
    if not domains or not all(re.fullmatch(r"[\w-]+(\.[\w-]+)+", domain) for domain in domains):
        raise ValueError("it must be open, closed, or domains such as example.org,example.edu")
    return domains


def is_arxiv(address: str) -> bool:
    return f".{urlsplit(address).hostname}".rstrip(".").endswith(".arxiv.org")


def make_folder(folder: Path) -> Path:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {folder} cannot be made: {error.strerror}. "
            "Set PEERREVENUE_DATA_DIR to a folder that you can write to."
        ) from None
    return folder


def keep_secret(path: Path) -> str:
    """Read the secret in a file, first writing a new one that only its owner can read."""
    try:
        if not path.exists():
            with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
                draft = Path(scratch, path.name)
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(50))
                # A link appears whole or not at all, so processes starting together agree.
                with suppress(FileExistsError):
                    path.hardlink_to(draft)
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(
            f"{path} cannot be used: {error.strerror}. Set SECRET_KEY, or set "
            "PEERREVENUE_DATA_DIR to a folder that you can write to."
        ) from None
