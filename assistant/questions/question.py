"""A question in the forms that the rules read."""

from dataclasses import dataclass
from functools import cached_property

from assistant.questions.owner_and_titles import TITLE, Names
from assistant.questions.tech_names import WELL_KNOWN, in_letters
from records.languages import language
from records.text.language_detection import detect_language
from records.text.patterns import joined, phrases, spaced
from records.text.words import words

_FEW = 2  # words


@dataclass(frozen=True)
class Question:
    text: str
    page_lang: str
    names: Names

    @cached_property
    def literal(self) -> str:
        """Spaced out, with long titles masked."""
        return self.names.mask_titles(spaced(self.text))

    @cached_property
    def marked(self) -> str:
        """The same, with a sign for the owner's name."""
        masked = TITLE in self.literal
        if not masked:
            return self.names.mark_owner(self.text)
        return self.names.mark_owner(self.literal.replace(TITLE, "xtitlex")).replace("xtitlex", TITLE)

    @cached_property
    def lang(self) -> str:
        found = detect_language(self.marked, self.page_lang, typed=True)
        typed = words(in_letters(self.text))
        # "C++?" and "Go?" are in no language, though "c" is a French word and "go" an English one.
        names_only = len(typed) <= _FEW and all(
            word.isascii() and (word in WELL_KNOWN or not word[2:]) for word in typed
        )
        return self.page_lang if names_only or "".join(typed) in self.names.keys else found

    @cached_property
    def own(self) -> str:
        """The marked form as its own language spells it."""
        return joined(self.marked, self.lang)

    @cached_property
    def records(self) -> set[int]:
        return self.names.records_named(self.text)

    def has(self, table: str, key: str) -> bool:
        return phrases(self.lang, table, key).search(self.own) is not None


def without(text: str, lang: str, table: str, key: str, mark: str = " ") -> str:
    """A spaced-out text with a key's phrases taken out."""
    pattern = phrases(lang, table, key)
    # A match may take the space that its neighbour starts with; the second pass finds that neighbour.
    rest, count = pattern.subn(mark, text)
    return " ".join(["", *pattern.sub(mark, rest).split(), ""]) if count else rest


def impersonal(text: str, lang: str, names: Names) -> str:
    """The text with the owner's name read as a pronoun."""
    rules = language(lang).table("names")
    pronoun = rules.get("pronoun", "")
    return names.replace_owner(text, pronoun, rules.get("possessive", pronoun))
