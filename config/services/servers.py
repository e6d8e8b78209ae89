"""How the embedded PostgreSQL and Valkey are set up and started. They listen on unix sockets only."""

import errno
import os
import pwd
import shutil
import signal
import socket
import stat
import subprocess
from pathlib import Path
from typing import Any

from config import folders
from config.errors import SetupError
from config.processes import Child
from config.services.download import programs

USER = "vouchfolio"
DATABASE = "vouchfolio"
_POSTGRES_OPTIONS = {
    "listen_addresses": "",
    "jit": "off",
    "random_page_cost": "1.1",
    "max_connections": "100",
    "dynamic_shared_memory_type": "mmap",  # in the data folder: logind empties /dev/shm of a user who logs out
}


def wants_postgres() -> bool:
    return not os.environ.get("DATABASE_URL", "").strip()


def wants_redis() -> bool:
    return not os.environ.get("REDIS_URL", "").strip()


def postgres_socket() -> Path:
    return folders.sockets() / ".s.PGSQL.5432"


def redis_socket() -> Path:
    return folders.sockets() / "redis"


def _data() -> Path:
    return folders.home() / "postgres"


def _identity() -> dict[str, Any]:
    """PostgreSQL refuses to run as root."""
    if os.geteuid():
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _private_folder(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    owner = _identity()
    if folder.is_symlink() or folder.stat().st_uid not in (os.geteuid(), owner.get("user")):
        raise SetupError(f"{folder} belongs to another user. Remove it, or set VOUCHFOLIO_HOME.")
    if owner:
        os.chown(folder, owner["user"], owner["group"])


def _let_postgres_enter(folder: Path, setting: str) -> None:
    folder.chmod(folder.stat().st_mode | stat.S_IXOTH)
    for parent in folder.parents:
        if not parent.stat().st_mode & stat.S_IXOTH and parent.stat().st_uid != _identity()["user"]:
            raise SetupError(
                f"PostgreSQL runs as 'nobody', who cannot enter {parent}. Set {setting} to a folder outside it."
            )


def _create_database() -> None:
    """The data folder appears only when it is whole."""
    fresh = _data().with_suffix(".new")
    shutil.rmtree(fresh, ignore_errors=True)
    _private_folder(fresh)
    steps: list[tuple[list[str | Path], str]] = [
        ([programs() / "initdb", "-D", fresh, "-U", USER, "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8"], ""),
        ([programs() / "postgres", "--single", "-D", fresh, "postgres"], f"CREATE DATABASE {DATABASE}"),
    ]
    for command, script in steps:
        done = subprocess.run(command, input=script, capture_output=True, text=True, cwd="/", **_identity())
        if done.returncode:
            raise SetupError(f"Could not create the database in {folders.home()}: {' '.join(done.stderr.split())}")
    fresh.rename(_data())


def make_socket_folder() -> None:
    _private_folder(folders.sockets())


def prepare() -> None:
    """Everything that can fail with a message for the person at the terminal."""
    programs()
    make_socket_folder()
    if wants_postgres():
        if _identity():
            _let_postgres_enter(folders.home(), "VOUCHFOLIO_HOME")
            _let_postgres_enter(folders.cache(), "VOUCHFOLIO_CACHE")
        if not _data().exists():
            _create_database()


def forget_dead_postgres() -> None:
    """After kill -9 or a reboot, the old process number may be a zombie's or a stranger's, which blocks a start."""
    pid_file = _data() / "postmaster.pid"
    if pid_file.exists() and Path("/proc/self").exists():
        try:
            running = os.fsencode(_data()) in Path("/proc", pid_file.read_text().split()[0], "cmdline").read_bytes()
        except (OSError, IndexError):
            running = False
        if not running:
            pid_file.unlink(missing_ok=True)
            (folders.sockets() / ".s.PGSQL.5432.lock").unlink(missing_ok=True)


def postgres() -> Child:
    options = [f"--{name}={value}" for name, value in _POSTGRES_OPTIONS.items()]
    command = [programs() / "postgres", "-D", _data(), "-k", folders.sockets(), "-p", "5432", *options]
    # SIGTERM would wait for every client to leave.
    return Child("PostgreSQL", list(map(str, command)), stop=signal.SIGINT, cwd="/", **_identity())


def redis() -> Child:
    # Nothing is saved to disk: pending work is a row in PostgreSQL, and Redis holds only nudges and counters.
    options = ["--port", "0", "--unixsocket", str(redis_socket()), "--save", "", "--loglevel", "warning"]
    return Child("Valkey", [programs() / "valkey-server", *options], cwd="/")


def _accepts(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        probe.setblocking(False)  # a hung server's queue may be full
        return probe.connect_ex(str(path)) in (0, errno.EAGAIN)


def postgres_state() -> str:
    """As PostgreSQL itself gives it: starting, ready or stopping."""
    try:
        return (_data() / "postmaster.pid").read_text().splitlines()[-1].strip()
    except (FileNotFoundError, IndexError):
        return ""


def ready() -> bool:
    database = not wants_postgres() or (_accepts(postgres_socket()) and postgres_state() == "ready")
    return database and (not wants_redis() or _accepts(redis_socket()))
