"""One question's choice: make candidates, the cheapest first, until one is sure. Then answer, hedge or abstain."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from assistant.answering.answer_signals import NOT_ENTAILED, asks_of_experience, says
from assistant.answering.candidates import SOURCES, Candidate, Scene
from assistant.answering.chooser import chooser
from assistant.answering.from_mentions import from_mentions, no_mention
from assistant.answering.from_prose import from_prose
from assistant.answering.from_records import from_records
from assistant.answering.from_search import from_need, from_search
from assistant.questions.query import CONTACTS, COURTESIES, DETAILS, NEIGHBOURS, PROFILE, SEARCH, Query
from assistant.questions.vocabulary import foreign_words
from assistant.turn.events import Outcome

# Set by hand:
SURE_ENOUGH_TO_STOP = 0.85  # the chooser's probability at which no dearer candidate is made
LIKELY_WITHOUT_EVIDENCE = 0.45  # the same, from which a quotation under the evidence threshold is shown as related
WORTH_A_SEARCH = 0.15  # the probability that a question follows on, or that it stands alone
WORTH_READING = 0.15  # the probability of a query whose candidates need the local models
PLAINLY_A_SUBJECT = 0.75  # the tagger's probability from which a word that is left over bars an answer
UNRELATED = 0.25  # the mean cosine under which a quotation has nothing like the subjects' words
# A near-miss has its passage's words but for one, so only entailment tells it, and only from a fully worded question.
FULLY_WORDED = 7  # words
_GROUPS = {"courtesy": COURTESIES, "contact": CONTACTS, "profile": PROFILE, "detail": DETAILS}
_BELIEFS = ("passage", "reason", "rank", "world", "has", "need", "confirm", "list", "compare")


def _near_miss(candidate: Candidate) -> bool:
    """Not so a quotation that has every word of the question, and the figure, year or name that it asks for."""
    signals = candidate.signals
    complete = signals.get("coverage") == 1 and signals.get("right_type")
    return signals.get("in_context", signals.get("entailment", 0)) < NOT_ENTAILED and not complete


@dataclass(frozen=True)
class Weighed:
    candidate: Candidate
    probability: float

    @property
    def barred(self) -> str:
        """Why it cannot be the answer, however sure the chooser is. Empty if it can."""
        one = self.candidate
        if one.weak:
            return "threshold"
        if one.source == "prose" and one.query.operation == "count":
            return "uncounted"
        if one.source in ("fixed", "records") and "except" in one.query.hints and not one.query.excluded:
            return "left-over"
        if one.source == "search" and one.query.follows and one.query.beliefs.get("order:", 1) < 0.5:
            return "left-over"
        if one.signals.get("lacking_share") == 1 and one.signals.get("mean_word", 1) < UNRELATED:
            return "left-over"
        worded = len(one.query.frame) + sum(len(subject.words) for subject in one.query.subjects) >= FULLY_WORDED
        asks_a_fact = one.source == "search" or (one.source == "mentions" and not asks_of_experience(one.query))
        if worded and asks_a_fact and _near_miss(one):
            return "left-over"
        courtesy = one.query.operation in COURTESIES and one.query.operation not in one.query.hints
        if courtesy and foreign_words(one.query.frame, one.query.lang, one.query.operation):
            return "left-over"
        strict = one.source in ("fixed", "records")
        plain = (
            word.named or (strict and (word.probability >= PLAINLY_A_SUBJECT or word.excluded or word.field))
            for word in one.left_over
        )
        return "left-over" if any(plain) and one.query.operation != "confirm" else ""


def signals_of(candidate: Candidate) -> dict[str, float]:
    """The candidate's own, and those of its query."""
    query, believed = candidate.query, candidate.query.beliefs
    frame, looked_up = query.frame, query.operation != SEARCH and "advert" not in believed
    foreign = foreign_words(frame, query.lang, query.operation) if looked_up else []
    own = sum(len(subject.words) for subject in query.subjects)
    return {
        **{f"from_{source}": candidate.source == source for source in SOURCES},
        **{f"is_{name}": query.operation in group for name, group in _GROUPS.items()},
        **{f"is_{name}": query.operation == name for name in ("list", "count", "has", "summary", "confirm", "compare")},
        **{f"asks_{name}": believed.get(f"operation:{name}", 0) for name in _BELIEFS},
        **{
            f"asks_{name}": sum(believed.get(f"operation:{one}", 0) for one in group) for name, group in _GROUPS.items()
        },
        "probability": query.probability,
        "operation": believed.get(f"operation:{query.operation}", 1),
        "of_experience": asks_of_experience(query),
        "is_dated": query.operation in ("when", "length"),
        "is_neighbour": query.operation in NEIGHBOURS,
        "has_kind": bool(query.kind),
        "advert": "advert" in believed,
        "follows": query.follows,
        "ordered": bool(query.order),
        "bounded": bool(query.period),
        "excluding": bool(query.excluded),
        "negated": not query.excluded and says(query.text, query.lang, "negation"),
        "subjects": len(query.subjects),
        "subject_words": own,
        "frame_words": len(frame),
        "foreign_words": len(foreign),
        "foreign_share": len(foreign) / max(len(frame), 1),
        "asks_neighbour": sum(believed.get(f"operation:{one}", 0) for one in NEIGHBOURS),
        "excepts": "except" in query.hints and not query.excluded,
        "named": bool(query.wanted) and all(subject.named for subject in query.wanted),
        "doubtful": query.doubtful,
        "left_over": sum(subject.probability * len(subject.words) for subject in candidate.left_over),
        "left_over_name": any(subject.named for subject in candidate.left_over),
        **candidate.signals,
    }


def candidates(queries: Sequence[Query], scene: Scene) -> Iterator[Candidate]:
    """Lazily, so that whoever stops at a sure one pays for no more."""
    usable = list(dict.fromkeys(filter(None, map(scene.completed, queries))))
    lookups = [query for query in usable if query.operation != SEARCH]
    lookups = [query for query in lookups if query.position is not None] or lookups
    likely = [query for query in lookups if query.probability >= WORTH_READING or query is lookups[0]]
    searches = [query for query in usable if query.operation == SEARCH]
    searches = [query for query in searches if query.probability >= WORTH_A_SEARCH or not searches[1:]]
    made: list[Candidate] = []
    for propose, asked in (
        (from_records, lookups),
        (from_mentions, likely[:2]),
        (from_prose, likely[:2]),
        (from_need, likely[:1]),
        (from_search, searches),
    ):
        for query in asked:
            scene.effort.affords()
            for candidate in propose(query, scene):
                made.append(candidate)
                yield candidate
    # "No mention" needs a search to agree. For a name in an advert, the site's own index of words is that search.
    if likely and (not searches or any(candidate.retrieval for candidate in made)):
        yield from no_mention(likely[0], scene, made)


def weigh(queries: Sequence[Query], scene: Scene) -> list[Weighed]:
    """The best first. One that is barred comes after all that could be the answer."""
    weighed: list[Weighed] = []
    for candidate in candidates(queries, scene):
        probability = chooser().probability(signals_of(candidate)) if candidate.reply.lines else 0
        weighed.append(one := Weighed(candidate, probability))
        if one.probability >= max(SURE_ENOUGH_TO_STOP, scene.asked.site.answer_threshold) and not one.barred:
            break
    return ranked(weighed, scene.asked.site.answer_threshold)


def ranked(weighed: Sequence[Weighed], sure: float) -> list[Weighed]:
    return sorted(weighed, key=lambda one: (bool(one.barred) or one.probability < sure, -one.probability))


def outcome_of(weighed: Sequence[Weighed], sure: float, related: float) -> Outcome:
    """Of candidates that are `ranked`."""
    if not (best := weighed[0] if weighed else None) or not best.candidate.reply.found:
        return "unknown"
    if best.probability >= sure and not best.barred:
        return "answered"
    one = best.candidate
    # Under the evidence threshold most questions are on other subjects, and the nearest page is no help.
    least = max(related, LIKELY_WITHOUT_EVIDENCE) if one.retrieval and not one.retrieval.supported else related
    return "related" if best.probability >= least and one.reply.passages and one.source != "fixed" else "unknown"
