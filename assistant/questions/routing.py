"""Whether a question asks for an overview of the records, and of which."""

from dataclasses import dataclass

from assistant.questions.owner_and_titles import TITLE
from assistant.questions.question import Question, without
from records.languages import FALLBACK
from records.text.patterns import joined

# In order of precedence: "research projects" are research, and "work projects" are projects.
TOPICS = ("research", "education", "services", "skills", "writing", "projects", "current", "career")
_CUES = (*TOPICS, "past", "present", "recent", "work")
_LONGEST = 300  # characters; nobody needs more to ask for a list


@dataclass(frozen=True)
class Route:
    topic: str | None  # what the question's cue words point to
    unexplained: int  # how many of its words are neither cues nor filler
    specific: bool  # it names a record or asks for a detail
    points_back: bool = False  # after an answer, "which tools did she use?" is about that answer

    @property
    def certain(self) -> bool:
        return self.topic is not None and not self.unexplained and not self.specific


def _topic(cues: set[str]) -> str | None:
    named = next((topic for topic in TOPICS if topic in cues), None)
    if "present" in cues and "past" not in cues and (named or "work") in cues & {"work", "projects", "career"}:
        return "current"
    if "recent" in cues and named in (None, "current", "career"):
        return "current"
    if named is None and {"work", "show"} <= cues:
        return "projects"
    if named == "current" or (named is None and "work" in cues):
        return "career" if "past" in cues else "current"
    return named


def route(question: Question) -> Route:
    """A question is certainly an overview when nothing in it is left over once cues and filler are taken out."""
    if len(question.own) > _LONGEST:
        return Route(None, len(question.own), specific=True)
    rest, cues = question.own, set()
    for lang in dict.fromkeys((question.lang, FALLBACK)):  # "skills" and "projects" are borrowed everywhere
        for cue in _CUES:
            rest, found = without(joined(rest, lang), lang, "overviews", cue)
            if found:
                cues.add(cue)
    if question.has("overviews", "show"):
        cues.add("show")
    left = question.subject_words(rest)
    names_record = TITLE in rest or bool(left and question.names.records_named(" ".join(left)))
    topic = _topic(cues)
    pointing = without(without(rest, question.lang, "owner", "mention")[0], question.lang, "follow_ups", "pointer")[1]
    points_back = pointing or (topic == "skills" and question.has("follow_ups", "means"))
    return Route(topic, len(left), names_record or question.has("overviews", "detail"), points_back)
