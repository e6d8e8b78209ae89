import threading

import numpy as np
import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from benchmarks.synthetic import Library
from content import tasks
from content.models import Chunk
from content.search import EACH_LIST, _scope, assistant_scope, fuse, search
from content.vectors.hnsw import APPROXIMATE_FROM, build_vector_index, has_vector_index, vector_index_name
from records.models import Translation
from records.revision import revision
from tests.web import wait_for

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def library(settings):
    settings.EMBEDDING_MODEL = "synthetic"
    library = Library()
    library.grow(3000)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE content_chunk")
    yield library
    with connection.cursor() as cursor:
        cursor.execute(f"DROP INDEX IF EXISTS {vector_index_name(library.space)}")


def ids(hits):
    return [hit.chunk.pk for hit in hits]


def test_the_index_finds_what_an_exact_scan_finds(library, write):
    tasks.index_vectors()
    scope, found = assistant_scope(revision(), "en"), 0
    for vector in library.vectors(20):
        asked = ("", "en", scope, (library.space, vector), EACH_LIST)
        found += len({*ids(fuse(*asked))} & {*ids(fuse(*asked, exact=True))})
    assert found >= 0.95 * 20 * EACH_LIST
    with CaptureQueriesContext(connection) as queries:
        fuse(*asked)
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off")  # at this size either plan is cheap
        cursor.execute(f"EXPLAIN {queries[-1]['sql']}")
        assert vector_index_name(library.space) in str(cursor.fetchall())

    # A few Persian chunks, all further from the question than thousands of English ones.
    for number in range(10):
        text = write(lang="fa", title=f"یادداشت {number}")
        text.chunks.update(space=library.space, vector=-vector * (1 - number / 20))
    persian = _scope(Translation.objects.filter(lang="fa"), "fa")
    exact = ids(fuse("", "fa", persian, (library.space, vector), 8, exact=True))
    assert len(exact) == 8
    for size in (persian.size, APPROXIMATE_FROM):  # the second is large enough to try the index
        assert ids(search("", "fa", type(persian)(persian.texts, size), (library.space, vector), 8)) == exact


def test_an_editor_saves_while_the_index_is_built(library, write):
    def build():
        build_vector_index(library.space)
        connection.close()

    def waiting():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_stat_clear_snapshot()")
            cursor.execute("SELECT FROM pg_stat_progress_create_index WHERE phase LIKE 'waiting for writers%%'")
            return cursor.rowcount

    def save():
        Chunk.objects.filter(pk=Chunk.objects.order_by("pk").first().pk).update(section="Edited")
        connection.close()

    builder, editor = threading.Thread(target=build), threading.Thread(target=save)
    with transaction.atomic():  # holds the build back, so that it is surely under way
        Chunk.objects.filter(pk=Chunk.objects.order_by("pk").last().pk).update(vector=np.ones(384))
        builder.start()
        wait_for(waiting)
        editor.start()
        editor.join(20)
        assert Chunk.objects.filter(section="Edited").exists()
        assert not has_vector_index(library.space)
    builder.join()
    assert has_vector_index(library.space)

    with connection.cursor() as cursor:  # as a crash during the build leaves it
        name = vector_index_name(library.space)
        cursor.execute("UPDATE pg_index SET indisvalid = false WHERE indexrelid = %s::regclass", [name])
    tasks.index_vectors()
    assert has_vector_index(library.space)


def test_a_text_hidden_since_the_scope_was_read_is_not_found(write):
    text = write(title="Puffins")
    scope = assistant_scope(revision(), "en")
    assert [hit.chunk.translation for hit in search("puffins", "en", scope, None, 8)] == [text]
    type(text.record).objects.update(excluded=True)
    write(title="More puffins")
    assert search("puffins", "en", scope, None, 8) == []


def test_a_hosted_models_vector_stays_in_its_row(write):
    write(title="Puffins").chunks.update(vector=np.random.default_rng(1).normal(size=1536))
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_column_toast_chunk_id(vector) FROM content_chunk")
        assert cursor.fetchall() == [(None,)]


@pytest.mark.parametrize("hiding", [{"draft": True}, {"publish_at": "2999-01-01T00:00Z"}])
def test_a_hidden_text_takes_no_place_among_the_results(write, hiding):
    best, other = write(title="Puffins, puffins"), write(title="Terns, gulls, auks and puffins")
    scope = assistant_scope(revision(), "en")
    assert [hit.chunk.translation for hit in fuse("puffins", "en", scope, None, 1)] == [best]
    Translation.objects.filter(pk=best.pk).update(**hiding)  # no signal, so its chunks stay
    assert [hit.chunk.translation for hit in fuse("puffins", "en", scope, None, 1)] == [other]


def test_a_hit_brings_all_that_a_passage_needs_of_its_chunk(write):
    write(title="Ledgers", body="| Year | Ledgers |\n| --- | --- |\n| 2020 | 3 |")
    hits = search("ledgers", "en", assistant_scope(revision(), "en"), None, 8)
    assert hits
    assert all("header" not in hit.chunk.get_deferred_fields() for hit in hits)
