"""A question as a small query over the site. docs/questions.md describes the operations."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from assistant.questions.periods import Period
from assistant.questions.tech_names import in_letters
from records.text.words import words

COURTESIES = ("hello", "thanks", "bye", "self")
CONTACTS = ("contact", "cv", "link")
PROFILE = ("who", "pitch", "based", "total")
NEIGHBOURS = ("before", "after")
# These ask about one record: the one that they name, or else the one in focus.
DETAILS = (*NEIGHBOURS, "summary", "when", "length", "client", "role", "place", "tools", "results", "team", "thesis")
SEARCH = "passage"
SEARCHED = (SEARCH, "reason", "rank", "world")  # no record holds these, so all four become a search
SAME = "same"  # "and the oldest?" repeats the last query with a part changed
OPERATIONS = (
    *COURTESIES,
    *CONTACTS,
    *PROFILE,
    *DETAILS,
    *SEARCHED,
    SAME,
    "list",
    "count",
    "has",
    "compare",
    "confirm",
    "need",
)
KINDS = (
    *("work", "education", "publication", "article", "project", "case-study", "service", "skill", "language"),
    *("award", "certificate", "volunteer", "talk", "teaching", "news", "reference", "interest", "client"),
)
ORDERS = ("first", "latest", "current", "longest")


@dataclass(frozen=True)
class Subject:
    """A stretch of a question that is particular to the site: a name, a tool, a topic, a qualifier."""

    words: tuple[str, ...]
    typed: str = ""  # with its accents and capitals
    probability: float = 1.0  # that these words are a subject, and no part of the question's frame
    excluded: bool = False  # as in "other than Acme"
    named: bool = False  # it is written as a name, or is a well-known one
    field: str = ""  # its key under [fields]
    listed: bool = False  # only an "and", an "or" or a comma stands between it and the subject before
    inherited: bool = False  # from the last question

    @property
    def text(self) -> str:
        return self.typed or " ".join(self.words)


def items(subjects: Iterable[Subject]) -> list[tuple[Subject, ...]]:
    """ "Kafka and Flink" asks for two things. "A PhD in physics" has two subjects too, and asks for one."""
    found: list[tuple[Subject, ...]] = []
    for subject in subjects:
        found.append((subject,) if subject.listed or not found else (*found.pop(), subject))
    return found


@dataclass(frozen=True)
class Query:
    operation: str
    text: str  # the question, with the owner's name read as a pronoun
    lang: str
    probability: float = 1.0  # that the question means this
    kind: str = ""
    subjects: tuple[Subject, ...] = ()
    period: Period | None = None
    order: str = ""
    follows: bool = False  # it is about the last answer, or the visitor's page
    position: int | None = None  # "the second one" is 1, and "the last one" is -1
    doubtful: float = 0.0  # how many of its other words are expected to be subjects after all
    hints: frozenset[str] = frozenset()  # the keys under [hints] whose patterns it matches
    beliefs: Mapping[str, float] = field(default_factory=dict, hash=False)  # the probability of each label

    @property
    def wanted(self) -> tuple[Subject, ...]:
        return tuple(subject for subject in self.subjects if not subject.excluded)

    @property
    def excluded(self) -> tuple[Subject, ...]:
        return tuple(subject for subject in self.subjects if subject.excluded)

    @property
    def frame(self) -> list[str]:
        """Its words, but for the subjects'."""
        particular = {word for subject in self.subjects for word in subject.words}
        return [word for word in words(in_letters(self.text)) if word not in particular]

    def __str__(self) -> str:
        subjects = (
            f"{'-' * subject.excluded}“{'…' if subject.inherited else subject.text}”" for subject in self.subjects
        )
        position = "" if self.position is None else f"#{self.position + (self.position >= 0)}"
        parts = ["↳" * self.follows, self.operation, self.kind, self.order, position, self.period, *subjects]
        return " ".join(map(str, filter(None, parts)))
