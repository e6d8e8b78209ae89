import pytest

from assistant import diagnosis
from assistant.evidence.retrieval import retrieve
from assistant.turn.site_state import site_state
from content import tasks
from content.models import Chunk
from content.vectors.pending import embed_pending, pending_count


@pytest.fixture
def hosted(model, settings, monkeypatch):
    settings.EMBEDDING_MODEL = "scripted"
    monkeypatch.setattr(tasks, "pause", tasks.Pause())
    return model


def test_a_text_that_the_embedder_rejects_is_set_aside_and_blocks_no_other(hosted, write):
    for number in range(40):
        write(title="Cormorants" if number == 3 else f"Gannet {number}")
    hosted.rejects = lambda text: "Cormorants" in text
    embed_pending()
    assert [chunk.translation.title for chunk in Chunk.objects.filter(vector=None)] == ["Cormorants"]
    assert not pending_count()
    assert "“Cormorants”" in diagnosis._index().text

    calls = len(hosted.embedding_calls)
    tasks.embed()
    assert len(hosted.embedding_calls) == calls < 25


def test_an_embedder_that_answers_badly_is_left_alone_for_longer_each_time(hosted, write):
    write(title="Gannets")
    good, hosted.vector = hosted.vector, lambda text: []
    for _ in range(5):
        tasks.embed()
    assert len(hosted.embedding_calls) == 2  # the batch, and the probe alone
    assert not Chunk.objects.exclude(set_aside_until=None).exists()

    tasks.pause.until = 0
    tasks.embed()
    assert tasks.pause.seconds == 2 * tasks.FIRST_PAUSE
    hosted.vector, tasks.pause.until = good, 0
    tasks.embed()
    assert (pending_count(), tasks.pause.seconds) == (0, 0)


def test_prefixes_are_sent_and_other_prefixes_make_another_space(hosted, write, settings):
    settings.CHAT_MODEL = ""
    write(title="Gannets", body="Gannets dive from thirty metres.", embed=True)
    for query, passage in [("search_query:", "search_document:"), ("query:", "search_document:")]:
        settings.EMBEDDING_QUERY_PREFIX, settings.EMBEDDING_PASSAGE_PREFIX = query, passage
        assert pending_count() == 2
        embed_pending()
        assert all(text.startswith(f"{passage} Gannets") for text in hosted.embedding_calls[-1].body["input"][:-1])
        retrieve("How do gannets dive?", "en", site_state())
        assert hosted.embedding_calls[-1].body["input"][0] == f"{query} How do gannets dive?"
