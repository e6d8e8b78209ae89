"""Whole turns in which the gate doubts a sentence, and the same through `manage.py gate`."""

import json
from importlib import import_module

import pytest
from asgiref.sync import async_to_sync
from django.apps import apps
from django.core.management import call_command

from assistant.models import Turn
from assistant.notices import default_wording
from assistant.pipeline import ask
from assistant.turn import log
from content.indexing import embedded_text
from content.models import Chunk, Posting
from records.models import Kind

pytestmark = pytest.mark.django_db(transaction=True)
BODY = "We ran a 12-week trial at the bakery. Food waste fell by 23%."
QUESTION = "How much did food waste fall in the bakery trial?"
QUAYS = "| Quay | Length (m) | Bollards |\n| --- | --- | --- |\n" + "".join(
    [*(f"| Pier {name}vik | {300 + at} | {40 + at} |\n" for at, name in enumerate("abcdefghijklmnopqrst")),
     "| Risoy | 215 | 31 |\n"]
)  # fmt: skip


def said(trace):
    return [(event["type"], event["text"]) for event in trace.events[:-1]]


def test_a_doubt_is_replaced_once_and_logged_and_the_answer_goes_on(write, model):
    write(title="Bread", body=BODY, embed=True)
    model.reply = "She ran a 12-month trial [1]. It was a 12-day trial [1]. Food waste fell by 23% [1]."
    trace = ask(QUESTION, "en")
    assert said(trace) == [("quote", "We ran a 12-week trial at the bakery."), ("sentence", "Food waste fell by 23%.")]
    assert (trace.outcome, trace.events[0]["in_place"], trace.withheld) == ("answered", True, None)
    async_to_sync(log.log)(trace)
    assert [(doubt["sentence"], doubt["check"], doubt["replaced"]) for doubt in Turn.objects.get().doubts] == [
        ("She ran a 12-month trial [1].", "values", ["We ran a 12-week trial at the bakery."]),
        ("It was a 12-day trial [1].", "values", []),
    ]


@pytest.mark.parametrize("joint", [", but food", ". Food"])
def test_what_follows_a_caveat_comes_after_the_fixed_wording(write, model, joint):
    write(title="Bread", body=BODY, embed=True)
    model.reply = f"The sources don't mention profit{joint} waste fell by 23% [1]."
    trace = ask(QUESTION, "en")
    assert said(trace) == [("notice", default_wording("unknown", "en")), ("sentence", "Food waste fell by 23%.")]
    assert trace.outcome == "unknown"


def test_a_bare_yes_gives_way_to_quotations(write, model):
    write(title="Bread", body=BODY, embed=True)
    model.reply = "Yes, it did."
    trace = ask("Did food waste fall in the bakery trial?", "en")
    assert (trace.outcome, [kind for kind, _ in said(trace)]) == ("stopped", ["quote"])


def test_a_passage_vouches_for_its_records_client(write, model, entailment):
    write(Kind.CASE_STUDY, title="Bread", organisation="Marlowick Bakeries", body=BODY, embed=True)
    model.reply = lambda call: f"Food waste at Marlowick Bakeries fell by 23% {call.citing('23%')}."
    assert said(ask(QUESTION, "en")) == [("sentence", "Food waste at Marlowick Bakeries fell by 23%.")]


def test_a_row_far_down_a_table_keeps_its_column_names(write, model):
    write(title="Quays", body=QUAYS, embed=True)
    model.reply = lambda call: f"The Risoy quay has 215 bollards {call.citing('Risoy')}."
    trace = ask("How many bollards does the Risoy quay have?", "en")
    [cited] = trace.events[0]["citations"]
    assert trace.events[0]["in_place"] and QUAYS[cited["start"] : cited["end"]] == "| Risoy | 215 | 31 |"
    assert cited["passage_start"] > 0
    assert all("Bollards" in block for block in trace.prompt.message.split("\n\n") if "Risoy | 215" in block)


def test_chunks_indexed_without_a_header_are_given_it_by_the_migration(write):
    def index():
        chunks = Chunk.objects.order_by("pk").values_list("start", "text", "header", "embedded_text")
        return list(chunks), set(Posting.objects.values_list("chunk", "term", "weight"))

    write(title="Quays", body=QUAYS)
    fresh = index()
    for chunk in (continuing := list(Chunk.objects.exclude(header=""))):
        chunk.header, chunk.embedded_text = "", embedded_text("Quays", "", chunk.text, opens_card=False)
        chunk.save()
        chunk.posting_set.filter(term="bollard").delete()
    import_module("content.migrations.0003_table_headers").give_headers(apps, None)
    assert continuing and index() == fresh


def test_the_gate_command_says_what_was_replaced_and_whether_the_answer_ended(tmp_path, capsys):
    source = {"text": f"{BODY}\nBread", "title": "Bread", "lang": "en", "doc": "case-studies/bread"}
    answers = ["It was a 12-month trial [1]. Food waste fell by 23% [1].", "Food waste fell by 24% [1].",
               "Yes. Food waste fell by 23% [1]."]  # fmt: skip
    case = {"id": 1, "lang": "en", "question": "Was it for Google?", "sources": [source]}
    (file := tmp_path / "cases.jsonl").write_text("\n".join(json.dumps(case | {"answer": text}) for text in answers))
    call_command("gate", file)
    lines = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(line["verdict"], line["shown"], line["replaced"], line["ended"]) for line in lines] == [
        ("stop", ["Food waste fell by 23%."], ["We ran a 12-week trial at the bakery."], False),
        ("stop", [], [], True),
        ("stop", ["Food waste fell by 23%."], [], False),
    ]


def test_a_replacement_that_does_not_answer_is_never_given_as_the_answer(write, model):
    write(title="Bread", body=BODY, embed=True)
    model.reply = lambda call: f"She ran a 12-month trial {call.citing('trial')}."
    unsaid = ask("Why did she choose that bakery for the trial?", "en")
    assert said(unsaid) == [("notice", default_wording("related", "en")), ("quote", BODY.partition(" Food")[0])]
    assert unsaid.outcome == "related"
    answerable = ask(QUESTION, "en")
    assert (answerable.outcome, said(answerable)) == ("answered", [("quote", "Food waste fell by 23%.")])


def test_a_computed_fact_in_place_of_a_sentence_is_not_called_a_quotation(write, model, monkeypatch):
    monkeypatch.setattr("assistant.answering.model_need.SURE_ENOUGH_TO_STOP", 2)
    for title in ("Otters", "Herons", "Eels"):
        write(title=title, embed=True)
    model.reply, model.verdict = lambda call: f"There are 3 articles {call.citing(': 3')}.", "No"
    [fact] = ask("How many articles has she written?", "en").events[:-1]
    assert (fact["type"], fact["by"], len(fact["citations"])) == ("sentence", "records", 3)
