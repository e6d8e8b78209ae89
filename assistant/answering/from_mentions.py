"""Whether the site mentions a skill, tool, employer, sector or activity, and the reply for when it does not."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from assistant.answering.answer_signals import judged
from assistant.answering.candidates import Candidate, Scene
from assistant.answering.catalogue import kinds_of
from assistant.answering.concordance import BODY, Line
from assistant.answering.replies import Fact, Notice, Quotation, Reply, fact, once_each, opening, quotation
from assistant.answering.subjects import ALIAS, FUZZY, Matched, best_lines, by_words, match
from assistant.evidence.retrieval import logits
from assistant.questions.query import DETAILS, NEIGHBOURS, Query, Subject, items
from assistant.questions.tech_names import in_letters, with_signs
from assistant.questions.topics import DISOWNED, topics
from records.models import Kind
from records.text.words import normalise

MOST_SHOWN = 3  # records for one subject
MOST_ITEMS = 8  # of a list such as "Kafka, Flink and Spark"
_MOST_READ = 6  # lines that the reranker chooses among
_SKILL_GROUPS = 4  # that follow "no mention"
_OF_A_SUBJECT = ("has", "list", "count", "confirm", *(name for name in DETAILS if name not in NEIGHBOURS))


def could_tell(subjects: Sequence[Subject], lang: str, scene: Scene) -> bool:
    """False where the subject may stand in what was taken out, in a PDF, in an unread text or in another language.

    Nothing here depends on what was taken out, since any difference would confirm a guess.
    """
    comparable = scene.index.languages <= {lang} or all(subject.named for subject in subjects)
    return comparable and scene.index.whole and not (scene.records.lost.words or scene.records.partly_read)


def _site_spelling(found: Matched, line: Line) -> str:
    spelled = found.each[0].spelled if len(found.each) == 1 and not found.left_over else ()
    written = regex.findall(r"[\p{L}\p{M}\p{N}]+", in_letters(line.written))
    at = next((at for at, word in enumerate(written) if (normalise(word),) == spelled[:1]), None)
    kept = [] if at is None else written[at : at + len(spelled)]
    return " ".join(map(with_signs, kept)) if tuple(map(normalise, kept)) == spelled else ""


def _shown(found: Matched, lines: Sequence[Line], lang: str) -> list[Fact | Quotation]:
    spelling = next(filter(None, (_site_spelling(found, line) for line in lines)), "")
    said = fact("mentioned" if spelling else "bears_on", lang, subject=spelling)
    cited = tuple(line.evidence for line in lines if line.evidence)
    return [replace(said, cited=cited, lead_in=True), *once_each(map(quotation, lines))]


def _plain(found: Matched) -> bool:
    """A CV entry or a page's card has the very words, so no model has to read it."""
    signals = found.signals
    return not found.left_over and signals["match"] >= ALIAS and signals["place"] < BODY and not signals["apart"]


def _read(found: Matched, query: Query, scene: Scene) -> tuple[list[Line], dict[str, float]]:
    """A word is not evidence: a post may name a tool that the owner never used. So the models read its sentences."""
    first = best_lines(found.lines, query.lang)
    same_texts = [line for line in found.lines if line.text in {one.text for one in first}]
    lines = sorted(
        dict.fromkeys([*first, *same_texts]), key=lambda line: (-found.lines.count(line), not line.entry.speaks)
    )[:_MOST_READ]
    scores = dict(zip(lines, logits(query.text, [quotation(line).words for line in lines]), strict=True))
    disowned = {line: topics(line.written, line.text.lang, scene.asked.classify)[DISOWNED] > 0.5 for line in lines}
    lines.sort(key=lambda line: (-found.lines.count(line), disowned[line], not line.entry.speaks, -(scores[line] or 0)))
    logit = {} if (best := scores[lines[0]]) is None else {"sentence_logit": best}
    return lines[:MOST_SHOWN], logit | {"disowned_share": sum(disowned.values()) / len(lines)} | judged(
        query, scene, [quotation(line) for line in lines[:MOST_SHOWN]]
    )


def _each_item(query: Query, scene: Scene) -> Iterator[Candidate]:
    """Only what is plainly there or plainly not: a list is too long to have each item read by the models."""
    lang, lines, left_over = query.lang, list[Fact | Quotation](), list[Subject]()
    each = {item: match(scene.index, item, lang) for item in items(query.wanted)[:MOST_ITEMS]}
    spelled = {item: found for item, found in each.items() if found.signals["match"] >= FUZZY and not found.left_over}
    for item, found in each.items():
        if item in spelled:
            lines += _shown(found, best_lines(found.lines, lang)[: MOST_SHOWN - 1], lang)
    for item in items(query.wanted):
        if item not in spelled:
            key = "required_absent" if could_tell(item, lang, scene) and item[0].named else "required_not_found"
            lines.append(
                fact(key if item in each else "required_unchecked", lang, subject=" ".join(one.text for one in item))
            )
            left_over += [replace(one, probability=one.probability / 2) for one in item if not one.named]
    if spelled:
        weakest = max((found.signals for found in spelled.values()), key=lambda signals: signals["place"])
        speaks = all(any(line.entry.speaks for line in found.lines) for found in spelled.values())
        yield Candidate("mentions", query, Reply("has", tuple(lines)), weakest | {"speaks": speaks}, tuple(left_over))


def from_mentions(query: Query, scene: Scene) -> Iterator[Candidate]:
    unexplained = query.excluded or (query.order and query.operation == "list")
    follows = query.follows and query.operation != "has"
    if query.operation not in _OF_A_SUBJECT or not query.wanted or unexplained or follows:
        return
    if query.operation == "has" and items(query.wanted)[1:]:
        yield from _each_item(query, scene)
        return
    # "Does she speak Go?" is about languages first, and only then about whatever else has the word.
    found = match(scene.index, query.wanted, query.lang, lambda entry: entry.kind in kinds_of(query.kind))
    if not (found.lines and _plain(found)) and not (found := match(scene.index, query.wanted, query.lang)).lines:
        return
    lines = best_lines(found.lines, query.lang)[:MOST_SHOWN]
    signals: dict[str, float] = {"speaks": lines[0].entry.speaks}
    if not (_plain(found) and lines[0].entry.speaks and query.operation == "has"):
        lines, signals = _read(found, query, scene)
        lines = lines[: 1 if found.left_over or found.signals["match"] < FUZZY else None]  # only that one was judged
    reply = Reply("has", tuple(_shown(found, lines, query.lang)), about_first=lines[0].in_body)
    yield Candidate("mentions", query, reply, found.signals | signals, found.left_over)


def no_mention(query: Query, scene: Scene, others: Sequence[Candidate]) -> Iterator[Candidate]:
    """It carries the other candidates' best signals, the search's among them. The better those, the worse for it."""
    lang, wanted = query.lang, query.wanted
    if query.operation not in _OF_A_SUBJECT or not (wanted or query.kind) or (query.follows and not wanted):
        return
    missing = [subject for subject in wanted if not by_words(scene.index, subject)]
    if wanted and not missing and query.operation == "has" and not wanted[1:]:
        return
    if not wanted and any(one.source == "records" and one.query == query for one in others):
        return
    signals: dict[str, float] = {"missing": len(missing) / len(wanted)} if wanted else {}
    for name in (
        "evidence",
        "logit",
        "sentence_logit",
        "entailment",
        "worst_word",
        "closeness",
        "meaning",
        "topic",
        "match",
    ):
        if values := [one.signals[name] for one in others if name in one.signals]:
            signals[f"rival_{name}"] = max(values)
    signals["has_records"] = bool(scene.records.of([Kind.WORK], lang))
    signals["other_language"] = lang not in scene.index.languages
    certain, a_skill = could_tell(wanted, lang, scene), any(one.named and not one.field for one in wanted)
    instead = certain and a_skill and query.operation == "has" and not query.kind
    skills = scene.records.of([Kind.SKILL], lang)[:_SKILL_GROUPS] if instead else []
    notice = Notice("no-mention" if certain else "not-found")
    reply = Reply("has", (notice, *(opening(entry, lang) for entry in skills)), found=False, fixed=True)
    yield Candidate("absent", query, reply, signals)
