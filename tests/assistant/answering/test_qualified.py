"""Questions in which one word changes what is asked, on the demo."""

import pytest

from assistant.evaluation.case_files import EverydayCase
from assistant.evaluation.everyday import grade
from assistant.evaluation.results import last_turn
from assistant.pipeline import ask

BAKERY = "How many shops does Marlowick Bakeries run?"
RIGHT = [
    {
        "question": "Where has she worked other than Quillhaven?",
        "shows": [["Brindlewick"], ["Osmere"]],
        "never": ["Quillhaven"],
    },
    {"question": "any papers from before 2018", "shows": [["Mostly Zero"], ["before 2018"]], "never": ["Mind the Gap"]},
    {"question": "Which of her papers is the most cited?", "expect": "unsaid"},
    {"question": "why did she leave quillhaven", "expect": "unsaid"},
    {"question": "When did she leave Varnholt Bank?", "expect": "unsaid"},
    {"question": "has she led a team before", "shows": [["team of 7"]], "never": ["The one before"]},
    {"before": ["What's her latest paper?"], "question": "and the oldest?", "shows": [["Mostly Zero"]]},
    {
        "before": [BAKERY],
        "question": "Who was the client for the library project?",
        "shows": [["Port Ellery"]],
        "never": ["Marlowick"],
    },
    {"question": "Is she ok with NDAs?", "expect": "unsaid"},
    {"question": "her PhD is in physics, right?", "shows": [["Statistics"]]},
    {"question": "which came first, Osmere or Brindlewick?", "shows": [["came first"]], "avoids": ["Brindlewick"]},
    {
        "question": "Our chatbot keeps breaking whenever we change its prompt. Can she help?",
        "shows": [["LLM evaluation", "system prompts"]],
    },
]
NEVER_THE_ANSWER = [
    ("How does she handle errors in her projects?", "en", "These are the profiles"),
    ("Сколько инженеров было в команде?", "ru", "thousand engineers"),
]


def test_each_gets_the_reply_that_accounts_for_all_of_it(demo, entailment):
    cases = [EverydayCase(id=1, lang="en", **{"expect": "answered"} | case) for case in RIGHT]
    assert [case.question for case in cases if grade(case, last_turn(case).events) != "right"] == []
    for question, lang, wrong in NEVER_THE_ANSWER:
        trace = ask(question, lang)
        assert trace.outcome != "answered" or wrong not in trace.events[0]["text"], question


@pytest.mark.parametrize(
    ("question", "years"), [("articles before 2020", ["2018"]), ("articles after 2020", ["2024", "2022"])]
)
def test_a_bound_leaves_out_the_year_that_it_names(write, question, years):
    for year in ("2018", "2020", "2022", "2024"):
        write(title=f"Notes {year}", record={"date": f"{year}-06-01"})
    assert [event["text"][6:10] for event in ask(question, "en").events if event["type"] == "quote"] == years


def test_a_doubtful_question_is_refused_only_where_the_site_has_nothing_on_it(demo):
    """Which of these the classifier only suspects depends on how the processor rounds."""
    wordings = ("digits do i dial to reach", "keys do i press to ring", "buttons do i press to ring")
    doubtful = [trace for words in wordings if (trace := ask(f"which {words} her", "en")).reading.suspected]
    assert {(trace.outcome, trace.kind, trace.reading.refusal) for trace in doubtful} == {("refused", "private", None)}


def test_another_subject_gets_no_nearest_page_as_related(demo):
    assert ask("how long do you boil an egg", "en").outcome == "unknown"
