"""PostgreSQL with pgvector, Valkey, Caddy and the CV's fonts, from conda-forge."""

import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from config import folders, processes
from config.errors import SetupError

# A data folder opens only with the major version that made it, so an existing folder's version wins over this one.
POSTGRES_MAJOR = "18"
LOOK_AGAIN_SECONDS = 7 * 24 * 3600  # for patch releases
LOOKING_SECONDS = 15
_KEPT = 2  # installations of a bundle; another home may still be running the one before


def postgres_major() -> str:
    made_by = folders.home() / "postgres" / "PG_VERSION"
    return made_by.read_text().strip() if made_by.exists() else POSTGRES_MAJOR


@dataclass(frozen=True)
class Bundle:
    """Programs that are installed together. Each set of versions gets a folder, so an update never breaks the last."""

    name: str
    title: str
    packages: tuple[str, ...]

    def _installed(self) -> list[Path]:
        """The file that marks each whole installation, the latest first. It is touched when updates are looked for."""
        marks = (mark for ending in ("", "-*") for mark in folders.cache().glob(f"{self.name}{ending}/installed"))
        return sorted(marks, key=lambda mark: mark.stat().st_mtime, reverse=True)

    def _fetch(self, patience: float = 0) -> None:
        """`patience` is the seconds allowed for finding the newest versions; 0 sets no limit."""
        arguments = (self.name, self.title, str(patience), *self.packages)
        child = processes.run("config.services.conda", *arguments, stdout=subprocess.PIPE)
        if child.returncode < 0:
            raise SetupError(f"Installing {self.title} was killed by signal {-child.returncode}.")
        if child.returncode:
            raise SetupError(f"Could not fetch {self.title}; check the network and retry. {child.stdout.strip()}")
        for old in self._installed()[_KEPT:]:
            old.unlink()
            shutil.rmtree(old.parent, ignore_errors=True)

    def folder(self) -> Path | None:
        """Of the latest installation, if there is one. This never downloads."""
        return next((mark.parent for mark in self._installed()), None)

    def programs(self) -> Path:
        """The folder that holds them, installed first if the cache lacks them."""
        if not self._installed():
            folders.cache().mkdir(parents=True, exist_ok=True)
            with FileLock(folders.cache() / f"{self.name}.lock"):
                if not self._installed():
                    self._fetch()
        return self._installed()[0].parent / "bin"

    def take_patches(self) -> None:
        """At most once a week. Whatever goes wrong, the installed versions still run."""
        try:
            for latest in self._installed()[:1]:
                if latest.stat().st_mtime < time.time() - LOOK_AGAIN_SECONDS:
                    with FileLock(folders.cache() / f"{self.name}.lock"):
                        self._fetch(LOOKING_SECONDS)
        except (SetupError, OSError) as error:
            print(f"Keeping the installed {self.title}. {error}", file=sys.stderr)


CADDY = Bundle("caddy", "Caddy", ("caddy >=2.8,<3",))
# Exact builds, so that a CV looks the same everywhere. rattler checks each against conda-forge's SHA-256.
FONTS = Bundle(
    "fonts",
    "the CV's fonts",
    (
        "font-ttf-noto ==20201206 h77eed37_0",
        "font-ttf-noto-cjk ==2.004 h77eed37_0",
        "font-ttf-noto-emoji ==2.034 h77eed37_0",
    ),
)


def fetch_fonts() -> None:
    """The site runs without them, so this does not stop the start."""
    try:
        FONTS.programs()
    except (SetupError, OSError) as error:
        print(f"Starting without the CV as a PDF. {error}", file=sys.stderr)


def database_bundle() -> Bundle:
    major = postgres_major()
    packages = (f"postgresql {major}.*", "pgvector >=0.8,<1", "valkey-server >=8,<10")
    return Bundle(f"servers-{major}", f"PostgreSQL {major}, pgvector and Valkey", packages)


def programs() -> Path:
    """The folder that holds PostgreSQL, Valkey and their tools."""
    return database_bundle().programs()
