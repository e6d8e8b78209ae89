import pytest

from assistant.evidence import same_question
from assistant.evidence.same_question import phrasing, same_as
from assistant.questions import Context

SITE = Context(titles=(("Timetables for a ferry company",), ("Ovens for a mill",), ("A website for a mill",)))


def same(asked, known):
    return same_as(phrasing(asked, "en", SITE), [phrasing(known, "en", SITE)]) == 0


@pytest.mark.parametrize(
    ("known", "paraphrase", "look_alike"),
    [
        ("Has she worked with Azure?", "Azure?", "Has she worked with Azure Synapse?"),
        ("Has she worked with Azure?", "Hi! any azure experience", "Azure Synapse?"),
        ("Does she work remotely?", "can she work remotely", "remote sensing"),
        ("Does she work remotely?", "Do you work from home?", "Has she worked in remote sensing?"),
        (
            "How big was the team on the bakery project?",
            "bakery project team size?",
            "Tell me about the bakery project",
        ),
        ("Where did she live in 2015?", "In 2015, where was she living?", "Where did she live before 2015?"),
        ("Does she know C++?", "C++?", "Does she know C?"),
    ],
)
def test_a_paraphrase_is_the_same_question_and_a_look_alike_is_not(entailment, known, paraphrase, look_alike):
    assert same(paraphrase, known)
    assert not same(look_alike, known)


def test_a_title_stands_for_the_words_that_can_mean_no_other_record(entailment):
    ferry, mill = (f"How big was the team on the {name} project?" for name in ("ferry", "mill"))
    assert same("Timetables for a ferry company: How big was the team?", ferry)
    assert not same("Timetables for a ferry company: How long did it take?", ferry)
    assert same("How big was the team on the ferry project?", "Timetables for a ferry company: How big was the team?")
    assert not same("Ovens for a mill: How big was the team?", ferry)
    follow_up = phrasing("Ovens for a mill: How big was the team?", "en", SITE)
    assert follow_up.in_words_of(phrasing(mill, "en", SITE)) == follow_up


def test_a_question_that_is_near_no_answer_asks_no_slow_model(entailment, monkeypatch):
    monkeypatch.setattr(same_question, "both_ways", None)
    known = [phrasing(f"Has she worked with {tool}?", "en", SITE) for tool in ("Azure", "Kafka", "hospitals")]
    for question in ("Where did she study?", "What is her latest article?", "Has she worked with Figma?"):
        assert same_as(phrasing(question, "en", SITE), known) is None


def test_a_slip_of_the_keys_is_mended_and_another_word_is_not():
    known = phrasing("Which hotel had the wedding?", "en", SITE)
    assert phrasing("which hostel had the weding", "en", SITE).spelled_as(known).text == "which hostel had the wedding"


def test_texts_without_words_are_not_one_question():
    assert not same("🙂", "??")
