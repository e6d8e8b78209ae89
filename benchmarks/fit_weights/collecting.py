"""Runs cases through the real search and models, and notes their signals."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from assistant.evaluation.case_files import GOLDEN, QuestionCase, read_cases
from assistant.evaluation.sets import holds_fact
from assistant.evidence.retrieval import TOP, candidates_for, with_logits
from assistant.questions import read
from assistant.turn.site_state import SiteState, site_state
from benchmarks.fit_weights.fitters import SeenPassage, SeenQuestion
from config import services
from config.launcher.stack import DEMO
from config.postgres.migrating import migrate
from config.postgres.schema_and_locks import disconnect
from content.vectors.pending import embed_pending
from records.models import Record
from records.transfer import import_site

ODD_LINES = slice(0, None, 2)  # the other half of a set is held out for testing


def seen_question(case: QuestionCase, site: SiteState) -> Iterator[SeenQuestion]:
    """Follow-ups are left out, and so are near-misses, which search cannot tell from answerable questions."""
    if case.history or not (case.expect == "answer" or case.kind == "off-topic"):
        return
    query = read(case.question, case.lang, (), site.context).questions
    if not query:
        return
    searched = candidates_for(query[0][0].text, query[0][0].lang, site)
    nearest = sorted(searched.found, key=lambda scored: -(scored.signals.cosine or 0))
    likeliest = list(dict.fromkeys([*searched.found[:TOP], *nearest[:TOP]]))
    answerable, passages = case.expect == "answer", []
    for scored in with_logits(searched.question, likeliest):
        source = scored.passage.source
        holds_answer = answerable and holds_fact(case, source.doc, source.text)
        passages.append(SeenPassage(scored.signals, scored.features, holds_answer))
    if passages:
        yield SeenQuestion(answerable, passages)


@contextmanager
def loaded(folder: Path) -> Iterator[SiteState]:
    """A site in the scratch database."""
    print(f"Collecting signals on {folder}…", file=sys.stderr)
    with services.running():
        try:
            migrate()
            import_site(folder)
            embed_pending()
            yield site_state()
            Record.objects.all().delete()  # the next set uses the same database
        finally:
            disconnect()


def collect(others: Sequence[Path] = ()) -> list[SeenQuestion]:
    """Collect from the committed cases and each folder's odd lines. Every file is read before the slow work."""
    golden = read_cases(GOLDEN / "questions.jsonl", QuestionCase)[ODD_LINES]
    more = {folder: read_cases(folder / "questions.jsonl", QuestionCase)[ODD_LINES] for folder in others}
    seen: list[SeenQuestion] = []
    for folder, cases in [
        (DEMO, [*golden, *read_cases(GOLDEN / "tuning.jsonl", QuestionCase)]),
        *((folder / "site", cases) for folder, cases in more.items()),
    ]:
        with loaded(folder) as site:
            seen += [one for case in cases for one in seen_question(case, site)]
    return seen
