"""Overview questions are answered from records in order. Search would return a few of them, in no order."""

from functools import lru_cache

from assistant.evidence.passages import Passage, card_passages
from assistant.turn.site_state import SiteState
from content.redaction import as_redacted
from records.models import Kind, Translation

MOST_OF_A_KIND = 12  # the newest; a career lists every job
_KINDS = {
    "projects": ([Kind.CASE_STUDY, Kind.PROJECT],),
    "research": ([Kind.PUBLICATION],),
    "writing": ([Kind.ARTICLE],),
    "education": ([Kind.EDUCATION], [Kind.CERTIFICATE]),
    "skills": ([Kind.SKILL], [Kind.LANGUAGE]),
    "services": ([Kind.SERVICE],),
}


def _newest(lang: str, kinds: list[Kind], most: int | None = MOST_OF_A_KIND) -> list[Translation]:
    texts = Translation.objects.for_assistant().filter(record__kind__in=kinds).for_reader(lang)
    return as_redacted(texts.newest_first(), most)


def _present_work(lang: str) -> list[Translation]:
    """What is current, or else the job that ended last."""
    dated = _newest(lang, [Kind.WORK, Kind.EDUCATION, Kind.VOLUNTEER], None)
    jobs = sorted((text for text in dated if text.record.kind == Kind.WORK), key=lambda text: text.record.end)
    current = sorted((text for text in dated if text.record.current), key=lambda text: text.record.kind != Kind.WORK)
    return current or jobs[-1:]


def _records(topic: str, lang: str) -> list[Translation]:
    if topic == "career":
        return _newest(lang, [Kind.WORK], None)
    if topic == "current":
        return (
            _present_work(lang)
            or [text for text in _newest(lang, [Kind.PROFILE]) if text.organisation]  # a site may have no CV entries
            or _newest(lang, [Kind.CASE_STUDY, Kind.PROJECT], 2)
        )
    if topic == "brief":
        most = {Kind.PROFILE: 1, Kind.WORK: 3, Kind.EDUCATION: 2, Kind.SKILL: 4, Kind.LANGUAGE: 4}
        return [text for kind, count in most.items() for text in _newest(lang, [kind], count)]
    return [text for kinds in _KINDS[topic] for text in _newest(lang, kinds)]


@lru_cache(maxsize=100)
def overview(topic: str, lang: str, site: SiteState) -> tuple[Passage, ...]:
    """A topic's records, newest first. The topic "brief" is a little of each, for any question about the owner."""
    return tuple(passage for text in _records(topic, lang) for passage in card_passages(text))
