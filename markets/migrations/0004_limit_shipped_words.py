"""Limit the shipped words that have several senses to their fields, unless they were traded."""

from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps

# Fields, and the slugs of the words that are limited to them.
SENSES = {
    "cs stat eess": "alignment attention diffusion distillation prompt quantization transformer",
    "cs eess": "embodied memory",
    "cs": "retrieval vulnerability",
    "cs math": "chromatic elliptic lattice prime ramsey",
    "math": "knot rigidity",
    "math physics": "subgroup gravity",
    "physics": "entanglement fission halo holography inflation standard-model",
    "stat q-fin econ": "bootstrap",
    "cs stat eess q-bio q-fin econ": "causal",
    "cs q-bio": "evolution",
    "q-bio": "neuron",
    "math stat q-fin econ": "portfolio volatility",
}


def limit_words(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    alias = schema_editor.connection.alias
    terms = apps.get_model("papers", "Term").objects.using(alias)
    untraded = terms.exclude(stocks__traded=True).exclude(orders__status="queued")
    for fields, slugs in SENSES.items():
        # Uncounted words are counted again in the background, and then opened afresh.
        untraded.filter(slug__in=slugs.split()).update(only_in=fields.split(), counted_at=None)


class Migration(migrations.Migration):
    dependencies = [
        ("markets", "0003_floor_under_the_pull"),
        ("papers", "0005_words_limited_to_fields"),
    ]

    operations = [migrations.RunPython(limit_words, migrations.RunPython.noop)]
