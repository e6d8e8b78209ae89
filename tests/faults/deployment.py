"""A production-like site: outside PostgreSQL and Redis, two web processes, two workers, a mail server and a model."""

import itertools
import os
import signal
import socketserver
import subprocess
import threading
from contextlib import contextmanager, suppress
from email import message_from_bytes, policy
from pathlib import Path

import httpx2
import psycopg
import redis

from config import processes
from config.celery import app
from config.launcher import stack
from config.launcher.commands import asgi_server, worker
from config.services import servers
from config.services.download import programs
from tests import web
from tests.scripted import ScriptedServer

PATIENCE = 150  # seconds, for what takes one or two on an idle machine
PASSWORD = "a long pass phrase"
_addresses = (f"198.18.{n // 250}.{n % 250 + 1}" for n in itertools.count())


def stranger():
    """What the trusted proxy would add for a visitor who has not been here before."""
    return {"X-Forwarded-For": next(_addresses)}


def manage(*arguments, **environment):
    command = processes.python("config", *map(str, arguments))
    environment = processes.environment() | environment
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=2 * PATIENCE)


def family(pid):
    """A process and its descendants."""
    children = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            children += listing.read_text().split()
    return [pid, *(member for child in children for member in family(int(child)))]


def signal_all(pids, sent):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, sent)


class Process:
    def __init__(self, command, log, stop=signal.SIGKILL, **options):
        self._command, self.log, self._stop, self._options = command, log, stop, options
        self.start()

    def start(self):
        with self.log.open("a") as log:
            self.running = subprocess.Popen(
                self._command,
                stdout=log,
                stderr=log,
                preexec_fn=lambda: processes.die_with_parent(self._stop),
                **self._options,
            )

    def stop(self):
        self.running.send_signal(self._stop)
        self.running.wait(PATIENCE)

    @contextmanager
    def dead(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    @contextmanager
    def hung(self):
        self.running.send_signal(signal.SIGSTOP)  # first, so that it starts no more children
        signal_all(pids := family(self.running.pid), signal.SIGSTOP)
        try:
            yield
        finally:
            signal_all(pids, signal.SIGCONT)


class _Smtp(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                text = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.received.append(message_from_bytes(text, policy=policy.default))
            self.wfile.write(b"221 bye\r\n" if line.upper().startswith(b"QUIT") else b"250 ok\r\n")


class MailServer(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Smtp)
        self.received = []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()


class Editor:
    """Someone signed in to the admin."""

    def __init__(self, url, password=PASSWORD):
        self.client = httpx2.Client(base_url=url, trust_env=False, timeout=PATIENCE, headers=stranger())
        self.client.get("/admin/login/")
        assert self.submit("/admin/login/", username="admin", password=password).status_code == 302

    def submit(self, path, **fields):
        return self.client.post(path, data={"csrfmiddlewaretoken": self.client.cookies["csrftoken"], **fields})

    def publish(self, title, body):
        fields = {"original": "en", "status": "published", "position": 0, "date": "2020"}
        return self.submit("/admin/records/article/add/", title=title, body=body, **fields)

    def delete(self, record):
        return self.submit(f"/admin/records/article/{record}/delete/", post="yes")


class Deployment:
    def __init__(self, folder, cleanup):
        self.folder = folder
        self.model, self.mail = ScriptedServer(), MailServer()
        cleanup.callback(self.model.close)
        cleanup.callback(self.mail.shutdown)
        self.database_url, self.redis_url = self._start_servers(cleanup)
        self.settings = self.model.environment | {
            "CHAT_JUDGE": "off",  # so that a turn is one call, and one charge
            "VOUCHFOLIO_HOME": str(folder / "home"),
            "DATABASE_URL": self.database_url,
            "DATABASE_POOL_SIZE": "5",
            "REDIS_URL": self.redis_url,
            "EMBEDDING_MODEL": "scripted",
            "EMAIL_URL": f"smtp://127.0.0.1:{self.mail.server_address[1]}",
            "OWNER_EMAIL": "owner@example.com",
            "TRUSTED_PROXIES": "1",
            "CHAT_RATE_LIMITS": "4/hour",
            "CHAT_MAX_CONCURRENT_TURNS": "200",
            "CHAT_TIMEOUT_SECONDS": str(PATIENCE),
            "CHAT_PRICE_CACHE_WRITE": "1",
            "MONTHLY_BUDGET_USD": "5",
            "DJANGO_SUPERUSER_PASSWORD": PASSWORD,
        }
        made = manage("createsuperuser", "--noinput", "--username=admin", "--email=a@example.com", **self.settings)
        assert made.returncode == 0, made.stderr
        environment, ports = processes.environment() | self.settings, [web.free_port(), web.free_port()]
        self.urls = [f"http://127.0.0.1:{port}" for port in ports]
        self.url = self.urls[0]
        self.webs = [Process(asgi_server(f"--port={port}"), folder / "site.log", env=environment) for port in ports]
        self.workers = [Process(worker(), folder / "site.log", env=environment) for _ in ports]
        for process in self.webs + self.workers:
            cleanup.callback(process.stop)
        self.imported = manage("import_site", stack.DEMO, **self.settings)
        assert self.imported.returncode == 0, self.imported.stderr
        self.wait_until_healthy()

    def _start_servers(self, cleanup):
        data, owner, ports = self.folder / "postgres", servers._identity(), [web.free_port(), web.free_port()]
        self.folder.chmod(0o777)
        initdb = [programs() / "initdb", "-D", data, "-U", "owner", "-A", "trust", "--locale=C.UTF-8", "--no-sync"]
        subprocess.run(initdb, check=True, capture_output=True, cwd="/", **owner)
        postgres = [programs() / "postgres", "-D", data, "-h", "127.0.0.1", "-p", str(ports[0]), "-k", "", "-F"]
        valkey = [programs() / "valkey-server", "--bind", "127.0.0.1", "--port", str(ports[1]), "--save", ""]
        # SIGQUIT is PostgreSQL's crash: no checkpoint, and recovery at the next start.
        self.postgres = Process(postgres, self.folder / "servers.log", signal.SIGQUIT, cwd="/", **owner)
        self.valkey = Process([*valkey, "--requirepass", "redis-secret"], self.folder / "servers.log", cwd="/")
        cleanup.callback(self.postgres.stop)
        cleanup.callback(self.valkey.stop)
        self.database_url = f"postgres://owner:database-secret@127.0.0.1:{ports[0]}/postgres"
        web.wait_for(self.database_answers, PATIENCE)
        return self.database_url, f"redis://:redis-secret@127.0.0.1:{ports[1]}/1"

    def sql(self, query, *parameters):
        with psycopg.connect(self.database_url, autocommit=True) as connection:
            cursor = connection.execute(query, parameters)
            return cursor.fetchall() if cursor.description else None

    def one(self, query, *parameters):
        return self.sql(query, *parameters)[0][0]

    def database_answers(self):
        with suppress(psycopg.OperationalError):
            return self.sql("SELECT 1")

    @property
    def redis(self):
        return redis.Redis.from_url(self.redis_url)

    @property
    def log(self):
        return (self.folder / "site.log").read_text()

    def wait_until_healthy(self):
        web.wait_for(lambda: all(map(web.healthy, self.urls)), PATIENCE)

    def send(self, task):
        """Run a sweep now, where waiting for the schedule would only take time."""
        with app.connection_for_write(self.redis_url) as broker:
            app.send_task(task, connection=broker)

    def chat(self, question, **fields):
        return web.chat(self.url, question, headers=stranger(), **fields)
