"""A person, employer, client, product, place or credential must be in a cited source, in any script."""

from collections.abc import Iterator
from itertools import groupby

from assistant.gate.parsing import known_names, site_names
from assistant.gate.parsing.claim import Claim
from assistant.gate.parsing.heard_names import heard_in
from assistant.gate.parsing.parsed_text import ParsedText, SourceReading, Word
from records.languages import FALLBACK, language
from records.text.owner_name import owner_name
from records.text.sounds import sound
from records.text.tokens import Span, covered, is_unspaced, word_set

_LONGEST_ENDING = 3  # Iran and Iranian are one name, Java and JavaScript two
_SHORTEST_ROOT = 4  # letters, once that ending is off
_SHORTEST_LOWER_CASE = 4  # letters of a Latin name in another script's sentence; shorter ones are units such as "ms"
_OPENING_TOKENS = 3  # a full stop this early ends a bare "Yes.", so the sentence really opens after it
# Shorter names turn up by chance inside other words.
_SHORTEST_INSIDE = 5  # letters of one word
_SHORTEST_RUN_TOGETHER = 6  # letters of several
_SHORTEST_TRANSCRIPTION = 3  # characters
_SHORTEST_TRANSLITERATION = 6  # letters
_FEWEST_CONSONANTS = 4  # of a transliteration


def _runs(indexes: set[int]) -> list[Span]:
    runs = (
        [index for _, index in run] for _, run in groupby(enumerate(sorted(indexes)), lambda pair: pair[1] - pair[0])
    )
    return [(run[0], run[-1] + 1) for run in runs]


def _ordinary(claim: Claim) -> set[int]:
    """Words such as "Senior" and "University", which a translation does not keep."""
    return covered([*claim.find("proper_names", "ordinary"), *claim.find("proper_names", "ordinary", FALLBACK)])


def _cued(claim: Claim) -> set[int]:
    """Where a name is to be expected: after "Dr.", or before "hired her"."""
    after = {end for _, end in claim.find("proper_names", "before_name")}
    return after | {start - 1 for start, _ in claim.find("proper_names", "after_name")}


def _site_word(claim: Claim, word: Word) -> bool:
    """Whether the word alone names one of the site's employers, clients or places."""
    headings = claim.uncited_headings()
    return any(word.folded in site_names.index(of, claim.lang).by_letters for of in (claim.rules.spellings, headings))


def capitalised_names(claim: Claim) -> Iterator[Word]:
    """Words that their letters mark as names: by a capital, or by being Latin in a sentence that is not."""
    nouns_too = language(claim.lang).table("proper_names").get("capitalised_nouns")
    foreign = language(claim.lang).script != "Latin"
    cued = _cued(claim)
    harmless = covered([*claim.find("proper_names", "harmless"), *claim.find("proper_names", "harmless", FALLBACK)])
    named = -2
    for word in claim.words:
        index = word.span[0]
        written = claim.tokens[index].text
        opening = index == 0 or (
            claim.at(index - 1) in ".!?" and index <= _OPENING_TOKENS and len(claim.at(index - 2)) > 1
        )
        if index in harmless or written == "I" or (written.islower() and not (foreign and written.isascii())):
            continue
        if written[1:] != written[1:].lower() or (foreign and written.isascii()):
            is_name = len(written) >= _SHORTEST_LOWER_CASE or not written.islower()
        elif not written[0].isupper() or (not word.content and len(written) > 1):
            is_name = False
        elif opening or nouns_too:
            follows = index in cued or (named == index - 1 and claim.text[claim.tokens[index].start - 1] == " ")
            is_name = (follows or _site_word(claim, word)) and index not in _ordinary(claim)
        else:
            is_name = True
        if is_name:
            named = index
            yield word


def _spelled_in(word: Word, claim: Claim, source: SourceReading) -> bool:
    inside = len(word.folded) >= _SHORTEST_INSIDE and not word.folded.isascii() and word.folded in source.squeezed
    if inside or source.has(word):
        return True
    roots = (word.folded[:-cut] for cut in range(1, _LONGEST_ENDING + 1))
    if any(len(root) >= _SHORTEST_ROOT and root in source.vocabulary for root in roots):
        return True
    if claim.tokens[word.span[0]].text.removesuffix("s").isupper() and len(word.folded) > 1:
        return word.stem in "".join(other.folded[0] for other in source.content())  # ML for machine learning
    return False


def _found(word: Word, claim: Claim, source: SourceReading) -> bool:
    if _spelled_in(word, claim, source):
        return True
    groups = site_names.index(claim.rules.spellings, claim.lang).by_stem.get(word.stem, [])
    return site_names.stands_in(groups, source) or heard_in(word.folded, claim.lang, source)


def _run_found(run: list[Word], claim: Claim) -> bool:
    """Whether a name of one or more capitalised words is in the cited sources."""
    missing = [word for word in run if not any(_found(word, claim, source) for source in claim.cited)]
    joined, initials = "".join(word.folded for word in run), "".join(word.folded[0] for word in run)
    if not missing or any(joined in source.squeezed for source in claim.cited if len(joined) >= _SHORTEST_RUN_TOGETHER):
        return True
    if len(run) > 1 and any(token.text == initials.upper() for source in claim.cited for token in source.tokens):
        return True
    if all(owner_name(claim.rules.owner_names).sounds_like(word.folded) for word in missing):
        return True
    if all(source.lang == claim.lang for source in claim.cited):
        return False
    # A translator keeps the distinctive part of a name and translates the rest.
    ordinary = _ordinary(claim)
    distinctive = [word for word in run if word.span[0] not in ordinary and len(word.folded) > 1]
    kept = [word for word in distinctive if word not in missing]
    return len(kept) * 2 >= len(distinctive)


def _capitalised(claim: Claim, settled: set[int]) -> Iterator[Span]:
    names = {word.span[0]: word for word in capitalised_names(claim) if word.span[0] not in settled}
    for start, end in _runs(set(names)):
        if not claim.rules.owner_names and start <= 1 and end <= 2 and _may_be_owner(claim, end):
            continue
        if not _run_found([names[index] for index in range(start, end)], claim):
            yield start, end


def _may_be_owner(claim: Claim, end: int) -> bool:
    """With no site to name the owner, a plain name that opens the sentence is taken for theirs."""
    titled = all(token.text.istitle() for token in claim.tokens[:end])
    opening = claim.words[0]
    return titled and (opening.content or opening.folded in word_set(claim.lang, "proper_names", "personal_articles"))


def _caseless(claim: Claim, settled: set[int]) -> Iterator[Span]:
    """Where a script has no capitals: the word beside "university" or "Dr.", and runs of transcription letters."""
    places = _cued(claim)
    letters = language(claim.lang).table("proper_names").get("transcription_letters", "")
    runs = _runs({index for index, word in enumerate(claim.folded) if word in letters} - settled) if letters else []
    spans = [(start, end) for start, end in runs if end - start >= _SHORTEST_TRANSCRIPTION]
    taken = settled | covered(spans) | _ordinary(claim) | covered(figure.span for figure in claim.figures)
    for word in claim.content():
        cued = not places.isdisjoint(range(*word.span)) and taken.isdisjoint(range(*word.span))
        if cued and len(word.folded) > 1 and not word.folded.isascii():
            spans += [] if any(_found(word, claim, source) for source in claim.cited) else [word.span]
    for start, end in spans:
        name = "".join(claim.folded[start:end])
        forms = [name, name[1:], name[:-1]] if is_unspaced(name) else [name, name + claim.at(end)]
        if not any(form in of.squeezed or heard_in(form, claim.lang, of) for form in forms for of in claim.cited):
            yield start, end


def _of_the_site(claim: Claim, settled: set[int]) -> Iterator[Span]:
    """The site's own names, and those in the headings of records that were given but not cited."""
    languages = {source.lang for source in claim.cited}
    headings = claim.uncited_headings(languages)
    for groups in (claim.rules.spellings, headings):
        for span, named in site_names.mentioned(claim, site_names.index(groups, claim.lang)):
            if any(site_names.stands_in(named, source) for source in claim.cited):
                settled.update(range(*span))
            elif span[0] not in settled and not claim.tokens[span[0]].text.islower():
                words = claim.content(span)
                if not all(any(_found(word, claim, source) for source in claim.cited) for word in words):
                    yield span


def _transliterated(claim: Claim, settled: set[int]) -> Iterator[Span]:
    """A long Latin name of an uncited record, written in the sentence's own script."""
    headings = claim.uncited_headings()
    names = site_names.index(headings, claim.lang).by_letters
    wanted = {
        sound(name): groups
        for name, groups in names.items()
        if name.isascii() and len(sound(name)) >= _FEWEST_CONSONANTS
    }
    for word in claim.content() if wanted else []:
        named = (
            wanted.get(sound(word.folded))
            if len(word.folded) >= _SHORTEST_TRANSLITERATION and word.span[0] not in settled
            else None
        )
        if named and not word.folded.isascii() and not any(_found(word, claim, source) for source in claim.cited):
            yield word.span


def _known(claim: Claim, settled: set[int]) -> Iterator[Span]:
    for span, meaning in known_names.known_names(claim, certain=True).items():
        letters = "".join(claim.folded[slice(*span)])
        if any(meaning in known_names.meanings(source) for source in claim.cited):
            settled.update(range(*span))
        elif span[0] not in settled and not any(letters in source.squeezed for source in claim.cited if letters[3:]):
            words = claim.content(span)
            if not words or not all(any(_spelled_in(word, claim, of) for of in claim.cited) for word in words):
                yield span


def _credential(text: ParsedText, kind: str) -> list[Span]:
    return [*text.find("credentials", kind), *text.find("credentials", kind, FALLBACK)]


def credential_words(text: ParsedText) -> set[int]:
    return covered(span for kind in language(FALLBACK).table("credentials") for span in _credential(text, kind))


def _credentials(claim: Claim, settled: set[int]) -> Iterator[Span]:
    for kind in language(FALLBACK).table("credentials"):
        spans = _credential(claim, kind)
        settled.update(covered(spans))
        if spans and not any(_credential(source, kind) for source in claim.cited):
            yield spans[0]


def _subjects(claim: Claim, settled: set[int]) -> Iterator[Span]:
    """The "physics" of "a PhD in physics". In another language than the source's, only its meaning can tell."""
    degrees = credential_words(claim)
    if degrees and all(source.lang == claim.lang for source in claim.cited):
        places = {end for start, end in claim.find("proper_names", "before_subject") if start - 1 in degrees} - settled
        subjects = (word for word in claim.content() if word.span[0] in places)
        yield from (word.span for word in subjects if not any(_spelled_in(word, claim, of) for of in claim.cited))


def unsupported_names(claim: Claim) -> Iterator[str]:
    settled = claim.owner_name | covered(date.span for date in claim.dates)
    settled |= covered(figure.span for figure in claim.figures)
    finders = [_credentials, _of_the_site, _known, _capitalised, _transliterated, _subjects]
    if language(claim.lang).table("proper_names").get("caseless"):
        finders.append(_caseless)
    for finder in finders:
        yield from map(claim.written, finder(claim, settled))


def objection(claim: Claim) -> str | None:
    name = next(unsupported_names(claim), None) if claim.cited else None
    return None if name is None else f"“{name}” is not in the cited source."
