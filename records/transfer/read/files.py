"""A folder, a zip or one resume, seen as files by name. A zip is read in place, so it can write nowhere."""

import json
import lzma
import os
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PureWindowsPath
from typing import IO

from django.utils.translation import gettext as _

from records.transfer.report import ImportFailed, Invalid, Remark, Report, printable

MB = 1024 * 1024
ZIP_LIMIT = 100 * MB
UNPACKED_LIMIT = 500 * MB
TEXT_LIMIT = 2 * MB
FILES_LIMIT = 20_000
CV_FILES = (".pdf", ".docx", ".doc", ".md", ".markdown", ".txt", ".html", ".htm")
LONE_FILES = (".json", ".bib", ".yml", ".yaml", *CV_FILES)
LITTER = {"__macosx", "node_modules", "thumbs.db", "desktop.ini"}
PART_OF_A_SITE = {"content", "src", "_posts", "_projects", "articles", "case-studies", "services"}
_DAMAGE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)

Opener = Callable[[], IO[bytes]]
_UTF8_NAME = 0x800  # a zip member's flag


@dataclass(frozen=True)
class Files:
    name: str  # of the folder, zip or file
    openers: dict[str, Opener]
    lone: bool = False  # one resume or bibliography, whatever it is called
    wrapper: str = ""  # the folders that held everything, and are no part of the names

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        return {name.lower(): name for name in self.openers}

    def find(self, name: str) -> str | None:
        """As Windows and macOS do, whatever the case."""
        name = unicodedata.normalize("NFC", name)
        return name if name in self.openers else self._by_lower_case.get(name.lower())

    def below(self, folder: str) -> "Files":
        """One folder of them, as if it were the whole."""
        inside = {name: opener for name, opener in self.openers.items() if name.startswith(f"{folder}/")}
        return Files(folder, {name.removeprefix(f"{folder}/"): opener for name, opener in inside.items()})

    def clue(self, name: str) -> str:
        """The text of a file that is only searched for clues. Nothing if it is missing or faulty."""
        try:
            return self.text(name) if name in self.openers else ""
        except Invalid:
            return ""

    def read(self, name: str, limit: int) -> bytes:
        try:
            with self.openers[name]() as file:
                data = file.read(limit + 1)
        except _DAMAGE as error:
            cause = getattr(error, "strerror", None) or error
            raise Invalid(_("The file cannot be read: %s") % cause) from error
        if len(data) > limit:
            raise Invalid(too_large(limit))
        return data

    def text(self, name: str) -> str:
        data = self.read(name, TEXT_LIMIT)
        try:
            text = data.decode(json.detect_encoding(data))
        except UnicodeDecodeError as error:
            line = _("line %d") % (data.count(b"\n", 0, error.start) + 1)
            raise Invalid(_("This is not UTF-8 text. Save the file as UTF-8."), line) from error
        return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def too_large(limit: int) -> str:
    return _("The file is larger than the limit of %d MB.") % (limit // MB)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _is_litter(part: str) -> bool:
    return part.startswith((".", "~$")) or part.lower() in LITTER


def _check_count(count: int) -> None:
    if count > FILES_LIMIT:
        raise Invalid(_("It holds more than the limit of %d files.") % FILES_LIMIT)


def _in_folder(root: Path, report: Report) -> dict[str, Opener]:
    def unreadable(error: OSError) -> None:
        report.error(os.path.relpath(error.filename, root), "", _("The file cannot be read: %s") % error.strerror)

    openers: dict[str, Opener] = {}
    for folder, folders, names in os.walk(root, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not _is_litter(name))
        for path in (Path(folder, name) for name in [*folders, *names] if not _is_litter(name)):
            name = path.relative_to(root).as_posix()
            if path.is_symlink() and not (path.is_file() and path.resolve().is_relative_to(root)):
                report.warn(name, "", _("Left out: a link is followed only to a file inside the folder."))
            elif path.is_file():
                openers[name] = partial(_open, path)
        _check_count(len(openers))
    return openers


def _member_name(member: zipfile.ZipInfo) -> str:
    # macOS and Linux write UTF-8 names without the flag that says so, and Python then reads them as cp437.
    flagged = member.flag_bits & _UTF8_NAME
    name = member.filename if flagged else member.filename.encode("cp437", "replace").decode(errors="surrogateescape")
    return name.replace("\\", "/").removeprefix("./")


def _in_zip(archive: zipfile.ZipFile, report: Report) -> dict[str, Opener]:
    members = archive.infolist()
    _check_count(len(members))
    if sum(member.file_size for member in members) > UNPACKED_LIMIT:
        raise Invalid(_("Unpacked, it is larger than the limit of %d MB.") % (UNPACKED_LIMIT // MB))
    openers: dict[str, Opener] = {}
    for member in members:
        name = _member_name(member)
        if PureWindowsPath(name).anchor or ".." in name.split("/"):
            report.error(name, "", _("This path leads outside the folder."))
        elif not name or name.endswith("/") or any(map(_is_litter, name.split("/"))):
            continue
        elif stat.S_ISLNK(member.external_attr >> 16):
            report.warn(name, "", _("Left out: a link is followed only to a file inside the folder."))
        elif member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python unpacks the other methods with no bound on memory.
            raise Invalid(_("The zip has a password or an unusual compression. Make an ordinary zip."))
        elif name in openers:
            report.error(name, "", _("The zip holds two files of this name."))
        else:
            openers[name] = partial(archive.open, member)
    return openers


def _unwrapped(name: str, openers: dict[str, Opener], wrapper: str = "") -> Files:
    """Without the one folder that holds everything, whose name is then the whole's."""
    openers = {unicodedata.normalize("NFC", path): opener for path, opener in sorted(openers.items())}
    tops = {path.partition("/")[0] for path in openers}
    if len(tops) != 1 or not all("/" in path for path in openers):
        return Files(name, openers, wrapper=wrapper)
    top, inner = tops.pop(), {path.partition("/")[2]: opener for path, opener in openers.items()}
    if top in PART_OF_A_SITE and not inner.keys() & {"site.json", "resume.json"}:
        return Files(name, openers, wrapper=wrapper)
    return _unwrapped(top, inner, f"{wrapper}{top}/")


@contextmanager
def open_files(path: Path, report: Report) -> Iterator[Files]:
    archive = None
    try:
        if path.is_dir():
            files = _unwrapped(path.resolve().name, _in_folder(path.resolve(), report))
        elif not path.is_file():
            raise Invalid(_("There is no such folder or file."))
        elif path.suffix.lower() in LONE_FILES:
            files = Files(path.name, {path.name: partial(_open, path)}, lone=True)
        elif path.stat().st_size > ZIP_LIMIT:
            raise Invalid(too_large(ZIP_LIMIT))
        else:
            archive = zipfile.ZipFile(path)
            files = _unwrapped(path.stem, _in_zip(archive, report))
    except Invalid as error:
        raise ImportFailed([Remark(printable(path.name or str(path)), "", str(error))]) from error
    except OSError as error:
        raise ImportFailed(
            [Remark(printable(path.name or str(path)), "", _("The file cannot be read: %s") % error.strerror)]
        ) from error
    except _DAMAGE as error:
        message = _("This is not a folder, a whole zip or a JSON Resume file.")
        raise ImportFailed([Remark(printable(path.name or str(path)), "", message)]) from error
    try:
        yield files
    finally:
        if archive:
            archive.close()
