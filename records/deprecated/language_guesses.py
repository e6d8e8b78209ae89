"""The released way to detect a question's language."""

from records.text.language_detection import detect_language


def typed_language(text: str, page_lang: str) -> str:
    return detect_language(text, page_lang, typed=True)
