"""Tests on real services. Each is skipped unless its variable names a server to use."""

import os
import secrets
from urllib.parse import urlsplit

import psycopg
import pytest


def require(name):
    return os.environ.get(name) or pytest.skip(f"{name} is not set")


@pytest.fixture
def postgresql_url():
    """An empty database of its own."""
    server, name = require("TEST_DATABASE_URL"), f"test_{secrets.token_hex(6)}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield urlsplit(server)._replace(path=f"/{name}").geturl()
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def redis_url():
    return require("TEST_REDIS_URL")
