"""File locks in the home folder. The kernel frees them when a process dies, so none goes stale.

users   shared by every command that needs the servers
keeper  held by the process that runs them
door    held while anyone looks at the other two, or starts or stops the servers
"""

import fcntl
from typing import IO

from config import folders


def hold(name: str, mode: int = fcntl.LOCK_EX) -> IO[str]:
    """The lock lasts until the returned file is closed."""
    folder = folders.home() / "locks"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = (folder / name).open("a")
    try:
        fcntl.flock(file, mode)
    except BaseException:
        file.close()
        raise
    return file


def is_held(name: str) -> bool:
    try:
        hold(name, fcntl.LOCK_EX | fcntl.LOCK_NB).close()
    except BlockingIOError:
        return True
    return False
