"""What a browser or a generator shows to nobody: comments, and elements hidden by their tag, attributes or styles."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from html import unescape
from typing import Any

import regex
import tinycss2

Span = tuple[int, int]

# Code, metadata, and the fallbacks that only a browser without the feature would show.
_NEVER_SHOWN = {"script", "style", "template", "head", "title", "datalist", "noscript", "noembed", "noframes", "rp"}
_NEVER_SHOWN |= {"desc", "metadata", "canvas", "object"}
_PLAYERS = {"iframe", "video", "audio", "object"}  # they become links, and the words inside them are not shown
STRUCK = ("del", "s", "strike")
_STRUCK_CLASSES = {"line-through", "text-decoration-line-through", "strike", "strikethrough", "strikeout"}
_RAW_TEXT = {"script", "style"}
VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_HIDING_CLASSES = {"hidden", "hide", "invisible", "d-none", "is-hidden", "u-hidden", "uk-hidden", "w3-hide", "dn"}
_HIDING_CLASSES |= {"sr-only", "is-sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text"}
_SHOWN_WHEN_WIDER = regex.compile(r"(?:(?:sm|md|lg|\d?xl):|d-(?:sm|md|lg|xx?l)-)(?:block|flex|grid|inline|table).*")
_ZERO = r"0*+\.?0*+(?<=0)[a-z%]*+"
_HIDING_STYLES = {
    "display": "none",
    "visibility": "hidden|collapse",
    "content-visibility": "hidden",
    **dict.fromkeys(["opacity", "font-size", "max-height", "max-width"], _ZERO),
    **dict.fromkeys(["left", "right", "top", "text-indent", "margin-left"], r"-\d{3,}+(?:px|r?em|v[wh]|%)"),
    "color": r"transparent|rgba\(.*[,/] *0\)",
    "clip": r"rect\((?:[01](?:px)?[, ]*+){4}\)",
    "clip-path": r"inset\((?:50|100)%\)|circle\(0\w*\)",
    "transform": r"scale[xy]?\(0\)",
}
_ATTRIBUTE = regex.compile(r"""([^\s=/<>"']++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\{\{[^{}]*+\}\}|[^\s>]++)))?""")
_TAG = (
    r"<(?P<closing>/)?(?P<name>[a-zA-Z][\w.:-]*+)"
    r"""(?P<attributes>(?:\s(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>])*+)?)/?>"""
)
_COMMENT = (
    # An import by an earlier release left kramdown's marks in HTML comments, and the words between them outside.
    r"(?:<!--)?\{::comment(?:[^{}]*?/\}(?:-->)?|\b.*?(?:\{:/(?:comment)?\}(?:-->)?|\Z))"
    r"|<!--(?:-?>|.*?(?:--!?>|\Z))|<\?[a-z=].*?(?:\?>|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)"
)
# kramdown's {: .hidden} and Goldmark's {.hidden}, which apply to the block that they touch.
_ATTRIBUTE_LIST = r"""\{(?::(?![:/])|(?=[.#]\w|\w++=|hidden\}))(?P<listed>[^{}\n]{1,500}+)\}"""
_MARKUP = regex.compile(rf"(?P<comment>{_COMMENT})|{_TAG}|{_ATTRIBUTE_LIST}", regex.S)
_WORDS_BETWEEN_TAGS = regex.compile(r"(?<=>)[^<\w]*+\w[^<]*+")
_STYLE_SHEET = regex.compile(r"<style\b[^<>]*+>((?:[^<]++|<(?!/?style))*+)", regex.I)
_BLANK_LINE = regex.compile(r"\n[ \t]*+\r?\n")
_BLANK_LINE_BEFORE = regex.compile(_BLANK_LINE.pattern, regex.REVERSE)
# A class, an id or an attribute, alone or within what holds a text. Another ancestor may be a state: ".folded".
_ANCESTOR = r"(?:[a-z0-9]++|[a-z0-9]*+[.#][\w-]*(?:post|content|prose|article|entry|page|main|body|markdown)[\w-]*+)"
_SIMPLE_SELECTOR = regex.compile(rf"(?:{_ANCESTOR}[\s>]++)*[a-z0-9]*+([.#][\w-]++|\[[\w-]++\])")


def _declarations(style: Any) -> dict[str, str]:
    found = (one for one in tinycss2.parse_blocks_contents(style, True, True) if one.type == "declaration")
    return {one.lower_name: tinycss2.serialize(one.value).strip().lower() for one in found}


def css_of_jsx(style: str) -> str:
    """{{ fontSize: "0" }} as CSS."""
    return regex.sub(r"(?<=[a-z])(?=[A-Z])", "-", regex.sub(r"""[{}"']""", "", style)).replace(",", ";")


def _style_hides(style: str) -> bool:
    given = _declarations(css_of_jsx(style) if style.startswith("{{") else style)
    if "hidden" in given.get("overflow", "") and any(
        regex.fullmatch(rf"{_ZERO}|1px", given.get(side, "")) for side in ("height", "width")
    ):
        return not any(name.startswith("padding") for name in given)  # padding makes room for an embedded video
    return any(regex.fullmatch(value, given.get(name, "")) for name, value in _HIDING_STYLES.items())


def hiding_selectors(css: str) -> frozenset[str]:
    """The classes (".a"), ids ("#a") and attributes ("[a]") that a stylesheet hides and never brings back."""
    hidden, shown = set(), set()

    def read(rules: list[Any], within: list[str], always: bool) -> None:
        for rule in rules:
            if rule.type == "declaration" and rule.lower_name == "display":
                for selector in within:
                    if tinycss2.serialize(rule.value).strip().lower() != "none":
                        shown.update(regex.findall(r"[.#][\w-]++", "".join(selector.split()[-1:])))
                    elif always and (simple := _SIMPLE_SELECTOR.fullmatch(selector)):
                        hidden.add(simple[1])
            elif getattr(rule, "content", None) and "print" not in (prelude := tinycss2.serialize(rule.prelude)):
                inner = tinycss2.parse_blocks_contents(rule.content, True, True)
                if rule.type == "at-rule":
                    read(inner, within, always and rule.lower_at_keyword == "layer")
                else:  # Sass and newer CSS nest their rules
                    own = (one.strip() if "&" in one else f"& {one.strip()}" for one in prelude.split(","))
                    read(inner, [one.replace("&", outer).strip() for one in own for outer in within[:9]], always)

    css = regex.sub(r"(?m)(?<=^|\s)//.*+|^---$", "", css) if "none" in css else ""
    read(tinycss2.parse_stylesheet(css, True, True), [""], always=True)
    return frozenset(hidden - shown - {"[hidden]", "[x-cloak]", "[v-cloak]"})  # a script takes the last two off


def is_hidden(attributes: Mapping[str, Any], selectors: Collection[str] = ()) -> bool:
    """By an element's attributes. `selectors` are those of the site's stylesheets."""
    given = attributes.get("class") or attributes.get("classname") or []
    classes = given.split() if isinstance(given, str) else given
    hiding = any(name in _HIDING_CLASSES or f".{name}" in selectors for name in classes)
    return (
        ("hidden" in attributes and attributes["hidden"] != "until-found")
        or "popover" in attributes
        or attributes.get("display") == "none"
        or any(name in selectors for name in (f"#{attributes.get('id')}", *(f"[{key}]" for key in attributes)))
        or (hiding and not any(map(_SHOWN_WHEN_WIDER.fullmatch, classes)))
        or (bool(attributes.get("style")) and _style_hides(attributes["style"]))
    )


def is_unseen(name: str, attributes: Mapping[str, Any], selectors: Collection[str] = ()) -> bool:
    closed = name == "dialog" and "open" not in attributes
    return name in _NEVER_SHOWN or closed or is_hidden(attributes, selectors)


def is_struck(name: str, attributes: Mapping[str, Any]) -> bool:
    given = attributes.get("class") or []
    classes = given.split() if isinstance(given, str) else given
    return name in STRUCK or "line-through" in attributes.get("style", "") or not _STRUCK_CLASSES.isdisjoint(classes)


def _attributes(written: str) -> dict[str, str]:
    # As in a browser, the first of two with one name counts.
    return {name.lower(): unescape("".join(values)) for name, *values in reversed(_ATTRIBUTE.findall(written))}


def _listed_attributes(written: str) -> dict[str, str]:
    given = _attributes(written)
    classes = [name for key in given if key.startswith(".") for name in key.split(".")]
    ids = [key[1:] for key in given if key.startswith("#")]
    return given | {"id": "".join(ids), "class": " ".join([*classes, given.get("class", "")])}


def _closing_tag(text: str, masked: str, name: str, start: int) -> regex.Match[str] | None:
    if name in _RAW_TEXT:
        return regex.compile(rf"</{name}\s*+>", regex.I).search(text, start)
    depth = 1
    for tag in _MARKUP.finditer(masked, start):
        if (tag["name"] or "").lower() == name and not (depth := depth + (-1 if tag["closing"] else 1)):
            return tag
    return None


def unseen_spans(text: str, masked: str = "", selectors: Collection[str] = (), html: bool = True) -> Iterator[Span]:
    """In order of their ends. `masked` is the text with its code blotted out, since markup in code is shown.

    A hidden element that is never closed hides the rest. Without `html`, tags are text, as in a CV entry, so only
    a whole comment or a whole element with a hiding attribute counts.
    """
    masked, position, unclosed = masked or text, 0, set()
    selectors = {*selectors, *hiding_selectors("\n".join(_STYLE_SHEET.findall(masked)))}
    closed = Counter(name.lower() for name in regex.findall(r"</([\w.:-]++)", masked))
    while found := _MARKUP.search(masked, position):
        start, position = found.span()
        if found["comment"]:
            position = (_MARKUP.match(text, start) or found).end()  # a comment may end inside what looks like code
            if html or text[:position].endswith((">", "}")):
                yield start, position
        elif found["listed"] and is_hidden(_listed_attributes(found["listed"]), selectors):
            before, after = _BLANK_LINE_BEFORE.search(text, 0, start), _BLANK_LINE.search(text, position)
            position = after.start() if after else len(text)
            yield before.end() if before else 0, position
        elif found["name"] and not found["closing"]:
            name, attributes = found["name"].lower(), _attributes(found["attributes"])
            hidden = is_hidden(attributes, selectors)
            # In `List<Template>`, the name is no element's.
            whole = hidden or (
                html and not (found["name"].istitle() or name in _PLAYERS) and is_unseen(name, attributes)
            )
            if not (whole or (html and name in _PLAYERS)):
                continue
            alone = name in VOID or (found[0].endswith("/>") and not closed[name])
            closing = None if alone or name in unclosed else _closing_tag(text, masked, name, position)
            unclosed.update([] if closing or alone else [name])
            if closing and whole:
                yield start, (position := closing.end())
            elif closing:
                yield from (words.span() for words in _WORDS_BETWEEN_TAGS.finditer(text, position - 1, closing.start()))
            elif alone and hidden:
                yield start, position
            elif html and not alone and whole and (hidden or name in (*_RAW_TEXT, "template")):
                yield start, (position := len(text))
