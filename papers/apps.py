"""Configure the app: after `migrate`, add the shipped data and rebuild outdated indexes."""

from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.module_loading import import_string


class PapersConfig(AppConfig):
    name = "papers"

    def ready(self) -> None:
        post_migrate.connect(
            import_string("papers.storing.initial_data.add_shipped_data"), sender=self
        )
        post_migrate.connect(import_string("papers.search.refresh_index"), sender=self)
        refresh_vectors = import_string("papers.similarity.storage.refresh_vectors")
        post_migrate.connect(refresh_vectors, sender=self)
