"""A record as a few lines of text: what the index holds, the model reads and quote mode shows of a CV entry."""

from records.languages import language
from records.models import Kind, Record, Translation
from records.text.dates import format_partial, format_period

OPEN_END = "…"


def period_of(record: Record, lang: str) -> str:
    """From its start to its end, as the language writes them."""
    return format_period(record.start, record.end, record.open and record.current, lang, record.expected)


def _dates(text: Translation, reader: str | None) -> str:
    record = text.record
    if reader:
        return period_of(record, reader) or format_partial(record.date, reader)
    return " – ".join(filter(None, [record.start, OPEN_END if record.open else record.end])) or record.date


def _labelled(text: Translation, label: str, value: str) -> str:
    return value and f"{language(text.lang).phrase('records', label)}: {value}"


def card_heading(text: Translation, reader: str | None = None) -> str:
    """The first line. Dates are ISO, or as the `reader`'s language writes them."""
    names = [text.title, text.subtitle, text.organisation]
    if text.record.kind == Kind.CASE_STUDY:
        names = [text.title, _labelled(text, "client", text.organisation), _labelled(text, "role", text.subtitle)]
    return " ".join(" | ".join(filter(None, [*names, text.location, _dates(text, reader)])).split())


def card(text: Translation) -> str:
    record = text.record
    tags = "" if record.is_document else ", ".join(text.tags)
    elsewhere = (link for link in record.links if not str(link.get("url")).startswith("/"))
    links = [f"{link.get('network', '')} {link.get('url', '')}".strip() for link in elsewhere]
    lines = [
        card_heading(text),
        _labelled(text, "authors", ", ".join(record.authors)),
        _labelled(text, "score", text.score),
        text.summary,
        *text.highlights,
        tags,
        " | ".join(filter(None, [record.email, record.url, record.doi and f"DOI {record.doi}", *links])),
    ]
    return "\n".join(filter(None, map(str.strip, lines)))
