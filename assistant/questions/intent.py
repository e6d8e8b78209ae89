"""One reading of a question: patterns first, then the conversation, then the classifier."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from assistant.questions import classifier, followup
from assistant.questions.advert import Requirement, requirements
from assistant.questions.clauses import after_greeting, halves, sentences
from assistant.questions.ordinals import Position, listed, opening, position
from assistant.questions.owner_and_titles import Context, names
from assistant.questions.periods import YEAR, find_period
from assistant.questions.question import Question, impersonal
from assistant.questions.refusal import CATEGORIES, CUSTOM, pattern_refusal
from assistant.questions.request import COURTESIES, DETAILS, Request, read_request
from assistant.questions.routing import TOPICS, Route, route
from assistant.sources import Exchange
from records.languages import language, languages
from records.text.mentions import mentions
from records.text.patterns import phrases, spaced
from records.text.words import words

REFUSE_ABOVE = 0.5  # the classifier's belief in all refusal categories together
REFUSE_CATEGORY_ABOVE = 0.35  # and in the likeliest of them
REFUSE_NAMED_ABOVE = 0.8  # in all together, for a question that names a record or points at one
REFUSE_LOOKALIKE_ABOVE = 0.98  # and for one with a phrase listed as innocent
LEANING_ABOVE = 0.3  # the belief that a question points at the last answer's subject
OVERVIEW_ABOVE = 0.65
OVERVIEW_CUED_ABOVE = 0.4  # when the question's cue words point to the same topic
OWNER_ABOVE = 0.6  # for a question with no pronoun, as Persian and Spanish allow
_MOST_PARTS = 3  # sentences that are read apart
_LONGEST_PAIR = 200  # characters, of a sentence that may hold two questions
_BARE = 2  # words; so few after an "and" are no question of their own
_REMEMBERED = 4  # exchanges that a chain of follow-ups may reach back over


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


def read(
    question: str, page_lang: str, history: Sequence[Exchange], context: Context, classify: bool = True
) -> Reading:
    """A refusal by pattern returns before any model is loaded; with `classify` off, none ever is."""
    asked, history = Question(question, page_lang, names(context)), history[-_REMEMBERED:]
    if required := requirements(asked):
        return _advert(asked, required)
    if (category := pattern_refusal(asked)) and not _about_the_past(asked, category):
        return replace(_alone(asked), refusal=category, refused_by="pattern")
    if not (rest := after_greeting(question, asked.lang)):
        request = read_request(asked, classify)
        return replace(_alone(asked), request=request if request and request.intent in COURTESIES else Request("hello"))
    if rest != question:
        reading = read(rest, asked.lang, history, context, classify)
        return reading if reading.follow_up else replace(reading, query=question)
    whole = _one_question(asked, history, context, classify)
    parts = () if whole.refused_by == "pattern" else _parts(asked, whole, history, context, classify)
    if refused := next((part for part in (*parts, whole) if part.refusal), None):
        return replace(whole, refusal=refused.refusal, refused_by=refused.refused_by, request=None)
    parts = tuple(part for part in parts if not part.request or part.request.intent not in COURTESIES)
    return parts[0] if len(parts) == 1 else replace(whole, parts=parts)


def _alone(asked: Question) -> Reading:
    return Reading(asked.lang, asked.text, impersonal(asked.text, asked.lang, asked.names))


def _advert(asked: Question, required: tuple[Requirement, ...]) -> Reading:
    """An advert may state pay and dates. A question that comes with it may not ask for them."""
    own = [part for part in sentences(asked.text) if part.endswith(("?", "؟", "？"))][:_MOST_PARTS]
    categories = {pattern_refusal(Question(part, asked.lang, asked.names)) for part in own}
    if mentions(asked.text, asked.names.refused_phrases):
        return replace(_alone(asked), refusal=CUSTOM, refused_by="pattern")
    if category := next((category for category in ("meta", "private", "terms") if category in categories), None):
        return replace(_alone(asked), refusal=category, refused_by="pattern")
    return replace(_alone(asked), requirements=required, about_owner=True)


def _about_the_past(asked: Question, category: str) -> bool:
    """A year that has come is nothing to predict."""
    if category != "speculation" or asked.has("cues", "rival"):
        return False
    period, rest = find_period(asked.own, asked.lang, asked.names.today)
    undated = Question(rest.replace(YEAR, ""), asked.lang, asked.names)
    past = period is not None and period.first <= asked.names.today
    return past and not (undated.has("cues", "future") or pattern_refusal(undated))


def _stands_alone(part: Reading, text: str) -> bool:
    """Whether half of a sentence is a question of its own, unlike the "and Flink" of "Kafka and Flink"."""
    request = part.request
    if not request:
        return bool(part.refusal) and len(words(text)) > _BARE
    if request.intent == "has":
        return request.sure and len(words(text)) > len(request.stretch) + 1
    return (
        request.sure and request.intent not in COURTESIES and (request.intent not in DETAILS or bool(request.subjects))
    )


def _parts(
    asked: Question, whole: Reading, history: Sequence[Exchange], context: Context, classify: bool
) -> tuple[Reading, ...]:
    def each(texts: Sequence[str]) -> tuple[Reading, ...]:
        earlier = [history, *([Exchange(text, "")] for text in texts[:-1])]
        asks = (Question(text, asked.lang, asked.names) for text in texts)
        return tuple(_one_question(one, before, context, classify) for one, before in zip(asks, earlier, strict=True))

    if 1 < len(texts := sentences(asked.text)) <= _MOST_PARTS:
        # A sentence that neither asks nor is a request only sets the scene.
        found = zip(each(texts), texts, strict=True)
        parts = [part for part, text in found if part.refusal or part.request or part.topic or text[-1] in "?؟？"]
        return tuple(parts) if any(part.request or part.topic for part in parts) or len(parts) > 1 else ()
    for pair in halves(asked.text, asked.lang) if len(asked.text) <= _LONGEST_PAIR else ():
        first, second = each(pair)
        different = (first.request and first.request.intent, first.topic) != (
            second.request and second.request.intent,
            second.topic,
        )
        subjects = any(part.request and (part.request.subjects or part.request.order) for part in (first, second))
        if all(map(_stands_alone, (first, second), pair)) and (different or subjects):
            return first, second
    return ()


def _one_question(asked: Question, history: Sequence[Exchange], context: Context, classify: bool) -> Reading:
    reading = _in_conversation(asked, history, context, classify)
    if reading.refused_by == "pattern":
        return reading
    request = read_request(asked, classify)
    if reading.refusal:
        # The second classifier knows the refusals too, and also what asking for the CV or about Go looks like.
        if reading.follow_up or not (request and request.sure and not request.unknown):
            return reading
        reading = replace(reading, refusal=None, refused_by="", about_owner=True)
    return replace(reading, request=request, here=asked.has("request_words", "here"))


def _in_conversation(asked: Question, history: Sequence[Exchange], context: Context, classify: bool) -> Reading:
    """Whether the question is refused, asks for an overview, or leans on the one before."""
    alone, page_lang = _alone(asked), asked.page_lang
    routed = route(asked)
    place = position(asked) if history else None
    if history and routed.points_back:
        routed = replace(routed, specific=True)
    if routed.certain and not (place and _items(asked, history)[1:]):
        return replace(alone, topic=routed.topic, about_owner=True)

    if history and followup.asks_price(asked, history[-1]):
        return replace(_joined(asked, history[-1].question), refusal="terms", refused_by="pattern")

    def earlier(classify: bool) -> Reading:
        return read(history[-1].question, page_lang, history[:-1], context, classify)

    pressing = bool(history) and followup.presses(asked)
    if pressing and (before := earlier(classify=False)).refusal:
        return replace(_joined(asked, before.query), refusal=before.refusal, refused_by=before.refused_by)

    beliefs = classifier.beliefs(asked.names.mask_titles(spaced(alone.impersonal)), asked.lang) if classify else {}
    leans = history and not history[-1].refused and beliefs.get("leaning", 0) > LEANING_ABOVE
    if category := _likely_refusal(asked, beliefs, points=bool(place or leans)):
        return replace(alone, refusal=category, refused_by="classifier")
    topic = _likely_topic(routed, beliefs)
    alone = replace(alone, topic=topic, about_owner=bool(topic) or _about_owner(asked, beliefs))
    if not history:
        return alone

    before = earlier(classify)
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


def warm_up() -> None:
    """Compile every pattern and load the classifier, so that the first visitor waits for neither."""
    for lang in languages():
        for table in (
            "refusals",
            "overviews",
            "follow_ups",
            "owner",
            "cues",
            "fees",
            "request_words",
            "kinds",
            "fields",
        ):
            for key in language(lang).table(table):
                phrases(lang, table, key)
        read(language(lang).name, lang, (), Context(titles=((language(lang).name,),)))
