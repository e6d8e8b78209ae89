"""A visitor writes "промпты" or "बैकटेस्ट" where the page says "prompts" and "backtest". The models miss the link."""

from collections.abc import Mapping

import regex

from assistant.turn.site_state import SiteState
from content.redaction import as_redacted
from records.models import Translation
from records.revision_cache import per_revision
from records.text.sounds import sound
from records.text.tokenizer import LETTER
from records.text.words import keywords, normalise, stem, stop_words

FEWEST_CONSONANTS = 4  # with three, a Persian or Arabic root would often match by chance
_OTHER_SCRIPT = regex.compile(rf"(?:(?!\p{{Latin}})(?:{LETTER}))++")


def _consonants(word: str) -> str:
    """Stricter than the gate's match for names: a false match here would change the question."""
    return sound(word, strict=True)


@per_revision()
def _latin_words(site: SiteState, lang: str) -> Mapping[str, str]:
    """By their consonants, the Latin words in the titles, names and tags that this reader's search covers."""
    texts = Translation.objects.for_assistant().for_reader(lang).order_by("pk")
    found: dict[str, str] = {}
    for text in as_redacted(texts.defer("summary")):
        for word in filter(str.isascii, keywords(" ".join([text.title, text.organisation, *text.tags]), text.lang)):
            found |= {_consonants(form): word for form in (stem(word, text.lang), word)}
    return {consonants: word for consonants, word in found.items() if len(consonants) >= FEWEST_CONSONANTS}


def respelled(question: str, lang: str, site: SiteState) -> str:
    def latin(match: regex.Match[str]) -> str:
        word = normalise(match[0])
        if word in stop_words(lang):
            return match[0]
        known = _latin_words(site, lang)
        return known.get(_consonants(word)) or known.get(_consonants(stem(word, lang))) or match[0]

    return _OTHER_SCRIPT.sub(latin, question)
