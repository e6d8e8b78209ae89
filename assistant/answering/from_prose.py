"""What records would answer, on a site that tells it in prose. The reply is always the owner's own sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date

import regex

from assistant.answering.answer_signals import judged
from assistant.answering.candidates import Candidate, Scene
from assistant.answering.catalogue import kinds_of
from assistant.answering.concordance import Line
from assistant.answering.listings import TOPIC_OF, asks_for_the_present
from assistant.answering.replies import Quotation, Reply, once_each, quotation
from assistant.answering.statements import Statement, other_statements, own_statements
from assistant.answering.subjects import match
from assistant.evidence.retrieval import logits
from assistant.questions.query import DETAILS, NEIGHBOURS, Query, Subject
from assistant.questions.topics import TOPICS

# Set by hand:
ON_TOPIC = 0.03  # the least probability of a sentence's topic
NEARLY_AS_SURE = 0.3  # as a share of the best sentence's
PLAINLY = 0.6  # under this probability, the rest of the site is looked through too
MOST_LISTED, MOST_TOLD = 8, 2  # statements, for a list and for any other question
MOST_FOLLOWING = 2  # sentences that go on from a statement
_SHORT = 8  # words; such a sentence is a title or a date, and needs the next
_ADDRESS = regex.compile(r"[\w.+-]{1,64}@[\w-]+\.\w")
_TOPICS_OF = {
    "who": ("who",),
    "pitch": ("who", "award"),
    "based": ("based",),
    "thesis": ("education",),
    "client": ("client",),
    "case-study": ("project",),
    "work": ("work", "current"),
}
_COMPANIONS = ("who", "based", "work", "current", "now", "project")  # these often share a sentence with another topic
_DATED = ("when", "length", "compare", *NEIGHBOURS)
_OPERATIONS = ("list", "count", "compare", "confirm", *DETAILS, *_TOPICS_OF)


@dataclass(frozen=True)
class _Picked:
    statements: Sequence[Statement] = ()
    signals: dict[str, float] = field(default_factory=dict)
    left_over: tuple[Subject, ...] = ()


def address_sentence(scene: Scene) -> tuple[Quotation, ...]:
    """The owner's sentence that gives an e-mail address. It is quoted, as only its words tell whose address it is."""
    each = ((one, quotation(one.line)) for one in own_statements(scene.index) if not one.line.heading)
    giving = [pair for pair in each if _ADDRESS.search(pair[1].passage.source.text, *pair[1].span)]
    return tuple(quoted for _, quoted in sorted(giving, key=lambda pair: -pair[0].topics["contact"])[:1])


def _topics(query: Query) -> Sequence[str]:
    if query.order == "current" and asks_for_the_present(query):
        return ("now",) if query.kind == "project" else ("current", "now")
    if named := _TOPICS_OF.get(query.operation) or _TOPICS_OF.get(query.kind):
        return named
    in_time = not query.kind and (query.period or query.order or query.operation in NEIGHBOURS)
    return ("work", "current", "education") if in_time else (query.kind,) * (query.kind in TOPICS)


def _strength(statement: Statement, topics: Sequence[str]) -> float:
    """A topic counts for less in a sentence that is more about another, and "now" for less beside a job."""
    own = max(statement.topics[topic] / (1 + (topic == "now" and len(topics) > 1)) for topic in topics or TOPICS)
    rival = max(statement.topics[topic] for topic in TOPICS if topic not in (*topics, *_COMPANIONS)) if topics else 0
    return own * (1 - rival / 2)


def _began(statement: Statement) -> date:
    return statement.period.first if statement.period else date.max


def _by_time(query: Query, told: list[Statement], anchor: Statement | None) -> list[Statement]:
    """A sentence often gives only the year in which a job began. It is then taken to last until the next."""
    dated = sorted((one for one in told if one.period), key=_began)
    if query.operation in NEIGHBOURS:
        pivot = _began(anchor) if anchor and anchor.period else max(map(_began, dated), default=date.max)
        before, after = [one for one in dated if _began(one) < pivot], [one for one in dated if _began(one) > pivot]
        return before[-1:] if query.operation == "before" else after[:1]
    if period := query.period:
        within = [one for one in dated if one.period and period.overlaps(one.period.first, one.period.last)]
        return within or [one for one in dated if _began(one) < period.first and not period.bound][-1:]
    return {"first": dated[:1], "latest": dated[-1:], "longest": []}.get(query.order, told)


def _naming(subjects: Sequence[Subject], query: Query, scene: Scene, known: Sequence[Statement]) -> _Picked:
    """The statements that have the most of the subjects, the likeliest first."""
    found = match(scene.index, subjects, query.lang, {one.line.entry for one in known}.__contains__)
    most, dated = (
        max(map(found.lines.count, found.lines), default=0),
        query.operation in _DATED,
    )
    naming = [one for one in known if most and found.lines.count(one.line) == most]
    naming.sort(key=lambda one: (dated and not one.period, -_strength(one, _topics(query))))
    return _Picked(naming, found.signals, found.left_over if naming else tuple(subjects))


def _on_topic(query: Query, scene: Scene, known: Sequence[Statement], anchor: Statement | None) -> list[Statement]:
    """Where a heading names the topic, what stands under it is the list."""
    topics = _topics(query)
    least = max(ON_TOPIC, NEARLY_AS_SURE * max(_strength(one, topics) for one in known))
    told = [one for one in known if _strength(one, topics) >= least]
    if query.order != "current":
        told = [one for one in told if topics[0] in one.announced] or told
    for subject in query.excluded if query.kind not in ("skill", "language") else ():
        dropped = set(match(scene.index, [subject], query.lang).lines)
        told = [one for one in told if one.line not in dropped]
    return sorted(_by_time(query, told, anchor), key=lambda one: -round(_strength(one, topics), 1))


def _in_view(query: Query, scene: Scene, known: Sequence[Statement]) -> list[Statement]:
    """The sentence that was quoted. If a date is wanted and it has none, a dated one that shares a name with it."""
    line = scene.sentence_in_view(query)
    quoted = [one for one in known if line and (one.line.entry, one.line.start) == (line.entry, line.start)][:1]
    if not quoted or quoted[0].period or query.operation not in _DATED:
        return quoted
    names = {name for name in quoted[0].line.names if name[2:]}
    dated = sorted(
        (one for one in known if one.period and names & one.line.names), key=lambda one: -len(names & one.line.names)
    )
    return dated[:1] or quoted


def _picked(query: Query, scene: Scene, known: Sequence[Statement]) -> _Picked:
    if query.operation == "compare":
        each = [_naming([subject], query, scene, known) for subject in query.wanted[:4]]
        named = [one.statements[0] for one in each if one.statements]
        return _Picked(
            named if named[1:] else (), each[0].signals if each else {}, sum((one.left_over for one in each), ())
        )
    about = _naming(query.wanted, query, scene, known) if query.wanted else _Picked()
    if query.follows and query.operation in DETAILS:
        about = _Picked(_in_view(query, scene, known), {}, query.wanted)
        if not about.statements:
            return about
    most = MOST_LISTED if query.operation in ("list", "count") else MOST_TOLD
    undated = query.operation in ("when", "length") and about.statements and not about.statements[0].period
    if about.statements and query.operation not in NEIGHBOURS and not (undated and _topics(query)):
        return _Picked(about.statements[: 1 if query.operation in DETAILS else most], about.signals, about.left_over)
    told = _on_topic(query, scene, known, next(iter(about.statements), None)) if _topics(query) else []
    told = [one for one in told if one.period] if query.operation in ("when", "length") else told
    return _Picked(told[:most], about.signals, query.wanted if undated else about.left_over)


def _lines(chosen: Sequence[Statement], detailed: bool) -> Iterator[Line]:
    for one in chosen:
        short = len(one.line.words) <= _SHORT and not one.line.heading
        yield from (one.line, *one.following[: MOST_FOLLOWING if detailed else short or not chosen[1:]])


def _candidate(query: Query, scene: Scene, known: Sequence[Statement]) -> Candidate | None:
    if not (known and (picked := _picked(query, scene, known)).statements):
        return None
    first, detailed = picked.statements[0], query.operation in (*DETAILS, "confirm")
    quotations = once_each(map(quotation, _lines(picked.statements, detailed)))
    signals = {
        "topic": _strength(first, _topics(query)),
        "dated": bool(first.period),
        "entries": len(picked.statements),
    }
    signals |= {"announced": not first.announced.isdisjoint(_topics(query)), **picked.signals}
    if (logit := logits(query.text, [quotations[0].words])[0]) is not None:
        signals["sentence_logit"] = logit
    kind = "current" if asks_for_the_present(query) else "detail" if detailed else TOPIC_OF.get(query.kind, "about")
    reply = Reply(kind, quotations, about_first=True)
    return Candidate("prose", query, reply, signals | judged(query, scene, quotations), picked.left_over)


def from_prose(query: Query, scene: Scene) -> Iterator[Candidate]:
    if query.operation not in _OPERATIONS:
        return
    if own := _candidate(query, scene, own_statements(scene.index)):
        yield own
    # A site with no talks may still tell of one, in a job's card or in a post.
    unlisted = _topics(query) and not scene.records.of(kinds_of(query.kind or "work"), query.lang)
    lists = query.operation == "list" and not (query.wanted or query.follows)
    plain = own and own.signals["topic"] >= PLAINLY
    if unlisted and lists and not plain and (other := _candidate(query, scene, other_statements(scene.index))):
        yield other
