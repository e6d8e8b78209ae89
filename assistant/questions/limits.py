"""What counts as a question at all."""

from records.text.words import storable

MAX_QUESTION = 6000  # characters, enough for a pasted job advert


def clean_question(question: str) -> str:
    """Raises ValueError with the reason."""
    if len(question) > MAX_QUESTION:
        raise ValueError(f"The question is longer than {MAX_QUESTION} characters.")
    if not storable(question).strip():
        raise ValueError("The question is empty.")
    return storable(question).strip()
