import csv
import re
from decimal import Decimal
from io import StringIO

import pytest
from django.contrib.admin.models import LogEntry

from assistant.admin.csv_export import inert
from assistant.models import Controls, Turn
from tests.admin_users import INBOX, LOG, MARKUP, Inputs


def exported(person, query=""):
    data = person.get(f"{LOG}export/{query}").getvalue()
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(StringIO(data.decode("utf-8-sig"), newline="")))


def test_a_turn_shows_everything_as_text(owner, asked):
    source = {"title": MARKUP, "text": f"As it stood {MARKUP}", "url": "/en/cv/", "lang": "en"}
    turn = asked(
        MARKUP, outcome="stopped", withheld=f"She won {MARKUP}", reason="names: Oslo", sources=[source], shown=MARKUP
    )
    detail = owner.read(f"{LOG}{turn.pk}/change/")
    assert all(words in detail for words in ("She won &lt;img", "A name in the sentence", "Oslo", "As it stood"))
    for page in (detail, owner.read(LOG), owner.read(INBOX), owner.read(f"{LOG}{turn.pk}/delete/")):
        assert "&lt;img" in page and MARKUP not in page


def test_a_turn_cannot_be_edited_and_leaves_no_trace_when_deleted(owner, asked):
    turn = asked("My secret")
    assert owner.post(f"{LOG}{turn.pk}/change/", {"question": "x"}).status_code == 403
    owner.save(f"{LOG}{turn.pk}/delete/")
    assert not Turn.objects.exists() and not LogEntry.objects.exists()


def talk(conversation, *questions, **fields):
    common = {"conversation": conversation * 32, "lang": "en", "outcome": "answered", **fields}
    return [Turn.objects.create(question=text, shown=f"Reply to {text}", **common) for text in questions]


def test_the_log_lists_conversations_and_each_reads_as_a_chat(owner):
    first, second = talk("a", "Where now?", "Since when?")
    talk("b", "Any pets?", channel="lab", notices="Ask the vet.")
    rows = owner.read(LOG).partition("<tbody>")[2].partition("</tbody>")[0].split("<tr>")[1:]
    assert [("Where now?" in row, "the lab" in row) for row in rows] == [(False, True), (True, False)]
    assert f"#turn-{second.pk}" in owner.read(f"{LOG}?q=since")
    assert "Any pets?" in (found := owner.read(f"{LOG}?q=vet")) and "Where now?" not in found
    chat = owner.read(f"{LOG}{second.pk}/conversation/")
    places = [chat.index(words) for words in ("Where now?", "Reply to Where", "Since when?", "Reply to Since")]
    assert places == sorted(places) and f"{first.pk}/change/" in chat and "Any pets?" not in chat


def test_conversations_are_deleted_whole_and_one_that_begins_meanwhile_is_spared(owner, editor):
    first, _ = talk("a", "Where now?", "Since when?")
    [pets, _], [other] = talk("b", "Any pets?", "Which?"), talk("c", "Hello")
    page = f"{LOG}{first.pk}/conversation/"
    assert {editor.get(page).status_code, editor.post(f"{page}delete/", {"post": "yes"}).status_code} == {403}
    opened = owner.open(f"{page}delete/")
    assert Turn.objects.count() == 5 and "Questions deleted: 2." in owner.save(f"{page}delete/", opened)
    assert "Questions deleted: 0." in owner.save(f"{page}delete/", opened) and owner.read(page)

    chosen = {"action": "delete_selected", "_selected_action": pets.pk, "select_across": "1", "index": "0"}
    confirmed = Inputs(owner.post(f"{LOG}?q=pets", chosen).text).values
    [late] = talk("d", "More pets?")
    owner.post(f"{LOG}?q=pets", confirmed)
    assert set(Turn.objects.all()) == {other, late}


def test_a_longer_log_takes_no_more_queries(owner, django_assert_max_num_queries):
    Turn.objects.bulk_create(Turn(conversation=f"{at // 3}", question="?", lang="en") for at in range(300))
    owner.read(LOG)
    with django_assert_max_num_queries(15):
        assert owner.read(f"{LOG}?p=9").count("/conversation/") == 50


def test_the_export_follows_the_search_and_filters(owner, asked):
    asked('پرستو، "دریایی"\nدوم', "fa", vote=-1, cost=Decimal("0.00000042"))
    asked("=1+1", outcome="answered")
    [row] = exported(owner, "?q=پرستو&vote=-1")
    assert (row["question"], row["vote"], row["cost"]) == ('پرستو، "دریایی"\nدوم', "-1", "0.00000042")
    assert [row["question"] for row in exported(owner, "?outcome=answered")] == ["'=1+1"]


@pytest.mark.parametrize("text", ["=A1", "+1", "-1", "@SUM(1)", " =A1", "\t=A1", "＝A1", "a;=A1", "a\n=A1", 'a;"=A1'])
def test_no_cell_can_start_a_formula(text):
    assert not any(cell.lstrip(' "').startswith(tuple("=+-@＝")) for cell in re.split("[;\t\n]", inert(text)))
    assert inert(text).replace("'", "") == text


def test_the_log_keeps_the_order_of_a_reply_and_gives_each_reason(owner, write, model, logged):
    write(title="The audit", body="I led a team of 9 auditors in Ghent.", embed=True)
    Controls.objects.create(pk=1, never_say="Acme")

    def page(question, reply):
        model.reply = reply
        return owner.read(f"{LOG}{logged(question)[0].pk}/change/")

    question = "How many auditors were in the team in Ghent?"
    stopped = page(question, lambda call: f"She led a team of 9 auditors {call.citing('Ghent')}. I will audit you [1].")
    assert stopped.index("She led a team of 9") < stopped.index("The answer was stopped")
    assert "spoke as you" in stopped and "voice:" not in stopped
    assert "said that they do not tell" in page(question, "UNKNOWN")
    assert "a phrase from the never-say list" in page("Did she work for Acme?", "UNKNOWN")


def test_a_turn_that_an_earlier_release_logged_is_put_in_order(owner, asked):
    turn = asked("?", outcome="stopped", shown="First this.", notices="Then that.", withheld="x", reason="time: Ended.")
    page = owner.read(f"{LOG}{turn.pk}/change/")
    assert page.index("First this.") < page.index("Then that.") < page.index("does not fit the source’s dates")
