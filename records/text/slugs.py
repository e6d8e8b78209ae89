"""The last part of a page's address, in any script. Django's own rule drops the vowel signs of Hindi."""

import unicodedata

import regex

SLUG = regex.compile(r"[-_\p{L}\p{M}\p{N}]++")


def slugify(title: str) -> str:
    words = unicodedata.normalize("NFKC", title).lower().replace("\u200c", " ")
    kept = regex.sub(r"[^-_\s\p{L}\p{M}\p{N}]|\p{Variation_Selector}", "", words)
    return regex.sub(r"[-\s]++", "-", kept).strip("-_")
