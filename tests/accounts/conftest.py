import pytest


@pytest.fixture
def with_smtp(settings):
    """As when EMAIL_URL is set. The mail itself still goes to `mailoutbox`."""
    settings.SENDS_MAIL = True
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
