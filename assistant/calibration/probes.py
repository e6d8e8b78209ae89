"""Questions made from the site's own text, for an owner who has written no cases."""

import random

from assistant.admission import MAX_QUESTION
from assistant.cases import QuestionCase
from content.models import Chunk
from records.languages import language
from records.languages.text import content_words
from records.prose import plain

MOST = 150
WORDS = {"plain": 4, "colloquial": 2}


def _mistyped(word: str, rng: random.Random) -> str:
    if len(word) < 5:
        return word
    at = rng.randrange(1, len(word) - 2)
    return word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def _question(chunk: Chunk, kind: str, rng: random.Random) -> str:
    """A few of one sentence's words. A visitor never uses the page's exact words, so one of them is mistyped."""
    start, end = rng.choice(chunk.sentences)
    words = [word for word in content_words(plain(chunk.text[start:end]), chunk.translation.lang) if not word.isdigit()]
    if len(words) <= WORDS[kind]:
        return ""
    first = rng.randrange(len(words) - WORDS[kind])
    *kept, last = words[first : first + WORDS[kind] + 1]
    wording = language(chunk.translation.lang).phrase("probes", kind)
    return wording.replace("{words}", " ".join([*kept, _mistyped(last, rng)]))


def probes() -> list[QuestionCase]:
    """The same site always gives the same questions. They are never stored, and never enter the index."""
    chunks = Chunk.objects.for_assistant().select_related("translation").defer("vector", "translation__body")
    sample = list(chunks.by_digest()[: MOST // len(WORDS)])
    asked = [
        (chunk.translation.lang, kind, _question(chunk, kind, random.Random(f"{kind}{chunk.embedded_text}")))
        for kind in WORDS
        for chunk in sample
    ]
    return [
        QuestionCase(id=f"probe-{number}", lang=lang, question=question[:MAX_QUESTION], expect="answer", kind=kind)
        for number, (lang, kind, question) in enumerate(asked)
        if question
    ]
