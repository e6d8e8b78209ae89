"""Child processes that never outlive their parent, and come back when they die."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from config import folders

logger = logging.getLogger(__name__)
_PR_SET_PDEATHSIG = 1
_libc = ctypes.CDLL(None)
RESTART_SECONDS = 1
# glibc would keep freed memory for each thread apart. The worker's checks would load every view.
_THRIFTY = {"MALLOC_ARENA_MAX": "2", "CELERY_SKIP_CHECKS": "1"}
NICENESS = 10  # of work that should give way to pages


def die_with_parent(stop: int = signal.SIGTERM) -> None:
    if sys.platform == "linux":
        _libc.prctl(_PR_SET_PDEATHSIG, int(stop))


def python(module: str, *arguments: str) -> list[str]:
    """A command that runs a module. -P keeps the current folder, which may hold a `config` of its own, off the path."""
    return [sys.executable, "-P", "-m", module, *arguments]


def environment() -> dict[str, str]:
    path = os.pathsep.join(filter(None, [str(folders.PROJECT), os.environ.get("PYTHONPATH")]))
    return _THRIFTY | os.environ | {"PYTHONPATH": path}


def run(
    module: str, *arguments: str, variables: Mapping[str, str] | None = None, **options: Any
) -> subprocess.CompletedProcess[str]:
    """Run a module to its end. `variables` are added to its environment."""
    command, env = python(module, *arguments), {**environment(), **(variables or {})}
    return subprocess.run(command, text=True, env=env, preexec_fn=die_with_parent, **options)


class Child:
    def __init__(
        self,
        name: str,
        command: Sequence[str | Path],
        stop: signal.Signals = signal.SIGTERM,
        orphaned: signal.Signals | None = None,
        nice: bool = False,
        **options: Any,
    ) -> None:
        """`stop` asks it to end. So does its parent's death, unless `orphaned` names another signal for that."""
        self._orphaned, self._nice = orphaned or stop, nice
        self.name, self._command, self._stop, self._options = name, command, stop, options
        self._process: subprocess.Popen[bytes] | None = None
        self._started = 0.0
        self.restarts = 0

    @property
    def alive(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def keep_alive(self) -> None:
        """Start it, or start it again."""
        if self.alive or time.monotonic() < self._started + RESTART_SECONDS:
            return
        if self._process:
            logger.warning("%s ended with status %s; starting it again", self.name, self._process.returncode)
            self.restarts += 1
            self._kill_group()
        self._started = time.monotonic()
        # A group of its own, so that Ctrl-C reaches the parent alone, which stops its children in order.
        # Not a session: Linux shares the cores evenly between those, however nice one is.
        self._process = subprocess.Popen(
            self._command, stdin=subprocess.DEVNULL, process_group=0, preexec_fn=self._prepare, **self._options
        )

    def _prepare(self) -> None:
        die_with_parent(self._orphaned)
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # or `stty tostop` would halt it when it logs
        if self._nice:
            os.nice(NICENESS)

    def _kill_group(self) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def ask_to_stop(self, sent: signal.Signals | None = None) -> None:
        if self._process:
            self._process.send_signal(sent or self._stop)
            self._process.send_signal(signal.SIGCONT)

    def wait(self, seconds: float) -> None:
        if self._process:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(seconds)
            self._kill_group()
            self._process.wait()


def stop_all(children: Sequence[Child], seconds: float) -> None:
    for child in children:
        child.ask_to_stop()
    deadline = time.monotonic() + seconds
    for child in children:
        child.wait(max(deadline - time.monotonic(), 0))
