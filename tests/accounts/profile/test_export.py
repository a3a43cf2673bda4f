import json

from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from accounts.profile.export import export_account
from tests.accounts.belongings import make_owner
from tests.factories import bearer


def test_the_export_reads_every_table_that_points_at_a_user(db):
    owner = make_owner()
    with CaptureQueriesContext(connection) as queries:
        export_account(owner)
    sql = " ".join(query["sql"] for query in queries)
    fields = User._meta.get_fields(include_hidden=True)
    models = {field.related_model for field in fields if field.auto_created and field.is_relation}
    left_out = [model._meta.label for model in models if f'"{model._meta.db_table}"' not in sql]
    assert len(models) > 8
    assert left_out == [], "Add these to accounts/profile/export.py."


def test_the_export_has_a_readers_things_and_none_of_their_keys(client, db):
    client.force_login(owner := make_owner())
    response = client.get("/accounts/data/export/")
    assert response["Content-Disposition"] == 'attachment; filename="peerrevenue-owner.json"'
    text = response.getvalue().decode()
    data = json.loads(text)
    assert data["account"]["email"] == "secret@example.org"
    [saved] = data["library"]
    assert (saved["id"], saved["tags"], saved["note"]) == (
        "2603.99999",
        ["secret tag"],
        "secret note",
    )
    assert data["watches"][0]["name"] == "Ann Secret"
    assert data["imports"][0]["items"][0]["label"] == "secret line"
    assert "agent" in json.dumps(data["market"])
    assert owner.password not in text
    assert owner.api_tokens.get().digest not in text
    assert client.get("/api/v1/me/export", headers=bearer(owner)).json()["library"] == [saved]
