"""Refused phrases that would catch harmless questions, as the English "war" catches the German for "was"."""

from collections.abc import Collection, Iterable

from records.text.mentions import mentions
from records.text.words import stop_words


def everyday_in(phrases: Collection[str], langs: Iterable[str]) -> dict[str, list[str]]:
    """For each phrase that matches a stop word of any of these languages, those languages."""
    found: dict[str, list[str]] = {}
    for lang in langs:
        apart = " .... ".join(sorted(stop_words(lang)))  # too far apart for a phrase to span two
        for phrase in phrases:
            if mentions(apart, [phrase]):
                found.setdefault(phrase, []).append(lang)
    return found
