"""The lists that the owner types in the admin, one phrase a line."""

from assistant.models import Controls


def lines(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.splitlines())))


def never_say_list() -> tuple[str, ...]:
    return lines(Controls.objects.values_list("never_say", flat=True).first() or "")
