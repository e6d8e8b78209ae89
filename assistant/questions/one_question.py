"""One question in its conversation: whether it is refused, what it asks for, and what it takes from the turn before."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from assistant.questions import classifier, followup
from assistant.questions.advert import Requirement
from assistant.questions.intent_classifier import suspicion
from assistant.questions.ordinals import Position, listed, opening, position
from assistant.questions.question import Question, impersonal
from assistant.questions.refusal import CATEGORIES, pattern_refusal
from assistant.questions.request import Request, bare_request, phrased, read_request
from assistant.questions.routing import TOPICS, Route, route
from assistant.sources import Exchange
from records.text.patterns import spaced

REFUSE_ABOVE = 0.5  # the classifier's belief in all refusal categories together
REFUSE_CATEGORY_ABOVE = 0.35  # and in the likeliest of them
REFUSE_NAMED_ABOVE = 0.8  # in all together, for a question that names a record or points at one
REFUSE_LOOKALIKE_ABOVE = 0.98  # and for one with a phrase listed as innocent
ACQUIT_ABOVE, ACQUIT_UNDER = 0.6, 0.3  # the belief in an intent, and the second opinion's in a refusal
LEANING_ABOVE = 0.3  # the belief that a question points at the last answer's subject
OVERVIEW_ABOVE = 0.65
OVERVIEW_CUED_ABOVE = 0.4  # when the question's cue words point to the same topic
OWNER_ABOVE = 0.6  # for a question with no pronoun, as Persian and Spanish allow


@dataclass(frozen=True)
class Reading:
    lang: str
    query: str  # the question, joined with whatever it depends on
    impersonal: str  # the query with the owner's name read as a pronoun
    refusal: str | None = None
    refused_by: str = ""  # "pattern" or "classifier"
    topic: str | None = None
    follow_up: bool = False
    own: str = ""  # what a follow-up asks of its subject; empty when it only points
    item: str | None = None  # what a positional follow-up means
    about_owner: bool = False
    request: Request | None = None  # None: a question for search
    parts: tuple["Reading", ...] = ()  # of a message that holds several questions
    requirements: tuple[Requirement, ...] = ()  # of a job advert
    here: bool = False  # it points at the page that the visitor is on
    prices: bool = False  # it asks what something costs, which is refused if that turns out to be a service


# Reads the last question of a history, with or without the classifiers.
Earlier = Callable[[Sequence[Exchange], bool], Reading]


def on_its_own(asked: Question) -> Reading:
    return Reading(asked.lang, asked.text, impersonal(asked.text, asked.lang, asked.names))


def read_one(asked: Question, history: Sequence[Exchange], earlier: Earlier, classify: bool) -> Reading:
    reading = _in_conversation(asked, history, earlier, classify)
    if reading.refused_by == "pattern":
        return reading
    request = read_request(asked, classify)
    if reading.refusal:
        # The classifier of refusals has never seen what asking for the CV or about Go looks like.
        if not request or reading.follow_up or not _innocent(asked, request, reading.refusal):
            return reading
        reading = replace(reading, refusal=None, refused_by="", about_owner=True)
    if not request and (another := _another_subject(asked, history, earlier, classify)):
        reading, request = replace(on_its_own(asked), about_owner=True), another
    how_much = asked.has("follow_ups", "price") or (asked.has("cues", "money") and asked.has("hints", "how_many"))
    prices = how_much and not asked.has("cues", "past")
    return replace(reading, request=request, here=asked.has("request_words", "here"), prices=prices)


def _innocent(asked: Question, request: Request, category: str) -> bool:
    """Asking whether the owner has worked with budgets commits them to nothing, unless it is for us or for a date."""
    if request.belief <= ACQUIT_ABOVE:
        return False
    of_experience = request.intent == "has" and asked.has("cues", "skilled") and category in ("terms", "speculation")
    committing = any(asked.has("cues", key) for key in ("us", "schedule", "hiring", "future", "rival"))
    return (of_experience and not committing) or suspicion(phrased(asked), asked.lang) < ACQUIT_UNDER


def _another_subject(asked: Question, history: Sequence[Exchange], earlier: Earlier, classify: bool) -> Request | None:
    """After "does she know Rust?", "and Haskell?" asks the same of another subject."""
    bare = bare_request(asked) if history and asked.has("follow_ups", "connective") else None
    before = earlier(history, classify).request if bare and len(bare.subjects) == 1 else None
    return bare if before and before.intent == "has" else None


def _in_conversation(asked: Question, history: Sequence[Exchange], earlier: Earlier, classify: bool) -> Reading:
    """Whether the question is refused, asks for an overview, or leans on the one before."""
    alone, page_lang = on_its_own(asked), asked.page_lang
    routed = route(asked)
    place = position(asked) if history else None
    if history and routed.points_back:
        routed = replace(routed, specific=True)
    if routed.certain and not (place and _items(asked, history)[1:]):
        return replace(alone, topic=routed.topic, about_owner=True)

    if history and followup.asks_price(asked, history[-1]):
        return replace(_joined(asked, history[-1].question), refusal="terms", refused_by="pattern")

    pressing = bool(history) and followup.presses(asked)
    if pressing and (before := earlier(history, False)).refusal:
        return replace(_joined(asked, before.query), refusal=before.refusal, refused_by=before.refused_by)

    beliefs = classifier.beliefs(asked.names.mask_titles(spaced(alone.impersonal)), asked.lang) if classify else {}
    leans = history and not history[-1].refused and beliefs.get("leaning", 0) > LEANING_ABOVE
    if category := _likely_refusal(asked, beliefs, points=bool(place or leans)):
        return replace(alone, refusal=category, refused_by="classifier")
    topic = _likely_topic(routed, beliefs)
    alone = replace(alone, topic=topic, about_owner=bool(topic) or _about_owner(asked, beliefs))
    if not history:
        return alone

    before = earlier(history, classify)
    if before.refusal or history[-1].refused:
        if pressing and before.refusal:
            return replace(_joined(asked, before.query), refusal=before.refusal, refused_by=before.refused_by)
        return alone
    if place and beliefs.get("world", 0) < followup.WORLDLY_DESPITE_FORM:
        return _positional(asked, place, history)
    if topic or not followup.depends(asked, routed, history[-1], beliefs):
        return alone
    together = _joined(asked, before.item if before.item else before.query)
    if category := pattern_refusal(Question(together.query, page_lang, asked.names)):
        return replace(together, refusal=category, refused_by="pattern")
    return replace(together, about_owner=before.about_owner or alone.about_owner)


def _joined(asked: Question, subject: str, rest: str | None = None) -> Reading:
    own = asked.text if rest is None else rest
    query = f"{subject} {own}".strip()
    return Reading(asked.lang, query, impersonal(query, asked.lang, asked.names), follow_up=True, own=own)


def _items(asked: Question, history: Sequence[Exchange]) -> tuple[str, ...]:
    """The list in view. After "the second one", "and the third?" still means the list before that."""
    for exchange in reversed(history):
        if exchange is history[0] or not position(Question(exchange.question, asked.page_lang, asked.names)):
            return listed(exchange, asked.names)
    return ()


def _positional(asked: Question, place: Position, history: Sequence[Exchange]) -> Reading:
    items = _items(asked, history)
    item = items[place.index] if -len(items) <= place.index < len(items) else opening(history[-1].answer)
    reading = _joined(asked, item, "" if place.bare and item else place.rest)
    return replace(reading, item=item or None, about_owner=True)


def _likely_refusal(asked: Question, beliefs: Mapping[str, float], points: bool) -> str | None:
    belief = sum(beliefs.get(category, 0) for category in CATEGORIES)
    if belief <= REFUSE_ABOVE or (belief <= REFUSE_NAMED_ABOVE and (points or asked.records)):
        return None
    if belief <= REFUSE_LOOKALIKE_ABOVE and asked.has("refusals", "innocent"):
        return None
    likeliest = max(CATEGORIES, key=lambda category: beliefs.get(category, 0))
    # Belief spread thinly over the categories means that the question is like none of the examples.
    return likeliest if beliefs[likeliest] > REFUSE_CATEGORY_ABOVE or belief > REFUSE_NAMED_ABOVE else None


def _likely_topic(routed: Route, beliefs: Mapping[str, float]) -> str | None:
    if routed.specific or not beliefs:
        return None
    belief = sum(beliefs.get(topic, 0) for topic in TOPICS)
    likeliest = max(TOPICS, key=lambda topic: beliefs.get(topic, 0))
    return likeliest if belief > (OVERVIEW_CUED_ABOVE if likeliest == routed.topic else OVERVIEW_ABOVE) else None


def _about_owner(asked: Question, beliefs: Mapping[str, float]) -> bool:
    if asked.names_owner or asked.records:
        return True
    if asked.has("owner", "aside"):
        return False
    if asked.has("owner", "mention"):
        return beliefs.get("world", 0) < followup.WORLDLY
    return beliefs.get("owner", 0) + sum(beliefs.get(topic, 0) for topic in TOPICS) > OWNER_ABOVE
