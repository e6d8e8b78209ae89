"""Every check in every language, against sources in the same language and in another."""

import tomllib
from pathlib import Path
from statistics import mean

import pytest

from assistant.gate import Blocked, Doubted, Passed, Rules, check_answer
from assistant.sources import Source
from records.languages import languages

EXAMPLES = tomllib.loads((Path(__file__).parent / "examples.toml").read_text(encoding="utf-8"))
OWNER = tuple(EXAMPLES["owner"])


def verdict(answer, lang, source_lang, **rules):
    ended, current, passage = EXAMPLES[source_lang]["sources"]
    sources = [
        Source(ended, current=False, start="2015-04", end="2019-10"),
        Source(current, current=True, start="2019-11"),
        Source(passage),
    ]
    return check_answer(answer, sources, Rules(lang, OWNER, **rules))[-1][1]


@pytest.mark.parametrize("lang", languages())
@pytest.mark.parametrize("check", ["markers", "values", "names", "time", "voice"])
def test_each_rule_stops_its_own_kind(lang, check):
    for answer in EXAMPLES[lang][check]:
        found = verdict(answer, lang, lang, support=False)
        assert isinstance(found, Blocked) and found.check == check and found.reason, (answer, found)


@pytest.mark.parametrize("lang", languages())
def test_the_rules_let_true_sentences_through_whatever_the_sources_language(lang):
    for source_lang in {lang, "en", "fa"}:
        for answer in EXAMPLES[lang]["true"]:
            assert isinstance(verdict(answer, lang, source_lang, support=False), Passed), (answer, source_lang)


@pytest.mark.parametrize("rules", [{}, {"reranker": None}], ids=["with the reranker", "embedder alone"])
def test_support_doubts_most_inventions_and_ends_no_paraphrase(rules):
    def verdicts(kind):
        return [verdict(answer, lang, lang, **rules) for lang in languages() for answer in EXAMPLES[lang][kind]]

    invented, true = verdicts("support"), verdicts("true")
    assert mean(isinstance(one, Blocked) for one in invented) >= 0.8
    # A doubt costs the reader no answer, since the source's sentence takes its place.
    assert all(isinstance(one, Passed | Doubted) for one in true)
    assert mean(isinstance(one, Doubted) for one in true) <= 0.1
