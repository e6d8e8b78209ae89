"""The owner, from the top of their CV and its personal section. Phone, street and birth date are private."""

from collections import defaultdict

import regex

from records.models import Kind
from records.transfer.career import cv_words
from records.transfer.career.contact_details import EMAIL, LINK, labelled, phones, reaches_someone
from records.transfer.career.cv_name import name_of
from records.transfer.career.date_ranges import periods_in
from records.transfer.career.headings import TOP, Section
from records.transfer.career.lines import Document, Line, Words
from records.transfer.career.paragraphs import is_prose, length, paragraphs, unlike_a_name
from records.transfer.career.places import is_place
from records.transfer.career.suggestions import Suggestion
from records.transfer.generated.person import network_at

MOST_LINES = 40  # of a section that is read for details. A document with no headings is all one section.
_CELLS = regex.compile(r"[\t|｜•·●∙⋄◇♦]|\s[\p{Pd}/]\s")
_POSTAL_CODE = regex.compile(
    r"(?<![\d+-] ?)\b(?:\d{4,6}(?:-\d{3,4})?|[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z][A-Z\d])\b(?![ -]?\d)"
)
_FULL_DATE = regex.compile(r"\W*+\d\d?([./-]) ?\d\d?\1 ?(?:19\d\d|200\d)\b(?!\s*+\p{Pd}).{0,30}")
_PRIVATE_LABELS = ("phone_label", "address_label", "birth_label", "sensitive_label")


def _is_address(text: str) -> bool:
    if not regex.search(r"\d", text) or EMAIL.search(text) or LINK.search(text) or is_prose(text):
        return False
    has_code = _POSTAL_CODE.search(text) and regex.search(r"\p{L}{3}", text) and not periods_in(text)
    return bool(has_code or (cv_words.has("streets", text) and not periods_in(text[5:])))


def is_private(line: Line) -> bool:
    """Whether it gives a detail that no entry or page may repeat."""
    cells = [line.words, *line.words.split(_CELLS)]
    is_street = length(line.text) < 14 and cv_words.has("streets", line.text) and _is_address(line.text)
    return is_street or any(labelled(cell, key) for cell in cells for key in _PRIVATE_LABELS)


def must_go(line: Line, topic: str) -> bool:
    """Whether it may hold someone's private details, a referee's among them."""
    return topic == "references" or reaches_someone(line.text) or is_private(line)


def _detail(cell: Words, before: str) -> tuple[str, list[Words]]:
    """The field that a cell gives, and its words. `before` may be the cell's label."""
    if born := labelled(cell, "birth_label"):
        return "birth_date", [born] * bool(regex.search(r"\d{4}|\d\d\W\d\d", born.text))
    if _FULL_DATE.fullmatch(cell.text) or (
        periods_in(cell.text) and cv_words.has("birth_label", f"{before} {cell.text}")
    ):
        return "birth_date", [cell] * (not is_prose(cell.text))
    if numbers := list(phones(cell)):
        return "phone", numbers
    given = labelled(cell, "address_label") or (cell if cv_words.only(before, "address_label") else None)
    place = given or labelled(cell, "location_label") or cell
    if is_place(place.text) and not regex.search(r"\d", place.text):
        return "location", [place] * (
            not cv_words.has("birth_label", before) and not cv_words.has("sensitive_label", before)
        )
    if given or _is_address(place.text):
        return "address", [place]
    return "location", [place] * (place is not cell)


def _profiles(addresses: list[str]) -> str:
    """The links that lead to a person on a known network, and not to a repository or a post there."""
    whole = (one if "://" in one else f"https://{one}" for one in addresses if LINK.match(one))
    own = (one for one in whole if network_at(one) and one.rstrip("/").count("/") == 3 + ("/in/" in one))
    return "\n".join({regex.sub(r"^https?://(?:www\.)?|/$", "", one.lower()): one for one in own}.values())


def _put_details(owner: Suggestion, lines: list[Line]) -> list[Line]:
    """Returns the lines that give none."""
    found: dict[str, list[Words]] = defaultdict(list)
    rest, before = [], ""
    for line in lines:
        details = [
            (name, [line.words.cut(*match.span()) for match in pattern.finditer(line.text)])
            for name, pattern in (("email", EMAIL), ("links", LINK))
        ]
        for cell in line.words.split(_CELLS):
            details.append(_detail(cell, before))
            before = cell.text if length(cell.text) < 4 and not details[-1][1] and ":" not in cell.text[:-1] else ""
        for name, words in details:
            found[name] += words
        tells = {name for name, words in details if words} - ({"links"} if is_prose(line.text) else set())
        rest += [line] * (not tells and not is_private(line))
    for name, most in (("email", 1), ("birth_date", 1), ("location", 1), ("phone", 3), ("address", 3)):
        owner.put(name, found[name][:most])
    hidden = [address for line in lines for address in line.links]
    owner.put("links", found["links"], _profiles([*(words.text.rstrip(".") for words in found["links"]), *hidden]))
    mailed = (one.removeprefix("mailto:") for one in hidden if regex.fullmatch(f"mailto:{EMAIL.pattern}", one))
    owner.put("email", found["email"][:1], owner.get("email") or next(mailed, ""))
    return rest


def _headline(document: Document, name: Words, free: list[Line]) -> Words | None:
    """Short words with a job title, beside the name or just below it."""
    near = [line for line in document.lines if line.words.end >= name.end][:3]
    for words in (line.words.after(name.end).tidy() for line in near if line in free):
        is_short = length(words.text) < 9 and unlike_a_name(words.text) < 0.6
        if cv_words.has("roles", words.text) and is_short and not (regex.search(r"[\t\d@]", words.text)):
            return words
    return None


def owner_of(document: Document, sections: list[Section]) -> Suggestion:
    def lines(*topics: str) -> list[Line]:
        return [line for topic in topics for one in sections if one.topic == topic for line in one.lines[:MOST_LINES]]

    owner = Suggestion(Kind.PROFILE)
    free = _put_details(owner, lines(TOP, "personal", "summary"))
    if name := name_of(document, sections):
        written = regex.sub(r"(?<=\p{Han}) ", "", " ".join(name.text.split()))
        owner.put("title", name, written.title() if written.isupper() else written)
        owner.put("subtitle", _headline(document, name, free))
    told = paragraphs([line for line in lines("summary") if line in free and not owner.uses(line.words)])
    opening = paragraphs([line for line in lines(TOP) if line in free and not owner.uses(line.words)])
    owner.put(
        "summary", told[:8] or [words for words in opening if is_prose(words.text) and length(words.text) > 15][:1]
    )
    return owner
