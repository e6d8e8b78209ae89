"""Runs cases through the real search and models, and notes their signals."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from assistant.evaluation.case_files import GOLDEN, QuestionCase, read_cases
from assistant.evaluation.sets import holds_fact
from assistant.evidence.near_misses import narrowed
from assistant.evidence.retrieval import TOP, candidates_for, retrieve, with_logits
from assistant.questions import read
from assistant.turn.site_state import SiteState, site_state
from benchmarks.fit_weights.fitters import Seen, SeenPassage, SeenQuestion, SeenQuotation
from config import folders, services
from config.errors import SetupError
from config.launcher.stack import DEMO
from config.postgres.migrating import migrate
from config.postgres.schema_and_locks import disconnect
from content.vectors.pending import embed_pending
from records.models import Record
from records.transfer import import_site

TUNING = folders.PROJECT / "benchmarks" / "tuning"
ODD_LINES = slice(0, None, 2)  # the other half of a set is held out for testing


def seen_question(case: QuestionCase, site: SiteState) -> Iterator[SeenQuestion]:
    """Follow-ups are left out, and so are near-misses, which search cannot tell from answerable questions."""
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
    print(f"Collecting signals on {folder}…", file=sys.stderr)
    with services.running():
        try:
            migrate()
            import_site(folder)
            embed_pending()
            site = site_state()
            seen = Seen(
                [seen for case in searched for seen in seen_question(case, site)],
                [seen for case in quoted for seen in seen_quotation(case, site)],
            )
            Record.objects.all().delete()  # the next set uses the same scratch database
            return seen
        finally:
            disconnect()


def collect(others: Sequence[Path] = ()) -> Seen:
    """Collect from the committed cases and each folder's odd lines. Every file is read before the slow work."""
    golden = read_cases(GOLDEN / "questions.jsonl", QuestionCase)[ODD_LINES]
    more = {folder: read_cases(folder / "questions.jsonl", QuestionCase)[ODD_LINES] for folder in others}
    sets = [
        (DEMO, [*golden, *read_cases(GOLDEN / "tuning.jsonl", QuestionCase)], golden),
        (TUNING / "site", [], read_cases(TUNING / "questions.jsonl", QuestionCase)),
        *((folder / "site", cases, cases) for folder, cases in more.items()),
    ]
    seen = [_on_site(*one) for one in sets]
    return Seen([q for one in seen for q in one.questions], [q for one in seen for q in one.quotations])
