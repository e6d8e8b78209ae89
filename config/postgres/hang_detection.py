"""Whether the server is there. A reply that is merely slow, such as a lock or an index build, is waited for."""

import threading
import time
from collections.abc import Generator
from typing import Any, Self

import psycopg

QUIET_SECONDS = 2  # of waiting for a reply, before asking whether the server is there at all
RETRY_SECONDS = 0.25


class Server:
    """What this process knows. While in doubt, one thread tries a new connection and its result stands for all."""

    def __init__(self) -> None:
        self.in_doubt = True
        self._failure = ""
        self._failed_at = 0.0
        self._trying = threading.Lock()

    def failed(self, cause: object) -> None:
        self.in_doubt, self._failure, self._failed_at = True, " ".join(str(cause).split()), time.monotonic()

    def confirm(self, parameters: dict[str, Any]) -> None:
        """Raises OperationalError with the cause."""
        if not self.in_doubt:
            return
        # During a known outage, a request fails at once rather than wait for another's attempt, which may hang.
        if self._trying.acquire(timeout=RETRY_SECONDS if self._failure else -1):
            try:
                if self.in_doubt and time.monotonic() > self._failed_at + RETRY_SECONDS:
                    psycopg.connect(**parameters).close()
                    self.in_doubt, self._failure = False, ""
            except psycopg.Error as error:
                self.failed(error)
            finally:
                self._trying.release()
        if failure := self._failure:
            raise psycopg.OperationalError(failure)


server = Server()


class WatchedConnection(psycopg.Connection[Any]):
    """libpq would wait for ever on a server that keeps its socket open and says nothing."""

    _parameters: dict[str, Any]

    @classmethod
    def connect(cls, conninfo: str = "", **parameters: Any) -> Self:
        connection = super().connect(conninfo, **parameters)
        connection._parameters = parameters
        return connection

    def _give_up_if_hung(self) -> None:
        try:
            psycopg.connect(**self._parameters).close()
        except psycopg.errors.ConnectionTimeout as error:
            self.pgconn.finish()
            server.failed(error)
            raise
        except psycopg.Error:
            pass  # a refusal, such as "too many clients", says nothing about this connection

    def _watched(self, steps: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        heard = time.monotonic()
        try:
            awaited = next(steps)
            while True:
                if ready := (yield awaited):
                    heard = time.monotonic()
                elif time.monotonic() > heard + QUIET_SECONDS:
                    self._give_up_if_hung()
                    heard = time.monotonic()
                awaited = steps.send(ready)
        except StopIteration as finished:
            return finished.value

    def wait(self, gen: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().wait(self._watched(gen), *args, **kwargs)
        finally:
            if self.broken:
                server.in_doubt = True
