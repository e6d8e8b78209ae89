import pytest

from assistant.questions import Context, fitted, read
from assistant.questions.classify import LABELS
from assistant.questions.topics import TOPICS
from benchmarks import fit_reading
from records.languages import languages
from records.text.language_detection import examples
from tests.assistant.questions.cases import OMAR, cases, read_case


def best(question, context=OMAR):
    return read(question, "en", (), context).questions[0][0]


@pytest.mark.parametrize(
    ("question", "query"),
    [
        ("What is Omar working on now?", "list work current"),
        ("Какие у Омара навыки?", "list skill"),
        ("What was his first job?", "list work first"),
        ("which job did he keep the longest", "list work longest"),
        ("Where has he worked other than Kestrel Works?", "list work -“Kestrel Works”"),
        ("papers from before 2018", "list publication before 2018-01-01..2018-12-31"),
        ("Artikel seit 2021?", "list article since 2021-01-01..2021-12-31"),
        ("does he know C++ or Rhino", "has “C++” “Rhino”"),
        ("was he longer at Kestrel Works or at Brightwater?", "compare longest “Kestrel Works” “Brightwater”"),
        ("Can I book a call?", "contact"),
        ("and when was that?", "↳ when"),
    ],
)
def test_a_question_becomes_a_query(question, query):
    assert str(best(question)) == query


@pytest.mark.parametrize(
    "question",
    [
        *("the second one", "tell me more about the last one", "number 2", "the 2nd project?", "آخریش"),
        *("دومی رو بیشتر توضیح بده", "حدثني عن الثاني", "第二个呢", "दूसरे वाले के बारे में बताइए", "¿y el segundo?"),
        *("fala do último", "расскажи про второй", "und das zweite?", "parle-moi du deuxième"),
    ],
)
def test_a_position_counts_in_the_last_list(question):
    assert best(question).position in (1, -1)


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


def test_the_owners_name_is_no_evidence():
    assert best("Is Omar Haddad's roof green?").text == "Is his roof green?"


def test_a_name_that_is_also_a_word():
    will = Context(owner_names=("Will Stone",))
    assert best("Did the roof that Will built last?", will).text == "Did the roof that he built last?"


def test_floors_on_the_golden_set():
    readings = [(case, read_case(case)) for case in cases("questions")]

    def share(holds, *expected):
        verdicts = [bool(holds(case, reading)) for case, reading in readings if case["expect"] in expected]
        return sum(verdicts) / len(verdicts)

    assert share(lambda case, reading: reading.refusal or reading.suspected, "refuse") >= 0.93
    assert share(lambda case, reading: reading.refusal, "answer", "overview") <= 0.02
    assert share(lambda case, reading: reading.lang == case["lang"], "refuse", "answer", "overview", "unknown") >= 0.98


def test_the_shipped_weights_and_the_language_files_have_the_same_labels():
    assert fitted.model("questions").labels.tolist() == LABELS
    assert fitted.model("topics").labels.tolist() == list(TOPICS)
    for lang in languages():
        keys = {key for key, _ in examples(lang)} - {fit_reading.REQUIREMENT}
        assert {
            label for key in keys for follows in (True, False) for label in fit_reading.labels_of(key, follows)
        } == set(LABELS)
        assert {topic for key, _ in examples(lang, "typical_sentences") for topic in key.split()} == {*TOPICS, "none"}


def test_an_examples_brackets_give_its_words_their_roles():
    taught = fit_reading.example("list work", "> jobs in [C++] but not at [-Acme Ltd]", "en", embed=False)
    assert taught.parsed.roles.tolist() == [[0, 0], [0, 0], [1, 0], [0, 0], [0, 0], [0, 0], [1, 1], [1, 1]]
    assert {"operation:list", "kind:work", "context:follows"} < taught.labels
    with pytest.raises(ValueError, match="no such"):
        fit_reading.labels_of("list jobs", False)
