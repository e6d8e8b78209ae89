"""What comes along with a sentence, so that it can be understood alone."""

import pytest

from assistant.evidence.best_sentences import best_excerpts, sentences_of
from assistant.evidence.passages import Passage
from assistant.sources import Source
from records.text.sentences import sentence_spans


def quoted(text, scores, part="body"):
    passage = Passage(Source(text, lang="en", title="Buoys", part=part), tuple(sentence_spans(text, "en")))
    scored = [
        (excerpt, next((score for word, score in scores.items() if word in wording), -9))
        for excerpt, wording in sentences_of(passage)
    ]
    return [(excerpt.header, text[slice(*excerpt.span)]) for excerpt in best_excerpts(scored)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Storms come. Hulls are yellow. Gulls nest.", "Hulls are yellow."),
        ("Storms come. We built hulls. They are yellow. Gulls nest.", "We built hulls. They are yellow."),
        ("Storms come. Why yellow? Ships see it. Gulls nest.", "Why yellow? Ships see it."),
        ("Storms come. We tried:\n\n- red\n- yellow\n- green", "We tried:\n\n- red\n- yellow\n- green"),
    ],
)
def test_a_sentence_brings_what_it_leans_on(text, expected):
    assert quoted(text, {"yellow": 5}) == [("", expected)]


def test_a_table_row_brings_its_header():
    table = "| Buoy | Depth |\n| --- | --- |\n| North | 12 m |\n| South | 30 m |"
    assert quoted(table, {"South: Depth 30 m": 5}) == [("| Buoy | Depth |", "| South | 30 m |")]


def test_nearly_as_good_sentences_come_too_in_the_order_of_the_page():
    found = quoted("Storms come. Hulls rust. Gulls nest. Seals bask.", {"Gulls": 5, "Storms": 4, "Seals": 0})
    assert [text for _, text in found] == ["Storms come.", "Gulls nest."]
