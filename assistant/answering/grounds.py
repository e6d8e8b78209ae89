"""What a whole message gets: a choice for each of its questions, and the conversation's next state."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from assistant.answering.adverts import advert
from assistant.answering.candidates import Scene
from assistant.answering.catalogue import catalogue
from assistant.answering.choose import Weighed, outcome_of, weigh
from assistant.answering.from_search import about_the_owner
from assistant.answering.model_need import needs_no_model
from assistant.answering.overrides import allowance, has_exceptions, is_allowed_whole, lift
from assistant.answering.own_answers import ANSWER, OwnAnswer, follow_up_answer, matching_answer
from assistant.answering.replies import Fact, Notice, Quotation, Reply, whole
from assistant.conversation import State
from assistant.evidence.passages import Passage, Span
from assistant.evidence.retrieval import Retrieval
from assistant.questions import Reading
from assistant.questions.classify import FOLLOWS
from assistant.questions.query import COURTESIES, Query
from assistant.questions.reading import Queries, leans
from assistant.sources import Source
from assistant.turn.effort import Effort
from assistant.turn.events import Outcome
from assistant.turn.inquiry import Inquiry
from records.models import Kind

NEAR_THRESHOLD = 0.5  # set by hand: the share of the threshold from which a passage is still evidence of a kind
_BEST_FIRST: tuple[Outcome, ...] = ("answered", "related", "unknown")
_NOTHING = Reply("", (), found=False)


@dataclass(frozen=True)
class Choice:
    """For one question."""

    outcome: Outcome  # "answered", "related" or "unknown", if no chat model writes
    reply: Reply
    passages: tuple[Passage, ...] = ()  # its evidence, the best first
    weighed: tuple[Weighed, ...] = ()  # the best first
    retrieval: Retrieval | None = None
    fixed: bool = False  # it is shown as it is, even when there is a chat model
    question: str = field(default="", compare=False)

    @property
    def searched(self) -> bool:
        return not self.reply.kind

    @property
    def groundless(self) -> bool:
        """Search found no evidence, and no other reply is sure."""
        sure = self.outcome == "answered" or self.reply.fixed
        return bool(self.retrieval and not self.retrieval.supported and not sure)

    @property
    def considered(self) -> tuple[Source, ...]:
        """Best first, also when under the threshold."""
        found = [one.passage for one in self.retrieval.closest or self.retrieval.found] if self.retrieval else []
        return tuple(
            passage.source for passage in dict.fromkeys([*(() if self.searched else self.reply.passages), *found])
        )


@dataclass(frozen=True)
class Grounds:
    state: State
    choices: tuple[Choice, ...] = ()  # none for a refusal
    before: State = field(default_factory=State)
    rest_refused: bool = False  # beside answers that go ahead of a refusal; the state has the category
    reconsidered: bool = False  # the owner's exceptions were tried on a refused message, which may lean on its page

    @property
    def route(self) -> str:
        return "search" if any(one.searched for one in self.choices) else "records" if self.choices else "refusal"

    @property
    def kind(self) -> str | None:
        """A refusal's category, an overview's topic, or what was looked up."""
        return (
            "several"
            if self.choices[1:]
            else (self.choices[0].reply.kind if self.choices else self.state.refused) or None
        )

    @property
    def passages(self) -> tuple[Passage, ...]:
        written = [one for one in self.choices if not one.fixed] or self.choices
        return tuple(dict.fromkeys(passage for one in written for passage in one.passages))

    @property
    def sources(self) -> tuple[Source, ...]:
        return tuple(passage.source for passage in self.passages)

    @property
    def considered(self) -> tuple[Source, ...]:
        return tuple(dict.fromkeys(source for one in self.choices for source in one.considered))

    @property
    def retrieval(self) -> Retrieval | None:
        return next((one.retrieval for one in self.choices if one.retrieval), None)

    @property
    def following(self) -> float:
        """The probability that the question leans on the last answer."""
        best = (one.weighed[0].candidate.query for one in self.choices[:1] if one.weighed)
        return max((query.follows or query.beliefs.get(f"context:{FOLLOWS}", 0) for query in best), default=0)

    @property
    def follows(self) -> bool:
        return self.following > 0.5

    @property
    def outcome(self) -> Outcome:
        """If no chat model writes."""
        return min((choice.outcome for choice in self.choices), key=_BEST_FIRST.index, default="refused")

    def answer_around(self, passage: Passage, span: Span) -> Quotation | None:
        """Where a reply that is sure to answer has any of these words: all that it quotes there."""
        sure = (choice.reply for choice in self.choices if choice.outcome == "answered")
        return next(filter(None, (reply.around(passage, span) for reply in sure)), None)

    @property
    def fixed(self) -> bool:
        return all(one.fixed for one in self.choices)


def _evidence(retrieval: Retrieval, query: Query) -> tuple[Passage, ...]:
    found = retrieval.found if retrieval.supported or about_the_owner(query) else ()
    return tuple(one.passage for one in found if one.signals.score >= NEAR_THRESHOLD * retrieval.threshold)


def _of_an_unknown_name(weighed: Sequence[Weighed]) -> Reply | None:
    """What merely sounds like a name that the site lacks is not related to it."""
    lacking = (one.candidate for one in weighed if one.candidate.signals.get("missing") == 1)
    return next((one.reply for one in lacking if all(subject.named for subject in one.query.wanted)), None)


def _choice(queries: Sequence[Query], scene: Scene) -> Choice:
    site, weighed = scene.asked.site, tuple(weigh(queries, scene))
    outcome = outcome_of(weighed, site.answer_threshold, site.related_threshold)
    searches = [one.candidate for one in weighed if one.candidate.retrieval]
    search = searches[0] if searches else None
    retrieval, reply = search.retrieval if search else None, weighed[0].candidate.reply if weighed else _NOTHING
    if reply.kind and (outcome == "answered" or (not reply.found and weighed[0].probability >= site.answer_threshold)):
        return Choice(outcome, reply, reply.passages, weighed, retrieval)
    if (lacking := _of_an_unknown_name(weighed)) and not (retrieval and retrieval.supported):
        reply = replace(lacking, lines=(Notice("not-found"), *lacking.lines[1:]))
        return Choice("unknown", reply, reply.passages, weighed, retrieval)
    found = _evidence(retrieval, search.query) if search and retrieval else ()
    if not reply.found and reply.lines:
        doubted = Reply(reply.kind if scene.quoting else "", (Notice("not-found"),), found=False)
        return Choice(outcome, doubted, found, weighed, retrieval)
    if outcome == "related":  # a computed fact is a claim, which no warning takes back
        reply = replace(
            reply,
            lines=tuple(
                reply.quotations
                or (Quotation(*place) for line in reply.lines if isinstance(line, Fact) for place in line.cited)
            ),
        )
    if outcome == "unknown" or not (found or reply.kind or (search and about_the_owner(search.query))):
        outcome, reply = "unknown", _NOTHING
    return Choice(outcome, reply, tuple(dict.fromkeys([*found, *reply.passages])), weighed, retrieval)


def _next_state(state: State, choice: Choice, scene: Scene) -> State:
    """A courtesy changes nothing. After "no mention" no record is in view, but "and Haskell?" still asks the same."""
    query = choice.weighed[0].candidate.query if choice.weighed else None
    if query and query.operation in COURTESIES and choice.outcome == "answered":
        return replace(state, refused="")
    reply = choice.reply
    shown = reply.records or tuple(
        filter(
            None,
            (one.record for one in choice.considered[:1] if choice.searched and choice.passages and not scene.quoting),
        )
    )
    first = reply.quotations[0] if reply.found and reply.quotations else None
    in_body = first and first.passage.source.part == "body" and reply.about_first
    entries = scene.records.with_ids(shown)
    # Only words of this turn's question: a copy of an earlier one's would outlast that turn in the log.
    subjects = tuple(subject.text for subject in query.wanted if not subject.inherited) if query else ()
    return State(
        focus=shown[:1] if reply.about_first else shown,
        listed=shown if shown[1:] or not (query and query.follows) else state.listed,
        sentence=first.passage.source.offset + first.span[0] if first and in_body else None,
        operation=query.operation if query else "",
        kind=(query and query.kind) or (entries[0].kind if entries else ""),
        subjects=subjects,
        told=tuple(dict.fromkeys(filter(None, [*state.told, reply.kind]))),
    )


def _asks_a_fee(queries: Sequence[Query], choice: Choice, scene: Scene) -> bool:
    """What a service costs is the owner's fee, whatever it is called. So is the price of nothing that the site has."""
    if "price" not in queries[0].hints or "past" in queries[0].hints:
        return False
    in_view = [
        entry for query in queries if query.follows and query.probability > 0.5 for entry in scene.in_view(query)
    ]
    meant = [*in_view, *scene.records.with_ids(filter(None, (one.record for one in choice.considered[:1])))]
    nothing = choice.retrieval and not choice.retrieval.supported and not in_view and choice.outcome != "answered"
    return bool(nothing) or any(entry.kind == Kind.SERVICE for entry in meant)


def _own(answer: OwnAnswer) -> Choice:
    reply = Reply(ANSWER, tuple(map(whole, answer.passages)), fixed=True)
    return Choice("answered", reply, answer.passages, fixed=True)


def _refused(category: str, state: State, answers: Iterable[OwnAnswer | None] = ()) -> Grounds:
    """Of a refused message, only the answers that the owner put ahead of a refusal are given."""
    ahead = tuple(_own(one) for one in dict.fromkeys(answers) if one and one.overrides)
    return Grounds(State(refused=category, told=state.told), ahead, rest_refused=bool(ahead))


def _late_refusal(queries: Queries, choice: Choice, reading: Reading, scene: Scene) -> str | None:
    """One that shows only after the search."""
    category = "terms" if _asks_a_fee(queries, choice, scene) else reading.suspected if choice.groundless else None
    if not category or allowance(scene.asked.site, queries[0].text, reading.lang, category):
        return None
    return None if is_allowed_whole(scene.asked, reading.lang, category) else category


def _answers(reading: Reading, questions: Sequence[tuple[Queries, OwnAnswer | None]], scene: Scene) -> Grounds:
    asked, before, lang = scene.asked, scene.state, reading.lang
    choices, given = list[Choice](), [own for _, own in questions]
    in_parts = bool(questions[1:] or reading.refusal)  # otherwise the whole message has been looked up already
    for queries, own in questions:
        own = own or (follow_up_answer(asked, queries[0].text, lang, scene.state) if leans(queries) else None)
        own = own or (matching_answer(asked, queries[0].text, lang, False) if in_parts else None)
        if own:
            choice = _own(own)
            given.append(own)
        elif category := _late_refusal(queries, choice := _choice(queries, scene), reading, scene):
            return _refused(category, before, given)
        else:
            choice = replace(choice, fixed=needs_no_model(choice.reply, choice.weighed, scene))
        choices += [] if own and choice in choices else [replace(choice, question=queries[0].text)]
        state = _next_state(scene.state, choice, scene)
        if own and own.follows:
            state = replace(state, focus=scene.state.focus, listed=scene.state.listed)
        if own and own.overrides:  # "and for a week?" presses on, and is refused
            state = replace(state, refused=reading.refusal or "")
        scene = replace(scene, state=state)
    unsent = any(own and own.overrides for own in given)
    return Grounds(replace(scene.state, unsent=unsent), tuple(choices), before)


def decide(asked: Inquiry, reading: Reading, state: State, quoting: bool) -> Grounds:
    """`quoting` is False when a chat model will write whatever is not fixed. Raises Abandoned."""
    if reading.refusal and not has_exceptions(asked.site):
        return _refused(reading.refusal, state)
    scene = Scene(asked, catalogue(asked.site), state, Effort(asked.abandoned), quoting)
    if reading.refusal:
        lifted = lift(asked, reading.lang, reading.refusal, state)
        if lifted.refusal:
            return replace(_refused(lifted.refusal, state, (own for _, own in lifted.questions)), reconsidered=True)
        return replace(_answers(reading, lifted.questions, scene), reconsidered=True)
    if reading.requirements:
        reply, best = advert(reading.requirements, reading.lang, replace(scene, state=State(), quoting=True))
        return Grounds(State(told=state.told), (Choice("answered", reply, reply.passages, tuple(best)),))
    first, *others = reading.questions
    own = follow_up_answer(asked, asked.question, reading.lang, state) if leans(first) and not others else None
    own = own or matching_answer(asked, asked.question, reading.lang, bool(others))
    return _answers(reading, [(first, own)] if own else [(queries, None) for queries in reading.questions], scene)


def quoted(asked: Inquiry, reading: Reading, grounds: Grounds) -> Grounds:
    """What quote mode would reply. For a chat model, a search picked no sentences."""
    searched = any(choice.retrieval for choice in grounds.choices)
    return decide(asked, reading, grounds.before, quoting=True) if searched else grounds
