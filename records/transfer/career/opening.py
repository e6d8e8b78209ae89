"""A CV file as a document, or a message that says what to do with it."""

import html
import json
import subprocess
import sys
from typing import Any

import regex
from bs4 import BeautifulSoup
from django.utils.translation import gettext as _

from records.transfer.built.build_pages import parsed_page
from records.transfer.career import extraction
from records.transfer.career.html_lines import html_lines, markdown_lines, shown_lines
from records.transfer.career.lines import MOST_LINES, Document, Line
from records.transfer.career.pdf_lines import pdf_lines
from records.transfer.read.files import MB, Files
from records.transfer.report import Invalid

CV_LIMIT = 20 * MB
FEWEST_LETTERS = 80  # a scan may have a page number or a stamp as text
_OLD_WORD = (b"\xd0\xcf\x11\xe0", b"{\\rtf")  # Word also wraps a locked .docx in the first


def _too_long() -> Invalid:
    return Invalid(_("It is too large to read. A CV may have at most %d pages.") % extraction.MOST_PAGES)


def _extracted(kind: str, data: bytes) -> Any:
    command = [sys.executable, "-P", extraction.__file__, kind]
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, timeout=3 * extraction.MOST_SECONDS, check=False
        )
    except subprocess.TimeoutExpired as error:
        raise _too_long() from error
    if done.returncode > 0:
        raise Invalid(_("The file is damaged, or is no PDF or Word file. Export it again."))
    result = {"refused": "long"} if done.returncode else json.loads(done.stdout)
    if result.get("refused") == "locked":
        raise Invalid(_("The PDF is locked with a password. Save or print a copy without one."))
    if "refused" in result:
        raise _too_long()
    return result["content"]


def _lines(files: Files, file: str) -> list[Line]:
    data, ending = files.read(file, CV_LIMIT), file.rpartition(".")[2].lower()
    if data.startswith(_OLD_WORD):
        raise Invalid(_("This is an old or locked Word file. Save it as .docx or PDF, with no password."))
    if ending == "pdf":
        return pdf_lines(_extracted("pdf", data))
    if ending in ("docx", "doc"):
        return html_lines(BeautifulSoup(_extracted("word", data), "lxml"), as_typed=True)
    if ending == "txt":
        return html_lines(BeautifulSoup(html.escape(files.text(file)), "html.parser"), as_typed=True)
    if ending in ("html", "htm"):
        page = parsed_page(file, "", data)
        page.drop_unseen(())
        return shown_lines(page)
    return markdown_lines(files.text(file))


def open_cv(files: Files, file: str) -> Document:
    """Raises Invalid."""
    lines = _lines(files, file)
    text = "\n".join(line.text for line in lines)
    if max(len(lines), text.count("\t")) > MOST_LINES or len(text) > extraction.MOST_CHARACTERS:
        raise _too_long()
    document = Document.of(file, lines)
    if file.lower().endswith(".pdf") and len(regex.findall(r"\p{L}", document.text)) < FEWEST_LETTERS:
        raise Invalid(
            _("The PDF has no text, as a scan has none. Export it from the program that wrote it, or run OCR on it.")
        )
    return document
