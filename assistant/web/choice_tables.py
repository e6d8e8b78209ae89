"""A turn's stored choices in a reader's language, for templates/chat/choices.html in the lab and the admin."""

from collections.abc import Iterable, Mapping
from typing import Any

from babel.numbers import format_decimal

from records.languages import language
from records.pages.interface_text import wording
from records.text.dates import local_digits


def figure(value: float | None, lang: str) -> str:
    if value is None:
        return "–"
    return local_digits(format_decimal(value, "0.00", locale=language(lang).locale, numbering_system="default"), lang)


def choice_tables(choices: Iterable[Mapping[str, Any]], lang: str) -> list[dict[str, Any]]:
    words = wording(lang)["lab"]
    return [
        {
            "words": words,
            "why": words[choice["why"]].format(threshold=figure(choice["sure"], lang)),
            "rows": [
                row | {"source": words[f"from_{row['source']}"], "probability": figure(row["probability"], lang)}
                for row in choice["candidates"]
            ],
        }
        for choice in choices
    ]
