"""A claim about the present needs a current source; "before" and "after" must agree with the records' dates."""

from collections.abc import Iterator
from decimal import Decimal

from assistant.gate.parsing import site_names
from assistant.gate.parsing.claim import Claim
from assistant.gate.parsing.clauses import within
from assistant.gate.parsing.parsed_text import SourceReading
from records.languages import language
from records.text.tokens import Span, covered

_YEARS = (1900, 2200)  # a figure between these is taken for a year
Mention = tuple[int, SourceReading]  # a token, and the one cited record that it names


def _name(record: SourceReading) -> str:
    return " | ".join(record.heading[:3]) or record.source.title or record.source.start


def _mentions(claim: Claim) -> list[Mention]:
    """Where the sentence names each dated record, by words of its heading that no other cited record has."""
    named: dict[int, set[SourceReading]] = {}
    for record in claim.cited:
        if record.source.start or record.source.current is not None:
            literal = (word for word in claim.content() if {word.stem, word.folded} & record.identity.forms)
            for index in {word.span[0] for word in literal} | site_names.translated_names(claim, record):
                named.setdefault(index, set()).add(record)
    return [(index, found.pop()) for index, found in sorted(named.items()) if len(found) == 1]


def _in_clause(claim: Claim, cue: Span, mentions: list[Mention]) -> list[SourceReading]:
    """The records named in the clause of a cue."""
    breaks = covered(claim.find("claims", "clause_breaks")) | covered(claim.find("time", "after"))
    breaks |= covered(claim.find("time", "before")) | covered(claim.find("claims", "and"))
    start = max((index for index in breaks if index < cue[0]), default=-1)
    end = min((index for index in breaks if index > cue[1]), default=len(claim.tokens))
    return [record for index, record in mentions if start < index < end]


def _says_now(source: SourceReading) -> bool:
    return bool(source.find("time", "currently") or source.find("time", "now"))


def _not_yet(claim: Claim, cue: Span) -> bool:
    """A "still not" repeats the source's "not", and claims nothing new of the present."""
    beside = any(start == cue[1] or end == cue[0] for start, end in claim.find("claims", "negation"))
    return beside and any(source.find("claims", "negation") for source in claim.cited)


def _present(claim: Claim, mentions: list[Mention]) -> str | None:
    employed = claim.find("time", "works")
    for key in ("currently", "now", "works"):
        for cue in claim.find_except("time", key, "not_now"):
            if key == "now" and _not_yet(claim, cue):
                continue
            named = _in_clause(claim, cue, mentions)
            meant = named or claim.cited
            if any(source.source.current or (_says_now(source) and not (named and employed)) for source in meant):
                continue
            ended = all(source.source.current is False for source in meant)
            if key == "works":  # wrong of a job that has ended, but what a case study built may still work
                wrong = ended and bool(named) and not any("/" in source.source.doc for source in named)
            else:
                wrong = ended or key == "currently" or bool(employed)
            if wrong:
                return f"“{claim.written(cue)}” needs a source that is marked current."
    return None


def _past(claim: Claim, mentions: list[Mention]) -> str | None:
    for cue in claim.find("time", "ended"):
        named = _in_clause(claim, cue, mentions)
        if named and all(record.source.current and not record.find("time", "ended") for record in named):
            return f"“{claim.written(cue)}”, but {_name(named[0])} is marked current."
    return None


def _opposite_in_prose(claim: Claim, year: Decimal, said: str, opposite: str) -> str:
    """The word for the other end of a period, if the likeliest sentence with that year has only such a word."""
    source = claim.cited[0]
    spans = [source.token_span(*bounds) for bounds in source.sentences]
    dated = [span for span in spans if within([one.span for one in source.figures if one.values[0] == year], span)]
    meant = max(dated, key=lambda span: sum(word.stem in claim.forms for word in source.content(span)), default=(0, 0))
    found = within(source.find("time", opposite), meant)
    return source.written(found[0]) if found and not within(source.find("time", said), meant) else ""


def _years(claim: Claim) -> str | None:
    """A record's last year given as its first, or the other way round."""
    years = [figure.values[0] for figure in claim.figures if _YEARS[0] < figure.values[0] < _YEARS[1]]
    began, ended = claim.find("time", "began"), claim.find("time", "ended")
    if len(years) != 1 or len(claim.cited) != 1 or bool(began) == bool(ended):
        return None
    if cue := _opposite_in_prose(claim, years[0], *(("began", "ended") if began else ("ended", "began"))):
        return f"The cited source has {years[0]} with “{cue}”."
    record = claim.cited[0].source
    right, wrong = (record.start[:4], record.end[:4]) if began else (record.end[:4], record.start[:4])
    if right != wrong == str(years[0]) and record.text.count(wrong) <= 1:
        return f"{wrong} is when {_name(claim.cited[0])} {'ended' if began else 'began'}."
    return None


def _claimed_orders(claim: Claim, mentions: list[Mention]) -> Iterator[tuple[SourceReading, SourceReading]]:
    """Pairs of records, the one that the sentence puts earlier first."""
    postpositions = language(claim.lang).table("time").get("postpositions")
    cues = [(span, key) for key in ("after", "before", "then", "earlier") for span in claim.find("time", key)]
    for (start, end), key in cues:
        if any(first <= start and end <= last and last - first > end - start for (first, last), _ in cues):
            continue  # the "after" of "after that"
        ahead = [record for index, record in mentions if index >= end]
        behind = [record for index, record in reversed(mentions) if index < start]
        if key in ("then", "earlier"):
            # An adverb relates what it stands by to what was said before it.
            nearest = [*ahead[:1], *behind] if behind else []
        elif postpositions:
            nearest = [*behind[:1], *ahead, *behind] if behind else []
        else:
            nearest = [*ahead[:1], *behind, *ahead] if ahead else []
        if other := next((record for record in nearest if record is not nearest[0]), None):
            yield (nearest[0], other) if key in ("after", "earlier") else (other, nearest[0])


def _starts_later(first: SourceReading, second: SourceReading) -> bool:
    precision = min(len(first.source.start), len(second.source.start))
    return first.source.start[:precision] > second.source.start[:precision]


def _order(claim: Claim, mentions: list[Mention]) -> str | None:
    orders = list(_claimed_orders(claim, mentions))
    for earlier, later in orders:
        if _starts_later(earlier, later) and (later, earlier) not in orders:
            return f"It puts {_name(earlier)} before {_name(later)}; the records' dates say otherwise."
    return None


def objection(claim: Claim) -> str | None:
    if not claim.cited:
        return None
    mentions = _mentions(claim)
    return _present(claim, mentions) or _past(claim, mentions) or _years(claim) or _order(claim, mentions)
