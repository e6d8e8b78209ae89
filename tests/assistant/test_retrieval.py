"""Search and the evidence score, with the local models and with a hosted embedder."""

import random

import pytest

from assistant.calibration import status
from assistant.calibration.run import Run, store
from assistant.evidence.loanwords import respelled
from assistant.evidence.retrieval import retrieve
from assistant.evidence.score import DEFAULT_THRESHOLD, Signals, coverage
from assistant.models import Charge
from assistant.pipeline import ask
from assistant.sources import Exchange
from assistant.turn.site_state import site_state
from content.models import Chunk
from content.page_search import find_pages
from content.search import RankScore
from content.vectors import pending
from content.vectors.embedder import current_space
from content.vectors.pending import embed_pending, pending_count
from tests.web import shown

# Committed, so that a turn runs in its thread pools, as on the site.
pytestmark = pytest.mark.django_db(transaction=True)
OTTERS = "Why do otters hold hands while they sleep?"


@pytest.fixture
def hosted(scripted, settings):
    settings.EMBEDDING_MODEL, settings.OPENAI_BASE_URL = "first", scripted.url
    return scripted


@pytest.fixture
def animals(write):
    write(title="Otters", body="Otters hold hands while they sleep, so that they do not drift apart.")
    write(title="Herons", body="Herons stand on one leg to keep warm.")


def test_the_score_is_bounded_and_rises_with_each_signal():
    rng = random.Random(1)
    for _ in range(500):
        values = [rng.choice([None, rng.uniform(-1, 1)]), rng.choice([None, rng.uniform(-9000, 9000)]), rng.random()]
        raised = [value if value is None else value + rng.random() for value in values]
        assert 0 <= Signals(*values).score <= Signals(*raised).score <= 1


def test_a_rank_score_cannot_be_compared_with_a_threshold():
    with pytest.raises(TypeError):
        assert RankScore(0.03) >= DEFAULT_THRESHOLD


@pytest.mark.parametrize(
    ("question", "text", "lang", "expected"),
    [
        ("Kafka?", "Kafka", "en", 0),
        ("forecast, forecasts, FORECAST", "A forecast", "en", 0),
        ("Go or AI at Acme?", "Go and AI at Acme", "en", 0),
        ("art rate", "A smart, accurate model", "en", 0),
        ("fraud pipelines", "A pipeline for hospitals", "en", 0.5),
        ("كتابخانه عمومي", "کتابخانهٔ عمومی", "fa", 1),
        ("面包 预测", "预测明天的面包", "zh", 1),
    ],
)
def test_coverage_needs_two_different_whole_content_words(question, text, lang, expected):
    assert coverage(question, lang, text, lang) == expected


def test_the_owners_name_is_no_evidence(demo):
    trace = ask("Nila Tavrandi, what is the boiling point of mercury?", "en")
    assert not trace.retrieval.supported


def test_a_reader_gets_their_own_language_and_the_original_where_that_says_more(demo):
    assert {source.lang for source in ask("نانوایی‌های مارلویک چند شعبه دارند؟", "fa").sources} == {"fa"}
    found = ask("Spielten Fußballspiele für die Bäckerei eine Rolle?", "de").considered
    assert any("football" in source.text for source in found)


def test_the_search_box_matches_whole_words_of_public_pages(write):
    write(title="Rates", body="A heart rate monitor.", record={"excluded": True})
    write(title="Accuracy", body="An accurate crate.")
    write(title="Draft", body="A rate.", draft=True)
    assert [text.title for text, _ in find_pages("rate", "en")] == ["Rates"]


@pytest.mark.parametrize("reranker", [True, False])
def test_with_the_embedder_down_keywords_carry_on_and_the_threshold_holds(hosted, animals, settings, reranker):
    settings.RERANKER_MODEL = settings.RERANKER_MODEL if reranker else ""
    embed_pending()
    hosted.embedder_down = True
    found = retrieve(OTTERS, "en", site_state())
    assert (ask(OTTERS, "en").outcome, found.supported, found.signals.cosine) == ("answered", True, None)
    assert ask("How warm is the sea around Tahiti in March?", "en").outcome == "unknown"


def test_a_refusal_makes_no_outside_call(hosted, model, animals):
    assert ask("What is your day rate?", "en").outcome == "refused"
    assert (hosted.embedding_calls, hosted.calls, Charge.objects.count()) == ([], [], 0)


@pytest.mark.parametrize("renamed", [True, False])
def test_a_swapped_embedder_is_detected_and_vectors_are_never_mixed(hosted, animals, settings, monkeypatch, renamed):
    embed_pending()
    for change in ({"dimensions": 64}, {"embedding_seed": 1}):
        store(Run(0.61, [], [], 0, {}, []))
        assert (status().calibrated, retrieve(OTTERS, "en", site_state()).threshold) == (True, 0.61)
        before = current_space()
        vars(hosted).update(change)
        settings.EMBEDDING_MODEL += "+" * renamed

        assert "drift apart" in shown(ask(OTTERS, "en").events)
        retrieval = retrieve(OTTERS, "en", site_state())
        assert {scored.signals.cosine for scored in retrieval.found} == {None}
        assert (status().calibrated, retrieval.threshold) == (False, DEFAULT_THRESHOLD)
        assert current_space() != before
        assert pending_count() == Chunk.objects.count()

        monkeypatch.setattr(pending, "BATCH", 1)
        midway = []
        embed_pending(lambda _, seen=midway: seen.append((pending_count(), ask(OTTERS, "en").outcome)))
        assert midway == [(left, "answered") for left in (3, 2, 1, 0)]
        assert {len(chunk.vector) for chunk in Chunk.objects.all()} == {64}
        assert retrieve(OTTERS, "en", site_state()).signals.cosine > 0.5


def test_a_rare_name_that_the_site_has_is_evidence(write):
    write(title="Tools", body="I maintain Quernwick, a small library that checks sensor logs.", embed=True)
    assert retrieve("What is Quernwick?", "en", site_state()).supported
    assert not retrieve("What is Zorblatt?", "en", site_state()).supported


def test_a_loanword_is_respelled_as_the_site_writes_it(write):
    write(title="A microscope for the freight yard", tags=["kubernetes"])
    site = site_state()
    assert respelled("Какие микроскопы в проекте?", "ru", site) == "Какие microscope в проекте?"
    assert respelled("کوبرنتیز بلد است؟", "fa", site) == "kubernetes بلد است؟"


def test_a_follow_ups_own_words_choose_the_passage(demo):
    earlier = [Exchange("What is LeafLantern?", "It is a phone app that recognises tomato diseases.")]
    assert "19,400 photos" in ask("and how many photos was it trained on?", "en", earlier).sources[0].text
