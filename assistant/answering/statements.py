"""The site's sentences with their topics and years: of the pages that speak for the owner, and of the rest."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby, islice
from typing import Any

import regex
from django.conf import settings

from assistant.answering.concordance import Concordance, Line
from assistant.questions.periods import Period, years_in
from assistant.questions.topics import TOPICS, topics
from records.languages import language
from records.models import Kind, Translation
from records.revision_cache import per_revision
from records.text.markdown_plain import code_spans
from records.text.patterns import phrases
from records.text.words import normalise, words

MOST_STATEMENTS = 500  # of either sort; each is read once by the embedder, by the first question that needs them
_SHORT = 8  # words, of a line that only gives its heading's dates
_LONGEST_HEADING, _FEWEST_WORDS = 5, 3  # words, of a heading that names a topic, and of a sentence that tells one
_OPEN_END = regex.compile(r"\d{4} ?[-–—] ?(?:[:)|,]|$)")
_PARAGRAPH_END = regex.compile(r"\p{Sentence_Terminal}\s*\n\s*\n")
# Set by hand:
HEADING_WEIGHT = 0.8  # how surely a heading such as "Awards" tells what the sentences under it are
_DATABLE = ("work", "education", "project", "award", "talk", "publication", "teaching", "volunteer", "certificate")
_OF_ITS_HEADING = (*_DATABLE, "current", "who", "based")  # a job's bullet is no second job


@dataclass(frozen=True, eq=False)
class Statement:
    line: Line
    topics: Mapping[str, float]
    period: Period | None  # from the first year that it or its heading names to the last
    following: tuple[Line, ...]  # the sentences after it that go on about the same thing
    announced: frozenset[str]  # the topics that its heading or its page's title names


def _told(text: str, lang: str) -> Mapping[str, float]:
    return topics(text, lang, bool(settings.LOCAL_MODELS))


def _announced(heading: str, lang: str) -> Mapping[str, float]:
    """The topic that a heading such as "Education" names. An employer's or a project's name has none."""
    named = 0 < len(words(heading)) <= _LONGEST_HEADING and not years_in(normalise(heading), lang)
    return {topic: chance for topic, chance in _told(heading, lang).items() if chance > 0.5} if named else {}


def _period(line: Line) -> Period | None:
    """ "Since 2021" and "2021 – present" have no end."""
    lang, text = line.text.lang, normalise(line.written)
    if not (found := years_in(text, lang)):
        return None
    present = normalise(language(lang).phrase("records", "present"))
    going_on = _OPEN_END.search(text) or regex.search(rf"\d ?[-–—] ?{regex.escape(present)}", text)
    one_year = (found.last - found.first).days <= 366
    since = one_year and any(phrases(lang, "hints", key).search(line.spaced) for key in ("now", "since"))
    return Period(found.first, date.max) if going_on or since else found


def _topics(line: Line, period: Period | None, above: Mapping[str, float]) -> dict[str, float]:
    told = dict(_told(line.written, line.text.lang))
    if line.heading and period:  # it names a job, a degree or the like, so the only question is which
        total = max(sum(told[topic] for topic in _DATABLE), 0.1)
        told |= {topic: max(told[topic], told[topic] / total * (not above)) for topic in _DATABLE}
    told = {topic: 1 - (1 - told[topic]) * (1 - HEADING_WEIGHT * above.get(topic, 0)) for topic in TOPICS}
    if period:
        told["current"] = max(told["current"], told["work"]) if period.last == date.max else told["current"] / 2
    return told


def _goes_on(line: Line, later: Line) -> bool:
    """A new paragraph goes on only from a line that leads into it, as a title does."""
    if not line.chunk or later.chunk is not line.chunk:
        return False
    between = line.chunk.text[line.start - line.chunk.start : later.start - line.chunk.start]
    return not _PARAGRAPH_END.search(between)


def _section(lines: Sequence[Line], above: Mapping[str, float], entry: bool) -> Iterator[Statement]:
    """`entry`: its heading may name one job or project, whose dates then stand in it or just below."""
    periods = [*map(_period, lines)]
    below = lines[1:] and len(lines[1].words) <= _SHORT and sum(map(bool, periods)) <= max(1, len(lines) // 3)
    own_dates = (periods[0] or (periods[1] if below else None)) if entry else None
    for at, line in enumerate(lines):
        if (line.heading and not entry) or (not line.heading and len(line.words) < _FEWEST_WORDS and not above):
            continue
        told = _topics(line, period := periods[at] or own_dates, above)
        if at and entry and (own_dates or above):
            told |= {topic: told[topic] / 10 for topic in _OF_ITS_HEADING}
        end = next((n for n in range(at + 1, len(lines)) if periods[n] and not own_dates), len(lines))
        following = tuple(one for one in lines[at + 1 : end] if line.heading or _goes_on(line, one))
        yield Statement(line, told, period, following, frozenset(above))


def _text(lines: Sequence[Line]) -> Iterator[Statement]:
    """A heading that names no topic, such as an employer's, stands under the page's title."""
    written = Translation.objects.filter(pk=lines[0].text.pk).values_list("body", flat=True)  # a view has no body
    lang, code = lines[0].text.lang, code_spans(written.first() or "")
    of_page = _announced(lines[0].text.title, lang) if lines[0].entry.kind == Kind.PAGE else {}
    # A listing says nothing of the owner, whatever words it holds.
    prose = (one for one in lines if not (one.in_body and any(start <= one.start < end for start, end in code)))
    for heading, group in groupby(prose, lambda line: line.chunk.section if line.chunk and line.in_body else ""):
        own, section = _announced(heading, lang), list(group)
        yield from _section(section, own or of_page, section[0].heading and not own)


def _speaks(line: Line) -> bool:
    entry = line.entry
    page = entry.kind in (Kind.PAGE, Kind.ARTICLE, Kind.NEWS) and entry.speaks and line.in_body
    return page or (entry.kind == Kind.PROFILE and line.start > 0)


def _read(lines: Iterable[Line], order: Callable[[list[Line]], Any]) -> list[Statement]:
    texts = defaultdict(list)
    for line in lines:
        if line.chunk and line.text.lang == line.entry.record.original:
            texts[line.entry].append(line)
    return list(islice((one for own in sorted(texts.values(), key=order) for one in _text(own)), MOST_STATEMENTS))


@per_revision(revisions=1)
def own_statements(index: Concordance) -> list[Statement]:
    """Short pages come first, since Home, About and Now are short, and an archive is long."""
    return _read(filter(_speaks, index.lines), len)


@per_revision(revisions=1)
def other_statements(index: Concordance) -> list[Statement]:
    """The CV's sentences, and then the shortest posts."""
    others = (line for line in index.lines if line.entry.kind != Kind.PROFILE and not _speaks(line))
    return _read(others, lambda lines: (lines[0].entry.record.is_document, len(lines)))
