"""What a model puts round a cited statement: an opening "Yes" or "No", and "the sources don't mention X, but"."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from assistant.gate.parsing.parsed_text import ParsedText
from records.languages import FALLBACK
from records.text.sentences import MARKER, STOPS
from records.text.tokens import Tokens

_FIRST_PHRASE = regex.compile(
    r"[-*_•>\s¡]*+(?P<word>[\p{L}\p{M} ]{1,14}?)[*_]*+\s*+(?:[.,!;:،؛。，！；：।—–]|- |(?=[\[【［])|\Z)[*_\s]*+"
)
_SENTENCE = regex.compile(rf"[^{STOPS}]*+[{STOPS}]*+\s*+")
_MARKER = regex.compile(MARKER)
_PAUSES = " ,;:،؛，；：—–"


@dataclass(frozen=True)
class Reply:
    """The answer to a yes-or-no question."""

    text: str  # as written: "Yes," or "No, she hasn't."
    affirms: bool
    rest: str  # the statement after it, with its markers; empty when there is none


def _as_sentence(text: str) -> str:
    """With a capital, unless it opens with a name such as iOS."""
    text = text.strip(_PAUSES)
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def _says_nothing(text: str, lang: str) -> bool:
    parsed = ParsedText(_MARKER.sub("", text), lang)
    denials = {index for index, _ in parsed.find("claims", "negation")}
    return not parsed.figures and all(word.span[0] in denials for word in parsed.content())


def reply_in(sentence: str, lang: str) -> Reply | None:
    if not (opening := _FIRST_PHRASE.match(sentence)):
        return None
    words = (Tokens(opening["word"], code) for code in (lang, FALLBACK))
    if not (word := next((found for found in words if found.find("claims", "yes_no")), None)):
        return None
    end = opening.end()
    # "Yes, she has." is all reply.
    if (echo := _SENTENCE.match(sentence, end)) and _says_nothing(echo[0], lang):
        end = len(sentence) if _says_nothing(sentence[echo.end() :], lang) else echo.end()
    return Reply(sentence[:end].strip(), not word.find("claims", "no"), _as_sentence(sentence[end:]))


def is_bare_reply(sentence: str, lang: str) -> bool:
    reply = reply_in(sentence, lang)
    return reply is not None and not reply.rest


def contrasts(sentence: str, lang: str) -> Iterator[tuple[str, str]]:
    """Each way to cut a sentence in two at a "but" or a semicolon, without that word."""
    text = Tokens(sentence, lang)
    marks = [(index, index + 1) for index, word in enumerate(text.folded) if word in (";", "—")]
    cuts = text.find("claims", "contrast")
    for start, end in [*cuts, *marks]:
        before, after = sentence[: text.tokens[start].start], sentence[text.tokens[end - 1].end :]
        if not start and "," in text.folded:  # "Although the sources don't say why, she …"
            comma = text.tokens[text.folded.index(",")]
            before, after = sentence[text.tokens[end - 1].end : comma.start], sentence[comma.end :]
        stop = after.strip()[-1:]
        if before.strip(_PAUSES) and stop:
            yield _as_sentence(before) + (stop if stop in STOPS else ""), _as_sentence(after)
