"""Sentence boundaries, in finished text and in text that is still arriving.

A decision made on the start of a text holds for every continuation, so a stream may be cut anywhere.
"""

from collections.abc import Iterator
from functools import cache

import regex

from records.languages import FALLBACK, language, languages
from records.text.words import normalise, stop_words

_NUMBERS = r"\^?\d{1,3}(?: ?(?:[,،，、;؛–-] ?| )\d{1,3}){0,11}"
MARKER = rf"[\[【［] ?(?:(?i:source) ?)?{_NUMBERS} ?[\]】］]"
STOPS = ".!?…؟۔।॥。！？"
_WIDE_STOPS = "।॥。！？"  # these end a sentence with no space after them
_QUOTES = {'"': '"', "“": "”", "„": "“”", "«": "»", "‘": "’", "'": "'", "(": ")", "（": "）", "《": "》", "「": "」"}
_QUOTE_REACH = 160  # a quotation mark that is not closed within this many characters was a stray one
_INVISIBLE = r"\u200b-\u200f\u202a-\u202e\u2066-\u2069"
_SPACE = rf"[ \t\r\u00a0\u202f\u3000{_INVISIBLE}]"

_EVENT = regex.compile(rf"[{STOPS}\n“„«‘(（《「]|(?<![\p{{L}}\p{{N}}{STOPS}])[\"']")
_ENDING = regex.compile(
    rf"[{STOPS}]++(?P<closers>(?:[\"'”’»)）》」*_`]|“(?=\s)|{_SPACE}»(?=\s))*+)"
    rf"(?P<markers>(?:{_SPACE}*+(?:[,،] ?)?{MARKER})++[{STOPS}]*+)?"
)
# What may still turn into a closing mark, a marker or the first letter of the next sentence.
_UNDECIDED = regex.compile(rf"“?{_SPACE}*+(?:»|(?:[,،] ?)?(?:[\[【［][^\]】］\n]{{0,80}})?)\Z")
_NEXT = regex.compile(rf"(?P<gap>{_SPACE}*+)(?P<word>\p{{L}}{{1,12}}\.?|.)?", regex.DOTALL)
_CITED = regex.compile(rf"(?r){MARKER}[ *_\"”»)]{{0,3}}")
_LAST_WORD = regex.compile(r"(?r)[\p{L}\p{M}\p{N}][\p{L}\p{M}\p{N}.-]{0,20}")
_DOTTED = regex.compile(r"(?:\p{L}{1,2}\.-?)+\p{L}|\p{L}")
_ITEM_NUMBER = regex.compile(r"[\s#>*_]*\d{1,2}")
_BLOCK = regex.compile(r"[ \t\r]*(?:\n|\Z|[-*+•] |\d{1,3}[.)] |[#>|]|```|~~~)")
_OWN_LINE = regex.compile(r"[ \t]*(?:#|```|~~~)|.*\|")
_VISIBLE = regex.compile(r"\S")


class Undecided(Exception):
    """More text is needed. `end` is where the sentence probably ends, if it seems to have."""

    def __init__(self, end: int | None = None) -> None:
        self.end = end


@cache
def _abbreviations(lang: str, kind: str) -> frozenset[str]:
    """English ones turn up in every language, and a script's own ones cannot be mistaken in another script."""
    script = language(lang).script
    codes = [code for code, found in languages().items() if code in (lang, FALLBACK) or found.script != script]
    return frozenset(normalise(" ".join(language(code).table("sentences").get(kind, "") for code in codes)).split())


def _quote_end(text: str, opening: int, final: bool) -> int | None:
    """Where the quotation that opens here closes. A cited full stop shows that it never will."""
    reach = min(opening + _QUOTE_REACH, len(text))
    for position in range(opening + 1, reach):
        character = text[position]
        if character in _QUOTES[text[opening]]:
            return position
        if character == "\n" or (character in STOPS and _CITED.match(text, opening, position)):
            return None
    if not final and reach < opening + _QUOTE_REACH:
        raise Undecided
    return None


def _ends_after_word(text: str, start: int, stop: int, following: regex.Match[str], lang: str, final: bool) -> bool:
    """Whether a lone full stop ends the sentence, or only an abbreviation, an initial or an ordinal."""
    last = _LAST_WORD.match(text, start, stop)
    word = normalise(last[0]) if last else ""
    if word in _abbreviations(lang, "never_final"):
        return False
    ordinal = word.isdigit() and len(word) <= 2 and language(lang).table("sentences").get("ordinal_stop")
    initial = _DOTTED.fullmatch(word)
    if not (ordinal or initial or word in _abbreviations(lang, "abbreviations")):
        return True
    if following.end() == len(text) and not final:
        raise Undecided
    opener = following["word"]
    return opener.istitle() and normalise(opener) in stop_words(lang)


def _ends(text: str, start: int, ending: regex.Match[str], lang: str, final: bool) -> bool:
    stop, end = ending.span()
    cited = bool(_CITED.match(text, start, stop))
    if not final and _UNDECIDED.match(text, end):
        raise Undecided(end if cited or ending["markers"] else None)
    following = _NEXT.match(text, end)
    assert following
    first = (following["word"] or "\n")[0]
    if _ITEM_NUMBER.fullmatch(text, start, stop) and text[stop:end] == ".":
        return False
    if first == "\n" and (cited or ending["markers"] or text[stop] != "."):
        return True
    if first in ",،，、;؛:":
        return False
    if cited or (text[stop] in _WIDE_STOPS and (text[stop] in "।॥。" or not ending["closers"])):
        return True
    if ending["markers"]:
        return not (first.islower() and not _ends_after_word(text, start, stop, following, lang, final))
    if first == "\n":
        return not following["word"] or _ends_after_word(text, start, stop, following, lang, final)
    if not following["gap"] or first.islower():
        return False
    if (ending["closers"].strip("*_`") and text[stop] != ".") or text[stop:end] in ("...", "…"):
        return first.isupper()  # an ellipsis, or a quoted title that ends in a question mark
    return text[stop:end] != "." or _ends_after_word(text, start, stop, following, lang, final)


def sentence_end(text: str, start: int, lang: str, *, final: bool = True, wrapped: bool = False) -> int:
    """Where the sentence at `start` ends, its closing marks and citation markers included.

    Unless the text is `final`, raises Undecided while what follows could change the answer.
    In `wrapped` text, as in Markdown, a line break inside a paragraph is only a space.
    """
    position, opened = start, list[int]()
    while event := _EVENT.search(text, position):
        at, position = event.span()
        if event[0] == "\n":
            line = max(text.rfind("\n", start, at) + 1, start)
            if not wrapped or _BLOCK.match(text, position) or _OWN_LINE.match(text, line, at):
                return at
        elif event[0] in _QUOTES:
            opened.append(at)
        elif ending := _ENDING.match(text, at):
            position = ending.end()
            if not _ends(text, start, ending, lang, final):
                continue
            opened = [opening for opening in opened if at - opening < _QUOTE_REACH]
            if ending["markers"] or not any((_quote_end(text, quote, final) or 0) >= position for quote in opened):
                return position
    if not final:
        raise Undecided
    return len(text)


def _spans(text: str, lang: str) -> Iterator[tuple[int, int]]:
    end = 0
    while visible := _VISIBLE.search(text, end):
        start = visible.start()
        end = sentence_end(text, start, lang, wrapped=True)
        yield start, start + len(text[start:end].rstrip())


def sentence_spans(text: str, lang: str) -> list[tuple[int, int]]:
    """Start and end of each sentence in plain or Markdown text, without the white space around it."""
    return list(_spans(text, lang))
