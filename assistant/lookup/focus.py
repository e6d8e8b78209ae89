"""The records that a question is about: those it names, those of the last answer, or the visitor's page."""

from collections import Counter
from collections.abc import Callable, Sequence
from urllib.parse import unquote, urlsplit

from assistant.lookup.catalogue import Catalogue, Entry, newest_first
from assistant.lookup.concordance import BODY, CARD, NAME, TAG, concordance
from assistant.lookup.meanings import CLOSE_MEANING
from assistant.lookup.subjects import by_meaning, by_words
from assistant.questions.ordinals import listed
from assistant.questions.owner_and_titles import names
from assistant.questions.phrasing import Subject
from assistant.sources import Exchange
from records.models import Kind
from records.presentation.addresses import old_address, same_page

_WEIGHT = {NAME: 4, TAG: 3, CARD: 2, BODY: 1}
NEVER_MEANT = (Kind.PROFILE, Kind.SKILL, Kind.LANGUAGE, Kind.INTEREST)


def on_page(records: Catalogue, page: str) -> list[Entry]:
    """An unknown or unpublished page is no entry of the catalogue, and so is ignored."""
    try:
        address = urlsplit(page)
    except ValueError:
        return []
    path = unquote(address.path)

    def stands_there(entry: Entry) -> bool:
        if origins := [text.origin for text in entry.texts if text.origin]:
            return bool(address.netloc) and same_page(path) in map(old_address, origins)
        return unquote(entry.record.path("-")).strip("/").partition("/")[2] == path.strip("/").partition("/")[2]

    return [entry for entry in records.entries if entry.record.is_document and stands_there(entry)]


def titled(records: Catalogue, title: str) -> list[Entry]:
    def goes_by(entry: Entry) -> bool:
        return any(title in (text.heading, text.title, text.organisation) for text in entry.texts)

    return newest_first(filter(goes_by, records.entries))


def of_answer(records: Catalogue, exchange: Exchange) -> list[Entry]:
    """By id. An older log has only titles, and a case's history only the answer's words."""
    if exchange.records:
        return records.with_ids(exchange.records)
    titles = listed(exchange, names(records.site.context))
    return [entry for title in titles for entry in titled(records, title)[:1]]


def named(records: Catalogue, subjects: Sequence[Subject], among: Callable[[Entry], bool], stray: int) -> list[Entry]:
    """The records that the subjects fit best, newest first. Two jobs at one employer fit equally.

    `stray` words may stay unexplained.
    """
    index = concordance(records)

    def eligible(entry: Entry) -> bool:
        return entry.kind not in NEVER_MEANT and among(entry)

    scores: Counter[Entry] = Counter()
    explained: Counter[Entry] = Counter()
    wanted = 0
    for subject in subjects:
        single = [subject] if subject.field else [Subject((word,)) for word in subject.words]
        found = [by_words(index, subject, eligible)]
        if not found[0]:
            found = [by_words(index, word, eligible) for word in single]
        if not any(found):
            found = [by_meaning(index, subject, eligible, CLOSE_MEANING)]
        wanted += 0 if subject.familiar else len(found)
        for one in found:
            for entry in one.entries:
                scores[entry] += max(_WEIGHT[line.place] for line in one.lines if line.entry is entry)
            explained.update({line.entry for line in one.lines if line.place < BODY and not subject.familiar})
    best = max(scores.values(), default=0)
    # A word that the record's card does not explain asks for something more, which search must find.
    fitting = [entry for entry, score in scores.items() if score == best]
    return newest_first(entry for entry in fitting if explained[entry] >= wanted - stray and best >= _WEIGHT[CARD])
