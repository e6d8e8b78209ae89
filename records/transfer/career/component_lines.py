"""An Astro or MDX page whose entries are components, as in <Job title="Pilot" company="Skarv" />.

Their written-out properties are read as data. Nothing is run, and whatever code or another component governs is left.
"""

from collections.abc import Iterator

import regex

from records.transfer.career.cv_words import spaced
from records.transfer.career.data_lines import item_lines
from records.transfer.career.headings import topic_of
from records.transfer.career.lines import Line, Style
from records.transfer.generated.project import without_comments

_CODE = r"(?P<code>\{(?:[^{}]++|(?&code))*+\})"
_TOKEN = regex.compile(
    rf"""<(?P<closes>/)?(?P<name>[A-Za-z][\w.]*+)(?P<given>(?:"[^"]*+"|'[^']*+'|{_CODE}|[^<>"'{{])*+)>|(?&code)"""
)
_PROPERTY = regex.compile(rf"""(?P<key>[\w:-]++)(?:=(?:"(?P<text>[^"]*+)"|'(?P<text>[^']*+)'|{_CODE}))?""")


def _properties(given: str) -> dict[str, object]:
    found: dict[str, object] = {}
    for one in _PROPERTY.finditer(given):
        code = (one["code"] or "{true}")[1:-1].strip()
        if one["text"] is not None:
            found[one["key"]] = one["text"]
        elif code.startswith("["):
            found[one["key"]] = [", ".join(text for _quote, text in regex.findall(r"""(["'])(.*?)\1""", code))]
        else:
            found[one["key"]] = code != "false"  # code may well switch the entry off, so it counts as a set flag
    return found


def component_lines(source: str, file: str, shown: str) -> Iterator[Line]:
    """`shown` is the text that the page was imported with. Words that it lacks are left out."""
    text = without_comments(regex.sub(r"\A\s*+---\n.*?\n---", "", source, flags=regex.S), file)
    shown, depth, end, open_level = spaced(shown), 0, 0, 0
    topic, topic_level = "", 0
    outermost = int(file.endswith(".astro"))  # the layout
    for token in _TOKEN.finditer(text, timeout=5):
        for written in regex.split(r"\n\s*\n|\n(?=#)|(?<=^#.*)\n", text[end : token.start()], flags=regex.M):
            words = " ".join(written.lstrip().lstrip("#").split())
            if spaced(words) and spaced(words) in shown:
                level = open_level or len(written.lstrip()) - len(written.lstrip().lstrip("#"))
                if level and (topic_of(words) or level <= topic_level):  # a heading of its own rank ends a section
                    topic, topic_level = topic_of(words), level
                yield Line(((words, Style(20, True) if level else Style()),), level=2 * bool(level), gap=0.5)
        name, end = token["name"] or "", token.end()
        open_level = int(name[1]) if regex.fullmatch(r"h[1-3]", name) and not token["closes"] else 0
        if name[:1].isupper():
            if topic and depth <= outermost and not token["closes"]:
                yield from item_lines(_properties(token["given"]), topic)
            depth += -1 if token["closes"] else not token["given"].rstrip().endswith("/")
