"""A program that follows the user docs keeps working."""

from config import folders
from config.celery import app

SOURCE = [
    path for app in ("assistant", "config", "content", "records") for path in (folders.PROJECT / app).rglob("*.py")
]
DJANGO_ASKS_FOR = {"__init__", "__main__", "admin", "apps", "forms", "models", "tasks", "urls", "views"}


def test_no_two_modules_share_a_name():
    names = [path.stem for path in SOURCE if path.stem not in DJANGO_ASKS_FOR and path.parent.name != "migrations"]
    assert sorted({name for name in names if names.count(name) > 1}) == []


def test_queued_tasks_keep_their_names():
    app.loader.import_default_modules()
    assert app.tasks.keys() >= {
        *("content.tasks.embed", "content.tasks.index_vectors", "records.tasks.mail_messages"),
        *("assistant.tasks.heartbeat", "assistant.tasks.warn_owner", "assistant.tasks.expire_conversations"),
    }
