import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Author",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(allow_unicode=True, max_length=100, unique=True)),
                ("name", models.TextField()),
                ("family_key", models.CharField(db_index=True, max_length=100)),
            ],
        ),
        migrations.CreateModel(
            name="Backfill",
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
                            ("import", "Import"),
                            ("first", "First back-fill"),
                            ("earlier", "Earlier days"),
                        ],
                        default="import",
                        max_length=10,
                    ),
                ),
                ("first_day", models.DateField()),
                ("last_day", models.DateField()),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "verbose_name": "back-fill",
            },
        ),
        migrations.CreateModel(
            name="Block",
            fields=[
                ("day", models.DateField(primary_key=True, serialize=False)),
                ("last_id", models.CharField(max_length=32)),
                (
                    "first_id",
                    models.CharField(
                        blank=True,
                        help_text="The lowest id that cannot be an earlier day's.",
                        max_length=32,
                    ),
                ),
                (
                    "harvested_id",
                    models.CharField(
                        blank=True,
                        help_text="The highest of its ids that OAI-PMH has sent.",
                        max_length=32,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Fetch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "ended_at",
                    models.DateTimeField(
                        help_text="Empty if it is running, or was killed.", null=True
                    ),
                ),
                ("requests", models.PositiveIntegerField(default=0)),
                ("added", models.PositiveIntegerField(default=0, verbose_name="papers added")),
                ("updated", models.PositiveIntegerField(default=0, verbose_name="papers updated")),
                ("error", models.TextField(blank=True)),
            ],
            options={
                "verbose_name_plural": "fetches",
            },
        ),
        migrations.CreateModel(
            name="FetchState",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "first_day",
                    models.DateField(
                        help_text="Every listing from this day on is wanted.", null=True
                    ),
                ),
                (
                    "harvest_since",
                    models.DateField(help_text="Where an unfinished harvest began.", null=True),
                ),
                (
                    "harvest_reached",
                    models.DateField(help_text="Where that harvest can resume.", null=True),
                ),
                (
                    "reread_at",
                    models.DateTimeField(
                        help_text="When the past week was last re-read.", null=True
                    ),
                ),
                ("next_attempt_at", models.DateTimeField(null=True)),
                (
                    "retries",
                    models.PositiveIntegerField(
                        default=0, help_text="Attempts that left work undone."
                    ),
                ),
                (
                    "paused_until",
                    models.DateTimeField(help_text="As arXiv asked, by Retry-After.", null=True),
                ),
                ("forbidden", models.BooleanField(default=False, help_text="arXiv answered 403.")),
                ("unreachable", models.BooleanField(default=False)),
                ("error", models.TextField(blank=True)),
                ("progress", models.TextField(blank=True)),
                ("fraction", models.FloatField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Lease",
            fields=[
                ("name", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("holder", models.CharField(blank=True, max_length=300)),
                ("expires_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("changes", models.PositiveBigIntegerField(default=0)),
                ("reader_waiting", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Listing",
            fields=[
                ("day", models.DateField(primary_key=True, serialize=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("incomplete", "Incomplete"),
                            ("counted", "Counted"),
                            ("none", "No listing"),
                            ("imported", "Imported"),
                        ],
                        default="incomplete",
                        max_length=10,
                    ),
                ),
                ("reason", models.TextField(blank=True, help_text="Why it has this status.")),
                (
                    "is_history",
                    models.BooleanField(
                        default=False, help_text="It can shape opening prices, but never settles."
                    ),
                ),
                ("counted_papers", models.PositiveIntegerField(default=0)),
                ("counted_at", models.DateTimeField(blank=True, null=True)),
                (
                    "missing_ids",
                    models.PositiveIntegerField(
                        default=0, help_text="Ids in its run that no source has sent."
                    ),
                ),
                (
                    "alerted_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="When the operator was told that it is overdue.",
                        null=True,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RisingWord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        help_text="The word without case, hyphens or plurals.",
                        max_length=200,
                        unique=True,
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="word")),
                ("forms", models.JSONField(blank=True, default=list)),
                (
                    "field",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("cs", "Computer Science"),
                            ("math", "Mathematics"),
                            ("physics", "Physics"),
                            ("stat", "Statistics"),
                            ("eess", "Electrical Engineering"),
                            ("q-bio", "Quantitative Biology"),
                            ("q-fin", "Quantitative Finance"),
                            ("econ", "Economics"),
                        ],
                        max_length=10,
                    ),
                ),
                ("rank", models.PositiveIntegerField(unique=True)),
                (
                    "doubt",
                    models.FloatField(
                        help_text="Of the rises this strong or stronger, the share that are chance."
                    ),
                ),
                ("day", models.DateField(help_text="The latest listing.")),
                (
                    "listings",
                    models.PositiveSmallIntegerField(help_text="How many listings the rise spans."),
                ),
                (
                    "papers",
                    models.PositiveIntegerField(help_text="How many of their papers used it."),
                ),
                (
                    "expected",
                    models.FloatField(help_text="How many would have, at its earlier rate."),
                ),
                (
                    "rates",
                    models.JSONField(help_text="Papers in a thousand, by listing, oldest first."),
                ),
                ("related", models.JSONField(help_text="Overlapping phrases that rose with it.")),
                ("examples", models.JSONField(help_text="arXiv ids.")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Stamp",
            fields=[
                ("name", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("value", models.CharField(max_length=12)),
            ],
        ),
        migrations.CreateModel(
            name="Term",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(allow_unicode=True, max_length=100, unique=True)),
                ("name", models.CharField(max_length=100, verbose_name="word")),
                (
                    "forms",
                    models.JSONField(
                        blank=True, default=list, help_text="Other forms, such as plurals."
                    ),
                ),
                (
                    "exceptions",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="Phrases inside which it does not count.",
                    ),
                ),
                (
                    "case_sensitive",
                    models.BooleanField(default=False, help_text="For acronyms such as RAG."),
                ),
                (
                    "field",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("cs", "Computer Science"),
                            ("math", "Mathematics"),
                            ("physics", "Physics"),
                            ("stat", "Statistics"),
                            ("eess", "Electrical Engineering"),
                            ("q-bio", "Quantitative Biology"),
                            ("q-fin", "Quantitative Finance"),
                            ("econ", "Economics"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "opens_itself",
                    models.BooleanField(
                        default=False,
                        help_text="It starts trading at its first mention, without a curator.",
                    ),
                ),
                (
                    "counted_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="Empty until its past mentions have been counted.",
                        null=True,
                    ),
                ),
            ],
            options={
                "verbose_name": "word",
            },
        ),
        migrations.CreateModel(
            name="Category",
            fields=[
                ("code", models.CharField(max_length=40, primary_key=True, serialize=False)),
                (
                    "name",
                    models.CharField(help_text="The short name that readers see.", max_length=100),
                ),
                ("full_name", models.CharField(help_text="As arXiv has it.", max_length=100)),
                (
                    "group",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("cs", "Computer Science"),
                            ("math", "Mathematics"),
                            ("physics", "Physics"),
                            ("stat", "Statistics"),
                            ("eess", "Electrical Engineering"),
                            ("q-bio", "Quantitative Biology"),
                            ("q-fin", "Quantitative Finance"),
                            ("econ", "Economics"),
                        ],
                        max_length=10,
                    ),
                ),
                ("active", models.BooleanField(default=True, help_text="It takes new papers.")),
                (
                    "same_as",
                    models.ForeignKey(
                        blank=True,
                        help_text="For an alias or a closed archive: the category that its papers are filed in.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="aliases",
                        to="papers.category",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "categories",
                "ordering": ["code"],
            },
        ),
        migrations.CreateModel(
            name="PhraseCount",
            fields=[
                (
                    "listing",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="phrase_count",
                        serialize=False,
                        to="papers.listing",
                    ),
                ),
                (
                    "counted_at",
                    models.DateTimeField(
                        help_text="The listing’s own, when it was read.", null=True
                    ),
                ),
                (
                    "compared",
                    models.BooleanField(default=False, help_text="The rising words take it in."),
                ),
                ("packed", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Paper",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("arxiv_id", models.CharField(max_length=32, unique=True, verbose_name="arXiv id")),
                ("version", models.PositiveSmallIntegerField(default=1)),
                ("listed_on", models.DateField()),
                (
                    "day_source",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (1, "estimated from the time of submission"),
                            (2, "derived from the order of ids"),
                            (3, "seen in a feed"),
                        ]
                    ),
                ),
                ("withdrawn", models.BooleanField(default=False)),
                (
                    "hidden",
                    models.BooleanField(
                        default=False, help_text="Readers cannot see it; it still counts."
                    ),
                ),
                ("featured", models.BooleanField(default=False)),
                (
                    "counted",
                    models.BooleanField(
                        default=False, help_text="It is in its listing's frozen count."
                    ),
                ),
                (
                    "revision",
                    models.PositiveIntegerField(default=1, help_text="Rises with every change."),
                ),
                (
                    "typesetter",
                    models.PositiveSmallIntegerField(help_text="The version that typeset it."),
                ),
                (
                    "arrived_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="When it came as news. Empty if it came by a back-fill, an import or a look-up.",
                        null=True,
                    ),
                ),
                ("submitted_at", models.DateTimeField(blank=True, null=True)),
                ("revised_at", models.DateTimeField(blank=True, null=True)),
                ("categories", models.JSONField(help_text="Codes, the primary first.")),
                ("doi", models.TextField(blank=True, verbose_name="DOI")),
                ("journal_ref", models.TextField(blank=True, verbose_name="journal reference")),
                ("licence", models.TextField(blank=True)),
                ("title", models.TextField()),
                ("authors", models.TextField()),
                ("comments", models.TextField(blank=True)),
                (
                    "corrected_title",
                    models.TextField(blank=True, help_text="TeX to typeset in place of arXiv's."),
                ),
                (
                    "corrected_abstract",
                    models.TextField(blank=True, help_text="TeX to typeset in place of arXiv's."),
                ),
                ("title_html", models.TextField()),
                ("title_text", models.TextField()),
                ("comments_html", models.TextField(blank=True)),
                ("comments_text", models.TextField(blank=True)),
                ("abstract_html", models.TextField()),
                ("abstract_text", models.TextField()),
                ("abstract", models.TextField()),
                (
                    "counted_prose",
                    models.TextField(
                        blank=True,
                        help_text="The text that it was counted on, if that has since changed.",
                    ),
                ),
                (
                    "primary_category",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="papers.category",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Filing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("listed_on", models.DateField()),
                (
                    "category",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="filings",
                        to="papers.category",
                    ),
                ),
                (
                    "paper",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="filings",
                        to="papers.paper",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Authorship",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("name", models.TextField(help_text="As this paper spells it.")),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="authorships",
                        to="papers.author",
                    ),
                ),
                (
                    "paper",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="authorships",
                        to="papers.paper",
                    ),
                ),
            ],
            options={
                "ordering": ["paper_id", "position"],
            },
        ),
        migrations.CreateModel(
            name="SetAside",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("arxiv_id", models.CharField(blank=True, max_length=32, verbose_name="arXiv id")),
                (
                    "source",
                    models.CharField(
                        choices=[("feeds", "Atom feeds"), ("oai", "OAI-PMH")], max_length=10
                    ),
                ),
                ("reason", models.CharField(max_length=300)),
                ("seen_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "verbose_name": "set-aside record",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("arxiv_id", "source", "reason"), name="set_aside_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        help_text="The word without case, hyphens or plurals.",
                        max_length=200,
                        unique=True,
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="word")),
                ("forms", models.JSONField(blank=True, default=list)),
                (
                    "field",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("cs", "Computer Science"),
                            ("math", "Mathematics"),
                            ("physics", "Physics"),
                            ("stat", "Statistics"),
                            ("eess", "Electrical Engineering"),
                            ("q-bio", "Quantitative Biology"),
                            ("q-fin", "Quantitative Finance"),
                            ("econ", "Economics"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("from_readers", models.BooleanField(default=False)),
                ("rose_on", models.DateField(blank=True, null=True, verbose_name="last rose on")),
                ("evidence", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "term",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="papers.term",
                        verbose_name="became",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Mention",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("listed_on", models.DateField()),
                ("in_current_text", models.BooleanField(default=True)),
                ("in_counted_text", models.BooleanField(default=True)),
                (
                    "paper",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mentions",
                        to="papers.paper",
                    ),
                ),
                (
                    "term",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mentions",
                        to="papers.term",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TermCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("papers", models.PositiveIntegerField()),
                ("mentions", models.PositiveIntegerField()),
                (
                    "listing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="counts",
                        to="papers.listing",
                    ),
                ),
                (
                    "term",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="counts",
                        to="papers.term",
                    ),
                ),
            ],
            options={
                "verbose_name": "word count",
            },
        ),
        migrations.CreateModel(
            name="Vector",
            fields=[
                (
                    "paper",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="vector",
                        serialize=False,
                        to="papers.paper",
                    ),
                ),
                ("listed_on", models.DateField()),
                ("nonce", models.PositiveIntegerField(help_text="Drawn afresh at every write.")),
                ("entries", models.BinaryField()),
            ],
            options={
                "indexes": [
                    models.Index(fields=["listed_on", "paper", "nonce"], name="vectors_by_day")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(
                fields=["listed_on", "arxiv_id", "day_source", "hidden"], name="papers_by_day"
            ),
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(
                condition=models.Q(("arrived_at__isnull", False)),
                fields=["arrived_at"],
                name="papers_by_arrival",
            ),
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(
                condition=models.Q(("featured", True)), fields=["listed_on"], name="featured_papers"
            ),
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(
                condition=models.Q(("hidden", True)), fields=["listed_on"], name="hidden_papers"
            ),
        ),
        migrations.AddIndex(
            model_name="filing",
            index=models.Index(fields=["category", "listed_on", "paper"], name="filings_by_day"),
        ),
        migrations.AddConstraint(
            model_name="filing",
            constraint=models.UniqueConstraint(fields=("paper", "category"), name="filed_once"),
        ),
        migrations.AddConstraint(
            model_name="authorship",
            constraint=models.UniqueConstraint(
                fields=("paper", "position"), name="one_author_a_position"
            ),
        ),
        migrations.AddIndex(
            model_name="mention",
            index=models.Index(fields=["term", "listed_on", "paper"], name="mentions_by_day"),
        ),
        migrations.AddConstraint(
            model_name="mention",
            constraint=models.UniqueConstraint(fields=("paper", "term"), name="mentioned_once"),
        ),
        migrations.AddConstraint(
            model_name="termcount",
            constraint=models.UniqueConstraint(fields=("term", "listing"), name="counted_once"),
        ),
        migrations.AddConstraint(
            model_name="termcount",
            constraint=models.CheckConstraint(
                condition=models.Q(("mentions__lte", models.F("papers"))),
                name="mentions_within_papers",
            ),
        ),
    ]
