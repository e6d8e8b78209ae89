"""A theme's data file as lines. A key is a heading or a label, and each item of a list is an entry."""

from collections.abc import Iterator
from typing import Any

import regex

from records.text.markdown_plain import plain, visible
from records.transfer.career import vocabulary
from records.transfer.career.contact_details import is_link
from records.transfer.career.headings import is_known_heading, topic_of
from records.transfer.career.lines import Line, Style
from records.transfer.career.periods import leading_dates
from records.transfer.read.switches import read_switches

DEEPEST = 6
_DECORATION = regex.compile(r"\b(?:icon|image|img|logo|colou?r|class|id|weight|layout|template|url|link|href|type)\b")
_STARTS, _ENDS = regex.compile(r"\b(?:start|from|begin|since)"), regex.compile(r"\b(?:end|to\b|until|finish)")
_PERSON = ("name_label", "phone_label", "address_label", "birth_label", "location_label")


def _words(key: Any) -> str:
    return regex.sub(r"(?<=\p{Ll})(?=\p{Lu})|[_-]++", " ", str(key)).lower()


def _is_hidden(data: Any) -> bool:
    own = {key: value for key, value in data.items() if not isinstance(value, dict | list)}
    switches = read_switches(own)
    return bool(switches.withheld or switches.unlisted)


def _texts(value: Any) -> list[str]:
    if value is None or isinstance(value, bool):
        return []
    return [line for line in visible(str(value)).splitlines() if line.strip()]


def _line(text: str, bold: bool = False, **shape: Any) -> Line:
    marker = regex.match(r"\s*+[-*]\s++", text)
    return Line(((plain(text[marker.end() if marker else 0 :]), Style(bold=bold)),), **{"bullet": bool(marker)} | shape)


def _entry(item: dict[str, Any], topic: str, depth: int) -> Iterator[Line]:
    """Its short values and its dates make one line, and its sentences and lists follow."""
    names, starts, ends, dates, rest = list[str](), list[str](), list[str](), list[str](), list[Line]()
    for key, value in ((_words(key), value) for key, value in item.items()):
        if isinstance(value, dict) and not any(isinstance(inner, dict | list) for inner in value.values()):
            value = next((inner for name, inner in value.items() if _words(name) in ("name", "title")), value)
        if isinstance(value, dict | list):
            rest += _items(value, topic, depth + 1)
        elif (texts := _texts(value)) and not (_DECORATION.search(key) or is_link(texts[0])):
            if leading_dates(texts[0]) >= len(texts[0]) - 1 > 2:
                (starts if _STARTS.search(key) else ends if _ENDS.search(key) else dates).append(texts[0])
            elif texts[1:] or len(texts[0]) > 100:
                rest += map(_line, texts)
            else:
                labelled = vocabulary.only(key, "employer_label", "location_label", "score_label")
                names.append(f"{key}: {texts[0]}" if labelled and topic in ("work", "education") else texts[0])
    # A start with no end is how data files say that a job goes on.
    period = [f"{starts[0]} – {''.join(ends[:1])}"] if starts else [*ends, *dates][:1]
    if names or period:
        yield Line((("\t".join([*map(plain, names), *period]), Style(size=12 - depth / 4, bold=True)),), gap=1)
    yield from rest


def _items(data: Any, topic: str, depth: int = 0) -> Iterator[Line]:
    for item in [] if depth > DEEPEST else data if isinstance(data, list) else [data]:
        if not isinstance(item, dict | list):
            yield from (_line(text, bullet=True, indent=20) for text in _texts(item))
        elif isinstance(item, list):
            yield from _items(item, topic, depth + 1)
        elif not _is_hidden(item):
            yield from _entry(item, topic, depth)


def _section(heading: str, value: Any) -> Iterator[Line]:
    lists = [inner for inner in value.values() if isinstance(inner, list)] if isinstance(value, dict) else []
    if not (
        isinstance(value, dict)
        and any(map(_is_hidden, [value, *(one for one in value.values() if isinstance(one, dict))]))
    ):
        yield Line(((heading.capitalize(), Style(size=20, bold=True)),), level=2, gap=1)
        yield from _items(lists or value, topic_of(heading))


def _walk(data: Any, depth: int) -> Iterator[tuple[bool, Line]]:
    """Each line, after whether it belongs to a section."""
    if depth > DEEPEST or not isinstance(data, dict | list) or (isinstance(data, dict) and _is_hidden(data)):
        return
    for key, value in data.items() if isinstance(data, dict) else (("", item) for item in data):
        name = _words(key)
        if isinstance(value, dict) and not key:  # a section in a list, which its title names
            name = next((str(value[one]) for one in ("title", "name", "heading") if one in value), "")
        if is_known_heading(name) and topic_of(name) not in ("personal", "summary", "other"):
            yield from ((True, line) for line in _section(name, value) if isinstance(value, dict | list))
        elif isinstance(value, dict | list):
            yield from _walk(value, depth + 1)
        elif depth < 3 and vocabulary.only(name, *_PERSON):
            yield from ((False, _line(f"{name}: {text}")) for text in _texts(value)[:1])


def data_lines(name: str, data: Any) -> list[Line]:
    """`name` is the file's, which may be the heading of all that it holds. Without a section there are no lines."""
    found = list(_walk({name: data}, 0))
    return [line for _within, line in sorted(found, key=lambda one: one[0])] * any(within for within, _line in found)
