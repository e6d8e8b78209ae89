"""An export goes to a folder or a zip, and destroys nothing that was there."""

import shutil
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from django.utils import timezone

from config import folders
from config.errors import SetupError
from records.models import DOCUMENT_FOLDERS
from records.transfer.export.collect import Export, collect
from records.transfer.read.generators import MARKDOWN
from records.uploads import FOLDER, NAME_LENGTH, PDF_FOLDER


@dataclass(frozen=True)
class Exported:
    files: list[str]
    missing: list[str]  # images that the site refers to, but does not have
    replaced: list[str]
    stale: list[str]  # in the folder, as an earlier export would have left them, but no longer on the site
    copies: Path | None  # where the replaced and pruned files are now


def write_zip(export: Export, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        for name in export.files:
            member = zipfile.ZipInfo(name)  # its fixed date makes equal sites equal zips
            member.external_attr = 0o100644 << 16
            archive.writestr(member, export.content(name), zipfile.ZIP_DEFLATED)


def _stale(folder: Path, export: Export) -> list[str]:
    found = [
        path for name in DOCUMENT_FOLDERS.values() for path in folder.glob(f"{name}/**/*") if path.suffix in MARKDOWN
    ]
    found += [
        *folder.glob("resume.json"),
        *folder.glob("resume.??.json"),
        *(path for name in (FOLDER, PDF_FOLDER) for path in folder.glob(f"{name}/{'[0-9a-f]' * NAME_LENGTH}.*")),
    ]
    return sorted({path.relative_to(folder).as_posix() for path in found} - export.files.keys())


def _set_aside(folder: Path, names: list[str]) -> Path | None:
    if not names:
        return None
    (parent := folders.home() / "replaced").mkdir(parents=True, exist_ok=True)
    copies = Path(tempfile.mkdtemp(prefix=f"{timezone.localtime():%Y-%m-%d-%H%M%S}-", dir=parent))
    for name in names:
        (copies / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(folder / name, copies / name)
    return copies


def _write_folder(export: Export, folder: Path, prune: bool) -> Exported:
    present = [name for name in export.files if (folder / name).exists() or (folder / name).is_symlink()]
    replaced = [
        name for name in present if (folder / name).is_symlink() or (folder / name).read_bytes() != export.content(name)
    ]
    stale = _stale(folder, export)
    if (in_the_way := replaced + (stale if prune else [])) and not (folder / "site.json").is_file():
        raise SetupError(
            f"{folder} is not a site folder, and already holds {in_the_way[0]}. Export to an empty folder."
        )
    copies = _set_aside(folder, in_the_way)
    for name in export.files.keys() - (set(present) - set(replaced)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(export.content(name))
    return Exported(list(export.files), sorted(export.missing_images), replaced, stale, copies)


def export_site(path: Path | str, *, prune: bool = False) -> Exported:
    """Write a site folder, or a zip of one if `path` ends in .zip. `prune` takes stale files out of the folder."""
    path, export = Path(path), collect()
    try:
        if path.suffix.lower() != ".zip" or path.is_dir():
            return _write_folder(export, path, prune)
        path.parent.mkdir(parents=True, exist_ok=True)
        replaced = [path.name] if path.exists() else []
        copies = _set_aside(path.parent, replaced)
        with path.open("xb") as file:
            write_zip(export, file)
    except OSError as error:
        raise SetupError(f"Cannot write {error.filename or path}: {error.strerror}.") from error
    return Exported(list(export.files), sorted(export.missing_images), replaced, [], copies)
