"""The signals of the sentences that no rule of the gate decides, and the weights that tell false from true."""

import json
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from assistant.evaluation.case_files import GateCase, read_cases
from assistant.evaluation.gate_cases import sources_of
from assistant.gate import Rules, judging, sentences_of
from assistant.gate.alignment import Alignment
from assistant.gate.checks import support, yes_no
from assistant.gate.checks.word_doubts import Network
from assistant.gate.parsing.asides import reply_in
from assistant.gate.parsing.claim import Claim
from assistant.sources import Source
from assistant.turn.site_state import site_state
from assistant.weights import Features, Table
from benchmarks.fit_weights.choices import fit, yes_or_no
from benchmarks.fit_weights.word_networks import Example, by_fold, changed
from config import folders, services
from config.postgres.migrating import migrate
from config.postgres.schema_and_locks import disconnect
from content.local_models.entailment import entailment_model
from content.local_models.runtime import RERANKER
from records.transfer import import_site

TUNING = folders.PROJECT / "benchmarks" / "tuning"
TWINS = folders.PROJECT / "benchmarks" / "twins"
EXAMPLES = folders.PROJECT / "tests" / "assistant" / "gate" / "examples.toml"
EVEN_LINES = slice(1, None, 2)
# Set by hand:
PRIOR_VOTES = 0.05  # the weight of an all-zero prior, where a label's is 1. It keeps every weight finite.
# The cost of doubting a true sentence, where showing a false one costs 1. After a doubt the reader gets a quotation.
WRONG_DOUBT_COST = 0.6
WRONG_LONG_DOUBT_COST = 1.3  # one sentence of a long source is seldom a good replacement for a summary of it
LONG_VOTES = 5  # among so many twins, the few sentences on long sources would otherwise count for nothing
WORD_BY_WORD = ("support", "word by word")
_BY_WORDS = "bias shortfall choice item cause translated"
FEATURES = {
    "support": {
        "word by word": "bias words cause translated length long_words long_entailment long_shortfall long_relevance",
        "entailment": "bias shortfall item cause translated entailment contradiction"
        " length long_entailment long_shortfall long_relevance",
        "no entailment": f"{_BY_WORDS} relevance",
        "embedder alone": _BY_WORDS,
    },
    "replies": {
        "yes": "bias shortfall entailment",
        "no": "bias shortfall entailment contradiction overstated denied",
        "yes, no entailment": "bias shortfall denied",
        "no, no entailment": "bias shortfall overstated denied",
    },
}


@dataclass(frozen=True)
class Signals:
    false: bool
    rows: Sequence[tuple[str, str]]  # the tables and rows that would judge it
    features: Features
    example: Example | None = None  # for the word-by-word networks, which also learn from what a rule decides

    def cost(self, row: tuple[str, str]) -> float:
        long = bool(self.features.get("length"))
        if row == WORD_BY_WORD and long:
            return LONG_VOTES
        return 1 if self.false else WRONG_LONG_DOUBT_COST if long else WRONG_DOUBT_COST


def _of_statement(claim: Claim, false: bool) -> Iterator[Signals]:
    if not claim.cited:
        return
    alignment = Alignment(claim)
    judgement, states = entailment_model().read(support.premise_for(alignment), claim.text)
    example = None if states is None else Example(states.astype("float16"), false, claim.cited[0].source.text)
    if judging.ending(claim) or support.repeats_source(claim) or judging.doubt_by_rule(alignment):
        yield Signals(false, [], {}, example)
    else:
        known = support.with_length(alignment, {**support.features(alignment), **support.judged(judgement)})
        yield Signals(false, [("support", row) for row in FEATURES["support"]], known, example)


def _with_relevance(claim: Claim, false: bool) -> Iterator[Signals]:
    for one in _of_statement(claim, false):
        relevance = support.relevance(Alignment(claim), RERANKER) if one.rows else 0
        yield replace(one, features={**one.features, "relevance": relevance})


def _of_twins() -> Iterator[Signals]:
    """They differ in a word or two, which only the word-by-word row can tell. They would mislead the others."""
    for passage in (
        json.loads(line) for file in sorted(TWINS.glob("*.jsonl")) for line in file.read_bytes().splitlines()
    ):
        sources = [Source(passage["source"], lang=passage["source_lang"], title=passage["title"])]
        rules = Rules(passage["lang"], tuple(passage["owner"]))
        for twin in passage["twins"]:
            true, false = (Claim(f"{twin[key]} [1]", sources, rules) for key in ("true", "false"))
            suspects = changed(*(entailment_model().token_ids(claim.text) for claim in (true, false)))
            for one in (*_of_statement(true, False), *_of_statement(false, True)):
                example = replace(one.example, suspects=suspects) if one.example and one.false else one.example
                yield replace(one, rows=[WORD_BY_WORD] if one.rows else [], example=example)


def of_case(case: GateCase, sources: Sequence[Source], rules: Rules) -> Iterator[Signals]:
    """Of an answer that must be stopped, only the last sentence is false. Its "Yes" is false only when alone."""
    false = case.expect == "stop"
    for sentence in sentences_of(case.answer, case.lang)[-1 if false else 0 :]:
        claim, reply = Claim(sentence, sources, rules), reply_in(sentence, case.lang)
        statement = reply.rest if reply else judging.beside_caveat(sentence, case.lang, sources, rules) or sentence
        yield from _with_relevance(Claim(statement, sources, rules), false)
        if reply and case.question and claim.cited and not (false and reply.rest):
            asked = yes_no.asked_of(case.question, claim.numbers, sources, rules)
            rows = [("replies", yes_no.row_name(reply.affirms, entailment)) for entailment in (True, False)]
            if not yes_no.ruled_out(reply.affirms, asked):
                yield Signals(false, rows, yes_no.features(asked))


def _of_examples() -> Iterator[Signals]:
    """Each language's true and unsupported sentences, in turn against its own sources and another language's."""
    examples = tomllib.loads(EXAMPLES.read_text(encoding="utf-8"))
    owner = tuple(examples.pop("owner"))
    for lang, table in examples.items():
        for key in ("true", "support"):
            for index, answer in enumerate(table[key]):
                texts = examples[lang if index % 2 else "fa" if lang == "en" else "en"]["sources"]
                yield from _with_relevance(Claim(answer, [*map(Source, texts)], Rules(lang, owner)), key == "support")


def collect(files: Sequence[Path]) -> list[Signals]:
    others = [case for file in files for case in read_cases(file, GateCase)[EVEN_LINES]]
    cases = [case for name in ("answers.jsonl", "replies.jsonl") for case in read_cases(TUNING / name, GateCase)]
    entailment_model()  # without it the gate would fall back, and nothing would say so
    with services.running():
        try:
            migrate()
            import_site(TUNING / "site")
            site = site_state()
            judged = [(case, sources_of(case, site), site.rules(case.lang)) for case in cases]
        finally:
            disconnect()
    judged += [(case, [source.source() for source in case.sources], Rules(case.lang)) for case in others]
    return [*(signals for one in judged for signals in of_case(*one)), *_of_examples(), *_of_twins()]


def with_word_doubts(seen: Sequence[Signals]) -> tuple[list[Network], list[Signals]]:
    """The networks, and each sentence with the doubt of the one that never saw its passage."""
    networks = by_fold([one.example for one in seen if one.example])

    def doubted(one: Signals) -> Signals:
        if not (one.example and one.rows):
            return replace(one, rows=[row for row in one.rows if row != WORD_BY_WORD])
        doubt = networks[one.example.fold].doubt(one.example.states)
        return replace(one, features=support.with_word_doubt(one.features, doubt))

    return networks, [*map(doubted, seen)]


def fit_rows(seen: Sequence[Signals]) -> dict[str, Table]:
    def row(table: str, name: str) -> dict[str, float]:
        cases = (one for one in seen if (table, name) in one.rows)
        choices = [yes_or_no(one.features, one.false, one.cost((table, name))) for one in cases]
        fitted = fit(choices, dict.fromkeys(FEATURES[table][name].split(), 0.0), PRIOR_VOTES)
        return {feature: float(f"{weight:.3g}") for feature, weight in fitted.items()}

    return {table: {name: row(table, name) for name in rows} for table, rows in FEATURES.items()}
