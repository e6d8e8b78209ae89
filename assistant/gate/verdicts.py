"""What the gate is given and what it answers."""

from dataclasses import dataclass

from content.local_models.entailment import ENTAILER
from content.local_models.runtime import RERANKER


@dataclass(frozen=True)
class Rules:
    lang: str  # the language that the answer should be in
    owner_names: tuple[str, ...] = ()  # the owner's full name in each spelling; always allowed
    spellings: tuple[tuple[str, ...], ...] = ()  # each group holds the site's translations of one name
    never_say: tuple[str, ...] = ()
    support: bool = True  # False: no model is loaded
    reranker: str | None = RERANKER  # used only without entailment; None: the embedder then judges alone
    entailment: str | None = ENTAILER


@dataclass(frozen=True)
class Support:
    """The supporting sentence: `sources[source].text[start:end]`."""

    source: int
    start: int
    end: int


@dataclass(frozen=True)
class Passed:
    text: str  # without markers
    supports: tuple[Support, ...] = ()
    caveat: bool = False  # the model also said that the sources do not tell something, and that part was cut
    hollow: bool = False  # it cites a source and tells nothing of it, as "The sources are [1]." does
    verbatim: bool = False  # it is a source's own sentence


@dataclass(frozen=True)
class Blocked:
    check: str
    reason: str


@dataclass(frozen=True)
class Doubted(Blocked):
    """Withheld like any other Blocked, but the answer may go on."""

    instead: tuple[Support, ...] = ()  # to be quoted in its place
    kept: Passed | None = None  # the rest of the sentence, when only its "Yes" or "No" is doubted
    caveat: bool = False


@dataclass(frozen=True)
class Unknown:
    """The model said that the sources do not cover the question."""


Verdict = Passed | Blocked | Unknown


def shown_of(verdict: Verdict) -> Passed | None:
    return verdict.kept if isinstance(verdict, Doubted) else verdict if isinstance(verdict, Passed) else None
