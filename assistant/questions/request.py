"""A question as a small query over the records. docs/questions.md lists the intents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from assistant.questions.intent_classifier import OTHER, intent_beliefs
from assistant.questions.periods import Period
from assistant.questions.phrasing import WITHOUT_SUBJECT, Phrasing, Subject, phrasing
from assistant.questions.question import Question, without
from assistant.questions.tech_names import WELL_KNOWN, in_letters
from records.languages import FALLBACK, language
from records.text.patterns import phrases
from records.text.tokenizer import WORD
from records.text.words import normalise

COURTESIES = ("hello", "thanks", "bye", "self")
CONTACTS = ("contact", "cv", "link")
# These ask about one record: the one that they name, or else the one in focus.
DETAILS = (
    "before",
    "after",
    "length",
    "when",
    "summary",
    "client",
    "role",
    "place",
    "tools",
    "results",
    "team",
    "thesis",
)
UNDERSTOOD_ABOVE = 0.4  # the classifier's belief in the likeliest intent
SURE_ABOVE = 0.75
_LEAST_BELIEF = 0.2  # before the belief in misfits is shared out
_INTENTS_TRIED = 2
_COUNTED_WITHIN = 4  # words after "how many"
_LONGEST = 300  # characters
_MOST_STRAY_WORDS = 2  # unknown words in a request that has no subject
_LONGEST_SUBJECT = 6  # words, all subjects together
_NO_SUBJECT = Subject(())


@dataclass(frozen=True)
class Request:
    intent: str
    belief: float = 1.0
    subjects: tuple[Subject, ...] = ()
    stretch: Subject = _NO_SUBJECT  # the subjects with the small words between them
    kind: str = ""  # of record
    period: Period | None = None
    order: str = ""  # "first" or "latest"
    here: bool = False  # it points at the page
    unknown: int = 0  # how many of its words neither the examples nor the site know
    marked: bool = False  # a word such as "about" or "with" shows that a subject is meant

    @property
    def sure(self) -> bool:
        return self.belief > SURE_ABOVE


def _disguised(found: Phrasing, question: Question) -> int | None:
    """The place of a name that looks like a part of the frame, as in "does she know Go?"."""
    capitalised = question.text.strip("¿?؟？. ").split()
    for at, word in reversed(list(enumerate(found.words))):
        if word.text in WELL_KNOWN or word.text in question.names.keys:
            before = f" {' '.join(other.text for other in found.words[max(at - 1, 0) : at])} "
            led_up_to = any(phrases(question.lang, "hints", key).search(before) for key in ("able", "about"))
            last = at == len(found.words) - 1 and word.text in WELL_KNOWN
            as_name = {word.text.upper(), word.text.title()} - {word.text}
            if (last and (led_up_to or not at)) or as_name & {*capitalised[1:]}:
                return at
    return None


def phrased(question: Question) -> Phrasing:
    names = question.names
    found = phrasing(names.mark_owner(in_letters(question.text)), question.lang, names.keys, names.today)
    typed = {normalise(word): word for word in WORD.findall(question.text)}
    name = None if any(not subject.familiar for subject in found.subjects) else _disguised(found, question)
    words = (
        replace(word, role="name" if at == name else word.role, typed=typed.get(word.text, ""))
        for at, word in enumerate(found.words)
    )
    return replace(found, words=tuple(words))


def _text(found: Phrasing) -> str:
    return f" , {found.unnamed} , "


def _unmasked_text(found: Phrasing) -> str:
    return f" , {found.text} , "


def _order(lang: str, text: str) -> str:
    return next((key for key in ("first", "latest") if phrases(lang, "request_words", key).search(text)), "")


def _kind(lang: str, found: Phrasing) -> str:
    kinds, spoken = language(FALLBACK).table("kinds"), dict.fromkeys((lang, FALLBACK))
    return next((kind for one in spoken for kind in kinds if phrases(one, "kinds", kind).search(_text(found))), "")


def _counts_records(found: Phrasing, lang: str) -> bool:
    """Unlike "how many lorries did the project route?", where what is counted is no kind of record."""
    text = _unmasked_text(found)
    if not (asking := phrases(lang, "hints", "how_many").search(text)):
        return True
    following = tuple(word for word, _, end in found.located(text) if end > asking.end())
    counted = Phrasing(following[:_COUNTED_WITHIN], None)
    return bool(_kind(lang, counted)) or not counted.subjects


def _fits(request: Request, found: Phrasing, question: Question) -> bool:
    """The classifier must choose some intent. This says whether the question has the parts which that one takes."""
    if request.period and request.period.first > question.names.today:
        return False
    if request.intent in WITHOUT_SUBJECT:
        named = any(word.role in ("name", "field") for word in found.words) and request.intent != "link"
        hinted = request.intent != "self" and phrases(question.lang, "hints", request.intent).search(_text(found))
        return not named and not request.period and request.unknown <= (_MOST_STRAY_WORDS if hinted else 0)
    if request.intent == "has" and not request.subjects:
        return False
    if request.intent == "list" and sum(not (one.named or one.familiar) for one in request.subjects) > 1:
        return False  # a list has one subject, and words here and there ask something else
    if request.intent in ("before", "after") and found.unknown and len({one.named for one in request.subjects}) > 1:
        return False  # "what was Acme's bill afterwards?" asks for the bill, and not for the next job
    if request.intent == "count" and not _counts_records(found, question.lang):
        return False
    return sum(len(subject.words) for subject in request.subjects if not subject.named) <= _LONGEST_SUBJECT


def read_request(question: Question, classify: bool) -> Request | None:
    """None for a question that is left to search."""
    if len(question.text) > _LONGEST:
        return None
    found = phrased(question)
    beliefs = intent_beliefs(found, question.lang, classify)
    misfits = 0.0

    def says(key: str, table: str = "request_words") -> bool:
        return phrases(question.lang, table, key).search(_text(found)) is not None

    order = _order(question.lang, _text(found))
    request = Request("has", 1, found.subjects, found.stretch, _kind(question.lang, found), found.period, order)
    request = replace(request, here=says("here"), unknown=found.unknown, marked=says("about", "hints"))
    if beliefs and all(word.role in ("name", "field") for word in found.words):
        return request
    # An intent that does not fit the question's parts is no rival to those that do.
    for intent in sorted(beliefs, key=beliefs.__getitem__, reverse=True)[:_INTENTS_TRIED]:
        belief = beliefs[intent] / max(1 - misfits, beliefs[intent])
        if intent == OTHER or belief <= UNDERSTOOD_ABOVE or beliefs[intent] < _LEAST_BELIEF:
            return None
        if intent in COURTESIES and len(found.words) == found.unknown == 1:
            return replace(request, belief=UNDERSTOOD_ABOVE)  # a lone strange word is a subject
        chosen = replace(request, intent=intent, belief=belief)
        if _fits(chosen, found, question):
            return chosen
        misfits += beliefs[intent]
    return None


def bare_request(question: Question) -> Request | None:
    """For "hospitality background?" and "and Haskell?", which name a subject and ask nothing else.

    The classifier cannot tell these from "pizza recipe?". The site's own words or the question before can.
    """
    if len(question.text) > _LONGEST:
        return None
    rest = Question(without(question.own, question.lang, "follow_ups", "connective")[0], question.lang, question.names)
    if any(rest.has("follow_ups", key) for key in ("asking", "pointer")):
        return None
    found = phrased(question)
    if found.period or any(word.role == "cue" for word in found.words):
        return None
    request = Request("has", 1, found.subjects, found.stretch, unknown=found.unknown)
    return request if 0 < len(request.stretch.words) <= _LONGEST_SUBJECT else None


def _asks_only_for(kind: str, found: Phrasing, lang: str) -> bool:
    text = _unmasked_text(found)
    if not (named := [match.span() for match in phrases(lang, "request_words", kind).finditer(text)]):
        return False
    framed = [match.span() for match in phrases(lang, "request_words", "section_frame").finditer(text)]
    return all(
        word.role in ("grammar", "cue") or any(first < end and start < last for first, last in [*named, *framed])
        for word, start, end in found.located(text)
    )


def section_request(question: Question, kinds: Sequence[str]) -> Request | None:
    """For a question that asks for a whole section, such as talks or references, and names no other subject.

    The classifier does not know these kinds: on a site with none, "does she teach?" is answered by any mention.
    """
    found, lang = phrased(question), question.lang
    if not (kind := next((kind for kind in kinds if _asks_only_for(kind, found, lang)), None)):
        return None
    text = _unmasked_text(found)
    intent = "count" if phrases(lang, "hints", "how_many").search(text) else "list"
    return Request(intent, kind=kind, period=found.period, order=_order(lang, text))
