"""What a BibTeX field prints. The library drops a macro that it does not know, and with it the words that it holds."""

from functools import cache
from itertools import pairwise
from typing import Any

import regex
from pylatexenc.latex2text import LatexNodes2Text
from pylatexenc.latexencode import get_builtin_uni2latex_dict

from records.text.markdown_plain import words_in
from records.text.raised_text import lowered, raised

_SWITCH = regex.compile(
    r"it|bf|em|rm|sc|sf|sl|tt|cal|[a-z]+(?:shape|series|family|size|style|skip|break|indent)|small|tiny|(?i:large|huge)"
    r"|relax|protect|xspace|unskip|boldmath|centering|normalfont|par|left|right|[bB]igg?[lr]?|\W"
)
_UNPRINTED = regex.compile(r"\\(?:noopsort|sortkey|label|index|color|[hv]space\*?|selectlanguage)\s*+\{[^{}]*+\}")
_SETTING = regex.compile(r"(?<=\\(?:href|textcolor|foreignlanguage))\s*+\{[^{}]*+\}")  # the words come second
_ADDRESS = regex.compile(r"\\(?:url|href)\s*+\{((?:[^{}]++|\{(?1)\})*+)\}")
_FORMULA = regex.compile(r"(?<!\\)\$[^$]++\$|\\\(.+?\\\)")
_SCRIPT = regex.compile(r"(?<!\\)([_^])\s*+(\{(?:[^{}]++|(?2))*+\}|\\[a-zA-Z]++|\w)")
_HTML = regex.compile(r"</(?:i|b|em|sub|sup|scp)>|&(?:amp|lt|gt);")  # Crossref leaves it in titles
_SIGNS = {"textless": "<", "textgreater": ">", "textbar": "|", "textquotedbl": '"', "textquotesingle": "'"}
_SIGNS |= {"textunderscore": "_", "hyphen": "-", "slash": "/", "textbraceleft": "{", "textbraceright": "}"}
_SIGNS |= {"textperiodcentered": "·", "textasciicircum": "^", "lt": "<", "gt": ">", "S": "§"}


@cache
def _signs() -> dict[str, str]:
    named = ((regex.fullmatch(r"\\(\w++)", latex), sign) for sign, latex in get_builtin_uni2latex_dict().items())
    return {name[1]: chr(sign) for name, sign in reversed([*named]) if name} | _SIGNS


class _Printer(LatexNodes2Text):
    def nodelist_to_text(self, nodelist: Any) -> str:
        for macro, after in pairwise(nodelist):
            if getattr(after, "delimiters", None) == ("{", "}") and after.nodelist and hasattr(macro, "macroname"):
                macro.following = after
        return str(super().nodelist_to_text(nodelist))

    def macro_node_to_text(self, node: Any) -> str:
        name, known = node.macroname, self.latex_context.get_macro_spec(node.macroname)
        if name not in _SIGNS and known and (known.simplify_repl or not known.discard):
            return str(super().macro_node_to_text(node))
        if arguments := [one for one in getattr(node.nodeargd, "argnlist", ()) if one]:
            return self.nodelist_to_text(arguments[-1:])
        if name in _signs():
            return _signs()[name]
        if (bare := regex.match(r"(?:text|up)(\w++)", name)) and len(sign := self.latex_to_text("\\" + bare[1])) == 1:
            return str(sign)  # \textalpha is \alpha
        # What is left is a name, such as \LaTeX or the author's own \riverkit, unless it formats what follows.
        return "" if _SWITCH.fullmatch(name) or hasattr(node, "following") else name + node.macro_post_space


_PRINTER = _Printer()


def address(latex: str) -> str:
    """An address or a DOI, whose signs were escaped for TeX."""
    latex = found[1] if (found := _ADDRESS.search(latex)) else latex
    latex = regex.sub(r"\\textasciitilde\b|\$\\sim\$", "~", regex.sub(r"\\textunderscore\b ?", "_", latex))
    return regex.sub(r"\\++(?=[_%&#~$])|[{}]", "", latex).strip()


def _script(found: regex.Match[str]) -> str:
    words = _PRINTER.latex_to_text(found[2]).strip()
    written = "°" if words == "∘" else (lowered if found[1] in ("_", "sub") else raised)(words)
    return regex.sub(r"[%&#]", r"\\\g<0>", written)


def printed(latex: str) -> str:
    # People leave these unescaped, and TeX would take the rest of the line for a comment.
    text = regex.sub(
        r"(?<!\\)[%&#]" if latex.replace("\\$", "").count("$") % 2 == 0 else r"(?<!\\)[%&#$]", r"\\\g<0>", latex
    )
    text = _SETTING.sub("", _UNPRINTED.sub("", text))
    text = regex.sub(r"\\(?:href|textcolor|foreignlanguage)\b", "", text)
    text = regex.sub(r"\\(?:enquote|mkbibquote)\{((?:[^{}]++|\{(?1)\})*+)\}", r"“\1”", text)
    text = _ADDRESS.sub(
        lambda found: regex.sub("[%&#]", r"\\\g<0>", address(found[0])).replace("~", r"{\textasciitilde}"), text
    )
    try:
        text = _FORMULA.sub(lambda formula: _SCRIPT.sub(_script, formula[0]), text)
        text = regex.sub(r"\\text(super|sub)script\s*+(\{(?:[^{}]++|(?2))*+\})", _script, text)
        text = _PRINTER.latex_to_text(text)
    except Exception:  # a macro with too few arguments raises one of several kinds
        text = regex.sub(r"[{}]", "", latex)
    return " ".join((words_in(text) if _HTML.search(text) else text).split())
