"""Replies that are worked out from records: lists, counts, one record's details, comparisons and the profile."""

from collections.abc import Iterator, Sequence

from assistant.answering import details, profile
from assistant.answering.candidates import Candidate, Scene
from assistant.answering.catalogue import Entry, kinds_of, newest_first
from assistant.answering.concordance import BODY, CARD, NAME, TAG
from assistant.answering.listings import in_order, listings
from assistant.answering.meanings import nearest_cards
from assistant.answering.replies import Fact, Reply, lead_in
from assistant.answering.subjects import BY_MEANING, match
from assistant.questions.query import CONTACTS, COURTESIES, DETAILS, NEIGHBOURS, PROFILE, Query, Subject, items
from records.models import Kind

NEVER_MEANT = (Kind.PROFILE, Kind.SKILL, Kind.LANGUAGE, Kind.INTEREST)
_NAMING = {NAME: 3, TAG: 2, CARD: 1, BODY: 0}  # how surely a word in such a place names its record
_KIND_MEANT = {"thesis": Kind.EDUCATION, "client": Kind.PROJECT, **dict.fromkeys(("team", *NEIGHBOURS), Kind.WORK)}
_MOST_TOLD = 3  # records that a summary may be of
Meant = tuple[list[Entry], dict[str, float], tuple[Subject, ...]]  # the records, the signals, and what is left over


def _named(subjects: Sequence[Subject], query: Query, scene: Scene, pool: Sequence[Entry]) -> Meant:
    """The records that the subjects fit best, newest first. Two jobs at one employer fit equally."""
    found = match(scene.index, subjects, query.lang, set(pool).__contains__)
    if not found.lines:
        close = nearest_cards(pool, " ".join(subject.text for subject in subjects)) if query.kind and pool[1:] else []
        if close[1:] and not any(subject.named for subject in subjects):
            signals = {"match": BY_MEANING - 0.5, "meaning": close[0][1], "lead": close[0][1] - close[1][1]}
            return [close[0][0]], signals, ()
        return [], found.signals, found.left_over
    # A post that mentions an employer is not that job. Only its title names a post.
    lines = [line for line in found.lines if line.entry.speaks or line.place == NAME or line.entry.kind == query.kind]
    strength: dict[Entry, tuple[int, ...]] = {}
    for line in lines:  # of equals, a job or a degree is meant sooner than a page
        own = (_NAMING[line.place], line.entry.kind == Kind.WORK, line.entry.kind == Kind.EDUCATION)
        strength[line.entry] = max(strength.get(line.entry, own), own)
    entries = [entry for entry, own in strength.items() if own == max(strength.values())]
    return newest_first(entries), found.signals, found.left_over


def _pool(query: Query, scene: Scene) -> list[Entry]:
    return [e for e in scene.records.entries if e.kind not in (*NEVER_MEANT, Kind.PAGE) and e.card(query.lang)]


def _meant(query: Query, scene: Scene) -> Iterator[Meant]:
    """The records in view; or those that the query names, among its kind and then among all; or all of its kind."""
    if query.follows:
        pool = [entry for entry in scene.in_view(query) if entry.kind not in NEVER_MEANT]
        pool = [entry for entry in pool if entry.kind != Kind.PAGE or not scene.sentence_in_view(query)]
        pool = [entry for entry in pool if entry.kind in kinds_of(query.kind)] or pool
    else:
        pool = scene.records.of(kinds_of(query.kind or _KIND_MEANT.get(query.operation, "")), query.lang)
    signals: dict[str, float] = {}
    left_over = query.wanted
    if query.wanted:
        entries, signals, left_over = _named(query.wanted, query, scene, pool)
        if entries:
            yield entries, signals, left_over
        if not query.follows and (wider := _named(query.wanted, query, scene, _pool(query, scene)))[0] not in (
            [],
            entries,
        ):
            yield wider[0], wider[1] | {"other_kind": bool(query.kind)}, wider[2]
        if entries and signals.get("match", 0) >= BY_MEANING:
            return
    if query.order or (query.operation in NEIGHBOURS and not query.follows):
        pool = in_order(pool, query, scene)[:1]
    if pool:
        yield pool, {"match": 0} if query.wanted else {}, query.wanted


def _details(query: Query, scene: Scene) -> Iterator[Candidate]:
    """A claim to confirm gets what the site does say of its record, whether the claim is right or not."""
    lang, confirming = query.lang, query.operation == "confirm"
    for entries, signals, left_over in _meant(query, scene):
        intent = "summary" if confirming else query.operation
        if len(entries) > _MOST_TOLD and intent in ("summary", "tools", "results"):
            continue
        if reply := details.detail(intent, entries, scene.records, lang, scene.asked.today):
            reply = Reply(reply.kind, (lead_in("bears_on", lang, entries), *reply.lines)) if confirming else reply
            kinds = {"document": entries[0].record.is_document, "speaks": entries[0].speaks}
            kinds["of_a_sentence"] = bool(scene.sentence_in_view(query)) and "here" not in query.hints
            fits = {"other_kind": entries[0].kind not in kinds_of(query.kind)} if query.kind else {}
            yield Candidate("records", query, reply, {"entries": len(entries), **kinds, **signals, **fits}, left_over)


def _comparison(query: Query, scene: Scene) -> Iterator[Candidate]:
    for groups in dict.fromkeys((tuple(items(query.wanted)), tuple((subject,) for subject in query.wanted))):
        each = [_named(group, query, scene, _pool(query, scene)) for group in groups[:4]]
        named = {entries[0]: signals for entries, signals, _ in each if entries}
        if (
            len(named) > 1
            and (reply := details.compared(query.order, list(named), query.lang, scene.asked.today)).lines
        ):
            left_over = tuple(subject for _, _, subjects in each for subject in subjects)
            weakest = max(named.values(), key=lambda signals: (signals.get("place", BODY), -signals["match"]))
            yield Candidate("records", query, reply, weakest | {"entries": len(named)}, left_over)
            return


def _contact(query: Query, scene: Scene) -> Candidate:
    """ "Has she got Java?" is worded like "Has she got GitHub?". Where contact is in doubt, a name needs its link."""
    reply = profile.contact(query.operation, scene, query.lang)
    offered = " ".join(f"{a.title} {a.url}" for line in reply.lines if isinstance(line, Fact) for a in line.links)
    doubted = sum(query.beliefs.get(f"operation:{one}", 1) for one in CONTACTS) < 0.5
    unmet = [one for one in query.subjects if doubted and one.named and one.typed.casefold() not in offered.casefold()]
    signals = {"subject_words": float(sum(len(subject.words) for subject in query.subjects))}
    return Candidate("fixed", query, reply, signals, tuple(unmet))


def from_records(query: Query, scene: Scene) -> Iterator[Candidate]:
    operation = query.operation
    if operation in COURTESIES:
        yield Candidate("fixed", query, profile.courtesy(operation), left_over=query.subjects)
    elif operation in CONTACTS:
        yield _contact(query, scene)
    elif operation in PROFILE:
        if reply := profile.about(operation, scene, query.lang):
            yield Candidate(
                "records", query, reply, {"length": sum(len(line.words) for line in reply.quotations)}, query.subjects
            )
    elif operation in ("list", "count") or (operation == "has" and query.period):
        yield from listings(query, scene)
    elif operation in (*DETAILS, "confirm"):
        yield from _details(query, scene)
    elif operation == "compare":
        yield from _comparison(query, scene)
