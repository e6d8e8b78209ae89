import pytest
from django.db import transaction

from config import celery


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
