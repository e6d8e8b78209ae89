"""Replies from search: the sentences that answer a question, or the service or case study that meets a need."""

from collections.abc import Iterator
from dataclasses import replace

from assistant.answering.answer_signals import judged
from assistant.answering.candidates import Candidate, Scene
from assistant.answering.catalogue import Entry
from assistant.answering.concordance import NAME
from assistant.answering.meanings import nearest_cards
from assistant.answering.replies import Quotation, Reply, excerpted, lead_in, once_each, opening, whole
from assistant.answering.subjects import EXACT, MOST_PIECES, by_words
from assistant.answering.unknown_names import without_unknown_names
from assistant.evidence.best_sentences import Excerpt, best_excerpts, sentences_of
from assistant.evidence.passages import Passage
from assistant.evidence.retrieval import Retrieval, Scored, logits, nearest, retrieve
from assistant.questions.query import SEARCHED, Query
from assistant.turn import effort
from records.models import Kind
from records.text.patterns import joined, phrases, spaced
from records.text.words import content_words

# Set by hand, in the reranker's units. A passage further behind the best seldom holds what the best lacks:
WORTH_READING, WORTH_QUOTING_WHOLE = 2.5, 4.0
STANDS_ALONE = 0  # a sentence under this is quoted with its whole passage
NEAR = 0.25  # the share of the evidence threshold that a passage needs, for a question about the owner
OFF_TOPIC = 0.2  # the classifier's probability from which a question is not taken to be about the owner
_OFFERED = (Kind.SERVICE, Kind.CASE_STUDY, Kind.PROJECT, Kind.WORK)
_MOST_OFFERED = 3


def _on_topic(query: Query) -> bool:
    return query.beliefs.get("operation:world", 0) < OFF_TOPIC


def about_the_owner(query: Query) -> bool:
    """Only the site can tell a question on one of its pages from one on the world, unless it mentions the owner."""
    on_a_page = sum(query.beliefs.get(f"operation:{one}", 0) for one in SEARCHED) > 0.5
    mention = phrases(query.lang, "owner", "mention").search(joined(spaced(query.text), query.lang))
    return _on_topic(query) and bool(mention or query.follows or not on_a_page)


def _is_close(retrieval: Retrieval, query: Query, scene: Scene) -> bool:
    """The threshold stops other subjects. "Any hobbies?" is on ours, and may share no word with its answer."""
    names = [subject for subject in query.wanted if subject.named and query.lang in scene.index.languages]
    lenient = _on_topic(query) and all(by_words(scene.index, name) for name in names[:MOST_PIECES])
    return retrieval.score >= retrieval.threshold * (NEAR if lenient else 1)


def _subject_in_view(query: Query, scene: Scene) -> str:
    """What a follow-up leaves unsaid: the title of the record in view, or on a page the names in the last quotation."""
    entries, line = scene.in_view(query), scene.sentence_in_view(query)
    asked = scene.state.subjects if query.position is None else ()
    if line and line.entry.kind == Kind.PAGE:
        return " ".join(
            dict.fromkeys([*asked, *(word for word in line.written.split() if word[:1].isupper() and word[1:])])
        )
    return " ".join([entries[0].title(query.lang), *asked] if len(entries) == 1 else asked)


def _beyond_the_name(query: Query, scene: Scene) -> str:
    """The question without the name of the page that it is about. Else the sentences that repeat the name would win."""
    for subject in query.wanted[:MOST_PIECES] if query.wanted[1:] else ():
        found = by_words(scene.index, subject, lambda entry: entry.record.is_document)
        named = {line.entry for line in found.lines if line.place == NAME and set(subject.words) <= line.names}
        if len(named) == 1 and subject.text in query.text and found.match == EXACT:
            return " ".join(query.text.replace(subject.text, " ").split())
    return ""


def _says_something(passage: Passage, span: tuple[int, int]) -> bool:
    """A page's title, the owner's name or a row of links answers nothing by itself."""
    source = passage.source
    bare = (
        source.part == "card"
        and span == passage.sentences[0]
        and not source.offset
        and " | " not in source.text[: span[1]]
    )
    return not bare


def _quotations(retrieval: Retrieval, asks: str) -> tuple[tuple[Quotation, ...], dict[str, float]]:
    """Whole passages where no sentence can be chosen: with no reranker, or for a follow-up that only points."""
    passages = [scored.passage for scored in retrieval.nearest(WORTH_READING)]
    read = [pair for passage in passages for pair in sentences_of(passage) if _says_something(passage, pair[0].span)]
    scores = logits(asks, [wording for _, wording in read]) if asks else []
    scored = [(excerpt, score) for (excerpt, _), score in zip(read, scores, strict=False) if score is not None]
    if not scored:
        near = (scored.passage for scored in retrieval.nearest(WORTH_QUOTING_WHOLE))
        return tuple(whole(one) for one in near if any(_says_something(one, span) for span in one.sentences)), {}
    best, *others = sorted((score for _, score in scored), reverse=True)
    signals = {
        "sentence_logit": best,
        "sentence_lead": best - others[0] if others else 0,
        "widened": best < STANDS_ALONE,
    }
    excerpts = best_excerpts(scored)
    if signals["widened"]:  # no one sentence holds the answer, though together they may
        excerpts = (Excerpt(excerpts[0].passage, (0, len(excerpts[0].passage.source.text))), *excerpts[1:])
    return once_each(map(excerpted, excerpts)), signals


def from_search(query: Query, scene: Scene) -> Iterator[Candidate]:
    subject = _subject_in_view(query, scene) if query.follows else ""
    if (query.follows and not subject) or not scene.effort.affords(effort.SEARCH):
        return
    site, lang = scene.asked.site, query.lang
    own = query.text if subject and content_words(query.text, lang) else ""
    own = own if subject else _beyond_the_name(query, scene)
    searched = f"{subject}: {query.text}" if subject else query.text
    retrieval = retrieve(searched, lang, site, own)
    if not retrieval.found:
        yield Candidate("search", query, Reply("", ()), {"evidence": -1}, retrieval=retrieval)
        return
    best, *others = retrieval.found
    signals = {
        "evidence": retrieval.score - retrieval.threshold,
        "lead": best.relevance - others[0].relevance if others else 0,
    }
    signals |= {} if best.signals.logit is None else {"logit": best.signals.logit}
    quotations: tuple[Quotation, ...] = ()
    if (close := _is_close(retrieval, query, scene)) and scene.quoting:
        quotations, of_sentences = _quotations(retrieval, own if subject or own else retrieval.question)
        signals |= of_sentences | judged(query, scene, quotations) if quotations else {}
    elif not close:
        unnamed = without_unknown_names(searched, scene.records)
        retrieval = (
            retrieval if unnamed == searched else replace(retrieval, closest=tuple(nearest(unnamed, lang, site)))
        )
        closest = (retrieval.closest or retrieval.found)[0].passage
        quotations = (
            (whole(closest),)
            if about_the_owner(query) and any(_says_something(closest, span) for span in closest.sentences)
            else ()
        )
    if quotations and scene.state.focus:
        signals["in_focus"] = quotations[0].passage.source.record in scene.state.focus
    yield Candidate("search", query, Reply("", quotations, about_first=True), signals, (), retrieval, weak=not close)


def from_need(query: Query, scene: Scene) -> Iterator[Candidate]:
    """ "Our chatbot keeps breaking" asks for no fact. It gets the work that is most like the problem."""
    if query.operation != "need" or not scene.effort.affords(effort.SEARCH):
        return
    retrieval = retrieve(query.text, query.lang, scene.asked.site)
    closeness = dict(nearest_cards(scene.records.of(_OFFERED, query.lang), query.text))
    by_entry: dict[Entry, Scored] = {}
    for scored in retrieval.found:
        entry = scene.records.by_id.get(scored.passage.source.record)
        if entry and entry.speaks and entry.kind in (*_OFFERED, Kind.PAGE):
            by_entry.setdefault(entry, scored)
    service = [entry for entry in closeness if entry.kind == Kind.SERVICE][:1]
    entries = [*dict.fromkeys([*list(closeness)[:1], *list(by_entry)[:1], *service, *by_entry])][:_MOST_OFFERED]
    if entries:
        found = [whole(by_entry[entry].passage) for entry in entries if entry in by_entry]
        quotations = once_each(
            [*(opening(entry, query.lang) for entry in entries if entry.kind != Kind.PAGE), *found[:1]]
        )
        signals = {"evidence": retrieval.score - retrieval.threshold, "meaning": max(closeness.values(), default=0)}
        signals["agreed"] = list(by_entry)[:1] == list(closeness)[:1]
        reply = Reply("has", (lead_in("bears_on", query.lang, entries), *quotations), about_first=True)
        yield Candidate("need", query, reply, signals | judged(query, scene, quotations))
