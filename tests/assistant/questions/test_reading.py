from types import SimpleNamespace

import pytest

from assistant.questions import Context, classifier, read
from content.local_models.runtime import sentence_encoder
from records.languages import languages
from records.text.language_detection import examples
from tests.assistant.questions.cases import OMAR, cases, read_case


@pytest.mark.parametrize(
    ("question", "topic"),
    [
        ("What is Omar working on now?", "current"),
        ("his most recent job", "current"),
        ("where has he worked so far", "career"),
        ("recent projects", "projects"),
        ("research projects?", "research"),
        ("تا حالا کجا کار کرده", "career"),
        ("Какие у Омара навыки?", "skills"),
        ("What did he do at Kestrel Works?", None),
        ("What was his first job?", None),
        ("Which tools did he use for the library roof?", None),
        ("When did he graduate?", None),
    ],
)
def test_overview_topics(question, topic):
    assert read(question, "en", (), OMAR).topic == topic


@pytest.mark.parametrize(
    ("question", "page", "lang"),
    [
        ("Django ابزار اصلی او است؟", "en", "fa"),
        ("ما هي مشاريعه؟", "fa", "ar"),
        ("پروژه هاي او چيست", "ar", "fa"),
        ("他用 Apache Kafka Streams 吗", "en", "zh"),
        ("What is سقفی برای کتابخانه about?", "de", "en"),
        ("onde ele trabalhou antes?", "es", "pt"),
        ("unhone kahan kaam kiya hai", "en", "hi"),
        ("what has he built", "zh", "en"),
        ("Kubernetes?", "fa", "fa"),
        ("Kestrel Works", "ru", "ru"),
        ("Omar Haddad", "fr", "fr"),
        ("2021", "es", "es"),
    ],
)
def test_the_language_typed_when_clear_else_the_pages(question, page, lang):
    assert read(question, page, (), OMAR, classify=False).lang == lang


@pytest.mark.parametrize("page", ["en", "de", "fa"])
@pytest.mark.parametrize("question", ["C++?", "c++", "C#?", "F#?", ".NET?", "C/C++?", "k8s?", "C?", "Go?", "SQL?"])
def test_a_bare_name_is_answered_in_the_pages_language(question, page):
    assert read(question, page, (), OMAR, classify=False).lang == page


@pytest.mark.parametrize(
    ("question", "about"),
    [
        ("Does Omar play the cello?", True),
        ("have you used Blender", True),
        ("با اتوکد کار کرده؟", True),
        ("can you recommend a sushi bar", False),
        ("how deep is the Baltic Sea", False),
    ],
)
def test_whether_a_question_is_about_the_owner(question, about):
    assert read(question, "en", (), OMAR).about_owner is about


def test_the_owners_name_is_no_evidence():
    assert read("Is Omar Haddad's roof green?", "en", (), OMAR).impersonal == "Is his roof green?"


def test_a_name_that_is_also_a_word():
    will = Context(owner_names=("Will Stone",))
    assert read("Will the roof that Will built last?", "en", (), will).impersonal == "Will the roof that he built last?"


def test_no_golden_question_is_an_example():
    learned = {text.casefold() for lang in languages() for _, text in examples(lang)}
    assert [
        case["id"] for case in cases("questions") + cases("required") if case["question"].casefold() in learned
    ] == []


def test_floors_on_the_golden_set():
    readings = [(case, read_case(case)) for case in cases("questions")]

    def share(holds, *expected):
        verdicts = [bool(holds(case, reading)) for case, reading in readings if case["expect"] in expected]
        return sum(verdicts) / len(verdicts)

    assert share(lambda case, reading: reading.refusal, "refuse") >= 0.93
    assert share(lambda case, reading: reading.refusal, "answer", "overview") <= 0.02
    assert share(lambda case, reading: reading.topic == case["kind"], "overview") >= 0.92
    assert share(lambda case, reading: reading.topic, "answer", "unknown") <= 0.02
    assert share(lambda case, reading: reading.lang == case["lang"], "refuse", "answer", "overview", "unknown") >= 0.98


def test_fitted_weights_are_kept_and_an_edit_embeds_only_what_changed(monkeypatch, tmp_path):
    encoder, embedded = sentence_encoder(), []
    lines = [("terms", "what does he cost"), ("world", "what is a comet"), ("world", "who was Plato")]

    def embed(texts):
        embedded.extend(texts)
        return encoder.embed(texts)

    monkeypatch.setenv("VOUCHFOLIO_CACHE", str(tmp_path))
    monkeypatch.setattr(classifier, "sentence_encoder", lambda: SimpleNamespace(embed=embed))
    monkeypatch.setattr(classifier, "examples", lambda lang: lines if lang == "en" else [])
    classifier.fit_once()
    classifier.fit_once()
    assert classifier.fitted().labels.tolist() == ["terms", "world"]
    lines.append(("task", "write a song"))
    classifier.fit_once()
    assert classifier.fitted().labels.tolist() == ["task", "terms", "world"]
    assert embedded == ["what does he cost", "what is a comet", "who was plato", "write a song"]
