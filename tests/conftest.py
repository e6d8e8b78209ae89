import pytest
from django.db import transaction

from config import services
from content.embedding import embed_pending
from records.models import Kind, Record, Translation


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """The first test that needs the database starts the real servers, in the test run's own home."""
    with services.running():
        yield


@pytest.fixture
def write(db):
    """Save a record with one translation: `write(title="…", body="…", record={"slug": "…"})`."""

    def write(kind=Kind.ARTICLE, lang="en", record=None, embed=False, **text):
        with transaction.atomic():
            if not isinstance(record, Record):
                slug = f"page-{Record.objects.count() + 1}" if Record(kind=kind).is_document else ""
                record = Record.objects.create(**{"kind": kind, "slug": slug, "original": lang, **(record or {})})
            translation = Translation.objects.create(record=record, lang=lang, **text)
        if embed:
            embed_pending()
        return translation

    return write
