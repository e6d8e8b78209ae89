"""The owner, from the top of their CV and its personal section. Phone, street and birth date are private."""

import regex

from records.models import Kind
from records.transfer.career import vocabulary
from records.transfer.career.contact_details import EMAIL, LINK, labelled, phones
from records.transfer.career.headings import TOP, Section, is_known_heading
from records.transfer.career.lines import Document, Line, Words
from records.transfer.career.paragraphs import is_prose, length, paragraphs
from records.transfer.career.periods import periods_in
from records.transfer.career.places import is_place
from records.transfer.career.suggestions import Suggestion
from records.transfer.generated.person import network_at

NAME_LINES = 12  # a name that is no larger than other text is sought only this far down
_CELLS = regex.compile(r"[\t|｜•·●∙⋄◇♦]|\s[\p{Pd}/]\s")
_AROUND_A_NAME = regex.compile(r"[\t|｜•·,:：(（]|\s\p{Pd}++\s|—|['’]s\b")
_NAME = regex.compile(
    r"\p{Han}(?: ?\p{Han}){1,3}|(?=.*\p{L}{2})(?:[\p{Lu}\p{Lo}“\"][\p{L}\p{M}\u200c'’.“”\"-]*+\s(?:\p{Ll}{1,3}\s){0,2}){1,5}[\p{Lu}\p{Lo}][\p{L}\p{M}\u200c'’.-]*+"
)
_HONORIFIC = regex.compile(
    r"^(?i:(?:dr|prof|mr|mrs|ms|ing|dipl)\b[.\s-]++)++|^(?i:hi|hello)\W++(?i:i['’]?m|i am)\s|^(?i:i['’]m)\s"
)
_NO_NAME = ("roles", "employers", "schools", "cv", "personal", "about")


def _name_in(words: Words) -> Words | None:
    for part in words.split(_AROUND_A_NAME):
        titles = sorted(vocabulary.entries("cv"), key=len, reverse=True)
        for piece in part.split(
            regex.compile(
                r"(?i)\b(?:\L<cv>)\b(?: (?:of|de|von)\b)?|的?(?:个人)?简历|\s(?=\p{Han})(?<=[a-z] )|(?<=\p{Han})\s(?=[a-z])",
                cv=titles,
            )
        ):
            piece = piece.cut(found.end()) if (found := _HONORIFIC.match(piece.text)) else piece
            named_thing = any(
                vocabulary.only(piece.text, key) or (len(vocabulary.found(key, piece.text)) and key != "roles")
                for key in _NO_NAME
            )
            if _NAME.fullmatch(piece.text) and not (
                named_thing or is_known_heading(piece.text) or is_place(piece.text)
            ):
                return piece
    return None


def _name(document: Document, personal: list[Line]) -> Words | None:
    """The largest words that read like one. A large name may take two lines."""
    lines = [line for line in document.lines if line.text]
    top = {*lines[:NAME_LINES], *personal}
    candidates: list[tuple[float, int, Words]] = []
    for index, line in enumerate(lines):
        size = max(style.size for text, style in line.runs if text.strip())
        if not (line in top or size >= 1.6 * document.body.size) or (line.level > 1 and index > 4):
            continue
        below = lines[index + 1] if lines[index + 1 :] else line
        large = Words(line.text, line.start)
        for text, style in (
            line.runs if size > document.body.size * 1.3 else []
        ):  # it may share its line with small print
            if style.size < size * 0.7 and text.strip() and (at := large.text.find(text)) >= 0:
                large = large.cut(len(text)) if not at else large.cut(0, at)
        if (given := labelled(line.words, "name_label")) and _NAME.fullmatch(given.text.replace(",", "", 1)):
            return given
        found = [(large, 0.0)]
        if (
            below is not line
            and abs(below.style.size - size) < size * 0.2
            and size > document.body.size * 1.3
            and large.end == line.words.end
            and length(large.text) < 3
            and not vocabulary.has("roles", below.text)
        ):
            found.insert(
                0, (Words(f"{large.text}\n{below.text}", large.start), 0.1 if length(large.text) < 2 else -0.1)
            )
        for words, bonus in found:
            if words and (name := _name_in(words)):
                candidates.append(
                    (
                        line.style_at(name.start).size
                        + bonus
                        - 8 * vocabulary.has("roles", name.text)
                        - min(index, 20) / 10,
                        -index,
                        name,
                    )
                )
    return max(candidates, key=lambda found: found[:2])[2] if candidates else None


def _is_street(text: str) -> bool:
    numbered = regex.search(r"\d", text) and not (EMAIL.search(text) or LINK.search(text) or is_prose(text))
    return bool(
        numbered
        and (
            vocabulary.has("streets", text)
            or regex.search(r"(?<![\d+-] ?)\b\d{4,6}(?:-\d{3,4})?\b(?![ -]?\d)", text)
            and regex.search(r"\p{L}{3}", text)
            and not periods_in(text)
        )
    )


def is_private(line: Line) -> bool:
    keys = ("phone_label", "address_label", "birth_label", "sensitive_label")
    cells = [line.words, *line.words.split(_CELLS)]
    return any(labelled(cell, key) for cell in cells for key in keys) or (
        length(line.text) < 14 and vocabulary.has("streets", line.text) and _is_street(line.text)
    )


def _put_contact(owner: Suggestion, lines: list[Line]) -> list[Line]:
    """Returns the lines that give no such detail."""
    found: dict[str, list[Words]] = {
        name: [] for name in ("email", "phone", "birth_date", "address", "location", "links")
    }
    rest = []
    for line in lines:
        count, cells = sum(map(len, found.values())), line.words.split(_CELLS)
        found["email"] += [line.words.cut(*match.span()) for match in EMAIL.finditer(line.text)]
        found["links"] += [line.words.cut(*match.span()) for match in LINK.finditer(line.text)]
        for before, cell in zip([None, *cells], cells, strict=False):
            label = before.text if before else ""
            numbers = list(phones(cell))
            born = labelled(cell, "birth_label") or (
                cell if vocabulary.has("birth_label", f"{label} {cell.text}") and periods_in(cell.text) else None
            )
            if born or regex.fullmatch(r"\W*+\d\d?([./-])\d\d?\1(?:19|20)\d\d\b.{0,30}", cell.text):
                found["birth_date"].append(born or cell)
            elif numbers:
                found["phone"] += numbers
            elif is_place(cell.text) and not regex.search(r"\d", cell.text):
                found["location"].append(cell)
            elif street := (labelled(cell, "address_label") or (cell if _is_street(cell.text) else None)):
                found[
                    "location" if is_place(street.text) and not regex.search(r"\d", street.text) else "address"
                ].append(street)
            elif place := labelled(cell, "location_label"):
                found["location"].append(place)
        if (count == sum(map(len, found.values())) or is_prose(line.text)) and not is_private(line):
            rest.append(line)
    for name in ("email", "birth_date", "location"):
        owner.put(name, found[name][:1])
    owner.put("phone", found["phone"][:3])
    owner.put("address", found["address"][:3])
    written = [words.text.rstrip(".") for words in found["links"]]
    hidden = [address for line in lines for address in line.links]
    addresses = [one if "://" in one else f"https://{one}" for one in [*hidden, *written] if LINK.match(one)]
    own = {
        regex.sub(r"^https?://(?:www\.)?|/$", "", one.lower()): one
        for one in reversed(addresses)
        if network_at(one) and 0 < one.rstrip("/").count("/") - 2 <= 1 + ("/in/" in one)
    }
    owner.put("links", found["links"], "\n".join(reversed(own.values())))
    if not owner.get("email"):
        owner.put(
            "email",
            None,
            next((one[7:] for one in hidden if one.startswith("mailto:") and EMAIL.fullmatch(one[7:])), ""),
        )
    return rest


def owner_of(document: Document, found: list[Section]) -> Suggestion:
    owner = Suggestion(Kind.PROFILE)
    personal = [line for section in found if section.topic in (TOP, "personal") for line in section.lines[:40]]
    if name := _name(document, personal):
        written = " ".join(name.text.split())
        owner.put("title", name, written.title() if written.isupper() else regex.sub(r"(?<=\p{Han}) ", "", written))
    rest = [
        line
        for line in _put_contact(owner, personal)
        if not (name and line.start <= name.start <= line.words.end) or is_prose(line.text)
    ]
    near = [line for line in document.lines if name and line.words.end >= name.end][:3]
    roles = (
        line.words.cut(max(0, name.end - line.start))
        for line in near
        if name and (line in rest or line.start <= name.end)
    )
    owner.put(
        "subtitle",
        next(
            (
                Words.tidy(words)
                for words in roles
                if vocabulary.has("roles", words.text)
                and not is_prose(words.text)
                and "\t" not in words.text.strip()
                and not regex.search(r"[\d@]", words.text)
            ),
            None,
        ),
    )
    told = [line for section in found if section.topic == "summary" for line in section.lines]
    opening = [
        words
        for words in paragraphs([line for line in rest if line in found[0].lines])
        if is_prose(words.text) and length(words.text) > 15
    ]
    owner.put("summary", paragraphs(_put_private(owner, told))[:8] or opening[:3])
    return owner


def _put_private(owner: Suggestion, lines: list[Line]) -> list[Line]:
    """Details may stand under a heading such as "Profile" too."""
    more = Suggestion(Kind.PROFILE)
    rest = _put_contact(more, lines)
    owner.values, owner.spans = more.values | owner.values, more.spans | owner.spans
    return rest
