"""Runs cases through the real search and models, and notes their signals. This is slow, so it is cached."""

import hashlib
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from pydantic import TypeAdapter

from assistant.evaluation.case_files import GOLDEN, QuestionCase, read_cases
from assistant.evaluation.sets import holds_fact
from assistant.evidence.near_misses import narrowed
from assistant.evidence.retrieval import TOP, candidates_for, retrieve, with_logits
from assistant.questions import read
from assistant.turn.site_state import SiteState, site_state
from benchmarks.fit_weights.fitters import Seen, SeenPassage, SeenQuestion, SeenQuotation
from benchmarks.fit_weights.model_calls import remembered
from config import folders, services
from config.errors import SetupError
from config.launcher.stack import DEMO
from config.postgres.schema_and_locks import disconnect, migrate
from content.vectors.pending import embed_pending
from records.models import Record
from records.transfer import import_site

TUNING = folders.PROJECT / "benchmarks" / "tuning"
ODD_LINES = slice(0, None, 2)  # the other half of a set is left to judge the fit by
_SEEN = TypeAdapter(Seen)


def seen_question(case: QuestionCase, site: SiteState) -> Iterator[SeenQuestion]:
    """Follow-ups are left out, and so are near-misses, which search cannot part from answerable questions."""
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


def seen_quotation(case: QuestionCase, site: SiteState) -> Iterator[SeenQuotation]:
    """What quote mode would show for an answerable question or a near-miss, if it clears the threshold."""
    if case.history or not (case.expect == "answer" or case.kind == "near-miss"):
        return
    reading = read(case.question, case.lang, (), site.context, classify=False)
    if not (retrieval := retrieve(reading, site)).supported:
        return
    retrieval = narrowed(retrieval, reading.lang)
    if not retrieval.answer:
        raise SetupError("The fit needs the reranker and the entailment model, and one of them cannot be loaded.")
    shown = ((excerpt.passage.source, excerpt.span) for excerpt in retrieval.excerpts)
    holds = any(holds_fact(case, source.doc, source.text[start:end]) for source, (start, end) in shown)
    yield SeenQuotation(retrieval.answer, right=case.expect == "answer" and holds)


def _on_site(folder: Path, searched: Sequence[QuestionCase], quoted: Sequence[QuestionCase]) -> Seen:
    with services.running(), remembered():
        try:
            migrate()
            Record.objects.all().delete()  # of the set before, in this run's scratch database
            import_site(folder)
            embed_pending()
            site = site_state()
            return Seen(
                [seen for case in searched for seen in seen_question(case, site)],
                [seen for case in quoted for seen in seen_quotation(case, site)],
            )
        finally:
            disconnect()


def _cached(inputs: Path, collect: Callable[[], Seen], variant: str = "") -> Seen:
    """The key covers the cases and the product's code, which names the models, so no stale signal is fitted."""
    apps = [folders.PROJECT / app for app in ("assistant", "content", "records")]
    code = [file for app in apps for pattern in ("*.py", "*.toml", "*.jsonl") for file in app.rglob(pattern)]
    files = [Path(__file__), Path(__file__).with_name("priors.toml"), inputs, *sorted(inputs.rglob("*")), *sorted(code)]
    digest = hashlib.sha256(b"\0".join(file.read_bytes() for file in files if file.is_file())).hexdigest()[:20]
    stored = folders.cache() / "signals" / f"{digest}{variant}.json"
    if not stored.exists():
        print(f"Collecting signals for {inputs}…", file=sys.stderr)
        stored.parent.mkdir(parents=True, exist_ok=True)
        (partial := stored.with_suffix(".partial")).write_bytes(_SEEN.dump_json(collect()))
        partial.replace(stored)
    return _SEEN.validate_json(stored.read_bytes())


def committed() -> list[Seen]:
    golden = read_cases(GOLDEN / "questions.jsonl", QuestionCase)[ODD_LINES]
    searched = [*golden, *read_cases(GOLDEN / "tuning.jsonl", QuestionCase)]
    tuning = read_cases(TUNING / "questions.jsonl", QuestionCase)
    return [
        _cached(DEMO, lambda: _on_site(DEMO, searched, golden)),
        _cached(TUNING, lambda: _on_site(TUNING / "site", (), tuning)),
    ]


def question_set(folder: Path, for_search: bool = True) -> Callable[[], Seen]:
    """The cases are read at once, so that a bad path is reported before the slow work."""
    cases = read_cases(folder / "questions.jsonl", QuestionCase)[ODD_LINES]
    searched = cases if for_search else []
    return lambda: _cached(folder, lambda: _on_site(folder / "site", searched, cases), "" if for_search else "-quoted")
