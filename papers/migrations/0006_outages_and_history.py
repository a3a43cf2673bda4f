import django.utils.timezone
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def keep_history_as_it_is(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Stop a site that has papers from filling its history until HISTORY_DAYS is set."""
    database = schema_editor.connection.alias
    if apps.get_model("papers", "Paper").objects.using(database).exists():
        states = apps.get_model("papers", "FetchState").objects.using(database)
        states.update_or_create(pk=1, defaults={"history_days": 0})


class Migration(migrations.Migration):
    dependencies = [
        ("papers", "0005_words_limited_to_fields"),
    ]

    operations = [
        migrations.CreateModel(
            name="Outage",
            fields=[
                (
                    "source",
                    models.CharField(
                        choices=[("feeds", "Atom feeds"), ("oai", "OAI-PMH")],
                        max_length=10,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("failing", "Failing"),
                            ("throttled", "Answering 406"),
                            ("refused", "Answering 406 for a long time"),
                            ("clock", "Our clock is wrong"),
                        ],
                        max_length=10,
                    ),
                ),
                ("since", models.DateTimeField()),
                (
                    "is_serious",
                    models.BooleanField(default=False, help_text="The operator should know of it."),
                ),
                ("is_mailed", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="PaperRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("arxiv_id", models.CharField(max_length=32, unique=True, verbose_name="arXiv id")),
                (
                    "due_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now,
                        help_text="When to try it or, after a failure, to forget it.",
                    ),
                ),
                ("failure", models.TextField(blank=True, help_text="Why it could not be fetched.")),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="fetchstate",
            name="filling_history",
            field=models.BooleanField(
                default=False, help_text="The lease was last taken to fill the history."
            ),
        ),
        migrations.AddField(
            model_name="fetchstate",
            name="history_days",
            field=models.PositiveIntegerField(
                default=365,
                help_text="How far back to fill the history, unless HISTORY_DAYS is set.",
            ),
        ),
        migrations.AddField(
            model_name="fetchstate",
            name="history_error",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="fetchstate",
            name="history_retry_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.RunPython(keep_history_as_it_is, migrations.RunPython.noop),
    ]
