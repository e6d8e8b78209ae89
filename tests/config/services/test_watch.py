import os
import select
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import psycopg
import pytest
import redis

from config import folders, processes
from config.services import servers, watch
from tests.faults.deployment import PATIENCE, family, signal_all
from tests.web import wait_for

pytestmark = pytest.mark.xdist_group("watch")


def connect():
    return psycopg.connect(host=str(folders.sockets()), user=servers.USER, dbname=servers.DATABASE, autocommit=True)


class Kept:
    """A real server, with the keeper's steps taken by hand."""

    def __init__(self, name):
        self.server = getattr(servers, name)()
        self.probe = getattr(watch, f"{name}_probe")()
        self.watch = watch.Watch(self.server, self.probe)
        self.start()

    def start(self):
        def running():
            servers.make_socket_folder()
            self.server.keep_alive()
            return self.probe.address.exists() and (self.server.name == "Valkey" or servers.postgres_state() == "ready")

        wait_for(running, PATIENCE)
        self.pid = self.server._process.pid
        assert self.survives(2)

    def survives(self, looks, answering=True):
        for _ in range(looks):
            self.watch.look()
            if answering and self.watch._asked:
                select.select([self.watch._asked], [], [], PATIENCE)
        return self.server.alive


@pytest.fixture(scope="module")
def home():
    with tempfile.TemporaryDirectory(prefix="vouchfolio-watch-", dir="/tmp") as home:
        yield home


@pytest.fixture
def keep(home, monkeypatch):
    monkeypatch.setenv("VOUCHFOLIO_HOME", home)
    servers.prepare()
    with ExitStack() as cleanup:

        def keep(name):
            kept = Kept(name)
            cleanup.callback(processes.stop_all, [kept.server], PATIENCE)
            cleanup.callback(kept.watch.hang_up)
            return kept

        yield keep


@pytest.mark.parametrize("name", ["postgres", "redis"])
def test_a_pause_is_waited_for_and_a_hang_is_ended(keep, name):
    kept = keep(name)
    signal_all(pids := family(kept.pid), signal.SIGSTOP)
    assert kept.survives(watch.SILENT_LOOKS - 2, answering=False)
    signal_all(pids, signal.SIGCONT)
    select.select([kept.watch._asked], [], [], PATIENCE)
    assert kept.survives(2 * watch.SILENT_LOOKS)
    signal_all(family(kept.pid), signal.SIGSTOP)
    assert not kept.survives(watch.SILENT_LOOKS + 2, answering=False)
    kept.start()


@pytest.mark.parametrize("name", ["postgres", "redis"])
def test_a_server_whose_socket_was_removed_comes_back(keep, name):
    kept = keep(name)
    shutil.rmtree(folders.sockets())
    assert not kept.survives(watch.REFUSED_LOOKS + 1)
    kept.start()


def test_postgres_comes_back_from_losing_its_shared_memory(keep):
    kept = keep("postgres")
    assert "/dev/shm/" not in Path(f"/proc/{kept.pid}/maps").read_text()
    for segment in (folders.home() / "postgres" / "pg_dynshmem").iterdir():
        segment.unlink()
    with pytest.raises(psycopg.OperationalError, match="shared memory"):
        connect()
    assert not kept.survives(watch.REFUSED_LOOKS + 1)
    kept.start()
    connect().close()


def test_postgres_that_waits_for_ever_to_stop_is_ended(keep):
    kept = keep("postgres")
    with closing(connect()):
        os.kill(kept.pid, signal.SIGTERM)
        wait_for(lambda: servers.postgres_state() == "stopping", PATIENCE)
        assert not kept.survives(watch.REFUSED_LOOKS + 1)


def test_postgres_is_left_alone_while_it_is_full(keep):
    kept = keep("postgres")
    with ExitStack() as clients:
        with pytest.raises(psycopg.OperationalError, match="too many clients"):
            while True:
                clients.enter_context(connect())
        assert kept.survives(2 * watch.SILENT_LOOKS)


def test_postgres_is_left_alone_while_it_recovers(keep, monkeypatch):
    # A standby with no primary recovers for as long as the test needs.
    monkeypatch.setitem(servers._POSTGRES_OPTIONS, "hot_standby", "off")
    kept = keep("postgres")
    processes.stop_all([kept.server], PATIENCE)
    (standby := folders.home() / "postgres" / "standby.signal").touch()
    try:
        wait_for(lambda: kept.server.keep_alive() or servers.postgres_state() == "standby", PATIENCE)
        with pytest.raises(psycopg.OperationalError, match="not accepting connections"):
            connect()
        assert kept.survives(2 * watch.SILENT_LOOKS)
    finally:
        standby.unlink()


def test_redis_is_left_alone_while_it_is_full(keep):
    kept = keep("redis")
    with redis.Redis(unix_socket_path=str(servers.redis_socket())) as only:
        only.config_set("maxclients", 1)
        assert kept.survives(2 * watch.SILENT_LOOKS)


def test_the_keeper_loads_no_driver():
    code = "import sys, config.services.keeper; sys.exit(bool({'django', 'psycopg', 'redis'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], env=processes.environment()).returncode == 0
