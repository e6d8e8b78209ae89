"""A question as a small query over the records. docs/questions.md lists the intents."""

from dataclasses import dataclass, replace

from assistant.questions.intent_classifier import OTHER, REFUSED, intent_beliefs
from assistant.questions.periods import Period
from assistant.questions.phrasing import WITHOUT_SUBJECT, Phrasing, Subject, phrasing
from assistant.questions.question import Question
from assistant.questions.tech_names import WELL_KNOWN, in_letters
from records.languages import FALLBACK, language
from records.text.patterns import phrases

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
_LONGEST = 300  # characters
_MOST_STRAY_WORDS = 2  # unknown words in a request that has no subject
_LONGEST_SUBJECT = 6  # words, all subjects together


@dataclass(frozen=True)
class Request:
    intent: str
    belief: float = 1.0
    subjects: tuple[Subject, ...] = ()
    stretch: tuple[str, ...] = ()  # the subjects with the small words between them
    kind: str = ""  # of record
    period: Period | None = None
    order: str = ""  # "first" or "latest"
    here: bool = False  # it points at the page
    unknown: int = 0  # how many of its words neither the examples nor the site know

    @property
    def sure(self) -> bool:
        return self.belief > SURE_ABOVE


def phrased(question: Question) -> Phrasing:
    names = question.names
    return phrasing(names.mark_owner(in_letters(question.text)), question.lang, names.keys, names.today)


def _kind(question: Question, found: Phrasing) -> str:
    text = f" {found.unnamed} "
    kinds = language(FALLBACK).table("kinds")
    spoken = dict.fromkeys((question.lang, FALLBACK))
    return next((kind for lang in spoken for kind in kinds if phrases(lang, "kinds", kind).search(text)), "")


def disguised(found: Phrasing, question: Question) -> tuple[Subject, ...]:
    """In "does she know Go?" the subject looks like a part of the frame."""
    names = [word.text for word in found.words if word.text in WELL_KNOWN or word.text in question.names.keys]
    last = [word.text for word in found.words[-2:]]
    capitalised = set(question.text.strip("¿?؟？. ").split()[1:])
    chosen = [name for name in names if name in last or capitalised & {name.upper(), name.title()}]
    return tuple(Subject((name,), named=True, widened=(name,)) for name in chosen[-1:])


def _fits(request: Request) -> bool:
    """The classifier must choose some intent. This says whether the question has the parts which that one takes."""
    if request.intent in WITHOUT_SUBJECT:
        named = any(subject.named for subject in request.subjects) and request.intent != "link"
        return not named and not request.period and request.unknown <= _MOST_STRAY_WORDS
    if request.intent == "has" and not request.subjects:
        return False
    return sum(len(subject.words) for subject in request.subjects if not subject.named) <= _LONGEST_SUBJECT


def read_request(question: Question, classify: bool) -> Request | None:
    """None for a question that is left to search."""
    if len(question.text) > _LONGEST:
        return None
    found = phrased(question)
    beliefs = intent_beliefs(found, question.lang, classify)
    intent = max(beliefs, key=beliefs.__getitem__, default=OTHER)
    if intent in (OTHER, REFUSED) or beliefs[intent] <= UNDERSTOOD_ABOVE:
        return None
    text = f" {found.unnamed} "

    def says(key: str) -> bool:
        return phrases(question.lang, "request_words", key).search(text) is not None

    order = next(filter(says, ("first", "latest")), "")
    kind = _kind(question, found)
    request = Request(
        intent, beliefs[intent], found.subjects, found.stretch, kind, found.period, order, says("here"), found.unknown
    )
    if intent in ("has", "list", "count") and not request.subjects:
        request = replace(request, subjects=disguised(found, question))
    return request if _fits(request) else None
