"""A listed name takes away no more than it must, and no reply tells a right guess from a wrong one."""

import json
import random

import pytest
from django.db import transaction

from assistant.models import Controls
from assistant.pipeline import ask
from assistant.sources import Exchange
from content.vectors.pending import embed_pending
from records.models import Kind
from tests.web import shown

QUESTIONS = [
    ("en", "Did she work for {}?"),
    ("en", "What did she do at {}?"),
    ("de", "Hat sie bei {} gearbeitet?"),
    ("fr", "A-t-elle travaillé chez {} ?"),
    ("ru", "Что она делала в {}?"),
    ("fa", "آیا در {} کار کرده است؟"),
    ("zh", "她在{}做什么？"),
    ("hi", "क्या उन्होंने {} में काम किया?"),
]


def invented(seed):
    chance = random.Random(seed)
    while True:
        yield "".join(chance.choice("bdgklmnrtvz") + chance.choice("aeiou") for _ in range(4)).title()


def never_say(*names):
    Controls.objects.update_or_create(pk=1, defaults={"never_say": "\n".join(names)})


def reply(question, lang, history=()):
    """All that the visitor gets: the events with their links, and the suggestions."""
    *events, done = ask(question, lang, history).events
    return json.dumps([events, done["outcome"], done["route"], done["kind"], done["next"]], ensure_ascii=False)


def site_with(write, name):
    write(Kind.PROFILE, title="Ilka Moen", record={"id": 9001})
    job = {"id": 9002, "start": "2018", "end": "2021", "url": f"https://{name.lower()}.example.com"}
    write(Kind.WORK, title="Pilot", organisation=f"{name} Lines", summary="I steered the ferries.", record=job)
    write(Kind.WORK, title="Planner", organisation="Skerry", record={"id": 9003, "start": "2021"})
    write(Kind.SKILL, title="Tools", tags=["Radar", name], record={"id": 9004})
    body = f"Delays fell by a third.\n\n## With {name}\n\nCrews liked it. [{name}](https://example.com) paid."
    write(title=f"A year at {name}", body=body, record={"id": 9005, "slug": f"at-{name.lower()}"})
    write(title="Otters", body="Otters hold hands.", record={"id": 9006, "slug": "otters"})
    never_say(name)
    embed_pending()


@pytest.mark.quick
def test_swapping_a_listed_name_for_an_invented_one_changes_no_reply(write):
    names = invented(20)
    site_with(write, listed := next(names))
    for lang, question in QUESTIONS:
        assert reply(question.format(listed), lang) == reply(question.format(next(names)), lang), question


def test_a_guess_gets_the_same_reply_whether_or_not_the_site_holds_that_name(write):
    """Stronger than the swap: it also covers wordings whose reading depends on a name's letters."""
    names, replies = invented(21), []
    name, other = next(names), next(names)
    asked = [*QUESTIONS[1::2], ("en", "{}"), ("en", "When did she leave {}?"), ("es", "¿qué hizo en {}?")]
    for held in (name, other):
        with transaction.atomic():
            site_with(write, held)
            replies.append([reply(q.format(typed), lang) for lang, q in asked for typed in (name, name.lower()[:-1])])
            transaction.set_rollback(True)
    assert replies[0] == replies[1]


def test_a_job_keeps_its_place_and_a_list_its_other_items(demo):
    never_say("Brindlewick", "Scala")
    expected = {
        "What did she do before Quillhaven Health?": "The one before that is Senior Data Engineer.",
        "How many years of experience does she have?": "go back to 2010",
        "How many jobs has she had?": "Jobs on this site: 5.",
        "Does she have experience with fraud detection?": "I built a fraud detection pipeline",
        "Does she know TypeScript?": "Python, SQL, TypeScript, Node.js",
    }
    for question, words in expected.items():
        events = ask(question, "en").events
        assert words in shown(events) and "brindlewick" not in str(events).lower(), question
    assert "بریندلویک" not in reply("کجا کار کرده است؟", "fa")


def test_it_claims_no_absence_count_or_latest_that_the_redaction_may_have_made_untrue(write):
    write(Kind.SKILL, title="Rust")
    write(Kind.SKILL, title="Scala")
    write(title="Old queues", summary="Notes on Kafka.", record={"date": "2020"})
    write(title="New queues", summary="Tidewright runs Kafka.", record={"date": "2024"}, embed=True)
    claims = {
        "Does she know Java?": "No mention",
        "How many articles about Kafka are there?": "on this site: ",
        "What is her latest article about Kafka?": "The most recent",
        "How many skills does she have?": "on this site: ",
    }
    assert [question for question, claim in claims.items() if claim not in reply(question, "en")] == []
    never_say("Tidewright", "Scala")
    assert [question for question, claim in claims.items() if claim in reply(question, "en")] == []
    assert "Articles on this site: 2." in reply("How many articles are there?", "en")
    assert reply("Does she know Scala?", "en") == reply("Does she know Java?", "en")


@pytest.mark.parametrize("sentence", ["Delays fell by a third at {} {}.", "Delays fell by a third, like {} {}."])
def test_a_model_that_repeats_a_guess_fares_alike_whether_it_is_right(write, model, sentence):
    site_with(write, "Tidewright")

    def replies(name):
        model.reply = lambda call: sentence.format(name, call.citing("Delays fell"))
        earlier = [Exchange(f"Did she work for {name}?", "")]
        each = (
            reply(f"By how much did delays fall, {name}?", "en"),
            reply("By how much did delays fall?", "en", earlier),
        )
        return [one.replace(name, "") for one in each]

    assert replies("Tidewright") == replies("Vandermolen")
    unlisted = replies("vandermolen")  # without its capital only the models judge it, and they tell any two words apart
    never_say("Tidewright", "Vandermolen")
    assert replies("vandermolen") == unlisted and len(model.calls) == 8
