import pytest
from django.db import transaction

from config import celery
from config.server_urls import redis_client


def test_each_commit_sends_a_task_once_and_a_rollback_sends_none(transactional_db, monkeypatch):
    sent = []
    monkeypatch.setattr(celery, "send", sent.append)
    with pytest.raises(KeyError), transaction.atomic():
        celery.nudge("embed")
        raise KeyError
    assert sent == []
    with transaction.atomic():
        for task in ("embed", "mail", "embed"):
            celery.nudge(task)
    celery.nudge("embed")
    assert sent == ["embed", "mail", "embed"]


def test_a_shared_redis_holds_only_keys_of_our_own(db, settings):
    redis = redis_client(settings.REDIS_URL)
    redis.flushall()
    celery.send("content.tasks.embed")
    assert redis.llen("vouchfolio:vouchfolio") == 1
    assert all(key.startswith(b"vouchfolio:") for key in redis.scan_iter())
    redis.flushall()
