"""A true sentence gets the right markers, and a false one gains nothing by that."""

import pytest

from assistant.gate import Blocked, Doubted, Passed, Rules
from assistant.gate.attribution import attributed
from assistant.sources import Source

RULES = Rules("en", ("Ada Quill",))
SOURCES = [
    Source("Foreman | Brindle Yard | 2015 – 2018\nI repaired wooden trawlers.", "resume", "en", record=1),
    Source("Surveyor | Osmere Marine | 2018 – 2022\nI led a team of 7 divers.", "resume", "en", record=2),
    Source("The ferry belongs to Marlowick Lines.", "articles/ferry", "en", "The ferry", record=3),
    Source("I replaced 140 rivets in its hull.", "articles/ferry", "en", "The ferry", record=3),
    Source("On Sundays I keep bees.", "pages/about", "en", "About", record=4),
]


@pytest.mark.parametrize(
    ("sentence", "cited"),
    [
        ("She led a team of 7 divers [1].", [2]),
        ("She led a team of 7 divers [9].", [2]),
        ("[5] She led a team of 7 divers.", [2]),
        ("She led a team of 7 divers.", [2]),
        ("She led a team of 7 divers [1][2][5].", [2]),
        ("Sonntags hält sie Bienen [1].", [5]),
        ("Ada replaced 140 rivets in the hull of the Marlowick Lines ferry [4].", [3, 4]),
        ("Ada repaired wooden trawlers and led a team of 7 divers [1].", [1, 2]),
    ],
)
def test_a_true_sentence_cites_what_supports_it(entailment, sentence, cited):
    verdict = attributed(sentence, SOURCES, RULES)
    assert isinstance(verdict, Passed), verdict
    assert [support.source + 1 for support in verdict.supports] == cited


@pytest.mark.parametrize(
    "sentence",
    [
        "She led a team of 7 divers at Brindle Yard [1].",
        "At Brindle Yard, she led a team of 7 divers [2].",
        "She repaired wooden trawlers at Osmere Marine.",
        "She replaced 140 trawlers [1].",
        "She keeps goats [5].",
        "I led a team of 7 divers [1].",
        "She replaced 140 rivets in winter [4].",
        "It failed.",
        "In short, it failed.",
    ],
)
def test_no_other_marker_saves_a_false_one(entailment, sentence):
    assert isinstance(attributed(sentence, SOURCES, RULES), Blocked)


def test_a_doubted_sentence_is_replaced_from_the_source_that_it_meant(entailment):
    verdict = attributed("On Mondays she keeps bees [1].", SOURCES, RULES)
    assert isinstance(verdict, Doubted) and [support.source for support in verdict.instead] == [4]
