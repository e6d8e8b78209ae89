"""Where an installation keeps its data and its downloads."""

import hashlib
import os
from pathlib import Path

from dotenv.parser import parse_stream

from config.errors import SetupError

PROJECT = Path(__file__).resolve().parent.parent
SOCKET_FOLDER_LIMIT = 93  # bytes left in sockaddr_un once PostgreSQL has added its file name


def _settings_in(path: Path) -> dict[str, str]:
    """An error gives a line's number and never its words, which may be a key."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            lines = list(parse_stream(file))
    except UnicodeDecodeError:
        raise SetupError(f"{path} is not UTF-8. Save it as UTF-8.") from None
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from error
    found = {}
    for name, value, (written, number), malformed in lines:
        if malformed or "\0" in written or (name and (value is None or not name.isascii())):
            number += written.removesuffix(written.lstrip()).count("\n")  # the parser counts from the blank lines above
            raise SetupError(f"Line {number} of {path} is not NAME=value. Correct it, or put # before it.")
        if name and value is not None:
            # Outside quotes, # begins a comment. Secret keys are the exception, since generated ones often hold a #.
            whole = name == "SECRET_KEY" or written.partition("=")[2].lstrip().startswith(("'", '"'))
            found[name] = value if whole else value.partition("#")[0]
    return found


def read_dotenv() -> None:
    """Load `.env` from the current folder, then from the checkout. The environment wins over both."""
    if os.environ.get("VOUCHFOLIO_DOTENV") == "off":
        return
    for folder in (Path.cwd(), PROJECT):
        if (folder / ".env").is_file():
            for name, value in _settings_in(folder / ".env").items():
                os.environ.setdefault(name, value)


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
