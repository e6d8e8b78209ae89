"""Why a turn did not end in a whole answer, as the log keeps it: a code, a colon, and a detail in English."""

from assistant.gate import Unknown
from assistant.turn.trace import Trace


def reason(trace: Trace) -> str:
    if trace.withheld:
        return f"{trace.withheld[1].check}: {trace.withheld[1].reason}"
    if trace.failure:
        return trace.failure
    asked = [trace.question, *trace.state.subjects]
    if trace.route not in ("", "refusal") and any(map(trace.site.unsayable.found_in, asked)):
        return "never-say-asked: The question holds a phrase from the never-say list, or a private detail."
    if trace.written and trace.outcome == "unknown":
        if any(isinstance(verdict, Unknown) for _, verdict in trace.verdicts):
            return "model-unknown: The model said that the sources do not tell."
        return "model-uncited: The model wrote no sentence that cites a source."
    return ""
