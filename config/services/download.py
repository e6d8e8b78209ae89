"""PostgreSQL with pgvector, and Valkey, from conda-forge."""

import asyncio
import sys
from pathlib import Path

from filelock import FileLock

from config import folders
from config.errors import SetupError

# A data folder opens only with the major version that made it, so an existing folder's version wins over this one.
POSTGRES_MAJOR = "18"


def postgres_major() -> str:
    made_by = folders.home() / "postgres" / "PG_VERSION"
    return made_by.read_text().strip() if made_by.exists() else POSTGRES_MAJOR


async def _install(major: str, prefix: Path) -> None:
    import rattler

    downloads = folders.cache() / "conda"
    packages = await rattler.solve(
        ["conda-forge"],
        [f"postgresql {major}.*", "pgvector >=0.8,<1", "valkey-server >=8,<10"],
        gateway=rattler.Gateway(cache_dir=downloads),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, prefix, cache_dir=downloads, show_progress=sys.stderr.isatty())


def programs() -> Path:
    """The folder that holds the servers and their tools, installed first if the cache lacks them."""
    major = postgres_major()
    prefix = folders.cache() / f"servers-{major}"
    whole = prefix / "installed"
    if not whole.exists():
        folders.cache().mkdir(parents=True, exist_ok=True)
        with FileLock(f"{prefix}.lock"):
            if not whole.exists():
                print(f"Downloading PostgreSQL {major}, pgvector and Valkey (about 55 MB, once)…", file=sys.stderr)
                try:
                    asyncio.run(_install(major, prefix))
                except Exception as error:  # rattler's errors share no base class
                    cause = " ".join(str(error).split())[:200]
                    raise SetupError(f"Could not fetch the servers; check the network and retry. {cause}") from error
                whole.touch()
    return prefix / "bin"
