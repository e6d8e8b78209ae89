"""Where a message may come apart: after its greeting, and between two questions."""

from collections.abc import Iterator

import regex

from assistant.questions.question import without
from records.languages import FALLBACK
from records.text.patterns import joined, phrases, spaced
from records.text.sentences import sentence_spans
from records.text.tokenizer import LETTER, UNSPACED

_GREETING_WORDS = 12
_MOST_CUTS = 2  # each one that is tried costs two readings
_PIECE = regex.compile(rf"{UNSPACED}|(?:{LETTER}|[\d\u200c'’])++")
_PAUSE = regex.compile(r"^[\s,.!:;،؛。，！、।\-–—]+")
_ADDRESS = regex.compile(r"(?<![\w.+-])[\w.+-]{1,64}+@[\w-]++(?:\.[\w-]++)++[\s,.:;–—-]*+")
_AFTER_A_MARK = regex.compile(r"(?<=[?!] )\p{Ll}")
_SOFT_BREAK = regex.compile(rf"[,،，;；]\s*|\s[+&]\s|(?<={UNSPACED})\s+(?={UNSPACED})")


def _only_greeting(text: str, lang: str) -> bool:
    rest = spaced(text)
    for spoken in dict.fromkeys((lang, FALLBACK)):
        rest = without(joined(rest, spoken), spoken, "request_words", "greeting")
    return not any(map(str.isalnum, rest))


def after_greeting(text: str, lang: str) -> str:
    """The message without the greeting that opens it. Empty if it is nothing else."""
    opening = joined(spaced(text[:100]), lang)
    if not any(phrases(spoken, "request_words", "greeting").search(opening) for spoken in (lang, FALLBACK)):
        return text
    ends = [found.end() for found in _PIECE.finditer(text[:100])][:_GREETING_WORDS]
    end = next((end for end in reversed(ends) if _only_greeting(text[:end], lang)), 0)
    rest = _PAUSE.sub("", text[end:]) if end else text
    return rest if any(map(str.isalnum, rest)) else ""


def without_addresses(text: str) -> str:
    """A visitor's own e-mail address says nothing of what they ask."""
    return _ADDRESS.sub("", text).strip() or text


def is_question(text: str) -> bool:
    return text.rstrip().endswith(("?", "؟", "？"))


def sentences(text: str, lang: str) -> list[str]:
    """Visitors often start their next sentence in lower case."""
    capitalised = _AFTER_A_MARK.sub(lambda letter: letter[0].upper()[0], text)
    return [text[start:end] for start, end in sentence_spans(capitalised, lang)]


def halves(text: str, lang: str) -> Iterator[tuple[str, str]]:
    """Each way to cut one sentence in two, at an "and" or a comma."""
    joiner, starts = phrases(lang, "request_words", "joiner"), (found.start() for found in _PIECE.finditer(text))
    cuts = [at for at in starts if (found := joiner.search(spaced(text[at:]))) and found.start() <= len(" , ")]
    cuts += [found.end() for found in _SOFT_BREAK.finditer(text)]
    for cut in list(dict.fromkeys(cuts))[:_MOST_CUTS]:
        first, second = text[:cut].strip(" ,،，;；+&"), text[cut:].strip()
        if any(map(str.isalpha, first)) and any(map(str.isalpha, second)):
            yield first, second
