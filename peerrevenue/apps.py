from django.apps import AppConfig

from peerrevenue.celery import app as celery_app


class PeerRevenueConfig(AppConfig):
    name = "peerrevenue"
    verbose_name = "Peer Revenue"

    def ready(self) -> None:
        celery_app.set_default()  # So that tasks queued from any thread use our broker.
