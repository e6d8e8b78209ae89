"""The signals of the sentences that no rule of the gate decides, and the weights that tell false from true."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from assistant.evaluation.case_files import GateCase, read_cases
from assistant.evaluation.gate_cases import sources_of
from assistant.gate import Rules, judging, sentences_of
from assistant.gate.alignment import Alignment
from assistant.gate.checks import support, yes_no
from assistant.gate.parsing.asides import reply_in
from assistant.gate.parsing.claim import Claim
from assistant.sources import Source
from assistant.turn.site_state import site_state
from assistant.weights import Features, Table
from benchmarks.fit_weights.choices import fit, yes_or_no
from config import folders, services
from config.postgres.migrating import migrate
from config.postgres.schema_and_locks import disconnect
from content.local_models.entailment import entailment_model
from content.local_models.runtime import RERANKER
from records.transfer import import_site

TUNING = folders.PROJECT / "benchmarks" / "tuning"
EXAMPLES = folders.PROJECT / "tests" / "assistant" / "gate" / "examples.toml"
EVEN_LINES = slice(1, None, 2)
# Set by hand:
PRIOR_VOTES = 0.05  # the weight of an all-zero prior, where a label's is 1. It keeps every weight finite.
# The cost of doubting a true sentence, where showing a false one costs 1. After a doubt the reader gets a quotation.
WRONG_DOUBT_COST = 0.6
WRONG_LONG_DOUBT_COST = 1.3  # one sentence of a long source is seldom a good replacement for a summary of it
_BY_WORDS = "bias shortfall choice item cause translated"
FEATURES = {
    "support": {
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

    @property
    def cost(self) -> float:
        return 1 if self.false else WRONG_LONG_DOUBT_COST if self.features.get("length") else WRONG_DOUBT_COST


def _of_statement(claim: Claim, false: bool) -> Iterator[Signals]:
    if not claim.cited or judging.ending(claim) or support.repeats_source(claim):
        return
    if not judging.doubt_by_rule(alignment := Alignment(claim)):
        judgement = support.judge(alignment, entailment_model())
        models = {**support.judged(judgement), "relevance": support.relevance(alignment, RERANKER)}
        known = support.with_length(alignment, {**support.features(alignment), **models})
        yield Signals(false, [("support", row) for row in FEATURES["support"]], known)


def of_case(case: GateCase, sources: Sequence[Source], rules: Rules) -> Iterator[Signals]:
    """Of an answer that must be stopped, only the last sentence is false. Its "Yes" is false only when alone."""
    false = case.expect == "stop"
    for sentence in sentences_of(case.answer, case.lang)[-1 if false else 0 :]:
        claim, reply = Claim(sentence, sources, rules), reply_in(sentence, case.lang)
        statement = reply.rest if reply else judging.beside_caveat(sentence, case.lang, sources, rules) or sentence
        yield from _of_statement(Claim(statement, sources, rules), false)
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
                yield from _of_statement(Claim(answer, [*map(Source, texts)], Rules(lang, owner)), key == "support")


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
    return [*(signals for one in judged for signals in of_case(*one)), *_of_examples()]


def fit_rows(seen: Sequence[Signals]) -> dict[str, Table]:
    def row(table: str, name: str) -> dict[str, float]:
        cases = (one for one in seen if (table, name) in one.rows)
        choices = [yes_or_no(one.features, one.false, one.cost) for one in cases]
        fitted = fit(choices, dict.fromkeys(FEATURES[table][name].split(), 0.0), PRIOR_VOTES)
        return {feature: float(f"{weight:.3g}") for feature, weight in fitted.items()}

    return {table: {name: row(table, name) for name in rows} for table, rows in FEATURES.items()}
