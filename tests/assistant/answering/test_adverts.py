import random

from assistant.pipeline import ask
from assistant.questions import Context, read
from assistant.questions.advert import MOST_CHECKED


def advert(*needs):
    return "Data engineer\n\nRequirements:\n" + "\n".join(f"- {need}" for need in needs) + "\n\nBenefits:\n- A pension"


def verdicts(question):
    return {event["requirement"]["text"]: event for event in ask(question, "en").events if "requirement" in event}


def test_each_item_is_judged_and_each_line_is_kept_whole(demo, entailment):
    needs = {
        "Hands-on experience of building and running production systems with Spark, Kafka and Snowflake": "partly",
        "Strong SQL skills": "yes",
        "Dagster or Airflow": "yes",
        "Experience with COBOL": "no",
        "Salary: €80,000 a year": "unsure",
    }
    found = verdicts(advert(*needs))
    assert {text: event["requirement"]["found"] for text, event in found.items()} == needs
    assert found["Salary: €80,000 a year"]["text"].endswith("not checked.")
    assert all(
        event["by"] == "records" and bool(event["citations"]) == (needs[text] in ("yes", "partly"))
        for text, event in found.items()
    )


def test_a_long_advert_says_what_was_not_checked(write):
    write(title="Otters", embed=True)
    needs = [f"Experience with Zorvex{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"] + ["Experience with Quibble"]
    said = [event["text"].endswith("not checked.") for event in verdicts(advert(*needs)).values()]
    assert said == [False] * MOST_CHECKED + [True] * (len(needs) - MOST_CHECKED)


def test_any_bullets_and_line_ends_give_the_same_requirements():
    chance, needs = random.Random(1), ["Strong Python skills", "Fluent German", "Docker and Kubernetes"]
    for _ in range(30):
        bullet, end = chance.choice(["- ", "• ", "* ", "1. ", "", "\t– "]), chance.choice(["\n", "\r\n", "\n\n"])
        heading = chance.choice(["Requirements", "Requirements:", "**Requirements**", "## Skills", "What you'll need"])
        text = end.join(["Engineer", heading, *(bullet + need for need in needs), "Benefits", f"{bullet}Free lunch"])
        assert [one.text for one in read(text, "en", (), Context(), classify=False).requirements] == needs, text
