"""The phrases of every language's `career` table, as regular expressions for normalised text."""

from functools import cache

import regex

from records.languages import languages
from records.text.words import normalise


@cache
def any_of(*keys: str) -> str:
    written = ",".join(found.table("career").get(key, "") for found in languages().values() for key in keys)
    phrases = sorted({normalise(one).strip() for one in written.split(",")} - {""}, key=len, reverse=True)
    choices = "|".join(regex.escape(one).replace(r"\*", r"\p{L}{0,40}").replace("'", "['’]") for one in phrases)
    return rf"(?:(?<![\p{{L}}\p{{M}}])|(?=\p{{Han}}))(?:{choices})(?:(?<=\p{{Han}})|(?![\p{{L}}\p{{M}}]))"


def mentions(key: str, text: str) -> bool:
    return bool(regex.search(any_of(key), normalise(text)))
