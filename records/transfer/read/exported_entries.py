"""What the readers of other programs' exports share in making an entry of a JSON Resume."""

from typing import Any

from bs4 import BeautifulSoup
from django.utils.translation import gettext as _

from records.transfer.read.html_markdown import markdown_of
from records.transfer.report import Report, quoted


def escaped(text: str) -> str:
    """Plain text as Markdown that shows it."""
    soup = BeautifulSoup("", "html.parser")
    soup.append(text)
    return markdown_of(soup)


def described(*parts: str) -> dict[str, Any]:
    """Markdown as a summary, with the plain list that it ends in as highlights."""
    lines, highlights = "\n\n".join(filter(None, parts)).strip().split("\n"), list[str]()
    while lines and (not lines[-1].strip() or lines[-1].startswith(("- ", "* "))):
        highlights.append(lines.pop()[2:].strip())
    if any(line.startswith(("- ", "* ")) for line in lines):  # an item has several lines, or a list within it
        return {"summary": "\n\n".join(filter(None, parts))}
    return {"summary": "\n".join(lines), "highlights": list(filter(None, reversed(highlights)))}


def unclear(written: str, file: str, field: str, report: Report) -> str:
    """Dates that cannot be read, for the entry's text."""
    report.warn(file, field, _("%s is not a clear date, so it is kept as text.") % quoted(written))
    return escaped(written)
