"""A gate case's verdict, by the site's own splitter, gate and name spellings."""

from typing import Any

from assistant.evaluation.case_files import Answered
from assistant.gate import Blocked, Passed, check_answer
from assistant.turn.site_state import SiteState


def judge(case: Answered, site: SiteState) -> dict[str, Any]:
    """A line of `manage.py gate`."""
    sources = [source.source() for source in case.sources]
    verdicts = [verdict for _, verdict in check_answer(case.answer, sources, site.rules(case.lang))]
    last = verdicts[-1] if verdicts else None
    reason = None
    if isinstance(last, Blocked):
        reason = f"{last.check}: {last.reason}"
    elif not isinstance(last, Passed):
        reason = "unknown: the answer is empty, or says that the sources do not tell"
    shown = [verdict.text for verdict in verdicts if isinstance(verdict, Passed) and verdict.text]
    return {"id": case.id, "verdict": "stop" if reason else "pass", "shown": shown, "reason": reason}
