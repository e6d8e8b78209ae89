"""Runs cases through the real search, models and gate, and notes their signals. This is slow, so it is cached.

Nothing here depends on the weights in force, so a second fit gives what the first gave.
"""

import hashlib
import sys
import tomllib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter

from assistant.evaluation.case_files import GOLDEN, GateCase, QuestionCase, read_cases
from assistant.evaluation.sets import holds_fact
from assistant.evidence.retrieval import TOP, candidates_for, with_logits
from assistant.gate import Passed, Rules, check_answer
from assistant.gate.checks import negation, support
from assistant.gate.parsing.claim import Claim
from assistant.questions import read
from assistant.turn.site_state import SiteState, site_state
from benchmarks.fit_weights.fitters import Seen, SeenPassage, SeenQuestion, SeenSentence
from config import folders, services
from config.launcher.stack import DEMO
from config.postgres.schema_and_locks import disconnect, migrate
from content.vectors.pending import embed_pending
from records.models import Record
from records.transfer import import_site

GATE_EXAMPLES = folders.PROJECT / "tests" / "assistant" / "gate" / "examples.toml"
ODD_LINES, EVEN_LINES = slice(0, None, 2), slice(1, None, 2)  # the other half of a set is left to judge the fit by
_SEEN = TypeAdapter(Seen)


def seen_question(case: QuestionCase, site: SiteState) -> Iterator[SeenQuestion]:
    """Follow-ups are left out, and so are near-misses, which no weight parts from answerable questions."""
    if case.history or not (case.expect == "answer" or case.kind == "off-topic"):
        return
    searched = candidates_for(read(case.question, case.lang, (), site.context, classify=False), site)
    nearest = sorted(searched.found, key=lambda scored: -(scored.signals.cosine or 0))
    likeliest = list(dict.fromkeys([*searched.found[:TOP], *nearest[:TOP]]))
    answerable, passages = case.expect == "answer", []
    for scored in with_logits(searched.question, likeliest):
        source = scored.passage.source
        holds_answer = answerable and holds_fact(case, source.doc, source.text)
        passages.append(SeenPassage(scored.signals, scored.features, holds_answer))
    if passages:
        yield SeenQuestion(answerable, passages)


def seen_sentences(case: GateCase, rules: Rules) -> Iterator[SeenSentence]:
    """Those that no rule decides. Of an answer that must be stopped, only the last sentence is false."""
    sources = [source.source() for source in case.sources]
    verdicts = check_answer(case.answer, sources, replace(rules, support=False))
    for sentence, verdict in verdicts[-1:] if case.expect == "stop" else verdicts:
        claim = Claim(sentence, sources, rules)
        if not isinstance(verdict, Passed) or not claim.cited:
            continue
        alignment = support.Alignment(claim)
        if not all(alignment.literal) and not negation.objection(alignment):
            features = {**support.features(alignment), "relevance": support.relevance(alignment, rules.reranker)}
            rows = [support.row_name(claim, reranked) for reranked in (True, False)]
            yield SeenSentence(case.expect == "stop", rows, features)


def _gate_examples() -> Iterator[SeenSentence]:
    """Each language's true and unsupported sentences, against its own sources and against another language's."""
    examples = tomllib.loads(GATE_EXAMPLES.read_text(encoding="utf-8"))
    owner = tuple(examples.pop("owner"))
    for lang, table in examples.items():
        for source_lang in (lang, "fa" if lang == "en" else "en"):
            sources = [{"text": text} for text in examples[source_lang]["sources"]]
            for key, expect in (("true", "pass"), ("support", "stop")):
                for answer in table[key]:
                    case = GateCase(id=key, lang=lang, sources=sources, answer=answer, expect=expect)
                    yield from seen_sentences(case, Rules(lang, owner))


def _on_site(folder: Path, questions: Sequence[QuestionCase], answers: Sequence[GateCase] = ()) -> Seen:
    with services.running():
        try:
            migrate()
            Record.objects.all().delete()  # of the set before, in this run's scratch database
            import_site(folder)
            embed_pending()
            site = site_state()
            return Seen(
                [seen for case in questions for seen in seen_question(case, site)],
                [seen for case in answers for seen in seen_sentences(case, site.rules(case.lang))],
            )
        finally:
            disconnect()


def _cached(inputs: Path, collect: Callable[[], Seen]) -> Seen:
    """The key covers the cases and the product's code, which names the models, so no stale signal is fitted."""
    apps = [folders.PROJECT / app for app in ("assistant", "content", "records")]
    code = [file for app in apps for pattern in ("*.py", "*.toml", "*.jsonl") for file in app.rglob(pattern)]
    files = [Path(__file__), inputs, *sorted(inputs.rglob("*")), *sorted(code)]
    digest = hashlib.sha256(b"\0".join(file.read_bytes() for file in files if file.is_file())).hexdigest()[:20]
    stored = folders.cache() / "signals" / f"{digest}.json"
    if not stored.exists():
        print(f"Collecting signals for {inputs}…", file=sys.stderr)
        stored.parent.mkdir(parents=True, exist_ok=True)
        (partial := stored.with_suffix(".partial")).write_bytes(_SEEN.dump_json(collect()))
        partial.replace(stored)
    return _SEEN.validate_json(stored.read_bytes())


def committed() -> list[Seen]:
    questions = read_cases(GOLDEN / "questions.jsonl", QuestionCase)[ODD_LINES]
    questions += read_cases(GOLDEN / "tuning.jsonl", QuestionCase)
    answers = read_cases(GOLDEN / "gate.jsonl", GateCase)[EVEN_LINES]
    return [
        _cached(DEMO, lambda: _on_site(DEMO, questions, answers)),
        _cached(GATE_EXAMPLES, lambda: Seen(sentences=list(_gate_examples()))),
    ]


def question_set(folder: Path) -> Callable[[], Seen]:
    """The cases are read at once, so that a bad path is reported before the slow work."""
    cases = read_cases(folder / "questions.jsonl", QuestionCase)[ODD_LINES]
    return lambda: _cached(folder, lambda: _on_site(folder / "site", cases))


def gate_set(file: Path) -> Callable[[], Seen]:
    cases = read_cases(file, GateCase)[EVEN_LINES]

    def collect() -> Seen:
        return Seen(sentences=[seen for case in cases for seen in seen_sentences(case, Rules(case.lang))])

    return lambda: _cached(file, collect)
