import os
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import quote

import pytest
from django.db import connection

from config import folders, processes
from config.services import servers


@pytest.fixture
def empty_home():
    """Not under tmp_path, which PostgreSQL's user may not enter."""
    with tempfile.TemporaryDirectory(prefix="vouchfolio-ops-", dir="/tmp") as home:
        yield Path(home)


@pytest.fixture
def outside(transactional_db):
    """Settings that make the test run's servers look like outside ones."""
    host = quote(str(folders.sockets()), safe="")
    return {
        "DATABASE_URL": f"postgres://{servers.USER}@{host}/{connection.settings_dict['NAME']}",
        "REDIS_URL": f"unix://{servers.redis_socket()}",
    }


@pytest.fixture
def vouchfolio():
    def run(*arguments, **settings):
        environment = processes.environment() | {name: os.fspath(value) for name, value in settings.items()}
        command = processes.python("config", *map(str, arguments))
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=180)

    return run
