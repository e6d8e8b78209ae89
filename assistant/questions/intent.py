"""A visitor's whole message: a job advert, a greeting, one question or several."""

from collections.abc import Sequence
from dataclasses import replace

from assistant.questions.advert import Requirement, requirements
from assistant.questions.message_parts import after_greeting, halves, sentences
from assistant.questions.one_question import Earlier, Reading, on_its_own, read_one
from assistant.questions.owner_and_titles import Context, names
from assistant.questions.periods import YEAR, find_period
from assistant.questions.question import Question
from assistant.questions.refusal import CUSTOM, pattern_refusal
from assistant.questions.request import COURTESIES, DETAILS, Request, read_request
from assistant.sources import Exchange
from records.languages import language, languages
from records.text.mentions import mentions
from records.text.patterns import phrases
from records.text.words import words

_MOST_PARTS = 3  # sentences that are read apart
_LONGEST_PAIR = 200  # characters, of a sentence that may hold two questions
_PAUSES = "?؟？,،，"
_LIKELY = 0.5  # the belief in its intent that a half needs
_BARE = 2  # words; so few after an "and" are no question of their own
_PATTERN_TABLES = (
    "refusals",
    "overviews",
    "follow_ups",
    "owner",
    "cues",
    "fees",
    "request_words",
    "hints",
    "kinds",
    "fields",
)
_REMEMBERED = 4  # exchanges that a chain of follow-ups may reach back over


def read(
    question: str, page_lang: str, history: Sequence[Exchange], context: Context, classify: bool = True
) -> Reading:
    """A refusal by pattern returns before any model is loaded; with `classify` off, none ever is."""
    asked, history = Question(question, page_lang, names(context)), history[-_REMEMBERED:]
    if required := requirements(asked):
        return _advert(asked, required)
    if refused := _by_pattern(asked):
        return refused
    if not (rest := after_greeting(question, asked.lang)):
        request = read_request(asked, classify)
        courtesy = request if request and request.intent in COURTESIES else Request("hello")
        return replace(on_its_own(asked), request=courtesy)

    def earlier(history: Sequence[Exchange], classify: bool) -> Reading:
        return read(history[-1].question, page_lang, history[:-1], context, classify)

    if rest == question:
        return _questions(asked, history, earlier, classify)
    proper = Question(rest, asked.lang, asked.names)
    reading = _by_pattern(proper) or _questions(proper, history, earlier, classify)
    understood = reading.refusal or reading.topic or (reading.request and reading.request.sure)
    if not (understood or proper.has("follow_ups", "asking") or any(mark in question for mark in _PAUSES)):
        request = read_request(asked, classify)  # "thanks for the details" asks nothing
        if request and request.sure and request.intent in COURTESIES:
            return replace(on_its_own(asked), request=request)
    return reading if reading.follow_up else replace(reading, query=question)


def _by_pattern(asked: Question) -> Reading | None:
    if (category := pattern_refusal(asked)) and not _about_the_past(asked, category):
        return replace(on_its_own(asked), refusal=category, refused_by="pattern")
    return None


def _questions(asked: Question, history: Sequence[Exchange], earlier: Earlier, classify: bool) -> Reading:
    """A refused part refuses the whole."""
    whole = read_one(asked, history, earlier, classify)
    parts = () if whole.refused_by == "pattern" else _parts(asked, history, earlier, classify)
    if parts[1:] and all(part.request for part in parts):  # the classifier knows no such pair, so it misjudges them
        whole = replace(whole, refusal=None, refused_by="")
    if refused := next((part for part in (*parts, whole) if part.refusal), None):
        return replace(whole, refusal=refused.refusal, refused_by=refused.refused_by, request=None)
    parts = tuple(part for part in parts if not part.request or part.request.intent not in COURTESIES)
    return parts[0] if len(parts) == 1 else replace(whole, parts=parts)


def _advert(asked: Question, required: tuple[Requirement, ...]) -> Reading:
    """An advert may state pay and dates. A question that comes with it may not ask for them."""
    own = [part for part in sentences(asked.text) if part.endswith(("?", "؟", "？"))][:_MOST_PARTS]
    categories = {pattern_refusal(Question(part, asked.lang, asked.names)) for part in own}
    if mentions(asked.text, asked.names.refused_phrases):
        return replace(on_its_own(asked), refusal=CUSTOM, refused_by="pattern")
    if category := next((category for category in ("meta", "private", "terms") if category in categories), None):
        return replace(on_its_own(asked), refusal=category, refused_by="pattern")
    return replace(on_its_own(asked), requirements=required, about_owner=True)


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
        return bool(part.refusal or part.topic) and len(words(text)) > _BARE
    if request.belief <= _LIKELY or request.intent in COURTESIES:
        return False
    if request.intent == "has":
        return len(words(text)) > len(request.stretch.words) + 1
    if request.intent in DETAILS:
        return bool(request.subjects or request.kind)
    return request.intent != "list" or bool(part.topic or request.kind or request.period or request.order)


def _asks_for(part: Reading) -> object:
    request = part.request
    return part.topic, request and (request.intent, request.kind, request.subjects, request.order, request.period)


def _parts(asked: Question, history: Sequence[Exchange], earlier: Earlier, classify: bool) -> tuple[Reading, ...]:
    def each(texts: Sequence[str]) -> tuple[Reading, ...]:
        pasts = [history, *([Exchange(text, "")] for text in texts[:-1])]
        asks = (Question(text, asked.lang, asked.names) for text in texts)
        return tuple(read_one(one, past, earlier, classify) for one, past in zip(asks, pasts, strict=True))

    if 1 < len(texts := sentences(asked.text)) <= _MOST_PARTS:
        # A sentence that neither asks nor is a request only sets the scene.
        found = zip(each(texts), texts, strict=True)
        parts = [part for part, text in found if part.refusal or part.request or part.topic or text[-1] in "?؟？"]
        return tuple(parts) if any(part.request or part.topic for part in parts) or len(parts) > 1 else ()
    for pair in halves(asked.text, asked.lang) if len(asked.text) <= _LONGEST_PAIR else ():
        first, second = each(pair)
        if all(map(_stands_alone, (first, second), pair)) and _asks_for(first) != _asks_for(second):
            return first, second
    return ()


def warm_up() -> None:
    """Compile every pattern and load the classifier, so that the first visitor waits for neither."""
    for lang in languages():
        for table in _PATTERN_TABLES:
            for key in language(lang).table(table):
                phrases(lang, table, key)
        read(language(lang).name, lang, (), Context(titles=((language(lang).name,),)))
