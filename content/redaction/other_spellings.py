"""The spellings that the site's own translations give a never-say name, such as کوروین for Corvane."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import regex

from records.models import Translation
from records.text.mentions import mentions
from records.text.sounds import alike, sound
from records.text.tokens import is_unspaced
from records.text.words import languages_writing, words

_NAME_FIELDS = ("title", "organisation", "location")
_WORD = regex.compile(r"[\p{L}\p{M}\u200c]+")
_FEWEST_IN_A_NAME, _FEWEST_IN_PROSE = 2, 4  # consonants; in running text a shorter key would match ordinary words


def _prose(text: Translation) -> str:
    return "\n".join([text.subtitle, text.summary, *text.highlights, text.body])


def _sounding_like(name: str, text: str, fewest: int) -> Iterator[str]:
    """The runs of words in another script that sound like the name."""
    key, written = sound(name), _WORD.findall(text)
    if len(key) < fewest or not written:
        return
    pieces = [piece for word in written for piece in (words(word) if is_unspaced(word) else [word])]
    for size in range(1, len(name.split()) + 1):
        for at in range(len(pieces) - size + 1):
            run = " ".join(pieces[at : at + size])
            foreign = set(languages_writing(run)).isdisjoint(languages_writing(name))
            if foreign and (sound(run) == key or (fewest == _FEWEST_IN_A_NAME and alike(run, name))):
                yield run


def _in_tags(name: str, texts: Sequence[Translation]) -> Iterator[str]:
    """A translation may order its tags differently, so only the sound tells which one is the name."""
    holding = [text for text in texts if mentions(" | ".join(text.tags), [name])]
    for text in texts if holding else ():
        for tag in text.tags if text not in holding else ():
            yield from _sounding_like(name, tag, _FEWEST_IN_A_NAME)


def _in_record(name: str, texts: Sequence[Translation]) -> Iterator[str]:
    yield from _in_tags(name, texts)
    for field in _NAME_FIELDS:
        values = [getattr(text, field) for text in texts]
        holding = [value for value in values if mentions(value, [name])]
        for value in values if holding else ():
            if value and value not in holding:
                heard = list(_sounding_like(name, value, _FEWEST_IN_A_NAME))
                # Where no word of a translated name can be told to be this one, the whole of it is covered.
                all_of_it = any(words(held) == words(name) for held in holding)
                yield from [value] if all_of_it or (not heard and field == "organisation") else heard
    if any(mentions(_prose(text), [name]) for text in texts):
        yield from (run for text in texts for run in _sounding_like(name, _prose(text), _FEWEST_IN_PROSE))


def other_spellings(listed: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """For each listed name that has any."""
    by_record = defaultdict(list)
    for text in Translation.objects.defer("extra").order_by("pk") if listed else ():
        by_record[text.record_id].append(text)
    translated = [texts for texts in by_record.values() if len(texts) > 1]
    found = {name: dict.fromkeys(one for texts in translated for one in _in_record(name, texts)) for name in listed}
    return {name: tuple(spellings) for name, spellings in found.items() if spellings}
