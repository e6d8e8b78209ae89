"""Where an installation keeps its data and its downloads."""

import hashlib
import os
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
SOCKET_FOLDER_LIMIT = 93  # bytes left in sockaddr_un once PostgreSQL has added its file name


def read_dotenv() -> None:
    """Load `.env` from the current folder, then from the checkout. The environment wins over both."""
    if os.environ.get("VOUCHFOLIO_DOTENV") == "off":
        return
    for folder in (Path.cwd(), PROJECT):
        if (folder / ".env").is_file():
            import environ  # it loads Django, which the keeper and the model converter do without

            with (folder / ".env").open(encoding="utf-8-sig") as file:
                environ.Env.read_env(file, parse_comments=True)


def _folder(setting: str, for_root: str, for_user: str) -> Path:
    # Under root PostgreSQL runs as another user, who cannot enter /root.
    default = for_root if os.geteuid() == 0 else for_user
    return Path(os.environ.get(setting) or default).expanduser().resolve()


def home() -> Path:
    return _folder("VOUCHFOLIO_HOME", "/var/lib/vouchfolio", "~/.local/share/vouchfolio")


def cache() -> Path:
    return _folder("VOUCHFOLIO_CACHE", "/var/cache/vouchfolio", "~/.cache/vouchfolio")


def sockets() -> Path:
    inside = home() / "sockets"
    if len(os.fsencode(inside)) <= SOCKET_FOLDER_LIMIT and "," not in str(inside):
        return inside
    return Path("/tmp") / f"vouchfolio-{hashlib.sha256(os.fsencode(inside)).hexdigest()[:16]}"
