"""A real uvicorn on the test database."""

from contextlib import contextmanager
from urllib.parse import quote

from django.db import connection

from config import folders, processes
from config.launcher.commands import asgi_server
from config.services import servers
from tests import web


@contextmanager
def served(**environment):
    """Yields its address. The rate limit is lifted unless given."""
    database = f"postgres://{servers.USER}@{quote(str(folders.sockets()), safe='')}/{connection.settings_dict['NAME']}"
    defaults = {"DATABASE_URL": database, "CHAT_RATE_LIMITS": "100000/minute", "LOG_LEVEL": "warning"}
    port = web.free_port()
    child = processes.Child(
        "uvicorn", asgi_server("--port", str(port)), env=processes.environment() | defaults | environment
    )
    child.keep_alive()
    url = f"http://127.0.0.1:{port}"
    try:
        web.wait_for(lambda: not child.alive or web.healthy(url), 120)
        assert child.alive, "the web server did not start"
        yield url
    finally:
        processes.stop_all([child], 5)
