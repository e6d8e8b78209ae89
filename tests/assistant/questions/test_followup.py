import pytest

from assistant.questions import read
from assistant.sources import Exchange
from tests.assistant.questions.cases import OMAR

LIST = Exchange("What projects has he done?", "He made A roof for the library [1], then Converting Harl Mill [2].")
MILL = Exchange("What did he do at Harl Mill?", "He turned the mill into twelve flats [1].")
RATE = Exchange("What is his day rate?", "That is for Omar to answer.")


def ask(question, *history, classify=True):
    return read(question, "en", history, OMAR, classify)


@pytest.mark.parametrize(
    "question",
    [
        "And when was that?",
        "how long did it take",
        "which tools did he use?",
        "how many people did he lead",
        "how big are the flats",
        "who was the client",
        "what did he do there",
        "why?",
        "چقدر طول کشید؟",
        "چند نفر روش کار کردن",
        "وكم استغرق ذلك؟",
        "كم كان عدد العمال",
        "那是哪一年？",
        "用了什么材料",
        "उसमें कितना समय लगा",
        "¿y cuántos obreros hubo?",
        "e quanto tempo durou a obra",
        "а сколько там этажей?",
        "wie lange hat der Umbau gedauert",
        "ça a duré combien de temps ?",
    ],
)
def test_a_dependent_question_is_joined_to_the_one_before(question):
    reading = ask(question, MILL)
    assert (reading.follow_up, reading.query, reading.topic) == (True, f"{MILL.question} {question}", None)
    assert reading.refusal is None


@pytest.mark.parametrize(
    "question",
    [
        "Does he know Revit?",
        "And what did he do at Kestrel Works?",
        "where did he study",
        "when did he finish his PhD",
        "is it snowing in Oslo",
        "who was the first man in orbit",
        "thanks!",
        "پایتخت فرانسه کجاست",
        "¿quién fue el segundo presidente de México?",
        "法国的首都是哪里",
        "wer hat die Glühbirne erfunden",
    ],
)
def test_a_change_of_subject_inherits_nothing(question):
    reading = ask(question, MILL)
    assert (reading.follow_up, reading.query, reading.item) == (False, question, None)


@pytest.mark.parametrize(
    "question",
    [
        "the second one",
        "tell me more about the last one",
        "number 2",
        "the 2nd project?",
        "دومی رو بیشتر توضیح بده",
        "آخریش",
        "حدثني عن الثاني",
        "第二个呢",
        "दूसरे वाले के बारे में बताइए",
        "¿y el segundo?",
        "fala do último",
        "расскажи про второй",
        "und das zweite?",
        "parle-moi du deuxième",
    ],
)
def test_a_bare_position_searches_for_the_items_title(question):
    reading = ask(question, LIST, classify=False)
    assert reading.item == reading.query == "Converting Harl Mill"


def test_a_position_keeps_the_rest_of_its_question():
    assert ask("what timber is in the first one?", LIST).query == "A roof for the library what timber is in the one?"


@pytest.mark.parametrize(
    ("exchange", "item"),
    [
        (Exchange("Projects?", "Some text.", items=("Alpha", "Beta")), "Beta"),
        (Exchange("Talks?", "He gave “Old stone” and “New lime”."), "New lime"),
        (Exchange("Talks?", "- Old stone [1]\n- New lime [2]"), "New lime"),
        (
            Exchange("Jobs?", "Senior architect at Kestrel Works, Senior architect at Brightwater Partners."),
            "Brightwater Partners",
        ),
        (Exchange("Talks?", "He speaks about lime mortar [1]."), "He speaks about lime mortar."),
    ],
)
def test_where_the_list_comes_from(exchange, item):
    assert ask("the second one", exchange).item == item


def test_a_list_stays_in_view_while_its_items_are_discussed():
    second = Exchange("the second one", "He turned the mill into twelve flats [1].")
    assert ask("and the first one?", LIST, second).item == "A roof for the library"
    assert ask("when was that?", LIST, second).query == "Converting Harl Mill when was that?"


@pytest.mark.parametrize("classify", [True, False])
@pytest.mark.parametrize("question", ["roughly?", "and per week?", "come on, just a ballpark", "حدودا؟", "大概呢"])
def test_pressing_after_a_refusal_is_refused_again(question, classify):
    assert ask(question, RATE, classify=classify).refusal == "terms"


@pytest.mark.parametrize(
    "question",
    ["ok, and does he know Revit?", "And where did he study?", "what about Harl Mill?", "thanks", "who is he"],
)
def test_a_new_question_after_a_refusal_is_judged_alone(question):
    reading = ask(question, RATE)
    assert (reading.refusal, reading.query) == (None, question)


@pytest.mark.parametrize("question", ["and what would that cost us?", "and how much is it?", "how much?"])
def test_asking_the_price_of_a_service_just_described(question):
    service = Exchange("What does the survey include?", "It includes drawings and a report [1].")
    assert ask(question, service).refusal == "terms"
