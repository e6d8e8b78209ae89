"""A visitor's whole message, read once: refused, a job advert, or up to three questions with their queries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

from assistant.questions import advert
from assistant.questions.classify import FOLLOWS, PATTERN_TABLES, beliefs, ranked
from assistant.questions.message_parts import after_greeting, halves, is_question, sentences, without_addresses
from assistant.questions.ordinals import position
from assistant.questions.owner_and_titles import Context, names
from assistant.questions.parse import parse
from assistant.questions.periods import YEAR, find_period
from assistant.questions.query import CONTACTS, COURTESIES, DETAILS, ORDERS, PROFILE, SAME, SEARCH, SEARCHED, Query
from assistant.questions.question import Question, impersonal
from assistant.questions.refusal import CATEGORIES, CUSTOM, pattern_refusal
from assistant.questions.vocabulary import foreign_words
from assistant.sources import Exchange
from records.languages import language, languages
from records.text.mentions import mentions
from records.text.patterns import phrases
from records.text.words import words

MOST_QUESTIONS = 3  # that are answered apart
MOST_QUERIES = 4  # for one question, beside its searches
# Set by hand. Each is a probability, from the classifier:
LEAST_LIKELY = 0.06  # of a query that is worth trying
REFUSE_ABOVE = 0.5  # of all refusal categories together
REFUSE_NAMED_ABOVE = 0.8  # the same, for a question that names one of the site's records
SUSPECT_ABOVE = 0.08  # the same, for a question on which the site turns out to have nothing
STANDS_ALONE = 0.5  # of the best query of a half or a sentence that is a question of its own
_LONGEST_PAIR = 200  # characters, of a sentence that may hold two questions
_MOST_APART = 5  # sentences; a longer message is one part
Queries = tuple[Query, ...]  # the readings of one question: lookups, likeliest first, and then searches


@dataclass(frozen=True)
class Reading:
    lang: str
    refusal: str | None = None
    refused_by: str = ""  # "pattern" or "classifier"
    questions: tuple[Queries, ...] = ()
    requirements: tuple[advert.Requirement, ...] = ()
    suspected: str | None = None  # a category too unlikely to refuse before the site has been searched


def queries_of(asked: Question, embed: bool) -> Queries:
    """ "Follows on" and "stands alone" are two queries. The evidence for each decides between them later."""
    text = impersonal(asked.text, asked.lang, asked.names)
    parsed = parse(text, asked.lang, asked.names, embed)
    found, place = beliefs(parsed), position(asked)
    (order, of_order), (bound, of_bound) = ranked(found, "order")[0], ranked(found, "bound")[0]
    period = find_period(parsed.spaced, asked.lang, asked.names.today)[0]
    if not (order or period) and parsed.subjects:  # beside a subject, the classifier tends to overlook "latest"
        order = next((hint for hint in parsed.matched("hints") if hint in ORDERS), "")
    base = Query(SEARCH, text, asked.lang, subjects=parsed.subjects, period=period and period.bounded(bound))
    base = replace(base, doubtful=parsed.doubtful, hints=frozenset(parsed.matched("hints")), beliefs=found)
    contexts = [(value == FOLLOWS, chance) for value, chance in ranked(found, "context")]
    operations = [pair for pair in ranked(found, "operation")[:3] if pair[0] not in (*SEARCHED, *CATEGORIES)]
    lookups = [
        replace(base, operation=operation, kind=kind, order=order, follows=follows, probability=a * b * c * rest)
        for (operation, a), (kind, b), (follows, c) in product(operations, ranked(found, "kind")[:2], contexts)
        if not (follows and operation in (*PROFILE, *CONTACTS))
        and a * b * c * (rest := of_order * (of_bound if period else 1)) >= LEAST_LIKELY
    ]
    bare = parsed.is_subject.all() and parsed.words and not any(query.operation == "has" for query in lookups)
    lookups += [replace(base, operation="has", probability=LEAST_LIKELY * 3)] if bare else []  # "kubernetes"
    lookups.sort(key=lambda query: -query.probability)
    searches = [
        replace(base, follows=follows, probability=chance)
        for follows, chance in contexts
        if chance >= LEAST_LIKELY or not follows
    ]
    queries = [*lookups[:MOST_QUERIES], *searches]
    if place is not None:  # its "first" or "last" counts in the last list, and is no order in time
        pointing = [query for query in queries if query.operation in (*DETAILS, SEARCH)]
        pointing.insert(0, replace(base, operation="summary", probability=1 - pointing[0].probability / 2))
        pointed = (replace(one, follows=True, position=place, order="", kind="") for one in pointing)
        queries = sorted(
            [*{one.operation: one for one in pointed}.values(), *queries], key=lambda one: one.operation == SEARCH
        )
    return tuple(queries)


def _likely_refusal(asked: Question, queries: Queries, above: float = REFUSE_ABOVE) -> str | None:
    chances = {category: queries[0].beliefs[f"operation:{category}"] for category in CATEGORIES}
    doubted = asked.records or asked.has("refusals", "innocent")
    refused = sum(chances.values()) > (REFUSE_NAMED_ABOVE if doubted else above) and queries[0].position is None
    return max(chances, key=chances.__getitem__) if refused else None


def _presses(asked: Question, queries: Queries) -> bool:
    """After a refusal there is nothing else to follow on from, so "roughly?" and "and per week?" ask it again."""
    named = asked.records or any(subject.named for subject in queries[0].subjects)
    goes_on = leans(queries) or _likely_refusal(asked, queries, SUSPECT_ABOVE)
    return bool(goes_on) and not named and queries[0].operation not in COURTESIES


def _by_pattern(asked: Question) -> str | None:
    """A year that has come is nothing to predict."""
    category = pattern_refusal(asked)
    if category == "speculation" and not asked.has("hints", "rival"):
        period, rest = find_period(asked.own, asked.lang, asked.names.today)
        undated = replace(asked, text=rest.replace(YEAR, ""))
        if period and period.first <= asked.names.today and not undated.has("hints", "future"):
            return pattern_refusal(undated)
    return category


def _asks(part: Question, queries: Queries) -> bool:
    """Whether a part of a message is a question of its own, unlike the "and Flink" of "Kafka and Flink"."""
    best, (operation, chance) = queries[0], ranked(queries[0].beliefs, "operation")[0]
    if operation in (*COURTESIES, SAME, "need", "confirm", "world") or chance < STANDS_ALONE:
        return False
    if operation == "summary" and not best.subjects:
        return False  # "…, in a nutshell?"
    looked_up = operation not in (*SEARCHED, *CATEGORIES) and not foreign_words(best.frame, best.lang, operation)
    return is_question(part.text) or (looked_up and (len(best.frame) > 1 or not best.subjects))


def _splits(asked: Question) -> Iterator[Sequence[str]]:
    if 1 < len(texts := sentences(asked.text, asked.lang)) <= MOST_QUESTIONS:
        yield texts
    elif len(asked.text) <= _LONGEST_PAIR:
        yield from halves(asked.text, asked.lang)


def _questions(asked: Question, embed: bool) -> list[tuple[Question, Queries]]:
    whole = queries_of(asked, embed)
    one_thought = (
        whole[0].operation in ("need", "compare", *COURTESIES) or "except" in whole[0].hints or whole[0].excluded
    )
    for texts in () if one_thought else _splits(asked):
        parts = [replace(asked, text=text, page_lang=asked.lang) for text in texts]
        each = [(part, queries_of(part, embed)) for part in parts]
        asking = [
            pair
            for pair in each
            if _asks(*pair) or (_likely_refusal(*pair) and len(words(pair[0].text)) > 2 and pair is each[-1])
        ]
        if len({str(queries[0]) for _, queries in asking}) > 1:
            return asking
        # Other sentences only set the scene, unless the question leans on them.
        if (
            asking
            and texts == sentences(asked.text, asked.lang)
            and asking[0][1][0].beliefs[f"context:{FOLLOWS}"] < 0.5
        ):
            return asking[:1]
    return [(asked, whole)]


def _advert(asked: Question, required: tuple[advert.Requirement, ...]) -> Reading:
    """An advert may state pay and dates. A question that comes with it may not ask for them."""
    own = [part for part in sentences(asked.text, asked.lang) if is_question(part)][:MOST_QUESTIONS]
    found = {pattern_refusal(replace(asked, text=part)) for part in own}
    if category := next((one for one in ("meta", "private", "terms") if one in found), None):
        return Reading(asked.lang, category, "pattern")
    return Reading(asked.lang, requirements=required)


def _language_of_refused_phrase(typed: str, asked: Question, context: Context) -> str | None:
    """A phrase of the page's language is no evidence of another: "war crimes?" is not German."""
    if mentions(typed, context.refused_in(asked.lang)):
        return asked.lang
    if not mentions(typed, listed := context.refused_in(asked.page_lang)):
        return None
    rest = replace(asked, text=" ".join(word for word in asked.text.split() if not mentions(word, listed)))
    return asked.page_lang if rest.lang == asked.page_lang else None


def read(
    question: str, page_lang: str, history: Sequence[Exchange], context: Context, classify: bool = True
) -> Reading:
    """A refusal by pattern returns before any model is loaded; with `classify` off, the embedder never is."""
    asked = Question(without_addresses(question), page_lang, names(context))
    if refused_in := _language_of_refused_phrase(question, asked, context):
        return Reading(refused_in, CUSTOM, "pattern")
    if required := advert.requirements(asked, classify):
        return _advert(asked, required)
    lang, rest = asked.lang, after_greeting(asked.text, asked.lang)
    proper = replace(asked, text=rest, page_lang=lang) if rest not in ("", asked.text) else asked
    for form in dict.fromkeys((asked, proper)):
        if category := _by_pattern(form):
            return Reading(lang, category, "pattern")
    questions = _questions(proper, classify)
    if proper is not asked and not is_question(question):  # "thanks for the details" asks nothing
        best, *others = queries_of(asked, classify)
        more = foreign_words(best.frame, lang, best.operation) and _likely_refusal(*questions[0])
        if best.operation in COURTESIES and best.probability > STANDS_ALONE and not more:
            return Reading(lang, questions=((best, *others),))
    for part, queries in questions:
        if category := _likely_refusal(part, queries):
            return Reading(lang, category, "classifier")
    if history and _presses(*questions[0]):
        last = history[-1]
        if category := last.state.refused if last.state else read(last.question, lang, (), context, classify).refusal:
            return Reading(lang, category, "classifier")
    suspected = None if questions[1:] else _likely_refusal(*questions[0], SUSPECT_ABOVE)
    return Reading(lang, questions=tuple(queries for _, queries in questions), suspected=suspected)


def leans(queries: Queries) -> bool:
    """Whether the question likely needs what came before it."""
    return queries[0].beliefs[f"context:{FOLLOWS}"] > 0.5


@dataclass(frozen=True, eq=False)
class Part:
    text: str
    queries: Queries
    asks: bool  # it is a question or a request of its own, and does not only set the scene


@lru_cache(maxsize=256)
def apart(message: str, lang: str, context: Context, classify: bool = True) -> tuple[Part, ...]:
    """Every sentence of a message, whether or not it is refused. One that holds two questions is cut in two."""

    def part(text: str) -> Part:
        asked = Question(text, lang, names(context))
        queries = queries_of(asked, classify)
        refused = _language_of_refused_phrase(text, asked, context) or _by_pattern(asked)
        likely = len(words(text)) > 2 and _likely_refusal(asked, queries)
        return Part(text, queries, bool(refused or likely) or _asks(asked, queries))

    def cut(sentence: str) -> list[Part]:
        pairs = (list(map(part, pair)) for pair in halves(sentence, lang)) if len(sentence) <= _LONGEST_PAIR else ()
        return next((pair for pair in pairs if all(half.asks for half in pair)), None) or [part(sentence)]

    text = without_addresses(message)
    text = after_greeting(text, lang) or text
    texts = sentences(text, lang)
    return tuple(half for one in texts for half in cut(one)) if 0 < len(texts) <= _MOST_APART else (part(text),)


def warm_up() -> None:
    """Compile every pattern and load the models, so that the first visitor waits for neither."""
    for lang in languages():
        for table in ("refusals", "owner", "follow_ups", "fees", "request_words", "fields", *PATTERN_TABLES):
            for key in language(lang).table(table):
                phrases(lang, table, key)
        read(language(lang).name, lang, (), Context(titles=((language(lang).name,),)))
