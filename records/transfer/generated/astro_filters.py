"""Which entries an Astro route keeps. Only simple tests of an entry's fields are understood, and nothing is run."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import regex

from records.transfer.generated.project import Project

_BALANCED = r"(?P<inner>(?:[^(){}]++|\((?&inner)\)|\{(?&inner)\})*+)"
_CALLBACK = regex.compile(rf"""(?:getCollection\(\s*+["'`][\w-]++["'`]\s*+,|\.filter\(){_BALANCED}\)""")
_TEST = regex.compile(
    r"(?P<not>!*+)\s*+(?:\w++\??\.)*?data\??\.(?P<field>\w++)"
    r"""(?:\s*+(?P<sign>[!=])==?\s*+(?P<value>true|false|"[^"]*+"|'[^']*+')"""
    r"""|\??\.includes\((?P<value>"[^"]*+"|'[^']*+')\))?"""
)
_PARAMETERS = regex.compile(r"^\s*+(?:async\s*+)?(?:\([^()]*+\)|\w++)[^=(){}]*+(?:=>)?")
# What else a test may hold: the build's mode, and the clock.
_HARMLESS = regex.compile(
    r"import\.meta\.env\.(?:PROD|DEV)|(?:import\.meta\.env\.MODE|process\.env\.NODE_ENV)\s*+[!=]==?\s*+\S++"
    r"|\b(?:return|const|true|new|Date|now|today|getTime|valueOf|is(?:Dev|Prod)\w*+|isPublishTimePassed)\b"
    r"|\w++\.(?:\w++\.)?scheduledPostMargin"
)
_CHOICES = regex.compile(r"\.(?:slice|splice|flatMap|find)\(|\bcontinue\b")
MOST_DEPTH = 2  # of helpers that call helpers


@dataclass(frozen=True)
class Test:
    field: str
    wanted: bool
    value: str = ""  # that the field equals or holds. With none, the field is a flag.

    def passes(self, given: Any) -> bool:
        written = [str(item).lower() for item in (given if isinstance(given, list) else [given])]
        return (self.value.lower() in written if self.value else bool(given)) == self.wanted


def _definition(name: str, source: str) -> str:
    """A function's parameters and body."""
    opening = rf"(?:function\s++{name}\b|(?:const|let)\s++{name}\b[^=\n]*+=)\s*+(?:async\s*+)?"
    rest = r"(?P<inner>[^;(){}]++|\((?P<any>(?:[^(){}]++|\((?&any)\)|\{(?&any)\})*+)\))*+(?:\{(?&any)\})?"
    found = regex.search(rf"{opening}(?P<function>{rest})", source)
    return found["function"] if found else ""


def _tests(callback: str) -> list[Test] | None:
    body = _PARAMETERS.sub("", callback)
    if regex.search(r"\w|!\s*+\(", _HARMLESS.sub("", _TEST.sub("", body))):
        return None
    return [
        Test(test["field"], (len(test["not"]) + (test["sign"] == "!")) % 2 == 0, (test["value"] or "").strip("\"'"))
        for test in _TEST.finditer(body)
    ]


def _code(function: str, helpers: str, depth: int = 0) -> Iterator[str]:
    """It, and the site's own functions that it hands its entries to or gets them from."""
    yield function
    for name in set(regex.findall(r"(?<![.\w])(\w++)\(", function)) if depth < MOST_DEPTH else ():
        if regex.search(r"getCollection|\.filter\(", helper := _definition(name, helpers)):
            yield from _code(helper, helpers, depth + 1)


def route_tests(project: Project, route: str) -> list[Test] | None:
    """What an entry must pass to get a page. None if the route chooses in a way that we do not understand."""
    source = project.source(route)
    script = regex.split(r"\n---", source)[0]
    scripts = (file for file in project.files.openers if regex.fullmatch(r"src/(?!pages/).*\.m?[jt]s", file))
    helpers = "\n".join([script, *map(project.source, scripts)])
    paths, tests = _definition("getStaticPaths", script) or script, []
    for code in _code(paths, helpers):
        if "getCollection" in code and _CHOICES.search(code.partition(".map(")[0]):
            return None
        # What follows the mapping of entries to addresses is about one page's neighbours.
        for found in _CALLBACK.finditer(code.partition(".map(")[0]):
            callback = found[0][found[0].index("," if found[0][0] == "g" else "(") + 1 : -1].strip(" \n\t,")
            callback = _definition(callback, helpers) if callback.isidentifier() else callback
            if not callback or (more := _tests(callback)) is None:
                return None
            tests += more
    return tests
