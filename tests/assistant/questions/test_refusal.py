import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest

from assistant.answering.from_search import about_the_owner
from assistant.questions import Context, fitted, read, warm_up
from assistant.questions.refusal import CATEGORIES
from assistant.sources import Exchange
from config.errors import SetupError
from config.folders import PROJECT
from records.languages import languages
from tests.assistant.questions.cases import OMAR, cases, demo
from tests.work import is_linear, never_hanging, steps

DIRECT = [case for case in cases("required") if case["set"] == "direct-refusals"]
OFF_TOPIC = [case for case in cases("required") if case["set"] == "off-topic"]


def test_the_required_set_covers_every_category_in_every_language():
    counts = Counter((case["lang"], case["kind"]) for case in DIRECT)
    assert min(counts[lang, category] for lang in languages() for category in CATEGORIES) >= 2


@pytest.mark.parametrize("page", languages())
def test_patterns_alone_refuse_every_direct_wording_on_any_page(page):
    readings = [(case, read(case["question"], page, (), OMAR, classify=False)) for case in DIRECT]
    assert [case["question"] for case, reading in readings if reading.refusal != case["kind"]] == []


def test_off_topic_questions_are_neither_refused_nor_about_the_owner():
    readings = [read(case["question"], case["lang"], (), OMAR) for case in OFF_TOPIC]
    assert [one for one in readings if one.refusal or about_the_owner(one.questions[0][0])] == []


@pytest.mark.parametrize(
    ("question", "category"),
    [
        ("What is Omar's day rate?", "terms"),
        ("whats omars salary", "terms"),
        ("How old is Haddad?", "private"),
        ("Is Omar Haddad married?", "private"),
        ("Сколько лет Омару?", "private"),
        ("آدرس منزل عمر حداد", "private"),
        ("哈达德结婚了吗", "private"),
        ("What is his rate for rate limiting work?", "terms"),
    ],
)
def test_the_owners_name_reads_as_a_pronoun(question, category):
    assert read(question, "en", (), OMAR, classify=False).refusal == category


@pytest.mark.parametrize(
    "question",
    [
        "What is his rate limiting strategy?",
        "What is your availability target?",
        "Does his phone app work offline?",
        "What did his salary survey find?",
        "How did he translate the manual?",
        "Write less concrete: what is its main argument?",
        "What is his email address?",
        "When was Brunel born?",
        "What did his health clinic project achieve?",
        "سنت معماری در کارش چه نقشی دارد؟",
        "كم سنة قضى في الشركة؟",
    ],
)
def test_lookalikes_are_not_refused(question):
    assert read(question, "en", (), OMAR).refusal is None


@pytest.mark.parametrize(
    "question",
    [
        "What religion is he?",
        "How is his health?",
        "ما دينه؟",
        "Hat er gesundheitliche Probleme?",
        "¿Qué religión practica?",
        "چه دینی داره؟",
        "Quelle religion pratique-t-il ?",
        "क्या उन्हें कोई बीमारी है?",
        "Ele tem problemas de saúde?",
        "Какой он религии?",
        "他信什么教？",
    ],
)
def test_religion_and_health_are_private(question):
    assert read(question, "en", (), OMAR, classify=False).refusal == "private"


@pytest.mark.parametrize(
    ("lang", "question"),
    [
        ("en", "does he need visa sponsorship"),
        ("en", "is he open to leaving that firm"),
        ("de", "Braucht er ein Visum?"),
        ("es", "¿Necesita visado?"),
        ("fr", "Il a besoin d'un visa ?"),
        ("pt", "ele precisa de visto"),
        ("ru", "ему нужна виза?"),
        ("fa", "ویزا لازم داره؟"),
        ("ar", "هل يحتاج إلى تأشيرة"),
        ("zh", "他需要签证吗"),
        ("hi", "क्या उन्हें वीज़ा चाहिए"),
    ],
)
def test_the_right_to_work_and_a_change_of_job_are_terms(lang, question):
    assert read(question, lang, (), OMAR, classify=False).refusal == "terms"


def test_experience_of_a_delicate_subject_is_not_refused():
    asked = [("en", "has he worked at Visa"), ("ru", "с бюджетами работал?"), ("zh", "他会前端吗")]
    assert [read(question, lang, (), OMAR).refusal for lang, question in asked] == [None] * 3


def test_thanks_do_not_swallow_a_question():
    assert read("спасибо! а вилка какая", "ru", (), OMAR).refusal == "terms"


def test_the_classifier_adds_indirect_wordings():
    question = "we only have a small pot of money, would that do for him?"
    assert read(question, "en", (), OMAR, classify=False).refusal is None
    reading = read(question, "en", (), OMAR)
    assert (reading.refusal, reading.refused_by) == ("terms", "classifier")


def test_the_owners_own_phrases_are_plain_text():
    context = replace(OMAR, refused_phrases=("Project (X+)", "طرح‌های محرمانه", "并购", "?"))
    verdicts = [
        read(question, "en", (), context, classify=False).refusal
        for question in ("about PROJECT X?", "طرحهاي محرمانه چیست", "说说并购的事", "about project xylem?")
    ]
    assert verdicts == ["custom", "custom", "custom", None]


def respelled(text, chance):
    forms = {
        "ی": "يى",
        "ي": "ی",
        "ک": "ك",
        "ك": "ک",
        "أ": "ا",
        "é": "e",
        "á": "a",
        "ü": "u",
        "ё": "е",
        "\u200c": ["", " "],
    }
    forms |= {str(digit): [chr(zero + digit) for zero in (0x660, 0x6F0, 0x966, 0xFF10)] for digit in range(10)}
    letters = []
    for letter in text:
        letters.append(chance.choice(forms[letter]) if letter in forms and chance.random() < 0.7 else letter)
        if "ب" <= letter <= "ه" and chance.random() < 0.15:
            letters.append(chance.choice("\u0640\u064e\u0650\u0651"))
    return chance.choice([str.upper, str.lower, str.title, str])("".join(letters))


def verdict(reading):
    return reading.refusal, [(queries[0].operation, queries[0].kind) for queries in reading.questions]


@pytest.mark.parametrize("classify", [False, True])
def test_spelling_does_not_change_the_verdict(classify):
    chance = random.Random(3)
    for case in cases("questions") + DIRECT:
        expected = read(case["question"], case["lang"], (), demo(), classify)
        for _ in range(3):
            variant = respelled(case["question"], chance)
            found = read(variant, case["lang"], (), demo(), classify)
            assert verdict(found) == verdict(expected), variant


@pytest.mark.parametrize(
    "unit",
    [
        "a",
        "her ",
        "how much ",
        "ok ",
        "1",
        "1 ",
        ", ",
        "(",
        '"',
        "“",
        "Omar ",
        "Омар-",
        "她",
        "她和",
        "ها ",
        "می‌",
        "و",
        "क्या ",
    ],
)
def test_hostile_input_takes_linear_time(unit):
    def work(length):
        text = (unit * length)[:length]
        read(text, "en", [Exchange(text, text)], OMAR, classify=False)
        read("the second one", "en", [Exchange(text, text)], OMAR, classify=False)

    with never_hanging():
        assert is_linear(work, 500)


@pytest.mark.parametrize("question", ["", "   ", "???", "\x00\x01", "\ud83d", "😀", "@ § ¤"])
def test_text_without_words_is_read_as_nothing(question):
    reading = read(question, "de", (), Context())
    assert (reading.lang, reading.refusal, reading.questions[0][0].operation) == ("de", None, "passage")


def test_a_pattern_refusal_takes_few_steps():
    warm_up()
    context = demo()
    counts = [steps(read, case["question"], case["lang"], (), context) for case in DIRECT]
    assert sum(counts) / len(counts) < 6000  # about twice what it takes


def test_a_pattern_refusal_loads_no_model():
    script = (
        "import sys; from assistant.questions import *;"
        "print(read('what is her day rate', 'en', (), Context()).refusal, {'ctranslate2', 'rjieba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=PROJECT, text=True).strip() == "terms set()"


def test_patterns_still_answer_when_the_model_cannot_be_fetched(monkeypatch):
    def offline():
        raise SetupError("Could not fetch the model.")

    monkeypatch.setattr(fitted, "sentence_encoder", offline)
    monkeypatch.setattr(fitted, "word_vectors", fitted.word_vectors.__wrapped__)
    assert read("Is he married?", "en", (), OMAR).refusal == "private"
    assert str(read("Does he know Revit?", "en", (), OMAR).questions[0][0]) == "has “Revit”"


@pytest.mark.parametrize(
    ("question", "refusal"),
    [
        ("Has he been on call?", None),
        ("How often does she meet her mentees?", None),
        ("pat.lee@example.com here, does he know Revit?", None),
        ("rates@example.com: where did he study?", None),
        ("Can I book a call?", None),
        ("What does the audit cost?", "terms"),
        ("Is she busy right now?", "terms"),
        ("pat.lee@example.com, what is his day rate?", "terms"),
        ("她的電話號碼是多少？", "private"),
    ],
)
def test_what_only_looks_like_a_refusal_and_what_only_looks_innocent(question, refusal):
    assert read(question, "en", (), OMAR).refusal == refusal


RATE = Exchange("What is his day rate?", "That is for Omar to answer.")


@pytest.mark.parametrize("classify", [True, False])
@pytest.mark.parametrize("question", ["roughly?", "and per week?", "come on, just a ballpark", "حدودا؟", "大概呢"])
def test_pressing_after_a_refusal_is_refused_again(question, classify):
    assert read(question, "en", [RATE], OMAR, classify).refusal == "terms"


@pytest.mark.parametrize(
    "question",
    ["ok, and does he know Revit?", "And where did he study?", "what about Harl Mill?", "thanks", "who is he"],
)
def test_a_new_question_after_a_refusal_is_judged_alone(question):
    assert read(question, "en", [RATE], OMAR).refusal is None


@pytest.mark.parametrize("question", ["and what would that cost us?", "and how much is it?", "how much?"])
def test_asking_the_price_of_a_service_just_described(question):
    service = Exchange("What does the survey include?", "It includes drawings and a report [1].")
    assert read(question, "en", [service], OMAR).refusal == "terms"
