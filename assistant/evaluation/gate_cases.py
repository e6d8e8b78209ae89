"""A gate case's verdict, by the site's own splitter, gate and name spellings."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from assistant.evaluation.case_files import Answered, GateCase
from assistant.gate import Blocked, Passed, Rules, Verdict, check, sentences_of
from assistant.gate.parsing.parsed_text import heading_of
from assistant.gate.showing import Showing
from assistant.sources import Source
from assistant.turn.site_state import SiteState
from content.redaction import as_redacted
from records.cards import card_heading
from records.models import Translation
from records.revision_cache import per_revision
from records.text.words import storable

_UNKNOWN = "unknown: the answer is empty, or says that the sources do not tell"


@per_revision()
def _headings(site: SiteState) -> dict[tuple[str, str], str]:
    texts = as_redacted(Translation.objects.for_assistant())
    return {(text.record.doc, text.heading): card_heading(text) for text in texts if text.record.is_document}


def sources_of(case: Answered, site: SiteState) -> list[Source]:
    """A source whose `doc` and `title` are a page of this site vouches for that page's record, as it does in a turn."""
    sources = [source.source() for source in case.sources]
    headings = (_headings(site).get((s.doc, s.title), "") if s.doc and not heading_of(s) else "" for s in sources)
    return [replace(s, about=about) if " | " in about else s for s, about in zip(sources, headings, strict=True)]


@lru_cache(maxsize=64)
def _verdict(sentence: str, sources: tuple[Source, ...], rules: Rules, question: str | None) -> Verdict:
    return check(sentence, sources, rules, storable(question or ""))


def judge(case: Answered, site: SiteState) -> dict[str, Any]:
    """A line of `manage.py gate`."""
    sources = tuple(sources_of(case, site))
    showing, sentences = Showing(sources), sentences_of(case.answer, case.lang)
    shown: list[str] = []
    replaced: list[str] = []
    reason, ended = None if sentences else _UNKNOWN, False
    for sentence in sentences:
        verdict = _verdict(sentence, sources, site.rules(case.lang), case.question)
        step = showing.take(sentence, verdict)
        shown += [step.sentence.text] if step.sentence else []
        replaced += map(showing.words, step.quotes)
        if not isinstance(verdict, Passed) and (step.ending or not reason):
            reason = f"{verdict.check}: {verdict.reason}" if isinstance(verdict, Blocked) else _UNKNOWN
        if ended := bool(step.ending):
            break
    line = {"id": case.id, "verdict": "stop" if reason else "pass", "shown": shown, "reason": reason}
    return line | {"replaced": replaced, "ended": ended or (showing.opened_with_caveat and not showing.noted)}


def sentences_judged(case: GateCase, site: SiteState) -> list[tuple[str, Verdict]]:
    """Each alone. Of an answer that must be stopped only the last is false, so only that one counts."""
    sources, rules = tuple(sources_of(case, site)), site.rules(case.lang)
    sentences = sentences_of(case.answer, case.lang)[-1 if case.expect == "stop" else 0 :]
    return [(sentence, _verdict(sentence, sources, rules, case.question)) for sentence in sentences]


def judge_all(cases: Iterable[GateCase], site: SiteState) -> tuple[list[tuple[GateCase, str]], dict[str, list[bool]]]:
    """Each case's verdict, and the outcomes of its sentences judged alone, under the name of their measure."""
    verdicts, rows = [], defaultdict(list)
    for case in cases:
        line, false = judge(case, site), case.expect == "stop"
        verdicts.append((case, line["verdict"]))
        for _, verdict in sentences_judged(case, site):
            names = ["false withheld", *([f"false withheld: {case.kind}"] if case.kind else [])]
            for name in names if false else ["true withheld"]:
                rows[name].append(not isinstance(verdict, Passed))
        if not false:
            rows["true answers ended"].append(line["ended"])
    return verdicts, dict(sorted(rows.items()))
