"""CommonMark expects spaces between words. Chinese has none: lines wrap inside a word, and bold ends before one."""

import regex
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\uff01-\uff60]"
_is_unspaced = regex.compile(_UNSPACED).match
_WRAP = regex.compile(rf"(?<={_UNSPACED}[*_]*)[ \t]?\n(?=[*_]*+{_UNSPACED})")


def unwrapped(text: str) -> str:
    return _WRAP.sub("", text) if "\n" in text else text


def _emphasis(state: StateInline, silent: bool) -> bool:
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[max(start - 1, 0) : start], state.src[state.pos : state.pos + 1]
    if state.src[start] == "*" and before.strip() and after.strip() and (_is_unspaced(before) or _is_unspaced(after)):
        for delimiter in state.delimiters[known:]:
            delimiter.open = delimiter.close = True
    return True


def _join_lines(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "inline" and not state.md.options["breaks"]:
            token.content = unwrapped(token.content)


def unspaced_scripts(parser: MarkdownIt) -> None:
    """A plugin for markdown-it."""
    parser.inline.ruler.at("emphasis", _emphasis)
    parser.core.ruler.before("inline", "join_lines", _join_lines)
