from types import SimpleNamespace

import pytest
from django.db import connection

from assistant import diagnosis


@pytest.mark.parametrize(("megabytes", "level"), [(3, "failed"), (500, "warning"), (5000, "ok")])
def test_a_full_disk_fails(monkeypatch, megabytes, level):
    monkeypatch.setattr(diagnosis.shutil, "disk_usage", lambda place: SimpleNamespace(free=megabytes * 10**6))
    assert diagnosis._disk().level == level


def test_the_installed_pgvector_counts_and_not_the_available_one(db):
    assert diagnosis._database().level == "ok"
    with connection.cursor() as cursor:
        cursor.execute("UPDATE pg_extension SET extversion = '0.7.4' WHERE extname = 'vector'")
    finding = diagnosis._database()
    assert (finding.level, "ALTER EXTENSION vector UPDATE" in finding.mend) == ("failed", True)


def test_a_model_that_is_ending_and_a_list_that_is_refused_are_warnings(model, settings):
    assert diagnosis._model_server().level == "ok"
    model.listed = {"shutdown_date": "2027-01-14"}
    finding = diagnosis._model_server()
    assert (finding.level, finding.text) == ("warning", "scripted shuts down on 2027-01-14.")
    settings.OPENAI_API_KEY = "sk-may-only-answer"
    assert diagnosis._model_server().level == "warning"
