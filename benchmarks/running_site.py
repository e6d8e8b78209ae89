"""A real `up` in a scratch home, seen from outside: over HTTP, and through /proc."""

import json
import os
import re
import secrets
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import httpx2

from config import folders, processes
from tests.web import free_port

UNLIMITED = {"CHAT_RATE_LIMITS": "100000/minute;100000/hour;100000/day", "MONTHLY_BUDGET_USD": "1000"}
_PASSWORD = secrets.token_hex()
_SET_PASSWORD = f"owner = User.objects.get(username='admin'); owner.set_password('{_PASSWORD}'); owner.save()"


@dataclass(frozen=True)
class Turn:
    asked: float
    status: int
    began: float  # when the reply's headers arrived
    events: list[tuple[float, dict[str, Any]]]  # each with the moment at which it arrived

    @property
    def seconds(self) -> float:
        return self.events[-1][0] - self.asked

    @property
    def outcome(self) -> str | None:
        return self.events[-1][1].get("outcome") if self.events else None

    @property
    def sentences(self) -> list[float]:
        return [moment for moment, event in self.events if event["type"] == "sentence"]


def family(pid: int) -> list[int]:
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            parents[int(stat.parent.name)] = int(stat.read_text().rpartition(")")[2].split()[1])
    members = [pid]
    for member in members:
        members += [child for child, parent in parents.items() if parent == member]
    return members


@dataclass(frozen=True)
class Stack:
    pid: int
    port: int
    environment: dict[str, str]
    start_seconds: float
    start_memory: int = 0  # the peak, where it was watched
    page_seconds: float = 0  # until the first page was served

    def connect(self) -> "closing[HTTPConnection]":
        return closing(HTTPConnection("127.0.0.1", self.port, timeout=300))

    def request(self, path: str, headers: dict[str, str] | None = None) -> tuple[int, float]:
        """The status, and how long it took."""
        began = time.monotonic()
        with self.connect() as connection:
            connection.request("GET", path, headers=headers or {})
            (response := connection.getresponse()).read()
        return response.status, time.monotonic() - began

    def ask(self, question: str, lang: str = "en") -> Turn:
        asked, body = time.monotonic(), json.dumps({"question": question, "lang": lang}).encode()
        with self.connect() as connection:
            connection.request("POST", "/api/chat", body, {"Content-Type": "application/json"})
            lines = connection.getresponse()
            began = time.monotonic()
            events = [(time.monotonic(), json.loads(line[5:])) for line in lines if line[:5] == b"data:"]
            return Turn(asked, lines.status, began, events)

    def command(self, *arguments: str, check: bool = True) -> str:
        command = processes.python("config", *arguments)
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, check=check).stdout

    @contextmanager
    def admin(self) -> Iterator[httpx2.Client]:
        """A client that is signed in as the owner, and passes the CSRF check."""
        self.command("shell", "-c", _SET_PASSWORD)
        with httpx2.Client(base_url=f"http://127.0.0.1:{self.port}", timeout=300, trust_env=False) as client:
            client.headers["X-CSRFToken"] = client.get("/admin/login/").cookies["csrftoken"]
            client.post("/admin/login/", data={"username": "admin", "password": _PASSWORD})
            client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
            yield client

    def _read(self, name: str) -> Iterator[str]:
        for pid in family(self.pid):
            with suppress(OSError):
                yield Path(f"/proc/{pid}/{name}").read_text()

    def cpu_seconds(self) -> float:
        """Of every process, PostgreSQL, Valkey and the worker included."""
        ticks = sum(int(field) for stat in self._read("stat") for field in stat.rpartition(")")[2].split()[11:15])
        return ticks / os.sysconf("SC_CLK_TCK")

    def memory(self) -> int:
        return 1024 * sum(
            int(size) for text in self._read("smaps_rollup") for size in re.findall(r"\nPss: +(\d+)", text)
        )


@contextmanager
def running(name: str, site: Path | None = None, watched: bool = False, **settings: str) -> Iterator[Stack]:
    """Rows that give the same name share a home, so only the first of them imports the site."""
    home, port = folders.home() / name, free_port()
    home.mkdir(exist_ok=True)
    folders.home().chmod(0o711)  # under root, PostgreSQL runs as another user
    environment = processes.environment() | UNLIMITED | settings | {"VOUCHFOLIO_HOME": str(home)}
    command = processes.python("config", "up", "--port", str(port), *(["--site", str(site)] if site else []))
    began, peak, first_page = time.monotonic(), 0, 0.0
    with (
        (home / "log").open("w") as log,
        subprocess.Popen(command, env=environment, stdout=log, stderr=log, preexec_fn=processes.die_with_parent) as up,
    ):
        try:
            while True:
                if up.poll() is not None:
                    raise RuntimeError(f"`up` failed:\n{(home / 'log').read_text()[-2000:]}")
                starting = Stack(up.pid, port, environment, 0)
                peak = max(peak, starting.memory()) if watched else 0
                with suppress(OSError):
                    # The port is open from the start, and a request waits there. A watcher must not.
                    if not (first_page or watched) and starting.request("/en/")[0] == 200:
                        first_page = time.monotonic() - began
                    if (not watched or "Ctrl-C" in (home / "log").read_text()) and starting.request("/healthz")[
                        0
                    ] == 200:
                        break
                time.sleep(0.25 if watched else 0.05)
            yield Stack(up.pid, port, environment, time.monotonic() - began, peak, first_page)
        finally:
            up.terminate()
