"""Questions made from the site's own text, for an owner who has written no cases."""

import random

import regex

from assistant.evaluation.case_files import QuestionCase
from assistant.questions.limits import MAX_QUESTION
from content.models import Chunk
from records.languages import language
from records.text.markdown_plain import plain
from records.text.words import content_words

MOST = 150
WORDS = 4
KINDS = ("plain", "colloquial")
_ADDRESS = regex.compile(r"(?<!\S)\S*(?:://|@)\S*")


def _mistyped(word: str, rng: random.Random) -> str:
    if len(word) < 5:
        return word
    at = rng.randrange(1, len(word) - 2)
    return word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def _question(chunk: Chunk, kind: str, rng: random.Random) -> str:
    """Put a few consecutive words of one sentence into a question template. A colloquial question has a typo."""
    start, end = rng.choice(chunk.sentences)
    sentence = _ADDRESS.sub("", plain(chunk.text[start:end]))
    words = [word for word in content_words(sentence, chunk.translation.lang) if not word.isdigit()]
    if len(words) < WORDS:
        return ""
    first = rng.randrange(len(words) - WORDS + 1)
    *kept, last = words[first : first + WORDS]
    wording = language(chunk.translation.lang).phrase("probes", kind)
    return wording.replace("{words}", " ".join([*kept, _mistyped(last, rng) if kind == "colloquial" else last]))


def probes() -> list[QuestionCase]:
    """The same site always gives the same questions. They are never stored, and never enter the index."""
    chunks = Chunk.objects.for_assistant().select_related("translation").defer("vector", "translation__body")
    sample = list(chunks.by_digest()[: MOST // len(KINDS)])
    asked = [
        (chunk.translation.lang, kind, _question(chunk, kind, random.Random(f"{kind}{chunk.embedded_text}")))
        for kind in KINDS
        for chunk in sample
    ]
    return [
        QuestionCase(id=f"probe-{number}", lang=lang, question=question[:MAX_QUESTION], expect="answer", kind=kind)
        for number, (lang, kind, question) in enumerate(asked)
        if question
    ]
