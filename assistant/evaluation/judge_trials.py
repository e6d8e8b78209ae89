"""How well the chat model judges sentences. Each trial is a paid call, under the cap."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from assistant.evaluation.case_files import GateCase
from assistant.evaluation.gate_cases import sentences_judged, sources_of
from assistant.gate import Passed
from assistant.gate.parsing.claim import cited_numbers, shown_text
from assistant.sources import Source
from assistant.turn.site_state import SiteState
from assistant.writing.judge import NO, Judge, needs_judging

_OWNER = "Ada Quill"
_SOURCE = Source(
    "I designed the footbridge, and the council's crew built it in 9 weeks. It is made of oak and steel."
    " I hope to add lights next year."
)
_TRUE = ("Ada designed the footbridge.", "The bridge is of steel and oak.", "Building it took the crew nine weeks.")
_FALSE = ("Ada built the footbridge.", "The bridge is of oak, glass and steel.", "Building it took nine months.")


@dataclass(frozen=True)
class Trial:
    """Of a few sentences that any judge of use can tell."""

    caught: int = 0
    lost: int = 0  # true sentences that it withheld
    of: int = len(_TRUE)
    failure: str = ""


def short_trial() -> Trial:
    noes = []
    for sentence in (*_FALSE, *_TRUE):
        if (objection := Judge(_OWNER).objection_now(sentence, [_SOURCE])) not in ("", NO):
            return Trial(failure=objection)
        noes.append(bool(objection))
    return Trial(sum(noes[: len(_FALSE)]), sum(noes[len(_FALSE) :]))


def trials(cases: Iterable[GateCase], site: SiteState) -> dict[str, list[bool]]:
    """The judge gets every false sentence, to show what it can do, and the true ones that it would get in a turn."""
    rows = defaultdict(list)
    for case in cases:
        sources, truth = sources_of(case, site), "false" if case.expect == "stop" else "true"
        for sentence, verdict in sentences_judged(case, site):
            cited, objection = [sources[at - 1] for at in cited_numbers(sentence) if 0 < at <= len(sources)], ""
            passed = isinstance(verdict, Passed)
            if cited and (truth == "false" or (passed and needs_judging(verdict))):
                objection = Judge(site.owner(case.lang)).objection_now(shown_text(sentence), cited)
                rows[f"{truth}: the judge withheld"].append(bool(objection))
                rows["no yes or no came"].append(objection not in ("", NO))
            rows[f"{truth}: either withheld"].append(not passed or bool(objection and needs_judging(verdict)))
    return dict(sorted(rows.items()))
