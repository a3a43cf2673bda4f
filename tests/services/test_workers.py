import pytest
from celery import Celery
from django.conf import settings

from peerrevenue.ops.queues import Sweep
from tests.services.deployment import Deployment
from tests.services.servers import free_port, wait_until

pytestmark = pytest.mark.slow


def test_beat_and_workers_fetch_a_listing_settle_it_and_mail_it(
    tmp_path, postgresql_url, redis_url
):
    with Deployment(tmp_path, postgresql_url, redis_url) as site:
        site.prepare(readers=1, papers=10)
        ids = site.next_listing(papers=10)
        processes = [site.start_web(), site.start_worker("fetch,settle,default"), site.start_beat()]
        wait_until(site.has_settled, "the settlement")
        assert site.mail.messages == [], "Only the mail queue's worker sends mail."

        processes.append(site.start_worker("mail"))
        [digest] = wait_until(lambda: site.mail.messages, "the digest")
        assert digest["To"] == "reader0@example.org"
        assert all(arxiv_id in digest.get_body("plain").get_content() for arxiv_id in ids)
        health = site.get("/healthz?strict").json()
        assert (health["status"], health["last_listing"]["day"]) == ("ok", str(site.day))
        assert None not in health["queue"]["idle_seconds"].values()
        assert "The books agree" in site.run("audit")

        # A worker that is told to stop does so even while arXiv keeps it waiting.
        site.arxiv.fail("hang")
        site.arxiv.requests.clear()
        site.next_listing()
        wait_until(lambda: site.arxiv.requests, "the next fetch")
        for process in processes:
            assert process.stop() == 0
            assert "Traceback" not in process.output


def test_queueing_a_task_without_redis_gives_up_quietly(caplog):
    app = Celery(task_cls=Sweep, set_as_current=False)
    app.conf.broker_url = f"redis://127.0.0.1:{free_port()}/0"
    app.conf.broker_transport_options = settings.CELERY_BROKER_TRANSPORT_OPTIONS
    app.conf.task_publish_retry_policy = settings.CELERY_TASK_PUBLISH_RETRY_POLICY
    assert app.task(free_port, name="sweep", shared=False).delay() is None
    assert "sweep must wait for its next turn" in caplog.text
