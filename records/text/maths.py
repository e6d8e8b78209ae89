"""TeX between dollar signs: telling it from prices, and typesetting it as MathML."""

from html import escape

import regex
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.dollarmath.index import math_inline_dollar

INLINE, BLOCKS = ("math_inline", "math_inline_double"), ("math_block", "amsmath")
LONGEST_FORMULA = 4000  # characters
ELEMENTS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "ms", "mfrac", "msqrt", "mroot", "mstyle", "mpadded"),
    *("mphantom", "menclose", "msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd"),
}
ATTRIBUTES = {
    *("display", "displaystyle", "scriptlevel", "mathvariant", "accent", "accentunder", "stretchy", "fence", "form"),
    *("separator", "largeop", "movablelimits", "minsize", "maxsize", "lspace", "rspace", "linethickness", "width"),
    *("columnalign", "notation"),
}
# A price that runs on in words, as in "$5 or 6 US$", and shell variables, as in $HOME/$USER.
_NOT_TEX = regex.compile(r"\$(?:\d[^$\\^_={]*?(?:\s\p{L}{2}|[^\0-\x7f])[^$\\^_={]*+|\{?[A-Za-z_]{3,}+\}?[/:.,_-])\$")
_UNPRINTED = regex.compile(r"\\label\{[^{}]*+\}|\\nonumber|\\notag|\\(?:begin|end)\{equation\*?\}")
_formula = math_inline_dollar(allow_space=False, allow_digits=False, allow_double=True)
_spaced_formula = math_inline_dollar(allow_double=True)


def _inline(state: StateInline, silent: bool) -> bool:
    if state.src.startswith("$$", state.pos):
        return "$$$" not in state.src[max(state.pos - 1, 0) : state.pos + 3] and _spaced_formula(state, silent)
    return (
        state.src[state.pos - 1 : state.pos] != "$"
        and not _NOT_TEX.match(state.src, state.pos)
        and _formula(state, silent)
    )


def find_maths(parser: MarkdownIt) -> None:
    """A plugin for markdown-it. The caller says how the tokens are rendered."""
    parser.use(dollarmath_plugin, allow_labels=False, allow_blank_lines=False).use(amsmath_plugin)
    parser.inline.ruler.at("math_inline", _inline)


def mathml(tex: str, block: bool) -> str:
    """A formula that cannot be typeset is shown as it was written. The caller sanitises the result."""
    source = _UNPRINTED.sub("", tex).replace("{aligned}", "{align*}").replace("<", r"\lt ").replace(">", r"\gt ")
    try:
        if len(source) <= LONGEST_FORMULA and "\\newcommand" not in source and "\\def" not in source:
            return str(convert(source, display="block" if block else "inline"))
    except Exception:  # the library's errors share no base class
        pass
    return f"<pre><code>{escape(tex.strip())}</code></pre>" if block else f"<code>{escape(tex)}</code>"
