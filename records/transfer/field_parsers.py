"""One value as people type it, in a file or in the admin, in the form that the site keeps."""

import datetime
import warnings
from typing import Any
from urllib.parse import unquote

import regex
from dateutil import parser
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import URLValidator, validate_email
from django.utils import timezone
from django.utils.translation import gettext as _

from records.languages import languages
from records.text.dates import EARLIEST_YEAR, parse_partial
from records.text.words import normalise
from records.transfer.read.files import MB, TEXT_LIMIT
from records.transfer.report import Invalid, quoted

ONGOING = {"current", "currently", "now", "ongoing", "today", "to date", "till date", "in progress", "-", "–", "n/a"}
DIGEST = regex.compile(r"[0-9a-f]{16}")  # of a question that an answer is not for
FLAGS = dict.fromkeys(["true", "yes", "y", "on", "1"], True) | dict.fromkeys(["false", "no", "n", "off", "0"], False)
_YEAR_FIRST = regex.compile(r"(\d{4}(?:[-/.]\d{1,2}){0,2})(?:(?:t| |, )\d{1,2}:\d\d.*)?")
_YEAR_LAST = regex.compile(r"(?:(\d{1,2})[-/.])?(\d{1,2})[-/.](\d{4})(?:,? \d{1,2}:\d\d.*)?")
_SEASON = regex.compile(r"(?:spring|summer|autumn|fall|winter|q[1-4]|expected|early|mid|late),? (\d{4})")
LONGEST_DATE = 100  # characters


class Unusable(Invalid):
    """A value that the site can do without. It is kept for export, with a warning."""


def text(value: Any) -> str:
    if isinstance(value, dict | list):
        raise Invalid(_("Expected text. Put quotes around a value that starts with a bracket."))
    written = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    return written.replace("\r\n", "\n").replace("\r", "\n").strip()


def check_size(written: str) -> None:
    """A text may be as long as a file that can be imported."""
    if len(written.encode()) > TEXT_LIMIT:
        raise Invalid(_("The text is longer than the limit of %d MB.") % (TEXT_LIMIT // MB))


def joined(value: Any) -> str:
    """A list, such as a project's roles, on one line."""
    return ", ".join(lines(value)) if isinstance(value, list | dict) else text(value)


def paragraphs(value: Any) -> str:
    return "\n".join(lines(value)) if isinstance(value, list) else text(value)


def body(value: Any) -> str:
    """The first line keeps its indent, which may make it code."""
    if not isinstance(value, str):
        return text(value)
    return regex.sub(r"\A(?:[ \t]*+\n)++", "", value.replace("\r\n", "\n").replace("\r", "\n")).rstrip()


def lines(value: Any) -> list[str]:
    if isinstance(value, dict):
        value = list(value.values())
    items = value if isinstance(value, list) else text(value).split("\n")
    return [line for item in items if (line := joined(item))]


def tags(value: Any) -> list[str]:
    return lines(value if isinstance(value, list | dict) else regex.split(r"[,،，、\n]", text(value)))


def digests(value: Any) -> list[str]:
    if odd := [line for line in lines(value) if not DIGEST.fullmatch(line)]:
        raise Invalid(_("%s is not a code that an export wrote. Exclude questions in the admin.") % quoted(odd[0]))
    return sorted(set(lines(value)))


def flag(value: Any) -> bool:
    if (word := text(value).lower()) not in FLAGS:
        raise Invalid(_("%s is neither true nor false.") % quoted(value))
    return FLAGS[word]


def position(value: Any) -> int:
    if not regex.fullmatch(r"[0-9]{1,9}", str(value)):
        raise Unusable(_("%s is not a whole number.") % quoted(value))
    return int(value)


def _by_month_name(written: str) -> str:
    """Parsed against two sets of defaults: a part that differs was not written."""
    if not (regex.search(r"\b\d{4}\b", written) and regex.search(r"[a-z]{3}", written)):
        raise ValueError(written)
    with warnings.catch_warnings(action="ignore"):
        one, other = (parser.parse(written, default=datetime.datetime(2000, n, n), ignoretz=True) for n in (1, 3))
    if one.month != other.month:
        raise ValueError(written)
    return one.date().isoformat()[: 10 if one.day == other.day else 7]


def _iso(written: str) -> str:
    if found := _YEAR_FIRST.fullmatch(written) or _SEASON.fullmatch(written):
        return str(found[1])
    if not (found := _YEAR_LAST.fullmatch(written)):
        return _by_month_name(written)
    if not found[1]:
        return f"{found[3]}-{found[2]}"
    month, day = sorted([int(found[1]), int(found[2])])
    if month != day <= 12:
        raise Invalid(_("%s could have the day or the month first. Write it as 2021-03-15.") % quoted(written))
    return f"{found[3]}-{month}-{day}"


def date(value: Any) -> str:
    """The calendar day as written, or the month or year if that is all there is."""
    if not (written := normalise(text(value)[:LONGEST_DATE])):
        return ""
    try:
        iso = _iso(written)
        if int(iso[:4]) < EARLIEST_YEAR:
            raise Invalid(_("%s is not a Gregorian date. Pages convert dates for each reader.") % quoted(value))
        return parse_partial(iso)
    except Invalid:
        raise
    except (ValueError, ArithmeticError) as error:
        raise Invalid(_("%s is not a date. Write 2021, 2021-03 or 2021-03-15.") % quoted(value)) from error


def end_date(value: Any) -> str:
    present = {normalise(found.phrase("records", "present")) for found in languages().values()}
    return "" if normalise(text(value)) in ONGOING | present else date(value)


def moment(value: Any, zone: datetime.tzinfo | None = None) -> datetime.datetime | None:
    """With no offset, in `zone` or else in the site's time zone."""
    if not (day := date(value)):
        return None
    midnight = datetime.datetime.fromisoformat(f"{day}-01-01"[:10])
    try:
        with warnings.catch_warnings(action="ignore"):
            when = parser.parse(text(value), default=midnight) if ":" in text(value) else midnight
        return (when if when.tzinfo else timezone.make_aware(when, zone)).astimezone(datetime.UTC)
    except (ValueError, ArithmeticError) as error:
        raise Invalid(_("%s is not a time. Write 2021-03-15T09:30:00Z.") % quoted(value)) from error


def url(value: Any) -> str:
    written = joined(value)
    address = f"https://{written}" if regex.match(r"[\w-]++(?:\.[\w-]++)++(?:[/?#]|$)", written) else written
    try:
        if address:
            URLValidator()(address)
    except ValidationError as error:
        raise Unusable(_("%s is not a web address.") % quoted(value)) from error
    return address


def profile_link(value: Any) -> str:
    written = joined(value)
    return written if written.startswith(("mailto:", settings.MEDIA_URL)) else url(written)


def site_address(value: Any) -> str:
    """Where a built site is published, with its closing slash."""
    address = url(value)
    if not regex.fullmatch(r"https?://[^?#@]++", address, regex.I):
        raise Unusable(_("%s is not a web address.") % quoted(value))
    return address.rstrip("/") + "/"


def anchors(value: Any) -> dict[str, str]:
    if not (isinstance(value, dict) and all(isinstance(name, str) for name in value.values())):
        raise Unusable(_("Expected named fields, such as a title."))
    return value


def doi(value: Any) -> str:
    if not (written := joined(value)):
        return ""
    found = regex.search(r"10\.\d{4,9}/\S++", unquote(written) if "doi.org/" in written else written)
    if not found:
        raise Unusable(_("%s is not a DOI. Write it as 10.1234/abc.") % quoted(value))
    return found[0].replace("\\_", "_").replace("{", "").replace("}", "")


def authors(value: Any) -> list[str]:
    """A list, or one line. In "Vell, O., Quill, A." the initials stay with their names."""
    if isinstance(value, list):
        return lines([item.get("name", item) if isinstance(item, dict) else item for item in value])
    written = joined(value)
    comma = r",(?!\s*+(?:\p{Lu}\.[- ]?)++\s*+(?:,|&|and\b|$))" if ";" not in written else ";"
    return lines([name.strip(" ,") for name in regex.split(rf"{comma}|[،、\n]|\s(?:and|&)\s", written)])


def email(value: Any) -> str:
    address = joined(value).removeprefix("mailto:")
    try:
        if address:
            validate_email(address)
    except ValidationError as error:
        raise Unusable(_("%s is not an e-mail address.") % quoted(value)) from error
    return address


def language_of(tag: str) -> str | None:
    """The site's language for `pt-BR`, `zh_Hans` or `french`."""
    found = regex.fullmatch(
        r"([a-z]{2,3})(?:[-_](?:hans|hant|latn|cyrl|arab))?(?:[-_](?:[a-z]{2}|\d{3}))?", tag.lower()
    )
    names = {known.english_name.lower(): code for code, known in languages().items()}
    return str(found[1]) if found and found[1] in languages() else names.get(tag.lower())


def language(value: Any) -> str:
    if not (code := language_of(normalise(text(value)))):
        known = {"value": quoted(value), "known": " ".join(languages())}
        raise Invalid(_("%(value)s is not one of the site's languages: %(known)s.") % known)
    return code
