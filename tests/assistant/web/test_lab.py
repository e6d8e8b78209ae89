import limits
import pytest

from assistant.models import Controls, Turn
from records.models import Kind

pytestmark = pytest.mark.django_db(transaction=True)
QUESTION = "How much did food waste fall at the bakery?"


@pytest.fixture
def ask(visit, write, owner, settings):
    settings.CHAT_RATE_LIMITS = limits.parse_many("10000/minute")
    write(title="Bakery forecasts", body="Food waste at the bakery fell by 23%.", embed=True)
    return lambda question, lang="en", **options: visit(f"/{lang}/lab/", {"question": question}, **options)


def layer(page, name):
    return " ".join(page.one("section", **{"data-layer": name}).text.split())


def states(page):
    return [section["class"].split()[-1] for section in page.all("section") if section["data-layer"]][:-1]


def test_each_layer_is_shown_and_the_withheld_sentence_is_not(ask, model):
    model.reply = "Food waste at the bakery fell by 23% [1]. Profit rose by 7719 crowns [1]."
    page = ask(QUESTION)
    assert states(page) == ["passed", "passed", "passed", "passed", "ended"]
    assert "clears the threshold" in layer(page, "evidence")
    assert "Food waste at the bakery fell by 23%." in layer(page, "sources")
    assert "Passed Food waste at the bakery fell by 23%. 2 Withheld It failed the check of figures" in layer(
        page, "gate"
    )
    assert "7719" not in page.html
    assert "crowns" not in page.html
    assert len(model.calls) == 1
    assert Turn.objects.get().channel == "lab"


def test_a_doubt_shows_its_check_and_its_replacement_but_never_the_sentence(ask, model):
    model.reply = "Food waste at the bakery was halved [1]. Food waste at the bakery fell by 23% [1]."
    page = ask(QUESTION)
    assert states(page)[-1] == "passed"
    assert "in its place: Food waste at the bakery fell by 23%. Passed" in layer(page, "gate")
    assert "halved" not in page.html


def test_a_refusal_and_weak_evidence_reach_no_model(ask, write, model):
    refused = ask("What is your day rate?")
    assert states(refused) == ["ended", "skipped", "skipped", "skipped", "skipped"]
    assert refused.one("a", class_="button", href="/en/contact/")
    unknown = ask("فاصلهٔ ماه تا زمین چقدر است؟", "fa")
    assert states(unknown) == ["passed", "passed", "ended", "skipped", "skipped"]
    assert "زیر آستانهٔ ۰٫" in layer(unknown, "evidence")
    assert not model.calls


def test_nothing_that_the_owner_excluded_is_shown(ask, write):
    write(title="Kestrel", body="Food waste at the bakery fell in Kestrel.", record={"excluded": True})
    write(Kind.SERVICE, title="Waste audit", body="I cut food waste at a bakery. My day rate is £850.")
    write(title="Notes", body="Food waste fell at the bakery. The bakery is Osprey Foods.", embed=True)
    Controls.objects.create(id=1, never_say="Osprey Foods")
    page = ask(QUESTION)
    assert "Quoted from the site" in layer(page, "reply")
    assert [words for words in ("Kestrel", "£850", "Osprey") if words in page.html] == []


def test_a_table_is_shown_as_a_table(ask, write):
    write(title="Ovens", body="| Oven | Loaves an hour |\n| --- | --- |\n| Deck oven | 240 |", embed=True)
    page = ask("How many loaves an hour does the deck oven bake?")
    assert "<td>240</td>" in page.html.partition('data-layer="reply"')[2]
    assert "|" not in layer(page, "reply") + layer(page, "sources")


def test_it_shares_the_chats_limits(ask, client, settings):
    assert "The limit is 6000" in ask("a" * 6001, status=422).main
    settings.CHAT_RATE_LIMITS = limits.parse_many("1/day")
    ask("What is your day rate?", REMOTE_ADDR="192.0.2.40")
    assert "Please try again in" in ask(QUESTION, REMOTE_ADDR="192.0.2.40", status=429).main
    question = {"question": QUESTION, "lang": "en"}
    assert client.post("/api/chat", question, "application/json", REMOTE_ADDR="192.0.2.40").status_code == 429


def test_the_owner_can_turn_it_off(ask, visit):
    assert "/en/lab/" in visit("/en/").html
    Controls.objects.create(id=1, lab=False)
    assert "/en/lab/" not in visit("/en/").html
    ask(QUESTION, status=404)
    assert not Turn.objects.exists()
