"""Finds the JavaScript in MDX: imports and exports, expressions, and what a tag's attributes compute."""

from collections.abc import Callable, Mapping

import regex

from records.text.markdown_plain import CODE
from records.text.unseen import VOID, css_of_jsx

_STRING = r""""(?:[^"\\\n]|\\.)*+"|(?<!\w)'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`"""
_OPAQUE = rf"{_STRING}|/\*.*?\*/|(?<![:\w])//[^\n]*+"  # a bracket in one of these closes nothing
_BRACES = rf"(?(DEFINE)(?P<braces>\{{(?:{_OPAQUE}|[^{{}}]|(?&braces))*+\}}))"
_BRACKETS = rf"(?(DEFINE)(?P<brackets>[(\[](?:{_OPAQUE}|(?&braces)|[^()\[\]]|(?&brackets))*+[)\]]))"
_IMPORT = (
    r"""^import\b(?:[\w\s,*$]|(?&braces)){0,300}+["'][^"'\n]++["'](?: *+with *+(?&braces))?;?[ \t]*+(?=//|$)[^\n]*+"""
)
_EXPORT = r"^export\s++(?=[{*]|(?:default|const|let|var|async|function|class|type|interface)\b)"
_TO_ITS_END = rf"(?:{_OPAQUE}|(?&braces)|(?&brackets)|(?!\n[ \t]*+\n(?![\s)\]}}])).)*+"
_NO_CODE = rf"{CODE}|<!--.*?-->|\$\$.*?\$\$|\$[^\s$][^$\n]*+(?<!\s)\$|\\[{{<]|\{{#[\w-]++\}}"
_ATTRIBUTE = r"""(?:(?P<key>[\w:-]++)\s*+=\s*+)?(?:(?P<quoted>"[^"]*+"|'[^']*+')|(?P<code>(?&braces)))"""
PIECE = regex.compile(
    rf"{_BRACES}{_BRACKETS}(?:{_NO_CODE})(*SKIP)(*FAIL)|(?P<import>{_IMPORT})|(?P<export>{_EXPORT}{_TO_ITS_END})"
    rf"|(?P<tag></?>|<(?P<closing>/?)(?P<name>[A-Za-z][\w.-]*+)(?=[\s/>])(?P<attributes>(?:{_ATTRIBUTE}|[^<>{{}}])*+)>)"
    r"|(?&braces)|\{.*+",
    regex.S | regex.M,
)
_ATTRIBUTES = regex.compile(_BRACES + _ATTRIBUTE, regex.S)
_LITERAL = regex.compile(r"""\{\s*+(?|"([^"\n]*+)"|'([^'\n]*+)'|`([^`$\n]*+)`|(-?\d[\d.]*+))\s*+\}""")
IMPORT = regex.compile(r"""^import\s++(\w++)\s++from\s*+["']([^"'\n]++)""", regex.M)


def literal(expression: str) -> str | None:
    """The value of a string or a number in braces."""
    return found[1] if (found := _LITERAL.fullmatch(expression)) else None


def plain_tag(piece: regex.Match[str], imports: Mapping[str, str], set_aside: Callable[[str], str]) -> str:
    """An element loses its code, and becomes HTML. A component's code is set aside, since its owner may want it."""
    if not (name := (piece["name"] or "").removeprefix("motion.")):
        return ""
    name = name[0].upper() + name[1:] if "." in name else name
    is_element = name[0].islower()

    def attribute(found: regex.Match[str]) -> str:
        key, code = found["key"], found["code"]
        key = "class" if key == "className" else key
        if not code:
            return f"{key}={found['quoted']}" if key else found[0]
        value = css_of_jsx(code) if key == "style" else literal(code) or imports.get(code[1:-1].strip())
        if key and value:
            return f'''{key}="{" ".join(value.replace('"', "&quot;").split())}"'''
        if code[1:-1].strip() in ("true", "false") and not is_element:
            return found[0]
        # An element that a condition may hide stays hidden.
        return (key if key == "hidden" else "") if is_element else f"{f'{key}=' if key else ''}{set_aside(code)}"

    attributes = _ATTRIBUTES.sub(attribute, piece["attributes"])
    if not is_element:
        return f"<{piece['closing']}{name}{attributes}>"
    attributes = regex.sub(r"\s*\n\s*+", " ", attributes).rstrip()
    closed = f"</{name}>" if attributes.endswith("/") and name not in VOID else ""
    return f"<{piece['closing']}{name}{attributes.removesuffix('/') if closed else attributes}>{closed}"
