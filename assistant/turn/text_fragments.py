"""A link that makes the browser highlight a passage on a page that is not ours."""

from urllib.parse import quote

import regex

EDGE_WORDS = 4
_LETTER, _RESPELT = r"[^\W\p{Han}]", "[·^⁰¹²³⁴-⁹⁺⁻₀-₉₊₋]"
# A run of text that reads the same on the page: it holds no table's bar, formula, dot between boxes or raised digit.
# A browser matches whole words, so the word that such a sign touches is left out with it.
_MARKED_WORD = rf"(?<!{_LETTER}){_LETTER}*+(?:{_RESPELT}{_LETTER}*+)++"
_RUN = regex.compile(rf"{_MARKED_WORD}(*SKIP)(*FAIL)|(?:(?!{_MARKED_WORD})[^\n|$\\])++")
_WORD = regex.compile(r"\S++")


def _escaped(words: str) -> str:
    return quote(words, safe="").replace("-", "%2D")


def with_fragment(address: str, excerpt: str) -> str:
    """A passage is named by its two ends, since a browser matches no one string across two paragraphs."""
    runs = [_WORD.findall(run) for run in _RUN.findall(excerpt) if any(map(str.isalnum, run))]
    if not runs:
        return address
    if len(runs) == 1 and len(runs[0]) <= 2 * EDGE_WORDS:
        ends = [runs[0]]
    else:
        ends = [runs[0][:EDGE_WORDS], runs[-1][-EDGE_WORDS:]]
    return f"{address}{'' if '#' in address else '#'}:~:text={','.join(_escaped(' '.join(end)) for end in ends)}"
