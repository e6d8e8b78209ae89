"""Skills, interests and spoken languages. A language is known by its name, whatever heading it stands under."""

from collections.abc import Iterator
from functools import cache

import regex
from babel import Locale

from records.languages import languages
from records.models import Kind
from records.transfer.career import cv_words
from records.transfer.career.headings import Section
from records.transfer.career.lines import Line, Style, Words
from records.transfer.career.paragraphs import grouped, length, words_of
from records.transfer.career.suggestions import Suggestion

LONGEST_ITEM = 8  # words. A list with a longer one is a sentence.
_ITEMS = regex.compile(r"(?:[,;，；、،|•·●∙\t]|\s[/\p{Pd}]\s)(?![^()]{0,200}+\))")
_LABEL = regex.compile(r"([^:：\t,(]{2,45}?(?:\([^()]*+\))?)\s*+([:：](?!//)|\t|\s\p{Pd}\s)\s*+(?=\S)")
_AFTER_A_LEVEL = regex.compile(r"[,;，；、|•·](?![^()]{0,200}+\))|\s(?:and|und|et|y|e|и)\s*$")


@cache
def _language_names() -> frozenset[str]:
    locales = (Locale.parse(found.locale) for found in languages().values())
    names = (name for locale in locales for code, name in locale.languages.items() if len(code) == 2)
    return frozenset(map(cv_words.spaced, [*names, *cv_words.entries("tongues")]))


def _tongues(words: Words) -> list[Words]:
    found = regex.finditer(r"\p{Han}{1,4}?[语文话]|[\p{L}\p{M}--\p{Han}]{4,}+", words.text, regex.V1)
    return [words.cut(*match.span()) for match in found if cv_words.spaced(match[0]) in _language_names()]


def _is_level(text: str) -> bool:
    return (cv_words.has("fluency", text) and length(text) <= LONGEST_ITEM) and not text.endswith(" in")


def _spoken(words: Words) -> Iterator[Suggestion]:
    """A level counts where it follows its language. If one stands before the first, each is the next one's."""
    names = _tongues(words)
    leads = _is_level(words.cut(0, names[0].start - words.start).text + ".") if names else False
    for name, after in zip(names, [*names[1:], None], strict=False):
        rest = words.cut(name.end - words.start, after.start - words.start if after else None)
        level = rest.cut(0, end.start() if (end := _AFTER_A_LEVEL.search(rest.text)) else None).tidy()
        entry = Suggestion(Kind.LANGUAGE)
        entry.put("title", name)
        entry.put("subtitle", level if _is_level(level.text) and (not leads or "(" in rest.text[:2]) else None)
        yield entry


def _own_label(group: list[Line]) -> tuple[Words | None, Words]:
    """ "Tools: Git, Vim" has a label, and "Git  Vim" in two columns has none."""
    words = words_of(group)
    if mark := _LABEL.match(words.text):
        rest, restyled = words.cut(mark.end()), group[0].style != group[0].runs[-1][1]
        if mark[2] in ":：" or restyled or regex.search("[,，、]", rest.text):
            return words.cut(*mark.span(1)).tidy(), rest
    return None, words


def _heads(group: list[Line], below: list[Line]) -> bool:
    """Whether it is a label on a line of its own."""
    words, style, other = words_of(group), group[0].style, below[0].style
    stands_out = style.size > other.size or (style.bold and not other.bold) or (below[0].bullet > group[0].bullet)
    is_short = length(words.text) < 6 and not _ITEMS.search(words.text) and not _tongues(words)
    return is_short and (words.text.endswith((":", "：")) or stands_out)


def _labelled_lists(lines: list[Line]) -> Iterator[tuple[Words | None, list[Words]]]:
    groups = grouped(lines)
    heading: Words | None = None
    below: list[Words] = []
    for group, after in zip(groups, [*groups[1:], None], strict=False):
        label, words = _own_label(group)
        if label and _tongues(label):
            label, words = None, words_of(group)
        if label:
            yield label, [words]
        elif after and _heads(group, after):
            yield heading, below
            heading, below = words.tidy(), []
        else:
            below.append(words)
    yield heading, below


def _items(words: Words) -> list[Words]:
    return [item for item in map(Words.tidy, words.split(_ITEMS)) if any(map(str.isalpha, item.text))]


def _names_languages(words: Words, topic: str) -> bool:
    items = [item for item in _items(words) if not cv_words.has("fluency", item.text) or _tongues(item)]
    named = sum(bool(_tongues(item)) for item in items)
    return named > 0 and (topic == "languages" or (named * 2 >= len(items) and length(words.text) < 12 * named))


def _labelled_language(line: Line) -> Suggestion | None:
    """In a list of languages, "Swiss German: enough for shopping" is one, though its words are not known."""
    label, level = _own_label([line])
    if not label or _tongues(level) or len(_tongues(label)) > 1 or length(label.text) > 3 or line.wraps:
        return None
    is_one = _tongues(label) or (_is_level(level.text) and len(_items(level)) == 1)
    if not is_one or cv_words.only(label.text, "fluency", "languages"):
        return None
    entry = Suggestion(Kind.LANGUAGE)
    entry.put("title", label)
    entry.put("subtitle", level.tidy())
    return entry


def _bare_names(lines: list[Line], body: Style) -> list[Line]:
    """Those set larger than the text, as labels are, but with nothing of their own beside or below them."""
    return [
        line
        for line, below in zip(lines, [*lines[1:], None], strict=False)
        if line.style.size > body.size and not (line.level or line.bullet or _own_label([line])[0])
        if line.runs[-1][1].size == line.style.size and length(line.text) <= LONGEST_ITEM
        if not (_ITEMS.search(line.text) or _tongues(line.words) or (below and below.style.size < line.style.size))
    ]


def named_lists(kind: str, section: Section, body: Style) -> Iterator[Suggestion]:
    """One entry for each labelled list, and one for all that has no label."""
    only_spoken = section.topic == "languages" and any(_tongues(line.words) for line in section.lines)
    labelled = {line: entry for line in section.lines if only_spoken and (entry := _labelled_language(line))}
    yield from labelled.values()
    bare = [] if only_spoken else _bare_names(section.lines, body)
    for line in bare:
        entry = Suggestion(kind)
        entry.put("title", line.words.tidy())
        yield entry
    for label, rows in _labelled_lists([line for line in section.lines if line not in bare and line not in labelled]):
        spoken = [words for words in rows if kind == Kind.SKILL and _names_languages(words, section.topic)]
        for words in spoken:
            after = next((one for one in rows if one.start == words.end + 1 and one not in spoken), None)
            graded = after and _is_level(after.text) and not _is_level(words.text)
            yield from _spoken(Words(f"{words.text}\n{after.text}", words.start) if after and graded else words)
        rest = [words for words in rows if words not in spoken]
        if not rest or only_spoken or (label and cv_words.only(label.text, "fluency") and spoken):
            continue
        sentences = [words for words in rest if any(length(item.text) > LONGEST_ITEM for item in _items(words))]
        entry, heading = (
            Suggestion(kind),
            section.heading.capitalize() if section.heading.isupper() else section.heading,
        )
        entry.put("title", label, None if label else heading)
        entry.put(
            "tags",
            [
                item
                for words in rest
                if words not in sentences
                for item in _items(words)
                if not cv_words.only(item.text, "fluency")
            ],
        )
        entry.put("highlights", sentences)
        if label and len(entry.values) == len(rest) == 1 and _is_level(rest[0].text):
            entry.put("subtitle", rest[0].tidy())
        if entry.get("title") and len(entry.values) > 1:
            yield entry
