"""Noticing a server that is alive but unusable. It speaks the wire protocols, so that the keeper loads no driver."""

import logging
import re
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from config.processes import Child
from config.services import servers

logger = logging.getLogger(__name__)
LOOK_SECONDS = 10
# Looks are counted rather than seconds, so that a machine which was paused does not blame its servers.
REFUSED_LOOKS = 3
SILENT_LOOKS = 18
QUIT_SECONDS = 15
# SQLSTATE classes that no restart mends: a login, a missing database, a right, a full server or disk, a start.
_SPARED = (b"28", b"3D", b"42", b"53", b"57")


@dataclass(frozen=True)
class Probe:
    address: Path
    question: bytes  # it ends with a goodbye, so that the probe holds no client's place
    is_refusal: Callable[[bytes], bool]
    quit: signal.Signals


def _postgres_refuses(reply: bytes) -> bool:
    fault = re.search(rb"\0V(?:FATAL|PANIC)\0C(\w\w)", reply)
    # After SIGTERM it admits nobody, and waits for ever for the pools' connections to leave.
    return bool(fault and (fault[1] not in _SPARED or servers.postgres_state() == "stopping"))


def postgres_probe() -> Probe:
    login = b"\0\3\0\0" + f"user\0{servers.USER}\0database\0{servers.DATABASE}\0\0".encode()
    question = (len(login) + 4).to_bytes(4) + login + b"X\0\0\0\4"
    # On SIGQUIT it kills those of its processes that hang, which would otherwise block the next start.
    return Probe(servers.postgres_socket(), question, _postgres_refuses, signal.SIGQUIT)


def redis_probe() -> Probe:
    """Any reply will do: its errors say that it is loading, busy or full."""
    return Probe(servers.redis_socket(), b"PING\r\nQUIT\r\n", lambda reply: False, signal.SIGTERM)


class Watch:
    """Each look reads the reply to the last question and asks again, so the keeper never waits for a server."""

    def __init__(self, server: Child, probe: Probe) -> None:
        self._server, self._probe = server, probe
        self._patience = 1  # doubled by each restart that did not help
        self._asked: socket.socket | None = None
        self._begin()

    def _begin(self) -> None:
        self.hang_up()
        self._run, self._failures, self._has_answered = self._server.restarts, 0, False

    def hang_up(self) -> None:
        if self._asked:
            self._asked.close()
        self._asked = None

    def _ask(self) -> None:
        self._asked = socket.socket(socket.AF_UNIX)
        self._asked.setblocking(False)
        try:
            self._asked.connect(str(self._probe.address))
        except BlockingIOError:  # its queue is full, which counts as silence
            self.hang_up()
        except OSError:
            if not self._has_answered:  # it may not have begun to listen
                self.hang_up()
        else:
            with suppress(OSError):  # a full server may have replied and left already
                self._asked.send(self._probe.question)

    def _reply(self) -> bytes | None:
        """None while it is silent. Empty if the connection failed, or was closed without a word."""
        try:
            reply = self._asked.recv(8192) if self._asked else None
        except BlockingIOError:
            return None
        except OSError:
            reply = b""
        self.hang_up()
        return reply

    def look(self) -> None:
        """Ends a server that has been unusable for long. The keeper then starts it again."""
        if not self._server.alive or self._run != self._server.restarts:
            self._begin()
        elif (reply := self._reply()) and not self._probe.is_refusal(reply):
            self._failures, self._patience, self._has_answered = 0, 1, True
        else:
            self._failures += 1
            if self._failures >= self._patience * (SILENT_LOOKS if reply is None else REFUSED_LOOKS):
                logger.warning("%s %s; ending it", self._server.name, "hangs" if reply is None else "admits no client")
                self._server.ask_to_stop(self._probe.quit)
                self._server.wait(QUIT_SECONDS)
                self._patience *= 2
                self._begin()
        if not self._asked and self._server.alive:
            self._ask()
