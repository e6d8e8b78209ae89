"""Finds a generator's tags in a text, each with what it encloses, however they are nested."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import regex

SECONDS = 10  # for one pass over one text
SHORTCODE, LIQUID, COMPONENT, DIRECTIVE = "shortcode", "liquid", "component", "directive"
_TAGS = {
    SHORTCODE: r"""\{\{[<%]\s*+(?P<closing>/)?\s*+(?P<name>[\w./-]*\w)"""
    r"""(?P<arguments>(?:"(?:[^"\\]|\\.)*+"|`[^`]*+`|[^"`]){0,2000}?)(?P<alone>/)?\s*+[>%]\}\}""",
    LIQUID: r"\{%-?\s*+(?:include(?:_cached)?\s++(?:[\w-]++/)*+(?P<name>[\w-]++)[\w.]*+"
    r"|(?P<closing>end_?+|/)?(?P<name>[\w-]*\w))(?P<arguments>.{0,2000}?)(?P<alone>/)?-?%\}",
    COMPONENT: r"<(?P<closing>/)?(?P<name>[A-Z]NAME[\w.]*+)"
    r"""(?P<arguments>\s(?:"[^"]*+"|\{(?:[^{}]++|\{[^{}]*+\})*+\}|[^<>]){0,2000}?)?(?P<alone>/)?>""",
    DIRECTIVE: r"^[ \t]*+:{3,}+[ \t]*+(?:\{?\.?(?P<name>[\w-]++)(?P<arguments>[^\n]*+)|(?P<closing>)(?P<name>))$",
}
# Liquid cannot leave one of these open, so one that is never closed holds the rest.
BRANCHES = ("if", "unless", "case")
NEVER_PROSE = ("for", "tablerow", "capture", "comment")


@dataclass(frozen=True)
class Tag:
    family: str
    name: str
    arguments: str
    start: int
    end: int
    opening: str
    inner: str | None = None  # None: it encloses nothing


def _pattern(families: tuple[str, ...], mdx: bool) -> regex.Pattern[str]:
    """Outside MDX, a name in capitals is an HTML element's."""
    choices = "|".join(f"(?P<{family}>{_TAGS[family]})" for family in families)
    return regex.compile(choices.replace("NAME", "" if mdx else "[a-z]"), regex.S | regex.M)


def outermost(text: str, families: tuple[str, ...] = tuple(_TAGS), mdx: bool = False) -> Iterator[Tag]:
    found: list[Tag] = []  # the outermost so far. One that encloses nothing may still be closed.
    for step in _pattern(families, mdx).finditer(text, timeout=SECONDS):
        family, name = next(family for family in families if step[family]), step["name"]
        if step["closing"] is None:
            inner = "" if step.groupdict().get("alone") else None
            found.append(Tag(family, name, step["arguments"] or "", *step.span(), step[0], inner))
            continue
        places = (at for at in reversed(range(len(found))) if found[at].inner is None and found[at].family == family)
        place = next((at for at in places if family == DIRECTIVE or found[at].name == name), None)
        if place is not None:
            first = found[place]
            found[place:] = [replace(first, end=step.end(), inner=text[first.end : step.start()])]
        elif family in (SHORTCODE, LIQUID) and name != "raw":  # we missed its opening, which may be anywhere above
            found[:] = [Tag(family, "", "", 0, step.end(), step[0], text[: step.start()])]
    for tag in found:
        needs_closing = tag.family == DIRECTIVE or (tag.family == LIQUID and tag.name in BRANCHES + NEVER_PROSE)
        if tag.inner is None and needs_closing:
            yield replace(tag, end=len(text), inner=text[tag.end :])
            return
        yield tag
