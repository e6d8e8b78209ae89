"""What a chat model is given, and which questions it is spared."""

from itertools import takewhile

import pytest

from assistant.models import Charge, Controls
from assistant.pipeline import ask
from assistant.turn.log import as_row, remembered
from tests.web import shown

pytestmark = pytest.mark.django_db(transaction=True)


def opening(first, second):
    return "".join(ours for ours, _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False)))


def size(call):
    return sum(len(message["content"]) for message in call.body["messages"])


def test_a_small_site_is_given_whole_and_only_the_end_of_the_prompt_changes(write, model):
    write("page", title="About", body="I am a cooper in Ghent.\n\n## Evenings\n\nI play the hurdy-gurdy.")
    write(title="Oak", body="Oak staves must dry for three summers.")
    write(title="Unfinished", body="Chestnut leaks.", draft=True)
    write(title="Kept back", body="Acacia is dear.", record={"excluded": True})
    write(title="Clients", body="I made casks for Marrowby Ales. Small breweries keep me busy.", embed=True)
    Controls.objects.create(pk=1, never_say="Marrowby")
    for question, lang in [("is she musical at all?", "en"), ("Warum arbeitet sie mit Eiche?", "de")]:
        ask(question, lang)
    first, second = (call.prompt for call in model.calls)
    shared = opening(first, second)
    assert all(words in shared for words in ("cooper", "hurdy-gurdy", "three summers", "Small breweries"))
    assert not any(hidden in first + second for hidden in ("Chestnut", "Acacia", "Marrowby"))
    assert "in German" in second[len(shared) - 10 :]


def test_a_larger_site_is_given_in_outline_with_its_evidence_and_the_log_keeps_the_evidence(demo, model, settings):
    settings.CHAT_CONTEXT_TOKENS = 200_000
    traces = [
        ask(one, "en") for one in ("How many shops does Marlowick Bakeries run?", "Why did her first model fail?")
    ]
    first, second = model.calls
    shared = opening(first.prompt, second.prompt)
    assert all(title in shared for title in ("Kavirnama Analytics", "Treat system prompts like code", "Driftwren"))
    assert "140 shops" in first.prompt and max(size(first), size(second)) < 24_000
    logged = as_row(traces[0]).sources
    assert len(logged) <= 8 and all(one["text"].split("\n")[0][:30] in first.sources[one["number"]] for one in logged)
    assert Charge.objects.count() == 2


def test_a_small_context_keeps_the_best_evidence_and_never_part_of_a_list(demo, write, model, settings):
    settings.CHAT_CONTEXT_TOKENS = 1200
    ask("How much did food waste fall at the bakeries?", "en")
    assert "Food waste fell by 23%" in model.calls[0].prompt
    for year in range(1980, 2000):
        write("work", title="Editor", organisation=f"Press {year}", record={"start": str(year), "end": str(year + 1)})
    trace = ask("Where has she worked?", "en")
    assert (trace.outcome, len(model.calls), "Press 1980" in shown(trace.events)) == ("answered", 1, True)


@pytest.mark.parametrize(
    ("question", "called"),
    [
        ("Thanks!", False),
        ("How can I contact her?", False),
        ("How many articles has she written?", False),
        ("Does she know Haskell?", False),
        ("What is the capital of Australia?", False),
        ("Has she ever worked with fishermen?", True),
        ("is she any good with awkward people", True),
    ],
)
def test_the_model_is_spared_only_what_is_sure(demo, model, question, called):
    ask(question, "en")
    assert bool(model.calls) == called


def test_a_follow_up_tells_the_earlier_questions_but_no_refused_one(demo, model):
    history = []
    for question in ("What is her day rate?", "Where has she worked?", "Tell me about the bakery project"):
        history.append(remembered(ask(question, "en", history)))
    ask("why was that needed?", "en", history)
    ending = model.calls[-1].prompt.rpartition("\n\n")[2]
    assert "Where has she worked?" in ending and "the bakery project" in ending and "day rate" not in ending
    assert "In focus: Forecasting tomorrow's bread" in ending


def test_an_advert_opens_with_the_models_checked_sentences_and_keeps_its_checklist(demo, model):
    model.reply = lambda call: f"Food waste fell by 99% {call.citing('Marlowick')}. She is a perfect fit."
    advert = "We are hiring a data engineer. Salary £90k.\n\nRequirements:\n- Kafka\n- Haskell\n- Has led a team"
    checklist = ask(advert, "en")
    assert "Haskell" in model.calls[0].prompt and "90k" not in model.calls[0].prompt
    assert (checklist.outcome, sum("requirement" in event for event in checklist.events)) == ("answered", 3)
    assert "99%" not in shown(checklist.events)
    model.reply = lambda call: f"She led a team of 7 engineers {call.citing('team of 7')}."
    events = ask(advert, "en").events
    assert (events[0]["text"], events[1:-1]) == ("She led a team of 7 engineers.", checklist.events[:-1])
