"""LinkedIn's data export as a JSON Resume. Only the profile's own files are opened, or ever named."""

import csv
import html
import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import regex
from django.utils import timezone
from django.utils.translation import gettext as _

from records.languages import language
from records.models import Kind
from records.transfer.formats import check_characters
from records.transfer.images import Images
from records.transfer.read.exported_entries import described, escaped, unclear
from records.transfer.read.files import Files
from records.transfer.read.resumes import FROM_FILE, Resume, read_resume
from records.transfer.read.typed_dates import clear_date, is_present
from records.transfer.report import Invalid, Report, quoted
from records.transfer.schema import SECTIONS, folded

LONGEST_STUDY = 8  # years. LinkedIn asks for no end, so an older start with none does not make a student.
Row = dict[str, str]  # by folded column name; a column that the file lacks is empty


@dataclass(frozen=True)
class Table:
    kind: str
    column: str  # that the file must have
    fields: dict[str, str]  # JSON Resume's name for each column that is taken as it is


PHONES = "phonenumbers"
# The allow-list, by each file's folded name.
TABLES = {
    "profile": Table(Kind.PROFILE, "First Name", {"headline": "label", "address": "address", "zipcode": "postalCode"}),
    PHONES: Table("", "Number", {}),
    "positions": Table(Kind.WORK, "Company Name", {"companyname": "name", "title": "position", "location": "location"}),
    "volunteering": Table(Kind.VOLUNTEER, "Company Name", {"companyname": "organization", "role": "position"}),
    "education": Table(
        Kind.EDUCATION, "School Name", {"schoolname": "institution", "degreename": "studyType", "fieldofstudy": "area"}
    ),
    "honors": Table(Kind.AWARD, "Title", {"title": "title", "issuer": "awarder"}),
    "certifications": Table(Kind.CERTIFICATE, "Name", {"name": "name", "authority": "issuer", "url": "url"}),
    "publications": Table(Kind.PUBLICATION, "Name", {"name": "name", "publisher": "publisher", "url": "url"}),
    "projects": Table(Kind.PROJECT, "Title", {"title": "name", "url": "url"}),
    "skills": Table(Kind.SKILL, "Name", {}),
    "languages": Table(Kind.LANGUAGE, "Name", {"name": "language", "proficiency": "fluency"}),
}
_DATE_COLUMNS = {
    "startDate": ("startedon", "startdate"),
    "endDate": ("finishedon", "enddate"),
    "date": ("issuedon", "issuedate", "publishedon", "date"),
}
_EXPORT_NAME = regex.compile(r"LinkedIn_?DataExport", regex.I)
_OF_A_SITE = regex.compile(
    r"(?:.*+(?<=\.(?:json|ya?ml|toml|bib|mjs))|.*/.*+(?<=\.(?:mdx?|markdown))|index\.html?)", regex.I
)
# The export often puts a text on one line, so a bullet may stand anywhere. A dash counts only where a line began.
_BULLET = regex.compile(r"[•●▪■◦‣➢➤►]\s*+|(?:^|(?<=  ))[-–*·] ++", regex.M)
_WEBSITE = regex.compile(r"(?:^|,)[\s\[]*+(?:[A-Z_]++:(?!//))?\s*+([^\s,\[\]]++)")


def _profile_files(files: Files) -> dict[str, str]:
    names = {folded(file).removesuffix(".csv"): file for file in files.openers if file.lower().endswith(".csv")}
    return {name: names[name] for name in TABLES if name in names}


def is_linkedin_export(files: Files) -> bool:
    """By its name, or else by a file of the profile that does not lie among a site's sources."""
    if files.lone:
        return False
    named = _EXPORT_NAME.search(f"{files.name}/{files.wrapper}")
    return bool(named or (_profile_files(files) and not any(map(_OF_A_SITE.fullmatch, files.openers))))


def _rows(text: str, column: str) -> list[Row]:
    """Notes may stand above the header, and a spreadsheet may have saved the file with another separator."""
    check_characters(text, "")
    header = regex.search(
        rf"^(?:.*?([,;\t]))?[ \"]*+{column.replace(' ', '[ _]?')}[ \"]*+(?:([,;\t])|$)", text, regex.I | regex.M
    )
    if not header and text.strip():
        raise Invalid(_("It lacks the column %s, which LinkedIn's file has.") % quoted(column))
    if not header:
        return []
    above = text.count("\n", 0, header.start())
    lines = csv.reader(
        io.StringIO(regex.sub(r'(?<=[^",\s]") ++(?=,|$)', "", text[header.start() :], flags=regex.M)),
        delimiter=header[1] or header[2] or ",",
        strict=True,
        skipinitialspace=True,
    )
    rows: list[Row] = []
    try:
        names = [folded(name.strip()) for name in next(lines)]
        for cells in ([cell.strip() for cell in line] for line in lines):
            if len(names) == 1:
                cells = [", ".join(filter(None, cells))]
            if any(cells[len(names) :]) or (any(cells) and len(cells) * 2 < len(names)):
                raise csv.Error(_("The row does not fit the header."))
            if any(cells) and list(map(folded, cells)) != names:
                rows.append(defaultdict(str, zip(names, cells, strict=False)))
    except csv.Error as error:
        raise Invalid(_("The file cannot be read: %s") % error, _("line %d") % (above + lines.line_num)) from error
    return rows


def _markdown(text: str) -> str:
    lines = (line.strip() for line in _BULLET.sub("\n•", html.unescape(text)).split("\n"))
    return "\n\n".join("- " * line.startswith("•") + escaped(line.lstrip("•")) for line in lines if line.lstrip("•"))


def _entry(table: Table, row: Row, file: str, report: Report) -> dict[str, Any]:
    entry = {field: row[column] for column, field in table.fields.items()} | {FROM_FILE: file}
    written = {name: next(filter(None, (row[key] for key in keys)), "") for name, keys in _DATE_COLUMNS.items()}
    dates = {name: clear_date(text) for name, text in written.items() if text and not is_present(text)}
    kept = ""
    if not all(dates.values()):  # a start with an end that was not read would make the job current
        dates, kept = {}, unclear(" – ".join(filter(None, written.values())), file, row[folded(table.column)], report)
    elif list(dates) == ["startDate"] and not written["endDate"]:
        long_ago = int(dates["startDate"][:4]) < timezone.localdate().year - LONGEST_STUDY
        if table.kind == Kind.CERTIFICATE or (table.kind == Kind.EDUCATION and long_ago):
            dates = {"date": dates["startDate"]}
    elif table.kind == Kind.CERTIFICATE and "startDate" in dates:
        dates["date"] = dates["startDate"]
    return entry | dates | described(kept, *(_markdown(row[key]) for key in ("description", "notes", "activities")))


def _links(row: Row) -> Iterator[dict[str, str]]:
    for address in _WEBSITE.findall(row["websites"]):
        yield {"url": address}
    for handle in regex.findall(r"(?<![\w/.])\w++(?![.:/])", row["twitterhandles"], regex.A):
        yield {"network": "X", "username": handle, "url": f"https://x.com/{handle}"}


def _basics(row: Row, phones: list[Row], file: str) -> dict[str, Any]:
    names = [row["firstname"], row["lastname"]]
    is_chinese = all(regex.fullmatch(r"\p{Han}++", name) for name in names)
    links = list(_links(row))
    return {field: row[column] for column, field in TABLES["profile"].fields.items()} | {
        FROM_FILE: file,
        "name": "".join(reversed(names)) if is_chinese else " ".join(names),
        "summary": _markdown(row["summary"]),
        "location": {"city": row["geolocation"] or row["country"]},
        "url": links.pop(0)["url"] if links and "network" not in links[0] else "",
        "profiles": links,
        "birthDate": row["birthdate"],
        "phone": "; ".join(dict.fromkeys(filter(None, (phone["number"] for phone in phones)))),
    }


def read_linkedin(files: Files, lang: str, images: Images, report: Report) -> tuple[Resume, frozenset[str]]:
    """The resume, and the kinds of entry that the export has a file for. Raises ImportFailed."""
    found, rows = _profile_files(files), dict[str, list[Row]]()
    for name, file in found.items():
        try:
            rows[name] = _rows(files.text(file), TABLES[name].column)
        except Invalid as error:
            report.error(file, error.field, str(error))
    if not (report.errors or any(rows[name] for name in rows if name != PHONES)):
        message = _("This export has nothing of the profile. Ask LinkedIn for the larger data archive.")
        report.error(files.name, "", message)
    report.raise_errors()
    data: dict[str, Any] = {}
    for name in (name for name in rows if rows[name] and name != PHONES):
        table, file = TABLES[name], found[name]
        if table.kind == Kind.PROFILE:
            data["basics"] = _basics(rows[name][0], rows.get(PHONES, []), file)
        elif table.kind == Kind.SKILL:
            # As one group they are one line of the CV, and one answer names them all.
            keywords = list(dict.fromkeys(row["name"] for row in rows[name]))
            data["skills"] = [
                {"name": language(lang).phrase("records", "skill"), "keywords": keywords, FROM_FILE: file}
            ]
        else:
            data[SECTIONS[table.kind]] = [_entry(table, row, file, report) for row in rows[name]]
    resume = read_resume(files.name, lang, data, images, report)
    private = {name: value for name, value in resume.private.items() if name != "phone" or PHONES in found}
    return replace(resume, private=private), frozenset(TABLES[name].kind for name in found if name != PHONES)
