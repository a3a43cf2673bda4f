from datetime import UTC, datetime

import time_machine

from tests.factories import bearer


def test_each_token_has_its_own_allowance_for_the_minute(api, user, settings):
    settings.API_REQUESTS_PER_MINUTE = 3
    with time_machine.travel(datetime(2026, 3, 2, 12, 0, 45, tzinfo=UTC), tick=False) as clock:
        assert [api.call("GET", "me").status_code for _ in range(3)] == [200] * 3
        refused = api.call("POST", "watches", {"kind": "category", "value": "cs.DC"})
        assert (refused.status_code, refused["Retry-After"]) == (429, "15")
        assert refused.json() == {
            "code": "rate_limited",
            "detail": "A token may make 3 requests a minute. Try again in 15 s.",
        }
        assert not user.watches.exists()
        assert api.call("GET", "me", **bearer(user)).status_code == 200
        clock.shift(15)
        assert api.call("GET", "me").status_code == 200
