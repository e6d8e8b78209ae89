"""Everything that the assistant says in its own right is one of these fixed texts."""

from records.languages import FALLBACK, language

# The owner's wording for a family stands for each variant that they did not word separately.
FAMILIES = {
    "unknown": ("no-mention", "not-found"),
    "refused": tuple(f"refused-{kind}" for kind in ("terms", "private", "speculation", "meta", "task", "custom")),
    "ended-early": ("stopped", "truncated"),
    "try-later": ("unavailable", "busy"),
}
FAMILY_OF = {variant: family for family, variants in FAMILIES.items() for variant in variants}


def notice_codes() -> list[str]:
    """All that the owner can reword. A family need have no standard wording of its own."""
    return list(dict.fromkeys([*FAMILIES, *language(FALLBACK).table("notices")]))


def notice_choices() -> list[tuple[str, str]]:
    return [(code, code) for code in notice_codes()]


def default_wording(code: str, lang: str) -> str:
    return language(lang).phrase("notices", code)


def sent_as(code: str) -> list[str]:
    """The notices that a wording with this code may stand for."""
    return [one for one in (code, *FAMILIES.get(code, ())) if one in language(FALLBACK).table("notices")]
