"""A theme's data file as lines. A key is a heading or a label, and each item of a list is an entry."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import regex

from records.text.markdown_plain import plain, visible
from records.transfer.career import cv_words
from records.transfer.career.contact_details import is_link
from records.transfer.career.date_ranges import leading_dates
from records.transfer.career.headings import is_known_heading, topic_of
from records.transfer.career.lines import Line, Style
from records.transfer.read.switches import read_switches

DEEPEST = 6
OWNER_DEPTH = 3  # a name that is deeper than this is seldom the owner's
LONGEST_NAME = 100  # characters
SHORTEST_DATE = 4
_DECORATION = regex.compile(r"\b(?:icon|image|img|logo|colou?r|class|id|weight|layout|template|url|link|href|type)\b")
_STARTS = regex.compile(r"\b(?:start|from|begin|since)")
_ENDS = regex.compile(r"\b(?:end|to\b|until|finish)")
_BULLET = regex.compile(r"^\s*+[-*]\s++")
_LABELS = ("employer_label", "location_label", "score_label")  # keys that tell the reader which name is which
_PERSON = ("name_label", "phone_label", "address_label", "birth_label", "location_label")


def _words(key: Any) -> str:
    return regex.sub(r"(?<=\p{Ll})(?=\p{Lu})|[_-]++", " ", str(key)).lower()


def _is_flat(value: Any) -> bool:
    return not isinstance(value, dict | list)


def _is_hidden(data: Any) -> bool:
    if not isinstance(data, dict):
        return False
    switches = read_switches({str(key): value for key, value in data.items() if _is_flat(value)})
    return bool(switches.withheld or switches.unlisted)


def _texts(value: Any) -> list[str]:
    if value is None or isinstance(value, bool):
        return []
    return [line for line in visible(str(value)).splitlines() if line.strip()]


def _line(text: str, listed: bool = False) -> Line:
    runs = ((plain(_BULLET.sub("", text)), Style()),)
    return Line(runs, bullet=listed or bool(_BULLET.match(text)), indent=20 if listed else 0)


def _is_date(text: str) -> bool:
    """One mark may follow it."""
    return len(text) >= SHORTEST_DATE and leading_dates(text) >= len(text) - 1


def _name_of(value: Any) -> Any:
    """A table such as `{name: Acme, logo: acme.png}` stands for its name."""
    if isinstance(value, dict) and all(map(_is_flat, value.values())) and not _is_hidden(value):
        return next((inner for key, inner in value.items() if _words(key) in ("name", "title")), value)
    return value


@dataclass
class _Head:
    """An entry's short values."""

    topic: str
    names: list[str] = field(default_factory=list)
    dates: dict[str, str] = field(default_factory=dict)

    def add(self, key: str, text: str) -> None:
        if _is_date(text):
            self.dates.setdefault("start" if _STARTS.search(key) else "end" if _ENDS.search(key) else "date", text)
        elif self.topic in ("work", "education") and cv_words.only(key, *_LABELS):
            self.names.append(plain(f"{key}: {text}"))
        else:
            self.names.append(plain(text))

    def text(self) -> str:
        """A start with no end is how data files say that a job goes on."""
        start, end = self.dates.get("start"), self.dates.get("end", "")
        period = f"{start} – {end}" if start else end or self.dates.get("date")
        return "\t".join(filter(None, [*self.names, period]))


def _entry(item: dict[str, Any], topic: str, depth: int) -> Iterator[Line]:
    """Its short values and its dates make one line, and its sentences and lists follow."""
    head, rest = _Head(topic), list[Line]()
    for key, value in ((_words(key), _name_of(value)) for key, value in item.items()):
        if not _is_flat(value):
            rest += item_lines(value, topic, depth + 1)
        elif not (texts := _texts(value)) or _DECORATION.search(key) or is_link(texts[0]):
            continue
        elif texts[1:] and texts[0].rstrip().endswith(".") and not any(map(_BULLET.match, texts)):
            rest.append(_line(" ".join(texts)))  # alone, a short first sentence would be taken for the title
        elif len(texts) > 1 or len(texts[0]) > LONGEST_NAME:
            rest += map(_line, texts)
        else:
            head.add(key, texts[0])
    if text := head.text():
        yield Line(((text, Style(size=12 - depth / 4, bold=True)),), gap=1)
    yield from rest


def item_lines(data: Any, topic: str, depth: int = 0) -> Iterator[Line]:
    if depth > DEEPEST:
        return
    for item in data if isinstance(data, list) else [data]:
        if _is_flat(item):
            yield from (_line(text, listed=True) for text in _texts(item))
        elif isinstance(item, list):
            yield from item_lines(item, topic, depth + 1)
        elif not _is_hidden(item):
            yield from _entry(item, topic, depth)


def _section(heading: str, value: Any) -> Iterator[Line]:
    """A section may be a table of its lists and its settings, and any of those settings may switch it off."""
    parts = list(value.values()) if isinstance(value, dict) else []
    if _is_flat(value) or any(map(_is_hidden, [value, *parts])):
        return
    yield Line(((heading.capitalize(), Style(size=20, bold=True)),), level=2, gap=1)
    yield from item_lines([part for part in parts if isinstance(part, list)] or value, topic_of(heading))


def _named_parts(data: Any) -> Iterator[tuple[str, Any]]:
    """In a list, a section's title names it."""
    if isinstance(data, dict):
        yield from ((_words(key), value) for key, value in data.items())
        return
    for item in data:
        titles = [item[key] for key in ("title", "name", "heading") if key in item] if isinstance(item, dict) else []
        yield str(titles[0]) if titles else "", item


def _walk(data: Any, depth: int, personal: list[Line], sections: list[Line]) -> None:
    if depth > DEEPEST or _is_hidden(data):
        return
    for name, value in _named_parts(data):
        if is_known_heading(name) and topic_of(name) not in ("personal", "summary", "other"):
            sections += _section(name, value)
        elif not _is_flat(value):
            _walk(value, depth + 1, personal, sections)
        elif depth < OWNER_DEPTH and cv_words.only(name, *_PERSON):
            personal += [_line(f"{name}: {text}") for text in _texts(value)[:1]]


def data_lines(name: str, data: Any) -> list[Line]:
    """`name` is the file's, which may be the heading of all that it holds. Without a section there are no lines."""
    personal, sections = list[Line](), list[Line]()
    _walk({name: data}, 0, personal, sections)
    return [*personal, *sections] if sections else []
