"""Configure the app: select the Celery app, and keep the curators' group after `migrate`."""

from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.module_loading import import_string

from peerrevenue.celery import app as celery_app


class PeerRevenueConfig(AppConfig):
    name = "peerrevenue"
    verbose_name = "Peer Revenue"

    def ready(self) -> None:
        celery_app.set_default()  # So that tasks queued from any thread use our broker.
        post_migrate.connect(import_string("peerrevenue.curators.keep_curator_group"), sender=self)
