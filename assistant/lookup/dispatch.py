"""From a request to the lookup that answers it. Whatever none can answer is left to search."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from assistant.lookup import details, evidence_for, focus, listings, profile
from assistant.lookup.catalogue import Catalogue, Entry
from assistant.lookup.concordance import concordance
from assistant.lookup.replies import Reply
from assistant.questions import Reading
from assistant.questions.owner_and_titles import names
from assistant.questions.periods import Period
from assistant.questions.question import Question
from assistant.questions.request import CONTACTS, COURTESIES, DETAILS, Request, bare_request, section_request
from records.models import Kind

_FROM_THE_CV = ("before", "after", "length", "when", "role", "place")  # these mean a job sooner than a page
_SHORT_LISTS = (Kind.AWARD, Kind.VOLUNTEER, Kind.LANGUAGE, Kind.SERVICE)  # a stray word holds none of these back
_SECTIONS = (Kind.TALK, Kind.TEACHING, Kind.NEWS, Kind.REFERENCE, Kind.INTEREST)
_LONG_AGO = date(1900, 1, 1)
_HAS_OUTRANKS = 0.5  # the belief from which a subject outranks the overview that the question looks like
_MOST_MEANT = 3  # records that a name may fit, and still name them


def _named(request: Request, records: Catalogue, lang: str) -> list[Entry]:
    def of_kind(entry: Entry) -> bool:
        return entry.kind in listings.kinds_of(request.kind)

    stray = int(request.intent == "summary")  # a whole record is seldom a wrong reply, where one detail often is
    found = focus.named(records, request.subjects, of_kind, stray) if request.kind else []
    found = [entry for entry in found or focus.named(records, request.subjects, bool, stray) if entry.card(lang)]
    for kinds in ((Kind.WORK,), (Kind.EDUCATION,)) if request.intent in (*_FROM_THE_CV, "summary", "tools") else ():
        if preferred := [entry for entry in found if entry.kind in kinds]:
            return preferred
    return found if len(found) <= _MOST_MEANT else []


def _described(request: Request, records: Catalogue, lang: str) -> list[Entry]:
    """The record in "how long was her first job?", "when did she graduate?" or "her previous employer"."""
    if request.intent == "thesis" and request.sure:
        return records.of([Kind.EDUCATION], lang)
    entries = records.of(listings.kinds_of(request.kind or Kind.WORK), lang)
    if request.intent == "team" and request.sure and not (request.kind or request.here):
        return entries
    if request.order and request.kind:
        dated = [entry for entry in entries if entry.began]
        return dated[-1:] if request.order == "first" else dated[:1]
    if request.kind in ("", Kind.WORK):
        return entries[:1] if request.intent in ("before", "when", "length") and request.sure else []
    return entries if request.intent == "when" and not request.here else []


def _detail(
    request: Request, reading: Reading, records: Catalogue, in_view: Sequence[Entry], today: date
) -> Reply | None:
    lang, intent = reading.lang, request.intent
    in_view = [entry for entry in in_view if entry.card(lang) and entry.kind not in focus.NEVER_MEANT]
    if request.period:
        first, last, day = request.period.first, request.period.last, timedelta(days=1)
        open_ended = {"before": Period(_LONG_AGO, first - day), "after": Period(last + day, today)}
        during = replace(request, period=open_ended.get(intent, request.period))
        return listings.listing(during, records, request.kind, lang, today)
    if all(subject.familiar or (request.here and in_view and not subject.named) for subject in request.subjects):
        request = replace(request, subjects=())
    entries = _named(request, records, lang) if request.subjects and not reading.item else []
    if intent == "place" and not (request.subjects or request.kind or in_view):
        return profile.about(replace(request, intent="based"), records, lang)
    if not entries and request.subjects and not (reading.item and not request.unknown):
        return None
    if not entries:
        fitting = [entry for entry in in_view if entry.kind in listings.kinds_of(request.kind)]
        described = _described(request, records, lang) if not reading.topic else []
        own_words = described and not reading.item and (request.order or (request.kind and not fitting))
        entries = described if own_words or not in_view else fitting or list(in_view)
        if in_view and intent in ("before", "after") and len(entries) > 1 and not own_words:
            entries = [entry for entry in entries if entry.kind == Kind.WORK] or entries[:1]
    if len(entries) > _MOST_MEANT and intent in ("summary", "tools", "results"):
        return None
    return details.detail(intent, entries, records, lang, today) if entries else None


def _list(request: Request, reading: Reading, records: Catalogue, today: date) -> Reply | None:
    lang, kind = reading.lang, request.kind or listings.KIND_OF.get(reading.topic or "", "")
    stray = not any(subject.named for subject in request.subjects) and not request.marked
    if stray and request.subjects and (kind in _SHORT_LISTS or request.intent == "count"):
        among = set(records.of(listings.kinds_of(kind), lang)).__contains__
        request = (
            request if evidence_for.mentioning(request, concordance(records), among) else replace(request, subjects=())
        )
    if request.intent == "count":
        return listings.count(request, records, kind, lang, today) if kind else None
    if request.subjects and any(subject.field in ("doctorate", "masters", "bachelors") for subject in request.subjects):
        kind = Kind.EDUCATION
    if not kind and request.period and request.unknown > 1 and not reading.about_owner:
        return None
    if not kind and not request.period:
        if request.order == "first" and not request.subjects:
            return listings.listing(request, records, Kind.WORK, lang, today)
        if not (request.subjects and reading.about_owner) or reading.topic:
            return None
        if request.marked or all(subject.named for subject in request.subjects):
            return evidence_for.has(request, records, lang)
        return None if reading.follow_up else evidence_for.on_a_card(request.stretch, records, lang)
    narrowed = request.period or request.order == "first" or (request.order and kind != Kind.WORK)
    if request.subjects and request.unknown and (narrowed or reading.topic):
        # An unknown word here is more often a slip or a turn of phrase than a subject.
        bare = replace(request, subjects=()) if not any(subject.named for subject in request.subjects) else request
        found = listings.listing(request, records, kind, lang, today)
        if found or narrowed:
            return found or listings.listing(bare, records, kind, lang, today)
    if reading.topic and not (request.subjects or narrowed) and kind in listings.TOPIC_OF:
        return None
    if found := listings.listing(request, records, kind, lang, today):
        return found
    if not request.subjects:
        return evidence_for.no_mention(records, lang) if kind not in listings.TOPIC_OF else None
    if reading.topic and not any(subject.named for subject in request.subjects):
        return None
    elsewhere = evidence_for.mentioning(request, concordance(records), bool)
    return evidence_for.has(request, records, lang) if elsewhere or request.sure else None


def _section(reading: Reading, records: Catalogue, today: date) -> Reply | None:
    kinds = [kind for kind in _SECTIONS if kind in records.site.kinds]
    if not kinds or reading.here or (reading.request and reading.request.intent in (*COURTESIES, *CONTACTS)):
        return None
    asked = Question(reading.query, reading.lang, names(records.site.context))
    if not (request := section_request(asked, kinds)):
        return None
    lookup = listings.count if request.intent == "count" else listings.listing
    return lookup(request, records, request.kind, reading.lang, today)


def _bare_subject(reading: Reading, records: Catalogue) -> Reply | None:
    if reading.topic or reading.follow_up or reading.here:
        return None
    request = bare_request(Question(reading.query, reading.lang, names(records.site.context)))
    return evidence_for.on_a_card(request.stretch, records, reading.lang) if request else None


def look_up(reading: Reading, records: Catalogue, in_view: Sequence[Entry], today: date) -> Reply | None:
    """`in_view` holds the records that a question with no subject of its own is about."""
    request, lang = reading.request, reading.lang
    if reading.requirements:
        return evidence_for.advert(reading.requirements, records, lang)
    if reading.item and not reading.own and in_view and in_view[0].card(lang):
        return details.detail("summary", in_view, records, lang, today)
    if listed := _section(reading, records, today):
        return listed
    if not request:
        return _bare_subject(reading, records)
    if request.intent in COURTESIES:
        return profile.courtesy(request)
    if request.intent in CONTACTS:
        return profile.contact(request, records, lang)
    if request.intent in DETAILS:
        return _detail(request, reading, records, in_view, today)
    if reading.item and not request.order:
        return None
    if request.intent == "total" and not request.sure:
        return None
    if request.intent == "total":
        # The dates of jobs say nothing of the years spent on one skill, so such a question gets the mentions.
        of_skill = request.subjects and evidence_for.has(request, records, lang)
        if of_skill and (of_skill.found or any(subject.named for subject in request.subjects)):
            return of_skill
        return details.total(records, lang, today)
    if request.intent in ("list", "count") or (request.intent == "has" and (request.period or request.order)):
        return _list(request, reading, records, today)
    if request.intent == "has":
        if request.kind in (Kind.PROJECT, Kind.CASE_STUDY, Kind.ARTICLE, Kind.PUBLICATION):
            return _list(request, reading, records, today)
        reply = evidence_for.has(request, records, lang)
        stray = reading.topic and request.belief < _HAS_OUTRANKS and not any(one.named for one in request.subjects)
        return None if stray and not (reply and reply.found) else reply
    if (request.intent == "who" and reading.topic) or (request.intent == "spoken" and reading.follow_up):
        return None
    return profile.about(request, records, lang)


def onward(reading: Reading, in_focus: Sequence[Entry], records: Catalogue) -> tuple[str, ...]:
    """The keys of the suggested follow-ups that the one record in focus can answer."""
    if len(in_focus) != 1 or not in_focus[0].card(reading.lang):
        return ()
    entry, told = in_focus[0], reading.request and reading.request.intent == "summary"
    more = not told and (
        entry.record.is_document or (entry.kind == Kind.WORK and entry.having("highlights", reading.lang))
    )
    earlier = entry.kind == Kind.WORK and any(
        "" < job.began < entry.began for job in records.of([Kind.WORK], reading.lang)
    )
    return tuple(key for key, holds in (("more", more), ("before", earlier)) if holds)
