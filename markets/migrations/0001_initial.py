from decimal import Decimal

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import markets.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("papers", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Settlement",
            fields=[
                ("day", models.DateField(primary_key=True, serialize=False)),
                (
                    "last_transfer",
                    models.BigIntegerField(
                        default=0,
                        help_text="Where the ledger stood for the snapshots, which the audit checks.",
                    ),
                ),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Stock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("open", "Open"), ("halted", "Halted"), ("retired", "Retired")],
                        default="open",
                        max_length=10,
                    ),
                ),
                (
                    "note",
                    models.CharField(
                        blank=True,
                        help_text="Why it is halted or retired. Readers see this.",
                        max_length=200,
                    ),
                ),
                ("opened_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("retired_at", models.DateTimeField(blank=True, null=True)),
                ("price", markets.fields.PriceField()),
                ("index", markets.fields.PriceField()),
                ("depth", markets.fields.PriceField()),
                ("opening_index", markets.fields.PriceField()),
                (
                    "day",
                    models.DateField(
                        help_text="The last one that the index has taken in.",
                        verbose_name="latest listing",
                    ),
                ),
                ("traded", models.BooleanField(default=False)),
                ("volume_since_listing", markets.fields.CreditsField(default=Decimal("0"))),
                ("history_version", models.CharField(max_length=80)),
                ("term_counted_at", models.DateTimeField()),
                ("price_listing_ago", markets.fields.PriceField()),
                ("price_week_ago", markets.fields.PriceField()),
                ("price_month_ago", markets.fields.PriceField()),
                ("past_prices", models.JSONField(default=list)),
                ("past_volume", markets.fields.CreditsField(default=Decimal("0"))),
                (
                    "term",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="stocks",
                        to="papers.term",
                        verbose_name="word",
                    ),
                ),
            ],
            options={
                "verbose_name": "traded word",
            },
        ),
        migrations.CreateModel(
            name="Tick",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("papers", models.PositiveIntegerField()),
                ("mentions", models.PositiveIntegerField()),
                ("index", markets.fields.PriceField()),
                ("price_before", markets.fields.PriceField()),
                ("price", markets.fields.PriceField()),
                (
                    "volume",
                    markets.fields.CreditsField(
                        default=Decimal("0"), help_text="Credits traded since the listing before."
                    ),
                ),
                (
                    "replayed",
                    models.BooleanField(default=False, help_text="It came before the word opened."),
                ),
                (
                    "market_depth",
                    models.PositiveBigIntegerField(help_text="The setting from then on."),
                ),
                (
                    "stock",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ticks",
                        to="markets.stock",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Trader",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("cash", markets.fields.CreditsField(default=Decimal("0"))),
                ("has_traded", models.BooleanField(default=False)),
                (
                    "hidden",
                    models.BooleanField(
                        default=False, help_text="They chose to stay off the tables."
                    ),
                ),
                (
                    "excluded",
                    models.BooleanField(
                        default=False, help_text="A curator keeps them off the tables."
                    ),
                ),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "user",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="trader",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("worth", markets.fields.CreditsField()),
                (
                    "season_gain",
                    markets.fields.CreditsField(
                        help_text="Since the last snapshot of an earlier month."
                    ),
                ),
                (
                    "trader",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="snapshots",
                        to="markets.trader",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("shares", markets.fields.SharesField()),
                ("change", markets.fields.CreditsField()),
                ("stopped_out", models.BooleanField(default=False)),
                (
                    "tick",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="markets.tick",
                    ),
                ),
                (
                    "trader",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="markets.trader",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Position",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("shares", markets.fields.SharesField(help_text="Negative for a short.")),
                ("cost", markets.fields.CreditsField(help_text="The cash that went into it.")),
                ("lock", markets.fields.CreditsField(help_text="Set aside to cover a short.")),
                (
                    "stock",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="positions",
                        to="markets.stock",
                    ),
                ),
                (
                    "trader",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="positions",
                        to="markets.trader",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Transfer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("grant", "Starting credits"),
                            ("buy", "Bought"),
                            ("sell", "Sold"),
                            ("short", "Shorted"),
                            ("cover", "Covered"),
                            ("stop_out", "Stopped out"),
                            ("retirement", "Word retired"),
                            ("closure", "Closed with the account"),
                            ("forfeit", "Returned to the house"),
                        ],
                        max_length=10,
                    ),
                ),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                (
                    "credits",
                    markets.fields.CreditsField(
                        help_text="What passed between the trader and the house."
                    ),
                ),
                ("cash_after", markets.fields.CreditsField()),
                (
                    "shares",
                    markets.fields.SharesField(
                        default=Decimal("0"), help_text="Negative when the trader sold."
                    ),
                ),
                ("price_after", markets.fields.PriceField(blank=True, null=True)),
                (
                    "day",
                    models.DateField(
                        blank=True, help_text="The word's latest listing at the time.", null=True
                    ),
                ),
                (
                    "stock",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="transfers",
                        to="markets.stock",
                    ),
                ),
                (
                    "trader",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="transfers",
                        to="markets.trader",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Order",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(max_length=200, null=True, verbose_name="idempotency key"),
                ),
                (
                    "side",
                    models.CharField(
                        choices=[
                            ("buy", "Buy"),
                            ("sell", "Sell"),
                            ("short", "Short"),
                            ("cover", "Cover"),
                        ],
                        max_length=5,
                    ),
                ),
                ("asked_shares", markets.fields.SharesField(blank=True, null=True)),
                ("asked_credits", markets.fields.CreditsField(blank=True, null=True)),
                ("asked_limit", markets.fields.PriceField(blank=True, null=True)),
                ("placed_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("filled", "Filled"),
                            ("refused", "Refused"),
                            ("cancelled", "Cancelled"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "limit",
                    markets.fields.PriceField(
                        blank=True, help_text="The worst average price allowed.", null=True
                    ),
                ),
                (
                    "shares",
                    markets.fields.SharesField(
                        blank=True, help_text="As filled; until then, as asked.", null=True
                    ),
                ),
                (
                    "credits",
                    markets.fields.CreditsField(
                        blank=True, help_text="As filled; until then, as asked.", null=True
                    ),
                ),
                ("code", models.CharField(blank=True, max_length=20)),
                (
                    "reason",
                    models.TextField(blank=True, help_text="Why it is queued or was refused."),
                ),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
                (
                    "term",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="orders",
                        to="papers.term",
                        verbose_name="word",
                    ),
                ),
                (
                    "trader",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="orders",
                        to="markets.trader",
                    ),
                ),
                (
                    "transfer",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="markets.transfer",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "account",
                    models.CharField(
                        choices=[("cash", "Cash"), ("lock", "Lock"), ("house", "House")],
                        max_length=5,
                    ),
                ),
                ("amount", markets.fields.CreditsField()),
                (
                    "transfer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="markets.transfer",
                    ),
                ),
            ],
            options={
                "verbose_name": "ledger entry",
                "verbose_name_plural": "ledger entries",
            },
        ),
        migrations.AddConstraint(
            model_name="stock",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "retired"), _negated=True),
                fields=("term",),
                name="one_live_stock",
            ),
        ),
        migrations.AddConstraint(
            model_name="tick",
            constraint=models.UniqueConstraint(fields=("stock", "day"), name="pulled_once"),
        ),
        migrations.AddConstraint(
            model_name="trader",
            constraint=models.CheckConstraint(
                condition=models.Q(("cash__gte", 0)), name="cash_not_negative"
            ),
        ),
        migrations.AddIndex(
            model_name="snapshot",
            index=models.Index(fields=["day", "trader"], name="snapshots_by_day"),
        ),
        migrations.AddConstraint(
            model_name="snapshot",
            constraint=models.UniqueConstraint(fields=("trader", "day"), name="one_snapshot"),
        ),
        migrations.AddConstraint(
            model_name="position",
            constraint=models.UniqueConstraint(fields=("trader", "stock"), name="one_position"),
        ),
        migrations.AddConstraint(
            model_name="position",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("lock", 0), ("shares__gt", 0)),
                    models.Q(("lock__gt", 0), ("shares__lt", 0)),
                    _connector="OR",
                ),
                name="only_shorts_lock",
            ),
        ),
        migrations.AddIndex(
            model_name="order",
            index=models.Index(
                condition=models.Q(("status", "queued")), fields=["id"], name="queue"
            ),
        ),
        migrations.AddConstraint(
            model_name="order",
            constraint=models.UniqueConstraint(fields=("trader", "key"), name="ordered_once"),
        ),
    ]
