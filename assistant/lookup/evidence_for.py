"""Whether the site mentions a skill, tool, employer, sector or activity: for one question, or for a job advert."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import regex
from django.conf import settings

from assistant.lookup.catalogue import Catalogue, Entry
from assistant.lookup.concordance import BODY, TAG, Concordance, Line, concordance
from assistant.lookup.meanings import CLOSE_MEANING
from assistant.lookup.replies import Fact, Notice, Quotation, Reply, fact, opening
from assistant.lookup.subjects import Found, best_lines, by_entailment, by_meaning, by_words, find
from assistant.questions.advert import Requirement
from assistant.questions.phrasing import Subject
from assistant.questions.request import Request
from assistant.questions.tech_names import in_letters, with_signs
from records.models import Kind
from records.text.words import normalise

MOST_SHOWN = 3  # records for one subject
_MOST_SUBJECTS = 4
_SKILL_GROUPS = 4  # that follow "no mention"


def quotation(line: Line) -> Quotation:
    """A sentence of a page, or a card from its heading to the mention."""
    assert line.evidence
    passage, span = line.evidence
    if line.place == BODY:
        return Quotation(passage, span)
    least = opening(line.entry, line.text.lang)
    return Quotation(passage, (0, max(span[1], least.span[1] if least.passage == passage else 0)))


def no_mention(records: Catalogue, lang: str, skills: bool = False) -> Reply:
    """Where anything was taken out, it claims less, whatever the subject: any difference would confirm a guess."""
    listed = records.of([Kind.SKILL], lang)[:_SKILL_GROUPS] if skills else []
    notice = Notice("not-found" if records.lost.words else "no-mention")
    return Reply("has", (notice, *(opening(entry, lang) for entry in listed)), found=False, fixed=True)


def _absent(subject: str, records: Catalogue, lang: str) -> Fact:
    return fact("required_not_found" if records.lost.words else "required_absent", lang, subject=subject)


def _as_one(request: Request, index: Concordance, among: Callable[[Entry], bool]) -> Found:
    """The subjects as a single name with small words inside it, such as "simultaneous localisation and mapping"."""
    if len(request.subjects) < 2:
        return Found()
    words = tuple(word for subject in request.subjects for word in subject.words)
    return by_words(index, Subject(words), among) or by_words(index, request.stretch, among)


def _each(request: Request, index: Concordance, among: Callable[[Entry], bool]) -> list[tuple[Subject, Found]]:
    if found := _as_one(request, index, among):
        return [(request.stretch, found)]
    plain_words = not any(subject.named for subject in request.subjects)
    reworded = plain_words and request.stretch.words[1:] and not by_words(index, request.stretch, among)
    if reworded and (found := by_entailment(index, request.stretch, among)):
        return [(request.stretch, found)]
    telling = [subject for subject in request.subjects if not subject.familiar] or request.subjects
    each = [(subject, find(index, subject, among)) for subject in telling[:_MOST_SUBJECTS]]
    if plain_words and len(each) > 1 and (found := by_meaning(index, request.stretch, among)):
        return [(request.stretch, found)]
    return each


def mentioning(request: Request, index: Concordance, among: Callable[[Entry], bool]) -> Found:
    """The lines of the records that mention the most of the subjects."""
    each = [found for _, found in _each(request, index, among) if found]
    if not each and not any(subject.named for subject in request.subjects):
        each = [by_meaning(index, request.stretch, among, CLOSE_MEANING)]
    counts = {entry: sum(entry in found.entries for found in each) for one in each for entry in one.entries}
    most = max(counts.values(), default=0)
    return Found(tuple(line for found in each for line in found.lines if counts[line.entry] == most))


def _site_spelling(found: Found, line: Line) -> str:
    written = regex.findall(r"[\p{L}\p{M}\p{N}]+", in_letters(line.written))
    at = next((at for at, word in enumerate(written) if normalise(word) == found.spelled[0]), None)
    kept = [] if at is None else written[at : at + len(found.spelled)]
    return " ".join(map(with_signs, kept)) if tuple(map(normalise, kept)) == found.spelled else ""


def _shown(found: Found, lang: str, most: int) -> list[Fact | Quotation]:
    lines = best_lines(found, lang)[:most]
    spelling = next(filter(None, (_site_spelling(found, line) for line in lines)), "") if found.spelled else ""
    said = fact("mentioned" if spelling else "bears_on", lang, subject=spelling)
    cited = tuple(line.evidence for line in lines if line.evidence)
    return [replace(said, cited=cited, lead_in=True), *map(quotation, lines)]


def _could_tell(subject: Subject, index: Concordance, lang: str) -> bool:
    """False when the site may mention it in pages that were not read, or in a language that could not be compared."""
    return index.whole and bool(settings.LOCAL_MODELS or subject.named or index.languages <= {lang})


def _tag_among(subject: Subject, index: Concordance) -> Found:
    """The "PID" of "PID tuning": one of its words is a whole tag, or an acronym in one."""
    for word in subject.words if len(subject.words) > 1 else ():
        found = by_words(index, Subject((word,)))
        if any(line.place == TAG and (line.words == [word] or word.upper() in line.written) for line in found.lines):
            return found if word.isascii() and not word.isdigit() else Found()
    return Found()


def has(request: Request, records: Catalogue, lang: str) -> Reply | None:
    """None when only search can tell."""
    index = concordance(records)
    each = _each(request, index, bool)
    if len(each) == 1 and not each[0][0].named and len(wide := each[0][0].widened) > len(each[0][0].words):
        whole = find(index, Subject(wide))
        if not whole and each[0][1].spelled:  # "user research" is not shown by any "user"
            return replace(no_mention(records, lang), unsure=True)
        each = [(Subject(wide), whole)] if whole else each
    each = [(subject, found or _tag_among(subject, index)) for subject, found in each]
    hits = [found for _, found in each if found]
    if not hits:
        absent = all(_could_tell(subject, index, lang) for subject, _ in each)
        reply = no_mention(records, lang, skills=any(s.named and not s.field for s, _ in each))
        return replace(reply, unsure=not all(subject.named for subject, _ in each)) if absent else None
    if len(hits) < len(each) or len(each) > 1:
        # An unknown word beside a name is most often a verb that no example has. Beside a plain word it may matter.
        hits = [found for subject, found in each if found and (subject.named or len(hits) == len(each))]
    lines: list[Fact | Quotation | Notice] = [
        line for found in hits for line in _shown(found, lang, MOST_SHOWN if len(hits) == 1 else MOST_SHOWN - 1)
    ]
    lacking = [subject for subject, found in each if subject.named and not found]
    lines += [_absent(" ".join(map(with_signs, s.words)), records, lang) for s in lacking]
    return Reply("has", tuple(lines)) if hits else None


def on_a_card(subject: Subject, records: Catalogue, lang: str) -> Reply | None:
    """Its mentions, if a card has these very words. What only running text has is left to search."""
    found = by_words(concordance(records), subject)
    carded = any(line.place < BODY for line in found.lines)
    return Reply("has", tuple(_shown(found, lang, MOST_SHOWN))) if carded else None


def _evidence(requirement: Requirement, index: Concordance) -> list[Found]:
    """Names decide. A requirement without one is met only if all of its subjects are found."""
    subjects = requirement.subjects
    names = [
        Subject((word,), named=True) for s in subjects if not s.field for word in s.words if word in requirement.names
    ]
    if chosen := [subject for subject in subjects if subject.named and not subject.field] or names:
        return [found for subject in chosen[:_MOST_SUBJECTS] if (found := by_words(index, subject))]
    fields = [subject for subject in subjects if subject.field]
    each = [find(index, subject) for subject in (fields or subjects)[:_MOST_SUBJECTS]]
    return each if all(each) else []


def advert(requirements: Sequence[Requirement], records: Catalogue, lang: str) -> Reply:
    index = concordance(records)
    lines: list[Fact | Quotation] = [fact("advert", lang)]
    for requirement in requirements:
        if not (each := _evidence(requirement, index)):
            lines.append(_absent(requirement.label, records, lang))
            continue
        best = list({line.entry: line for found in each for line in best_lines(found, lang)[:1]}.values())
        said = fact(
            "required", lang, subject=requirement.label, title="; ".join(line.entry.title(lang) for line in best)
        )
        lines += [replace(said, cited=tuple(line.evidence for line in best if line.evidence)), *map(quotation, best)]
    return Reply("advert", tuple(lines), fixed=True)
