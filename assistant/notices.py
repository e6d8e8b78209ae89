"""Everything that the assistant says in its own right is one of these fixed texts."""

from records.languages import FALLBACK, language


def notice_choices() -> list[tuple[str, str]]:
    return [(code, code) for code in language(FALLBACK).table("notices")]


def default_wording(code: str, lang: str) -> str:
    return language(lang).phrase("notices", code)
